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

// constraint is a topology spread constraint, ready to be counted.
type constraint struct {
	*corev1.TopologySpreadConstraint
	inclusion
	topology *topology
	selector labels.Selector
	// nodesPerDomain counts the snapshot's nodes that it includes. It is only there for a hard constraint.
	nodesPerDomain map[domain]int
}

// inclusion decides which nodes count toward a constraint.
type inclusion struct {
	admitter *admitter
	// needed are the labels of all the pod's constraints of that sort: a node that lacks one counts toward none.
	needed []*topology
	// excluded are the ways of not fitting that leave a node out.
	excluded staticFit
}

func (s *State) constraintsOf(pod *Pod) []constraint {
	all := pod.Spec.TopologySpreadConstraints
	for i := len(pod.shape.constraints); i < len(all); i++ {
		c := constraint{
			TopologySpreadConstraint: &all[i], inclusion: inclusion{admitter: s.admitterOf(pod)},
			topology: s.topologyOf(all[i].TopologyKey), selector: cluster.Selector(all[i].LabelSelector),
		}
		for _, other := range all {
			if other.WhenUnsatisfiable == c.WhenUnsatisfiable {
				c.needed = append(c.needed, s.topologyOf(other.TopologyKey))
			}
		}
		if ptr.Deref(c.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor) == corev1.NodeInclusionPolicyHonor {
			c.excluded |= unselected
		}
		if ptr.Deref(c.NodeTaintsPolicy, corev1.NodeInclusionPolicyIgnore) == corev1.NodeInclusionPolicyHonor {
			c.excluded |= untolerated
		}
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			c.nodesPerDomain = s.countNodes(c)
		}
		pod.shape.constraints = append(pod.shape.constraints, c)
	}
	return pod.shape.constraints
}

func (in inclusion) beforeCordon(node *Node) bool {
	return in.admitter.fit(node)&in.excluded == 0 && !slices.ContainsFunc(in.needed, func(t *topology) bool { return t.of(node) == unlabelled })
}

func (in inclusion) dropsCordoned() bool {
	return in.excluded&untolerated != 0 && !in.admitter.toleratesCordon
}

func (in inclusion) includes(node *Node) bool {
	return (!in.dropsCordoned() || !node.cordoned) && in.beforeCordon(node)
}

type domainsKey struct {
	key, allKeys string
	excluded     staticFit
}

func (s *State) countNodes(c constraint) map[domain]int {
	var keys []string
	for _, t := range c.needed {
		keys = append(keys, t.key)
	}
	key := domainsKey{c.TopologyKey, strings.Join(keys, ","), c.excluded}
	if c.admitter.domains[key] == nil {
		found := c.topology.newDomains()
		for _, node := range s.originals() {
			if c.beforeCordon(node) {
				found.count(node, 1)
			}
		}
		c.admitter.domains[key] = found.counts
	}
	return c.admitter.domains[key]
}

// spreadDomains returns how many values of the label the included nodes have, with what this State has changed.
func (s *State) spreadDomains(c constraint) int {
	changes := c.topology.newDomains()
	for _, node := range s.copies {
		if c.includes(node) {
			changes.count(node, 1)
		}
	}
	if c.dropsCordoned() {
		for _, node := range s.cordoned {
			if c.beforeCordon(node) {
				changes.count(node, -1)
			}
		}
	}
	total := len(c.nodesPerDomain)
	for place, change := range changes.counts {
		total += min(c.nodesPerDomain[place]+change, 1) - min(c.nodesPerDomain[place], 1)
	}
	return total
}

func (s *State) viewSpread(pod *Pod) []spreadView {
	var views []spreadView
	for _, c := range s.constraintsOf(pod) {
		if c.WhenUnsatisfiable != corev1.DoNotSchedule {
			continue
		}
		selector := c.selectorFor(pod)
		view := spreadView{s.countSpread(pod, c, selector), int(c.MaxSkew)}
		if total := s.spreadDomains(c); total == len(view.counts) && total >= max(1, int(ptr.Deref(c.MinDomains, 1))) {
			view.most += slices.Min(slices.Collect(maps.Values(view.counts)))
		}
		if selector.Matches(pod.Labels) {
			view.most--
		}
		views = append(views, view)
	}
	return views
}

func (c constraint) selectorFor(pod *Pod) labels.Selector {
	selector := c.selector
	for _, key := range c.MatchLabelKeys {
		if value, labelled := pod.Labels[key]; labelled {
			same, _ := labels.SelectorFromSet(labels.Set{key: value}).Requirements()
			selector = selector.Add(same...)
		}
	}
	return selector
}

func (s *State) countSpread(pod *Pod, c constraint, selector labels.Selector) domains {
	found := c.topology.newDomains()
	if selector.Empty() {
		return found // Unlike everywhere else, the scheduler counts no pod for an empty selector here.
	}
	for other := range s.Matching(pod.Namespace, selector) {
		if other.node != nil && !other.Terminating && c.includes(other.node) {
			found.count(other.node, 1)
		}
	}
	return found
}

func spreadRefusal(views []spreadView, node *Node) refusal {
	for _, view := range views {
		place := view.of(node)
		if place == unlabelled {
			return noSpreadLabel
		}
		if view.counts[place] > view.most {
			return tooSkewed
		}
	}
	return accepted
}
