// Command bench measures the plugin on large clusters, and prints the tables of docs/performance.md. It needs Linux.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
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
