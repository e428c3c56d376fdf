package drain

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func TestInALargeClusterSmallPodsFindTheNodeThatABigOneNeeds(t *testing.T) {
	const size = 500
	crowded := workers(size)
	for i := 2; i <= size; i++ {
		crowded = crowded.Pod(fmt.Sprint("b/filler", i), fmt.Sprint("w", i), cpu("3"))
	}
	for i := range 8 { // The name seeds the orders.
		node := fmt.Sprint("drained", i)
		for big, wantWarning := range map[string]bool{"3700m": true, "3200m": false} {
			c := crowded.Node(node).Deployment("a/big", node+" elsewhere", cpu(big)).Deployment("a/small", node+" elsewhere", cpu("400m"))
			findings := NewSimulator(c.Snapshot(), Options{}).Predict([]string{node}).Findings
			if slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Rule == replacementUnschedulable.ID }) != wantWarning {
				t.Errorf("a pod of %s on %s: %+v", big, node, findings)
			}
		}
	}
}
