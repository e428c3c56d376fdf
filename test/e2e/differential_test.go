//go:build long

package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/randomcluster"
)

var (
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first random cluster")
	seeds     = flag.Uint64("seeds", 300, "how many random clusters to drain")
	misses    = flag.String("misses", "", "a folder in which to record each miss as a case")
)

// score counts the trials.
type score struct {
	mutex                                                         sync.Mutex
	trials, right, strandedRight, hung, outright, safe, falseSafe int
}

func TestRandomDrainsEndAsPredicted(t *testing.T) {
	const labs = 6 // A drain mostly waits.
	var s score
	var running sync.WaitGroup
	for first := range uint64(labs) {
		running.Go(func() {
			t.Run(fmt.Sprint("lab ", first), func(t *testing.T) {
				cluster := lab.New(t, lab.Options{})
				for seed := *firstSeed + first; seed < *firstSeed+*seeds; seed += labs {
					s.trial(t, cluster, seed)
				}
			})
		})
	}
	running.Wait()
	t.Logf("%d drains: %d hung, %d of those blocked outright by a budget; %d predicted safe. Outcome right in %d, and also the stranded workloads in %d. False safes: %d.",
		s.trials, s.hung, s.outright, s.safe, s.right, s.strandedRight, s.falseSafe)
	if s.falseSafe > 0 || s.right*100 < s.trials*99 || s.outright*2 > s.trials {
		t.Error("want no false safe, 99% of outcomes right, and at most half blocked outright")
	}
}

func (s *score) trial(t *testing.T, cluster *lab.Lab, seed uint64) {
	random := randomcluster.New(seed, cluster.Release)
	check(t, random.Create(t.Context(), cluster))
	node := random.AnyNode()
	result := reportOf(t, cluster.Kubeconfig, "nodes", node)
	var dump string
	if *misses != "" {
		dump = must(cluster.Kubectl("", "get", "nodes,pods,deploy,rs,sts,pdb,pv,pvc,priorityclasses", "--namespace="+random.Namespace, "--output=json"))(t)
	}
	predicted, actual := result.Nodes[0], must(cluster.Drain(t.Context(), node))(t)
	check(t, random.Delete(t.Context(), cluster))

	outcome := report.DrainBlocks
	if actual.Completed {
		outcome = report.DrainCompletes
	}
	right := predicted.Drain == outcome
	strandedRight := right && slices.Equal(strandedOf(predicted), actual.Stranded)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for counter, counts := range map[*int]bool{
		&s.trials: true, &s.right: right, &s.strandedRight: strandedRight, &s.hung: !actual.Completed, &s.safe: predicted.Verdict == report.VerdictSafe,
		&s.outright:  slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Rule == "pdb-blocks" }),
		&s.falseSafe: predicted.Verdict == report.VerdictSafe && (!actual.Completed || len(actual.Stranded) > 0),
	} {
		if counts {
			*counter++
		}
	}
	if !strandedRight {
		t.Logf("seed %d: predicted %s, %s, %q; really %s, %q", seed, predicted.Verdict, predicted.Drain, strandedOf(predicted), outcome, actual.Stranded)
		if *misses != "" {
			check(t, recordMiss(filepath.Join(*misses, random.Namespace), dump, node, outcome, actual))
		}
	}
}

func recordMiss(folder, dump, node string, outcome report.Drain, actual lab.Outcome) error {
	recorded := struct {
		Node     string       `json:"node"`
		Drain    report.Drain `json:"drain"`
		Stranded []string     `json:"stranded,omitempty"`
	}{Node: node, Drain: outcome}
	for _, workload := range actual.Stranded {
		kind, name, _ := strings.Cut(workload, " ")
		recorded.Stranded = append(recorded.Stranded, strings.Replace(name, "/", "/"+kind+"/", 1))
	}
	text, err := json.MarshalIndent(recorded, "", "  ")
	var compact, packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	err = errors.Join(err, json.Compact(&compact, []byte(dump)))
	_, _ = compact.WriteTo(writer) // It writes to memory.
	return errors.Join(err, writer.Close(), os.MkdirAll(folder, 0o750), os.WriteFile(filepath.Join(folder, "case.json"), append(text, '\n'), 0o600),
		os.WriteFile(filepath.Join(folder, "dump.json.gz"), packed.Bytes(), 0o600), os.WriteFile(filepath.Join(folder, "kubectl.log"), []byte(actual.Log), 0o600))
}
