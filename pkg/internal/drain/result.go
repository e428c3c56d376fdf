package drain

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// result reads the end of a run, before the state is reverted.
func (r *run) result() Result {
	var found findings
	for _, check := range []func(*run, *findings){
		checkBudgets, checkOverlaps, checkFinalizers, checkNodeReady, checkEvictionWebhooks, checkReturns,
		checkReplicas, checkJobs, checkUnschedulable, checkRejected, checkDoubts, checkPreemption, checkOutages,
	} {
		check(r, &found)
	}
	movesOf := map[string][]*move{}
	for _, m := range r.moves {
		movesOf[m.cause] = append(movesOf[m.cause], m)
	}
	result, balance := Result{Findings: found.list}, r.runningBalance()
	for _, node := range r.nodes {
		predicted := report.Node{Name: node.Name, Drain: r.outcome(movesOf[node.Name]), Stranded: []report.Object{}}
		for _, m := range movesOf[node.Name] {
			if predicted.Drain != report.DrainBlocks && m.strands() && balance[m.pod.Workload()] < 0 {
				predicted.Stranded = append(predicted.Stranded, m.pod.Workload())
			}
		}
		slices.SortFunc(predicted.Stranded, report.Object.Compare)
		predicted.Stranded = slices.Compact(predicted.Stranded)
		result.Nodes = append(result.Nodes, predicted)
	}
	return result
}

// strands reports whether a pod is gone with nothing running in its place. The pod of a missing owner belongs
// to no workload.
func (m *move) strands() bool {
	orphan := m.pod.Owner != nil && m.pod.Controller == nil
	return (m.stage == lost || m.stage == uncreated || m.stage == unscheduled) && m.doubt == "" && !orphan
}

// runningBalance gives each workload's gain or loss of running pods.
func (r *run) runningBalance() map[report.Object]int {
	balance := map[report.Object]int{}
	for _, m := range r.moves {
		switch wasRunning := m.pod.Phase == corev1.PodRunning; {
		case wasRunning && m.strands():
			balance[m.pod.Workload()]--
		case !wasRunning && m.stage == started && m.replacement.Ready:
			balance[m.pod.Workload()]++
		}
	}
	return balance
}

func (r *run) outcome(moves []*move) report.Drain {
	outcome := report.DrainCompletes
	if !r.snapshot.Has(cluster.Pods) {
		return report.DrainUnknown
	}
	for _, m := range moves {
		switch {
		case m.preemptor != nil:
		case r.lingers(m.pod), !m.left() && r.doubtBehind(m.hold.budget) == nil:
			return report.DrainBlocks
		case !m.left(), r.evictionUncertain(m):
			outcome = report.DrainUnknown
		}
	}
	return outcome
}

func (r *run) evictionUncertain(m *move) bool {
	if !r.snapshot.Has(cluster.Budgets, cluster.ValidatingWebhooks, cluster.MutatingWebhooks) ||
		slices.ContainsFunc(r.admission.EvictionWebhooks(m.pod.Pod), mayDenyEviction) {
		return true
	}
	// A budget's later pods may have left only because a replacement was predicted to start.
	return !r.snapshot.Has(Needs...) && slices.ContainsFunc(r.budgetsBinding(m.pod), func(budget *cluster.Budget) bool {
		use := r.budgets[budget]
		return use != nil && (use.waited || use.spent > 1)
	})
}

// doubtBehind returns a move whose unpredictable replacement might yet refill the budget, or nil.
func (r *run) doubtBehind(budget *cluster.Budget) *move {
	if budget == nil {
		return nil
	}
	now := r.budgets[budget].now
	var first *move
	for _, m := range r.moves {
		if m.doubt != "" && m.pod.Namespace == budget.Namespace && budget.Selector.Matches(m.pod.Labels) {
			now.healthy++
			first = cmp.Or(first, m)
		}
	}
	if now.allowed() == 0 {
		return nil
	}
	return first
}
