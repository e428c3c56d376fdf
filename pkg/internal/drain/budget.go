package drain

import (
	"fmt"
	"slices"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
)

// standing is a budget's status, as its controller would work it out.
type standing struct {
	healthy, desired int32
	// possible is how many pods would be healthy if all were well.
	possible int32
	// frozen, if set, says why the budget allows nothing whatever its pods do.
	frozen string
	// stale is set if the controller has not caught up with the budget's spec.
	stale bool
}

func (s standing) allowed() int32 {
	if s.frozen != "" || s.stale {
		return 0
	}
	return max(s.healthy-s.desired, 0)
}

// budgetUse follows one budget through a run.
type budgetUse struct {
	*cluster.Budget
	now   standing
	spent int
	// waited is set once the budget has refused a pod, if only for a while.
	waited bool
}

// recount brings up to date the budgets of the pods that are about to be evicted.
func (r *run) recount(waiting []*move) {
	counted := map[*cluster.Budget]bool{}
	for _, m := range waiting {
		budget := m.hold.budget
		if budget == nil || counted[budget] {
			continue
		}
		counted[budget] = true
		now := r.count(budget)
		now.healthy -= r.budgetLag[budget]
		if r.budgets[budget] == nil {
			r.budgets[budget] = &budgetUse{Budget: budget}
		}
		r.budgets[budget].now = now
	}
}

// lets decides on one eviction, and spends the budget on it.
func (u *budgetUse) lets(pod *placement.Pod) bool {
	if !pod.Ready && (u.AlwaysAllowUnready || u.now.desired > 0 && u.now.healthy >= u.now.desired) {
		return true
	}
	if u.now.allowed() == 0 {
		u.waited = true
		return false
	}
	if u.spent++; pod.Ready {
		u.now.healthy--
	}
	return true
}

// measureBudgetLag finds the budgets whose status allows less than their pods suggest, as it does while another
// eviction is under way. The API server goes by the status.
func (s *Simulator) measureBudgetLag() {
	s.budgetLag = map[*cluster.Budget]int32{}
	for _, budget := range s.snapshot.Budgets.All() {
		if lag := s.count(budget).allowed() - budget.Status.DisruptionsAllowed; lag > 0 && budget.Status.ObservedGeneration > 0 {
			s.budgetLag[budget] = lag
		}
	}
}

func (s *Simulator) count(budget *cluster.Budget) standing {
	var now standing
	var scale scale
	for pod := range s.state.Matching(budget.Namespace, budget.Selector) {
		if pod.Serving() {
			now.healthy++
		}
		if pod.Active() {
			now.possible++
		}
		scale.add(pod.Pod, s.snapshot)
	}
	now.possible = max(now.possible, scale.replicas)
	switch {
	case budget.MinAvailable != nil && budget.MinAvailable.Type == intstr.Int:
		now.desired = budget.MinAvailable.IntVal
	case budget.MinAvailable == nil && budget.MaxUnavailable == nil:
		now.frozen = "it sets neither minAvailable nor maxUnavailable"
	case scale.missing != "":
		now.frozen = "it needs the scale of its pods' owners, and " + scale.missing
	case scale.opaque:
		now.desired, now.possible, now.frozen = budget.Status.DesiredHealthy, budget.Status.ExpectedPods, syncFailure(budget)
	case scale.replicas == 0:
		now.frozen = "it needs the scale of its pods' owners, and they have none"
	case budget.MaxUnavailable != nil:
		now.desired = max(scale.replicas-share(budget.MaxUnavailable, scale.replicas), 0)
	default:
		now.desired = share(budget.MinAvailable, scale.replicas)
	}
	now.stale = now.frozen == "" && syncFailure(budget) == "" && budget.Status.ObservedGeneration < budget.Generation
	if now.frozen != "" || now.stale { // The controller leaves its last figures in place.
		now.healthy, now.desired = budget.Status.CurrentHealthy, budget.Status.DesiredHealthy
	}
	return now
}

func share(amount *intstr.IntOrString, total int32) int32 {
	const roundUp = true
	scaled, _ := intstr.GetScaledValueFromIntOrPercent(amount, int(total), roundUp) // The server has validated it.
	return int32(scaled)                                                            //nolint:gosec // At most an int32 or the total.
}

func syncFailure(budget *cluster.Budget) string {
	condition := meta.FindStatusCondition(budget.Status.Conditions, policyv1.DisruptionAllowedCondition)
	if condition == nil || condition.Reason != policyv1.SyncFailedReason {
		return ""
	}
	return fmt.Sprintf("its controller reports %q", condition.Message)
}

// scale sums the wanted replicas of the owners of a budget's pods.
type scale struct {
	replicas int32
	counted  []*cluster.Workload
	// missing says why an owner has no scale. opaque is set if one has a scale that cannot be seen from here.
	missing string
	opaque  bool
}

func (s *scale) add(pod *cluster.Pod, snapshot *cluster.Snapshot) {
	if pod.Controller != nil && slices.Contains(s.counted, pod.Controller.Top()) {
		return
	}
	kind, known := cluster.OwnerKind(pod.Owner)
	switch {
	case pod.Owner == nil:
	case kind == cluster.Jobs || kind == cluster.DaemonSets:
		s.missing = fmt.Sprintf("%s %s has none", pod.Owner.Kind, pod.Owner.Name)
	case !known || !snapshot.Has(kind) || kind == cluster.ReplicaSets && !snapshot.Has(cluster.Deployments):
		s.opaque = true
	case pod.Controller == nil && pod.Terminating:
	case pod.Controller == nil:
		s.missing = fmt.Sprintf("%s %s is gone", pod.Owner.Kind, pod.Owner.Name)
	default:
		s.counted = append(s.counted, pod.Controller.Top())
		s.replicas += pod.Controller.Top().Replicas
	}
}
