package drain

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
)

// awaitsOtherPods reports whether a pending pod may become schedulable when other pods move.
func awaitsOtherPods(pod *placement.Pod) bool {
	spec := pod.Spec
	if !pod.Active() || pod.Node != "" || pod.Nominated != "" || len(spec.SchedulingGates) > 0 || unmodelled(spec) != "" {
		return false
	}
	return len(spec.TopologySpreadConstraints) > 0 || spec.Affinity != nil && (spec.Affinity.PodAffinity != nil || spec.Affinity.PodAntiAffinity != nil)
}

// sleepers returns the pending pods that this drain may wake. They then take room that replacements counted on.
func (d *drain) sleepers() []*placement.Pod {
	const most = 50 // Each is tried again after every move.
	var sleepers []*placement.Pod
	for _, pod := range d.state.PodsOn("") {
		if len(sleepers) < most && awaitsOtherPods(pod) && slices.ContainsFunc(d.pods, func(moving *placement.Pod) bool { return moving.Namespace == pod.Namespace }) {
			sleepers = append(sleepers, pod)
		}
	}
	return sleepers
}

// wake schedules the sleepers that now can be.
func (r *run) wake() (progress bool) {
	for i := 0; i < len(r.sleepers); i++ { //nolint:intrange // A StatefulSet appends to them.
		pod := r.sleepers[i]
		if pod.Gone() {
			continue
		}
		decision := r.state.Schedule(pod, r.sampling, r.random)
		if decision.Node == nil || decision.Doubt != "" {
			continue
		}
		for _, victim := range decision.Victims {
			r.preempt(victim, &move{pod: pod, cause: r.nodes[0].Name})
		}
		woken := *pod.Pod // The snapshot's own is never changed.
		woken.Phase, woken.Ready = corev1.PodRunning, r.proven[pod.Controller]
		r.state.Remove(pod)
		r.state.Bind(r.state.Add(&woken), decision.Node)
		progress, r.tight = true, true
		r.createNextMember(pod.Pod)
	}
	return progress
}

// createNextMember adds the member that an OrderedReady StatefulSet has held back behind a pending one.
func (r *run) createNextMember(woken *cluster.Pod) {
	set := woken.Controller
	if set == nil || set.StatefulSet == nil || !set.StatefulSet.Ordered || position(woken)+1 >= int(set.Replicas) {
		return
	}
	next := *woken
	next.Name, next.Spec = fmt.Sprintf("%s-%d", set.Name, set.StatefulSet.FirstOrdinal+position(woken)+1), new(*woken.Spec)
	for member := range r.state.PodsOf(set) {
		if member.Name == next.Name {
			return
		}
	}
	if pod, rejection := r.successor(&next); rejection == nil {
		r.sleepers = append(r.sleepers, r.state.Add(pod))
	}
}
