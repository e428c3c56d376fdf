package drain

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
)

// create tries to get the replacement past its controller and past admission.
func (r *run) create(m *move) bool {
	old := m.pod.Pod
	if old.Controller != nil && old.Controller.StatefulSet != nil {
		if r.lingers(m.pod) {
			m.reason, m.fix = "the old pod keeps the name until it is gone", "Let the old pod finish terminating."
			return false
		}
		if awaited := r.memberAwaited(old); awaited != "" {
			m.reason = fmt.Sprintf("the StatefulSet is OrderedReady, and waits until %s is ready", awaited)
			m.fix = "Get that member ready first: kubectl describe pod " + shell.Join("-n", old.Namespace, awaited)
			return false
		}
	}
	pod, rejection := r.successor(old)
	if rejection == nil && m.doubt == "" {
		for _, webhook := range r.admission.CreationWebhooks(pod) {
			if !r.unreachable(webhook) {
				continue
			}
			m.reason = fmt.Sprintf("the fail-closed webhook %s has no ready backend", webhook.Name)
			m.fix = "Keep a backend of the webhook ready, and exempt its own namespace with a namespaceSelector."
			if !webhook.Conditional {
				return false
			}
			m.doubt = m.reason + ", and its match conditions are not evaluated"
		}
		rejection = r.quotas.Charge(pod)
	}
	if rejection != nil {
		m.reason, m.fix = rejection.Reason, rejection.Fix
		return false
	}
	m.replacement, m.doubt = r.state.Add(pod), cmp.Or(m.doubt, unmodelled(pod.Spec))
	return true
}

// unmodelled says why the default scheduler's filters alone do not decide where a pod goes.
func unmodelled(spec *corev1.PodSpec) string {
	switch {
	case spec.NodeName != "":
		return ""
	case spec.SchedulerName != "" && spec.SchedulerName != corev1.DefaultSchedulerName:
		return fmt.Sprintf("it is placed by the scheduler %s, which is not modelled", spec.SchedulerName)
	case len(spec.ResourceClaims) > 0:
		return "it has resource claims, and device allocation is not modelled"
	case spec.SchedulingGroup != nil:
		return "it belongs to a pod group, and group scheduling is not modelled"
	default:
		return ""
	}
}

// place tries to find the replacement a node.
func (r *run) place(m *move) bool {
	pod := m.replacement
	if len(pod.Spec.SchedulingGates) > 0 {
		var gates []string
		for _, gate := range pod.Spec.SchedulingGates {
			gates = append(gates, gate.Name)
		}
		m.reason = "it is not scheduled until something removes the gate " + prose.List(gates)
		return false
	}
	if pod.Spec.NodeName != "" {
		node := r.state.Node(pod.Spec.NodeName)
		if node == nil {
			m.reason = fmt.Sprintf("its template names the node %s, which does not exist", pod.Spec.NodeName)
			return false
		}
		r.bind(pod, node)
		return true
	}
	decision := r.state.Schedule(pod, r.sampling, r.random)
	m.reason, m.doubt = decision.Reason, cmp.Or(m.doubt, decision.Doubt)
	r.tight = r.tight || decision.Choices < placement.Plenty && (decision.Choices > 0 || decision.Contested)
	if decision.Node == nil || m.doubt != "" && len(decision.Victims) > 0 {
		return false
	}
	for _, victim := range decision.Victims {
		r.preempt(victim, m)
	}
	r.bind(pod, decision.Node)
	return true
}

func (r *run) bind(pod *placement.Pod, node *placement.Node) {
	r.state.Bind(pod, node)
	pod.Phase = corev1.PodRunning
}

func (r *run) preempt(victim *placement.Pod, preemptor *move) {
	earlier := slices.IndexFunc(r.moves, func(m *move) bool { return m.replacement == victim || m.pod == victim })
	if earlier < 0 {
		m := &move{pod: victim, cause: preemptor.cause, preemptor: preemptor}
		r.moves = append(r.moves, m)
		r.remove(m)
		return
	}
	m := r.moves[earlier]
	if m.pod == victim { // It was waiting to be evicted, and is now simply gone.
		m.hold = hold{}
		r.remove(m)
		return
	}
	// A replacement that has only just been placed is replaced again, as part of the same move.
	r.state.Remove(victim)
	r.quotas.Release(victim.Pod)
	m.stage, m.replacement = uncreated, nil
}

// samePlace pins a DaemonSet's pod to its node, as its controller does.
func samePlace(pod *cluster.Pod) *corev1.PodSpec {
	spec := new(*pod.Spec)
	spec.Affinity = new(*cmp.Or(spec.Affinity, &corev1.Affinity{}))
	spec.Affinity.NodeAffinity = &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{
			{Key: "metadata.name", Operator: corev1.NodeSelectorOpIn, Values: []string{pod.Node}},
		}}},
	}}
	return spec
}
