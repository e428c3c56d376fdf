package drain

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var (
	spec      = clustertest.Spec
	container = clustertest.Container
	cpu       = clustertest.CPU
	uses      = clustertest.Uses
)

func workers(count int) clustertest.Cluster { return clustertest.New().Workers(count) }

// prediction lets a test go on to look at what it has just listed.
type prediction struct {
	t *testing.T
	Result
}

// wantFindings drains the space-separated nodes at once, and compares all that is found, as "severity rule object".
func wantFindings(t *testing.T, c clustertest.Cluster, nodes string, want ...string) prediction {
	t.Helper()
	return wantFindingsWith(t, c, Scope{Names: strings.Fields(nodes), Together: true}, want...)
}

func wantFindingsWith(t *testing.T, c clustertest.Cluster, scope Scope, want ...string) prediction {
	t.Helper()
	result, err := Check(c.Snapshot(), scope)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, finding := range result.Findings {
		if finding.Message == "" || finding.Fix == "" || strings.Contains(finding.Message+finding.Fix, "%!") {
			t.Errorf("a finding lacks its evidence or its fix: %+v", finding)
		}
		got = append(got, fmt.Sprintf("%s %s %s", finding.Severity, finding.Rule, finding.Object))
	}
	slices.Sort(got)
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Compact(got), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%+v", diff, result.Findings)
	}
	return prediction{t, result}
}

// ends checks the first node's outcome.
func (p prediction) ends(drain report.Drain, stranded ...string) prediction {
	p.t.Helper()
	var got []string
	for _, object := range p.Nodes[0].Stranded {
		got = append(got, object.String())
	}
	if p.Nodes[0].Drain != drain || !slices.Equal(got, stranded) {
		p.t.Errorf("the drain %s and strands %q, want %s and %q", p.Nodes[0].Drain, got, drain, stranded)
	}
	return p
}

func (p prediction) completes(stranded ...string) prediction {
	p.t.Helper()
	return p.ends(report.DrainCompletes, stranded...)
}

func (p prediction) blocks() prediction {
	p.t.Helper()
	return p.ends(report.DrainBlocks)
}

func (p prediction) says(text string) prediction {
	p.t.Helper()
	if !slices.ContainsFunc(p.Findings, func(f report.Finding) bool { return strings.Contains(f.Message+" "+f.Fix, text) }) {
		p.t.Errorf("no finding says %q: %+v", text, p.Findings)
	}
	return p
}
