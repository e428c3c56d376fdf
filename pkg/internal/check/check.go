// Package check composes the checks into reports.
package check

import (
	"fmt"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/plan"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/removal"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/verify"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rules returns every rule, in the order of the manual.
func Rules() []rule.Rule {
	return slices.Concat(drain.Rules, manifest.Rules, drift.Rules, removal.Rules, plan.Rules, verify.Rules, []rule.Rule{rule.NotChecked})
}

// RuleIDs returns the id of every rule.
func RuleIDs() []string {
	var ids []string
	for _, r := range Rules() {
		ids = append(ids, r.ID)
	}
	return ids
}

// Run gathers the results of the checks that one command makes on one snapshot.
type Run struct {
	snapshot *cluster.Snapshot
	filter   Filter
	report   report.Report
	hidden   int
	upgrade  release.Upgrade
	// withoutCluster says why there is none, if so.
	withoutCluster string
	// Remarks tell a person how the report came about.
	Remarks []string
}

// NewRun starts an empty report.
func NewRun(snapshot *cluster.Snapshot, filter Filter) (*Run, error) {
	if err := filter.validate(snapshot); err != nil {
		return nil, err
	}
	run := &Run{snapshot: snapshot, filter: filter, report: report.Report{
		APIVersion: report.APIVersion, Kind: report.Kind, Checks: []report.Check{}, Findings: []report.Finding{},
	}}
	if snapshot.Version != nil {
		run.report.From = "v" + snapshot.Version.String()
	}
	return run, nil
}

// Remark adds to Remarks.
func (r *Run) Remark(format string, args ...any) {
	r.Remarks = append(r.Remarks, fmt.Sprintf(format, args...))
}

// Nodes adds the prediction of drains.
func (r *Run) Nodes(scope drain.Scope) error {
	_, err := r.nodes(scope)
	return err
}

func (r *Run) nodes(scope drain.Scope) (drain.Result, error) {
	result, err := drain.Check(r.snapshot, scope)
	if err != nil {
		return result, err
	}
	if len(result.Nodes) == 0 && r.snapshot.Has(cluster.Nodes) {
		r.report.Checks = append(r.report.Checks, report.Check{Name: report.NodesCheck, Status: report.NotApplicable, Reason: "the cluster has no nodes"})
		return result, nil
	}
	r.filter.markIgnored(result.Findings)
	r.report.Nodes = r.judgeNodes(result)
	r.add(rule.Status(report.NodesCheck, result.Findings), result.Findings)
	return result, nil
}

// judgeNodes gives each node its verdict. That takes in every namespace, whichever is reported: a drain does.
func (r *Run) judgeNodes(result drain.Result) []report.Node {
	byNode := map[string][]report.Finding{}
	for _, finding := range result.Findings {
		byNode[finding.Node] = append(byNode[finding.Node], finding)
	}
	for i := range result.Nodes {
		node := &result.Nodes[i]
		node.Verdict = report.VerdictOf(append(byNode[node.Name], byNode[""]...))
		node.Stranded = slices.DeleteFunc(node.Stranded, r.filter.outside)
	}
	return result.Nodes
}

func (r *Run) add(status report.Check, findings []report.Finding) {
	r.filter.markIgnored(findings)
	for i := range findings {
		findings[i].Check = status.Name
	}
	shown := slices.DeleteFunc(slices.Clone(findings), r.filter.hides)
	r.hidden += len(findings) - len(shown)
	r.report.Checks, r.report.Findings = append(r.report.Checks, status), append(r.report.Findings, shown...)
}

// Finish returns the report, and how many findings it leaves out as being in other namespaces.
func (r *Run) Finish() (result *report.Report, hidden int) {
	r.report.Sort()
	r.report.Verdict = report.VerdictOf(r.report.Findings)
	return &r.report, r.hidden
}
