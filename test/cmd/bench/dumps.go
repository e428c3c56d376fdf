package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/bigcluster"
)

// dump is one cluster on disk, with the samples of each command.
type dump struct {
	nodes   int
	path    string
	planted bigcluster.Planted
	samples [4][]sample
}

func (d *dump) round(folder string) error {
	source := []string{"--snapshot", d.path, "--snapshot-complete", "--snapshot-version=v1.34.3"}
	all, err1 := measureAll(d.planted, os.DevNull, source...)
	plan, err2 := measure(os.DevNull, append([]string{"plan"}, source...)...)
	backup, err3 := measure(os.DevNull, append([]string{"backup", folder}, source...)...)
	verify, err4 := measure(os.DevNull, append([]string{"verify", strings.TrimSpace(string(backup.output))}, source...)...)
	for i, taken := range []sample{all, plan, backup, verify} {
		d.samples[i] = append(d.samples[i], sample{time: taken.time, peak: taken.peak})
	}
	return errors.Join(err1, err2, err3, err4)
}

// typical has the median time and the highest peak.
func typical(samples []sample) (result sample) {
	var times []time.Duration
	for _, s := range samples {
		times, result.peak = append(times, s.time), max(result.peak, s.peak)
	}
	result.time = median(times)
	return result
}

// benchDumps alternates the sizes, so that a slow spell of the machine falls on both.
func benchDumps(folder string) (err error) {
	const rounds = 5
	dumps := []*dump{{nodes: 1000}, {nodes: 5000}}
	for _, d := range dumps {
		d.path = filepath.Join(folder, fmt.Sprint(d.nodes, ".json"))
		if d.planted, err = bigcluster.Dump(d.path, d.nodes); err != nil {
			return err
		}
	}
	for i := range rounds * len(dumps) {
		if err := dumps[i%len(dumps)].round(folder); err != nil {
			return err
		}
	}
	fmt.Println("\n| From a dump | All checks | `plan` | `backup` | `verify` |\n| --- | --- | --- | --- | --- |")
	for _, d := range dumps {
		fmt.Printf("| %d nodes |", d.nodes)
		for _, samples := range d.samples {
			fmt.Printf(" %s |", typical(samples))
		}
		fmt.Println()
	}
	fmt.Print("| Ratio |")
	for i := range dumps[0].samples {
		fmt.Printf(" %.1f |", typical(dumps[1].samples[i]).time.Seconds()/typical(dumps[0].samples[i]).time.Seconds())
	}
	fmt.Println()
	return nil
}
