package cmd

import (
	"slices"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

type drainCase struct {
	ruleLabels
	Node     string       `json:"node"`
	Safe     bool         `json:"safe"`
	Drain    report.Drain `json:"drain"`
	Stranded []string     `json:"stranded"`
	// Race is set where the real drain can end in several ways, and the recorded one is not the commonest.
	Race bool `json:"race"`
}

func TestRecordedDrains(t *testing.T) {
	eachCase(t, "drain", func(t *testing.T, folder string, recorded drainCase) {
		result := reportOf(t, append([]string{"nodes", recorded.Node}, offline(folder, "v1.34.3")...)...)
		predicted := result.Nodes[0]
		var stranded []string
		for _, object := range predicted.Stranded {
			stranded = append(stranded, caseName(object))
		}
		if slices.Sort(stranded); recorded.Race {
			recorded.wantWarnings(t, result.Findings)
		} else if predicted.Drain != recorded.Drain || !slices.Equal(stranded, recorded.Stranded) {
			t.Errorf("predicted %s and %q, but really %s and %q", predicted.Drain, stranded, recorded.Drain, recorded.Stranded)
		}
		harmful := recorded.Drain == report.DrainBlocks || len(recorded.Stranded) > 0
		if safe := predicted.Verdict == report.VerdictSafe; safe && harmful || recorded.Safe && !safe {
			t.Errorf("the verdict is %s: %+v", predicted.Verdict, result.Findings)
		}
		recorded.judge(t, result.Findings)
	})
}

// wantWarnings checks that the report names each workload that the real drain stranded.
func (c drainCase) wantWarnings(t *testing.T, findings []report.Finding) {
	t.Helper()
	for _, workload := range c.Stranded {
		if !slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Severity != report.Note && caseName(f.Object) == workload }) {
			t.Errorf("%s was stranded with no warning: %+v", workload, findings)
		}
	}
}
