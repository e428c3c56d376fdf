package placement

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// spreadView is one hard topology spread constraint, counted for a pod that is being placed.
type spreadView struct {
	domains
	// most is how many matching pods a domain may already hold.
	most int
}

// inclusion decides which nodes count toward a constraint.
type inclusion struct {
	admitter *admitter
	// keys are those of all the pod's constraints: a node that lacks one counts toward none.
	keys []string
	// excluded are the ways of not fitting that leave a node out.
	excluded staticFit
}

func newInclusion(admitter *admitter, keys []string, constraint corev1.TopologySpreadConstraint) inclusion {
	in := inclusion{admitter: admitter, keys: keys}
	if ptr.Deref(constraint.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) == corev1.NodeInclusionPolicyHonor {
		in.excluded |= unselected
	}
	if ptr.Deref(constraint.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) == corev1.NodeInclusionPolicyHonor {
		in.excluded |= untolerated
	}
	return in
}

func (in inclusion) beforeCordon(node *Node) bool {
	return in.admitter.fit(node)&in.excluded == 0 && !slices.ContainsFunc(in.keys, func(key string) bool {
		_, labelled := node.Labels[key]
		return !labelled
	})
}

func (in inclusion) dropsCordoned() bool {
	return in.excluded&untolerated != 0 && !in.admitter.toleratesCordon
}

func (in inclusion) includes(node *Node) bool {
	return (!node.cordoned || !in.dropsCordoned()) && in.beforeCordon(node)
}

type domainsKey struct {
	key, allKeys string
	excluded     staticFit
}

// spreadDomains returns how many values of the label the included nodes have. It counts the snapshot's nodes
// once, and afterwards only those that this State has changed.
func (s *State) spreadDomains(in inclusion, key string) int {
	cacheKey := domainsKey{key, strings.Join(in.keys, ","), in.excluded}
	nodesPerDomain := in.admitter.domains[cacheKey]
	if nodesPerDomain == nil {
		nodesPerDomain = map[string]int{}
		for _, node := range s.nodes {
			if node.index != noIndex && in.beforeCordon(node) {
				nodesPerDomain[node.Labels[key]]++
			}
		}
		in.admitter.domains[cacheKey] = nodesPerDomain
	}
	changes := map[string]int{}
	for _, node := range s.copies {
		if in.includes(node) {
			changes[node.Labels[key]]++
		}
	}
	if in.dropsCordoned() {
		for _, node := range s.cordoned {
			if in.beforeCordon(node) {
				changes[node.Labels[key]]--
			}
		}
	}
	total := len(nodesPerDomain)
	for domain, change := range changes {
		total += min(nodesPerDomain[domain]+change, 1) - min(nodesPerDomain[domain], 1)
	}
	return total
}

func constraintsOf(pod *Pod, action corev1.UnsatisfiableConstraintAction) (constraints []corev1.TopologySpreadConstraint, keys []string) {
	for _, constraint := range pod.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable == action {
			constraints, keys = append(constraints, constraint), append(keys, constraint.TopologyKey)
		}
	}
	return constraints, keys
}

func (s *State) viewSpread(pod *Pod) []spreadView {
	constraints, keys := constraintsOf(pod, corev1.DoNotSchedule)
	var views []spreadView
	for _, constraint := range constraints {
		in, selector := newInclusion(s.admitterOf(pod), keys, constraint), spreadSelector(pod, constraint)
		view := spreadView{s.countSpread(pod, in, constraint.TopologyKey, selector), int(constraint.MaxSkew)}
		if total := s.spreadDomains(in, constraint.TopologyKey); total == len(view.counts) && total >= max(1, int(ptr.Deref(constraint.MinDomains, 1))) {
			view.most += slices.Min(slices.Collect(maps.Values(view.counts)))
		}
		if selector.Matches(pod.Labels) {
			view.most--
		}
		views = append(views, view)
	}
	return views
}

func spreadSelector(pod *Pod, constraint corev1.TopologySpreadConstraint) labels.Selector {
	selector := cluster.Selector(constraint.LabelSelector)
	for _, key := range constraint.MatchLabelKeys {
		if value, labelled := pod.Labels[key]; labelled {
			same, _ := labels.SelectorFromSet(labels.Set{key: value}).Requirements()
			selector = selector.Add(same...)
		}
	}
	return selector
}

func (s *State) countSpread(pod *Pod, in inclusion, key string, selector labels.Selector) domains {
	found := newDomains(key)
	if selector.Empty() {
		return found // Unlike everywhere else, the scheduler counts no pod for an empty selector here.
	}
	for other := range s.Matching(pod.Namespace, selector) {
		if other.node != nil && !other.Terminating && in.includes(other.node) {
			found.count(other.node, 1)
		}
	}
	return found
}

func spreadRefusal(views []spreadView, node *Node) refusal {
	for _, view := range views {
		domain, labelled := node.Labels[view.key]
		if !labelled {
			return noSpreadLabel
		}
		if view.counts[domain] > view.most {
			return tooSkewed
		}
	}
	return accepted
}
