// Command bench measures the plugin on large clusters, and prints the tables of docs/performance.md. It needs Linux.
package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/bigcluster"
)

const plugin = "bin/kubectl-upgrade_check"

func main() {
	folder, err := os.MkdirTemp("", "bench-")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(benchLive(context.Background(), folder), benchDumps(folder), os.RemoveAll(folder)); err != nil {
		log.Fatal(err)
	}
}

// sample is one run of the plugin.
type sample struct {
	time   time.Duration
	peak   int64
	output []byte
}

func (s sample) String() string { return fmt.Sprintf("%.1f s, %d MiB", s.time.Seconds(), s.peak>>20) }

func measure(kubeconfig string, args ...string) (sample, error) {
	command := exec.Command(plugin, args...)
	command.Env = []string{"KUBECONFIG=" + kubeconfig}
	start := time.Now()
	output, err := command.Output()
	if exit, exited := errors.AsType[*exec.ExitError](err); exited && exit.ExitCode() != 1 {
		return sample{}, fmt.Errorf("%s: %w: %s", command, err, exit.Stderr)
	} else if err != nil && !exited {
		return sample{}, err
	}
	return sample{time.Since(start), peakMemory(command.ProcessState), output}, nil
}

// measureAll runs the bare command, and holds it to the planted problems.
func measureAll(planted bigcluster.Planted, kubeconfig string, args ...string) (sample, error) {
	measured, err := measure(kubeconfig, append(args, "--output=json")...)
	var result report.Report
	if err == nil && (json.Unmarshal(measured.output, &result) != nil || !planted.Matches(result)) {
		err = errors.New("the report does not have exactly the planted problems")
	}
	measured.output = nil
	return measured, err
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

func benchDumps(folder string) error {
	fmt.Println("\n| From a dump | All checks | `plan` | `backup` | `verify` |\n| --- | --- | --- | --- | --- |")
	for _, nodes := range []int{1000, 5000} {
		path := filepath.Join(folder, "dump.json")
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(file)
		fmt.Fprintln(out, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"kube-system","uid":"1"}}`)
		planted := bigcluster.Generate(nodes, func(object bigcluster.Object) { fmt.Fprintf(out, "%s\n", object.JSON) })
		if err := errors.Join(out.Flush(), file.Close()); err != nil {
			return err
		}
		source := []string{"--snapshot", path, "--snapshot-complete", "--snapshot-version=v1.34.3"}
		all, err1 := measureAll(planted, os.DevNull, source...)
		plan, err2 := measure(os.DevNull, append([]string{"plan"}, source...)...)
		backup, err3 := measure(os.DevNull, append([]string{"backup", folder}, source...)...)
		verify, err4 := measure(os.DevNull, append([]string{"verify", strings.TrimSpace(string(backup.output))}, source...)...)
		if err := errors.Join(err1, err2, err3, err4); err != nil {
			return err
		}
		fmt.Printf("| %d nodes | %s | %s | %s | %s |\n", nodes, all, plan, backup, verify)
	}
	return nil
}
