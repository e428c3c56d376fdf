package check

import (
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Drift adds what an inspector found in the stream of objects.
func (r *Run) Drift(inspector *drift.Inspector, contextLines int) error {
	result, err := inspector.Check(r.snapshot, contextLines)
	if err == nil {
		r.addDiffs(report.DriftCheck, result)
	}
	return err
}

// Preview adds the comparison of the user's own manifests with the cluster.
func (r *Run) Preview(preview *drift.Preview, dryRun drift.DryRun, contextLines int) error {
	result, err := preview.Check(r.snapshot, dryRun, contextLines)
	if err == nil {
		r.addDiffs(report.FilesCheck, result)
	}
	return err
}

func (r *Run) addDiffs(name string, result drift.Result) {
	r.report.Objects = append(r.report.Objects, slices.DeleteFunc(result.Diffs, func(diff report.ObjectDiff) bool { return r.filter.outside(diff.Object) })...)
	r.add(rule.Status(name, result.Findings), result.Findings)
}
