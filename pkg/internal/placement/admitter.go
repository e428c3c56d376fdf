package placement

import (
	corev1 "k8s.io/api/core/v1"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
)

// admitter holds the tests of a node that no other pod can change: taints and node affinity. Most pods of a
// cluster ask the same, so they share one, with its answers.
type admitter struct {
	tolerations     []corev1.Toleration
	affinity        nodeaffinity.RequiredNodeAffinity
	toleratesCordon bool
	answers         []staticFit
	// domains caches spreadDomains.
	domains map[domainsKey]map[domain]int
}

type staticFit uint8

const (
	evaluated staticFit = 1 << iota
	untolerated
	unselected
)

func (s *State) admitterOf(pod *Pod) *admitter {
	if pod.shape.admitter != nil {
		return pod.shape.admitter
	}
	asked := corev1.PodSpec{NodeSelector: pod.Spec.NodeSelector, Tolerations: pod.Spec.Tolerations}
	if affinity := pod.Spec.Affinity; affinity != nil && affinity.NodeAffinity != nil {
		asked.Affinity = &corev1.Affinity{NodeAffinity: affinity.NodeAffinity}
	}
	key, _ := asked.Marshal() // Generated code that cannot fail for these fields.
	known := s.admitters[string(key)]
	if known == nil {
		known = &admitter{
			tolerations: asked.Tolerations,
			affinity:    nodeaffinity.NewRequiredNodeAffinity(asked.NodeSelector, asked.Affinity),
			answers:     make([]staticFit, len(s.snapshot.Nodes.All())),
			domains:     map[domainsKey]map[domain]int{},
		}
		known.toleratesCordon = known.tolerates(&cordonTaint)
		s.admitters[string(key)] = known
	}
	pod.shape.admitter = known
	return known
}

func (a *admitter) tolerates(taint *corev1.Taint) bool {
	const withComparisonOperators = true // A server without them stores no such toleration.
	return schedulinghelper.TolerationsTolerateTaint(klog.Logger{}, a.tolerations, taint, withComparisonOperators)
}

// fit leaves out a cordon made in this State.
func (a *admitter) fit(node *Node) staticFit {
	if node.index != noIndex && a.answers[node.index] != 0 {
		return a.answers[node.index]
	}
	fit := evaluated
	for i := range node.taints {
		if node.taints[i].Effect != corev1.TaintEffectPreferNoSchedule && !a.tolerates(&node.taints[i]) {
			fit |= untolerated
		}
	}
	if matches, _ := a.affinity.Match(node.Node); !matches {
		fit |= unselected
	}
	if node.index != noIndex {
		a.answers[node.index] = fit
	}
	return fit
}
