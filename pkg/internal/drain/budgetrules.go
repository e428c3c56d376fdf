package drain

import (
	"fmt"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var (
	pdbBlocks = rule.Rule{
		ID: "pdb-blocks", Summary: "A disruption budget refuses the first eviction",
		Why: "kubectl drain retries for ever, with the node's other pods already gone. The finding says whether the budget can never " +
			"allow a disruption, or only cannot while some of its pods are unready. Pending and finished pods are evicted regardless.",
		Fix:   "Leave room for one pod: add a replica, or set maxUnavailable: 1. For pods that never become ready, set unhealthyPodEvictionPolicy: AlwaysAllow.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Budgets},
	}
	pdbOverlap = rule.Rule{
		ID: "pdb-overlap", Summary: "Two disruption budgets select the same pod",
		Why:   "The API server refuses to evict such a pod even if both budgets would allow it, and kubectl drain fails.",
		Fix:   "Delete one budget, or narrow the selectors until only one matches.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Budgets},
	}
	pdbDeadlock = rule.Rule{
		ID: "pdb-deadlock", Summary: "A disruption budget is spent and never refilled",
		Why: "The budget lets a pod go, but its replacement never becomes ready, so a later pod is refused and the drain hangs half-way. " +
			"kubectl drain --dry-run=server does not see this.",
		Fix:   "Mend what stops the replacement. Usually that means adding a node.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Budgets},
	}
)

func checkBudgets(r *run, found *findings) {
	held := func(m *move) bool { return m.hold.budget != nil }
	for _, g := range r.groups(held, func(m *move) report.Object { return m.hold.budget.Object() }) {
		use := r.budgets[g.moves[0].hold.budget]
		switch doubtful := r.doubtBehind(use.Budget); {
		case doubtful != nil:
			found.add(rule.NotChecked.Unknown(g.object, "It holds back %s here until %s is replaced, which cannot be predicted: %s.",
				prose.Count(len(g.moves), "pod"), doubtful.pod.Name, doubtful.doubt).On(g.node).
				Fix("Check that a replacement can start on another node, or watch the drain: kubectl get pdb %s --watch", budgetArguments(use.Budget)))
		case use.spent > 0:
			found.add(r.deadlock(use, g))
		default:
			found.add(blocked(use, g))
		}
	}
}

func budgetArguments(budget *cluster.Budget) string {
	return shell.Join("-n", budget.Namespace, budget.Name)
}

func limitOf(budget *cluster.Budget) (field, setting string) {
	switch {
	case budget.MaxUnavailable != nil:
		return "spec.maxUnavailable", "maxUnavailable " + budget.MaxUnavailable.String()
	case budget.MinAvailable != nil:
		return "spec.minAvailable", "minAvailable " + budget.MinAvailable.String()
	default:
		return "spec", "no limit"
	}
}

func blocked(use *budgetUse, g *group) report.Finding {
	field, setting := limitOf(use.Budget)
	say := func(format string, args ...any) rule.Draft {
		return pdbBlocks.Blocker(g.object, format, args...).At(field).On(g.node)
	}
	patch := func(spec string) string {
		return "kubectl patch pdb " + budgetArguments(use.Budget) + " --type=merge -p " + shell.Quote(`{"spec":`+spec+`}`)
	}
	switch now := use.now; {
	case now.frozen != "":
		return say("It allows no eviction, because %s. This is permanent while it selects those pods.", now.frozen).
			Fix("Give it a whole number of pods to keep, which needs no scale: %s", patch(fmt.Sprintf(`{"maxUnavailable":null,"minAvailable":%d}`, max(now.possible-1, 0))))
	case now.stale:
		return say("Its status is older than its spec, so every eviction is refused. This may clear by itself once the disruption controller catches up.").
			Fix("Check that kube-controller-manager is running, then run this again.")
	case now.desired >= now.possible:
		return say("With %s it needs %d healthy of %s, so it allows no eviction. This is permanent.%s", setting, now.desired, prose.Count(now.possible, "pod"), operatorHint(use.Budget)).
			Fix("Add a replica, or let one pod go: %s", patch(`{"minAvailable":null,"maxUnavailable":1}`))
	default:
		draft := say("With %s it needs %d healthy of %s and has %d, so it allows no eviction. This may clear by itself if more of them become ready.",
			setting, now.desired, prose.Count(now.possible, "pod"), now.healthy)
		if !slices.ContainsFunc(g.moves, func(m *move) bool { return m.pod.Ready }) {
			return draft.Fix("Mend the unready pods, or let them be evicted: %s", patch(`{"unhealthyPodEvictionPolicy":"AlwaysAllow"}`))
		}
		return draft.Fix("Mend the pods that are missing or unready: kubectl get pods %s", shell.Join("-n", use.Namespace, "-l", use.Selector.String()))
	}
}

// operatorHint qualifies "permanent": storage operators hold a budget at zero until they see the cordon.
func operatorHint(budget *cluster.Budget) string {
	if budget.Owner == nil {
		return ""
	}
	return fmt.Sprintf(" Only its owner, %s %s, may relax it once the node is cordoned.", budget.Owner.Kind, budget.Owner.Name)
}

func (r *run) deadlock(use *budgetUse, g *group) report.Finding {
	why, fix := "its replacement is not one that the budget selects", "Give the template the labels that the budget selects."
	for _, m := range r.moves {
		if !m.left() || m.stage == unneeded || m.pod.Namespace != use.Namespace || !use.Selector.Matches(m.pod.Labels) {
			continue
		}
		switch {
		case m.stage == lost:
			why, fix = "it is not replaced: "+m.reason, "Move these pods yourself, or relax the budget for the drain."
		case m.stage == uncreated:
			why, fix = "its replacement is not created: "+m.reason, m.fix
		case m.stage == unscheduled:
			why, fix = "its replacement stays Pending: "+m.reason, roomFix(g.node)
		case !m.replacement.Ready:
			why, fix = "its replacement is unlikely to become ready, since no pod like it is ready now", "Mend the unready pods first."
		default:
			continue
		}
		if m.stage != uncreated { // A member of a StatefulSet that is not created is usually waiting for another.
			break
		}
	}
	field, _ := limitOf(use.Budget)
	return pdbDeadlock.Blocker(g.object, "It lets %s go and is never refilled, so the drain hangs with %d left. This is permanent until the cause is mended. A pod leaves, but %s.",
		prose.Count(use.spent, "pod"), len(g.moves), why).At(field).On(g.node).Fix("%s", fix)
}

func checkOverlaps(r *run, found *findings) {
	for _, m := range r.moves {
		if m.hold.overlap == nil {
			continue
		}
		var names []string
		for _, budget := range m.hold.overlap {
			names = append(names, budget.Name)
		}
		found.add(pdbOverlap.Blocker(m.pod.Object(), "The budgets %s select it, and the API server evicts no pod that has more than one. This is permanent.", prose.List(names)).
			On(m.cause).Fix("Narrow the selectors until only one matches, or delete a budget: kubectl delete pdb %s", budgetArguments(m.hold.overlap[len(names)-1])))
	}
}
