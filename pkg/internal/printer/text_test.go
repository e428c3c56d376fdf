package printer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func printed(t *testing.T, result *report.Report, options Options) string {
	t.Helper()
	var out strings.Builder
	if err := Print(&out, result, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func largeReport() *report.Report {
	result := &report.Report{Verdict: report.VerdictBlocked}
	for i := range 1000 {
		node := report.Node{Name: fmt.Sprintf("node-%03d", i), Verdict: report.VerdictRisky, Drain: report.DrainCompletes}
		if i >= 990 {
			node.Verdict, node.Drain = report.VerdictBlocked, report.DrainBlocks
			result.Findings = append(result.Findings, report.Finding{Check: report.NodesCheck, Rule: "pdb-blocks", Severity: report.Blocker, Node: node.Name,
				Object: report.Object{Kind: "PodDisruptionBudget", Namespace: "shop", Name: "cart"}, Message: "It allows no eviction.", Fix: "Relax it."})
		}
		result.Nodes = append(result.Nodes, node)
		result.Findings = append(result.Findings, report.Finding{Check: report.NodesCheck, Rule: "single-replica", Severity: report.Warning, Node: node.Name,
			Object: report.Object{Kind: "Deployment", Namespace: "shop", Name: fmt.Sprint("app-", i)}, Message: "It is down.", Fix: "Scale it."})
	}
	result.Sort()
	return result
}

func TestAThousandNodesStayReadable(t *testing.T) {
	short := printed(t, largeReport(), Options{})
	if lines := strings.Count(short, "\n"); lines > 60 || strings.Count(short, "It allows no eviction.") != 1 {
		t.Errorf("want each cause once and at most 60 lines, got %d:\n%s", lines, short)
	}
	for _, want := range []string{"CAUSES\nnode-990   blocked", "1000 nodes: 10 blocked, 990 risky", "node-994 and 5 more", "997 not shown", "1 blocker, 1000 warnings"} {
		if !strings.Contains(short, want) {
			t.Errorf("the output lacks %q:\n%s", want, short)
		}
	}
	if wide := printed(t, largeReport(), Options{Format: Wide}); strings.Count(wide, "It is down.") != 1000 || strings.Count(wide, "\nnode-") != 1000 {
		t.Error("-o wide leaves something out")
	}
}
