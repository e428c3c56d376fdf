package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Progress is how far one kind of step has got in one hop.
type Progress struct {
	Hop         string
	Action      report.Action
	Done, Total int
}

// ProgressNeeds lists the kinds that Progress reads.
var ProgressNeeds = []cluster.Kind{cluster.Nodes, cluster.SystemPods}

// Progress measures a later state of the cluster against the plan.
func (p *Plan) Progress(now *cluster.Snapshot) (rows []Progress, finished bool) {
	finished = true
	for i, hop := range p.Hops {
		for _, step := range hop.Steps {
			name := hop.From + " to " + hop.To
			if last := len(rows) - 1; last < 0 || rows[last].Hop != name || rows[last].Action != step.Action {
				rows = append(rows, Progress{Hop: name, Action: step.Action})
			}
			row := &rows[len(rows)-1]
			done := len(slices.DeleteFunc(slices.Clone(step.Nodes), func(node string) bool { return !p.goals[i].nodeMeets(now, node) }))
			if len(step.Nodes) == 0 && p.goals[i].metBy(now.Version) {
				done = 1
			}
			row.Done, row.Total = row.Done+done, row.Total+max(len(step.Nodes), 1)
			finished = finished && row.Done == row.Total
		}
	}
	// A node that has joined since must be at the target too.
	return rows, finished && !slices.ContainsFunc(now.Nodes.All(), func(node *corev1.Node) bool { return !p.goals[len(p.goals)-1].nodeMeets(now, node.Name) })
}
