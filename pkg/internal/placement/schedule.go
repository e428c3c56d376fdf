package placement

import (
	"math"
	"math/rand/v2"
)

// Decision is what the scheduler would do with a pod.
type Decision struct {
	// Node is nil if the pod stays Pending, and Reason then says why.
	Node   *Node
	Reason string
	// Victims must be preempted before the pod fits on Node.
	Victims []*Pod
	// Choices is how many nodes could take the pod. In a large cluster, counting stops with the sample.
	Choices int
	// Contested is set if a node refused the pod because of where other pods are.
	Contested bool
	// Doubt, if set, says why the decision cannot be relied on.
	Doubt string
}

const (
	// smallCluster is the size up to which the scheduler scores every node. Above it, it takes a sample.
	smallCluster = 100
	// Plenty is the size of a QuickSample.
	Plenty = 24
)

// Sampling says how many fitting nodes of a large cluster are compared.
type Sampling int

const (
	// QuickSample will do while every pod has plenty of choices. Once one has few, it matters whether the others
	// find the emptiest node as often as the scheduler does.
	QuickSample Sampling = iota
	// SchedulersSample is numFeasibleNodesToFind of k8s.io/kubernetes/pkg/scheduler, in the default profile.
	SchedulersSample
	// EveryNode is a sample that happens to hold the best node each time.
	EveryNode
)

func (s Sampling) size(nodes int) int {
	const mostPercent, leastPercent, nodesPerPercent = 50, 5, 125
	switch {
	case s == EveryNode || nodes <= smallCluster:
		return math.MaxInt
	case s == QuickSample:
		return Plenty
	default:
		return max(smallCluster, nodes*max(mostPercent-nodes/nodesPerPercent, leastPercent)/100)
	}
}

// Schedule decides on a pod that was added and has no node. It changes nothing. The scheduler breaks ties at
// random, and so does this.
func (s *State) Schedule(pod *Pod, sampling Sampling, random *rand.Rand) Decision {
	f := s.newFilter(pod)
	decision := Decision{Doubt: f.volumes.doubt}
	if f.volumes.problem != "" {
		decision.Reason = s.noneAvailable(f.volumes.problem)
		return decision
	}
	feasible, refusals := s.search(f, sampling, random)
	s.sample = feasible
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
func (s *State) search(f *filter, sampling Sampling, random *rand.Rand) ([]*Node, *tally) {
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
	start, enough := random.IntN(len(originals)), sampling.size(len(originals))
	for _, part := range [][]*Node{originals[start:], originals[:start]} {
		for _, node := range part {
			if len(feasible) >= enough {
				return feasible, refusals
			}
			if !node.cordoned || !triesCordonedFirst {
				try(node)
			}
		}
	}
	return feasible, refusals
}
