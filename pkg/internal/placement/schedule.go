package placement

import (
	"math/rand/v2"
)

// Decision is what the scheduler would do with a pod.
type Decision struct {
	// Node is nil if the pod stays Pending, and Reason then says why.
	Node   *Node
	Reason string
	// Victims must be preempted before the pod fits on Node.
	Victims []*Pod
	// Choices is how many nodes could take the pod. In a large cluster, counting stops at Plenty.
	Choices int
	// Contested is set if a node refused the pod because of where other pods are.
	Contested bool
	// Doubt, if set, says why the decision cannot be relied on.
	Doubt string
}

const (
	// smallCluster is the size up to which the scheduler scores every node. Above it, it takes a sample.
	smallCluster = 100
	// Plenty is the size of that sample here. With so many choices, which one is taken decides nothing.
	Plenty = 24
)

// Schedule decides on a pod that was added and has no node. It changes nothing. The scheduler breaks ties at
// random, and so does this.
func (s *State) Schedule(pod *Pod, random *rand.Rand) Decision {
	f := s.newFilter(pod)
	decision := Decision{Doubt: f.volumes.doubt}
	if f.volumes.problem != "" {
		decision.Reason = s.noneAvailable(f.volumes.problem)
		return decision
	}
	feasible, refusals := s.search(f, random)
	decision.Choices, decision.Contested = len(feasible), refusals.contested
	if len(feasible) > 0 {
		decision.Node = s.best(pod, feasible, random)
		return decision
	}
	decision.Reason = s.explain(refusals)
	if decision.Contested {
		decision.Node, decision.Victims = s.preempt(f, random)
	}
	return decision
}

// search returns nodes that are valid until it is called again.
func (s *State) search(f *filter, random *rand.Rand) ([]*Node, *tally) {
	feasible, refusals := s.sample[:0], &tally{}
	try := func(node *Node) {
		if refused := f.test(node); refused == accepted {
			feasible = append(feasible, node)
		} else {
			refusals.add(refused, f, node)
		}
	}
	// Emptied and new nodes score best, so a sample must not miss them.
	for _, node := range s.copies {
		try(node)
	}
	triesCordonedFirst := f.admitter.toleratesCordon
	if triesCordonedFirst {
		for _, node := range s.cordoned {
			try(node)
		}
	}
	originals := s.originals()
	start := random.IntN(len(originals))
	for _, part := range [][]*Node{originals[start:], originals[:start]} {
		for _, node := range part {
			if len(feasible) >= Plenty && len(originals) > smallCluster {
				return feasible, refusals
			}
			if !node.cordoned || !triesCordonedFirst {
				try(node)
			}
		}
	}
	return feasible, refusals
}
