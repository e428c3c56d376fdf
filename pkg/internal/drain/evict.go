package drain

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
)

// hold is why an eviction is refused. At most one field is set.
type hold struct {
	budget *cluster.Budget
	// overlap and webhook make the server answer with an error, after which kubectl does not try again.
	overlap []*cluster.Budget
	webhook *cluster.Webhook
}

func (h hold) final() bool { return h.overlap != nil || h.webhook != nil }

// evictAll asks once for each pod that has not left. kubectl asks for all of them at the same moment, so the
// webhooks and the budgets are judged as they stood before the first one went.
func (r *run) evictAll() (progress bool) {
	var waiting []*move
	for _, m := range r.moves {
		if m.left() || m.hold.final() {
			continue
		}
		m.hold = hold{}
		webhooks := r.admission.EvictionWebhooks(m.pod.Pod)
		if down := slices.IndexFunc(webhooks, func(w *cluster.Webhook) bool { return !w.Conditional && r.unreachable(w) }); down >= 0 {
			m.hold.webhook = webhooks[down]
		} else if budgets := r.budgetsBinding(m.pod); len(budgets) > 1 {
			m.hold.overlap = budgets
		} else if waiting = append(waiting, m); len(budgets) == 1 {
			m.hold.budget = budgets[0]
		}
	}
	r.recount(waiting)
	for _, m := range waiting {
		if r.followersFirst && m.follower() && r.evict(m) {
			progress = true
			r.step(m)
		}
	}
	for _, m := range waiting {
		progress = r.evict(m) || progress
	}
	return progress
}

// evict removes a pod that is still there, if its budget lets it go.
func (r *run) evict(m *move) bool {
	if m.left() || m.hold.budget != nil && !r.budgets[m.hold.budget].lets(m.pod) {
		return false
	}
	m.hold = hold{}
	r.remove(m)
	return true
}

// follower reports whether the replacement must be near other pods. Those still attract it while they terminate, so
// it can take room that would be closed to it a moment later.
func (m *move) follower() bool {
	affinity := m.pod.Spec.Affinity
	return m.replacedAtOnce() && affinity != nil && affinity.PodAffinity != nil && len(affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0
}

// budgetsBinding returns the budgets that the eviction API consults for a pod.
func (r *run) budgetsBinding(pod *placement.Pod) []*cluster.Budget {
	if !pod.Active() || pod.Phase == corev1.PodPending {
		return nil
	}
	return r.state.BudgetsOf(pod)
}

// selfClearing are the finalizers that Kubernetes' own controllers remove.
var selfClearing = []string{batchv1.JobTrackingFinalizer, metav1.FinalizerDeleteDependents, metav1.FinalizerOrphanDependents}

func foreignFinalizers(pod *placement.Pod) []string {
	return slices.DeleteFunc(slices.Clone(pod.Finalizers), func(name string) bool { return slices.Contains(selfClearing, name) })
}

func (d *drain) nodeDown(name string) bool {
	node := d.snapshot.Nodes.Get("", name)
	return node != nil && cluster.NotReady(node) != nil
}

// unconfirmed reports whether the pod's deletion waits for a kubelet that is not there to confirm it.
func (d *drain) unconfirmed(pod *placement.Pod) bool {
	return !pod.Finished() && d.nodeDown(pod.Node) && !slices.ContainsFunc(d.snapshot.Nodes.Get("", pod.Node).Spec.Taints,
		func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeOutOfService })
}

// lingers reports whether the pod stays Terminating once it is deleted.
func (d *drain) lingers(pod *placement.Pod) bool {
	return len(pod.Finalizers) > 0 && len(foreignFinalizers(pod)) > 0 || d.unconfirmed(pod)
}
