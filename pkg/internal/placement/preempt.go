package placement

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// preemption is a way to make room on one node.
type preemption struct {
	node *Node
	// victims has the most important first.
	victims []*Pod
	// violations counts the victims whose budgets are already spent. The scheduler avoids them if it can.
	violations int
}

// preempt returns the node where removing lower-priority pods does the least harm, and those pods.
func (s *State) preempt(f *filter, random *rand.Rand) (*Node, []*Pod) {
	if f.pod.Priority() <= s.lowestPriority || ptr.Deref(f.pod.Spec.PreemptionPolicy, "") == corev1.PreemptNever {
		return nil, nil
	}
	var options []preemption
	start := random.IntN(len(s.nodes))
	for i := 0; i < len(s.nodes) && len(options) < smallCluster; i++ {
		node := s.nodes[(start+i)%len(s.nodes)]
		if f.test(node).yieldsToPreemption() && f.volumes.placeRefusal(node) == accepted {
			if option, helps := s.clear(node, f.pod); helps {
				options = append(options, option)
			}
		}
	}
	if len(options) == 0 {
		return nil, nil
	}
	chosen := slices.MinFunc(options, func(a, b preemption) int { return slices.Compare(a.harm(), b.harm()) })
	return chosen.node, chosen.victims
}

// harm lists what the scheduler compares, the weightiest first.
func (p preemption) harm() []int64 {
	var prioritySum int64
	for _, victim := range p.victims {
		prioritySum += int64(victim.Priority()) - math.MinInt32
	}
	first := p.victims[0]
	return []int64{int64(p.violations), int64(first.Priority()), prioritySum, int64(len(p.victims)), -started(first)}
}

func started(pod *Pod) int64 {
	if pod.Started == 0 {
		return math.MaxInt64
	}
	return pod.Started
}

// clear takes every lower-priority pod off the node, then puts back as many as still leave the pod room.
func (s *State) clear(node *Node, pod *Pod) (preemption, bool) {
	var candidates []*Pod
	for _, resident := range node.pods {
		if resident.Priority() < pod.Priority() && !resident.Terminating && !resident.Mirror() {
			candidates = append(candidates, resident)
		}
	}
	if len(candidates) == 0 {
		return preemption{}, false
	}
	byImportance := func(a, b *Pod) int {
		return cmp.Or(cmp.Compare(b.Priority(), a.Priority()), cmp.Compare(started(a), started(b)),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	}
	slices.SortFunc(candidates, byImportance)
	for _, candidate := range candidates {
		s.detach(candidate)
	}
	defer func() {
		for _, candidate := range candidates {
			if candidate.node == nil {
				s.attach(candidate, node)
			}
		}
	}()
	fits := func() bool { return node.hasRoomFor(pod.shape.requests) && s.newFilter(pod).test(node) == accepted }
	if !fits() {
		return preemption{}, false
	}
	option := preemption{node: node}
	protected, others := s.splitByBudget(candidates)
	for i, candidate := range slices.Concat(protected, others) {
		if s.attach(candidate, node); !fits() {
			s.detach(candidate)
			option.victims = append(option.victims, candidate)
			if i < len(protected) {
				option.violations++
			}
		}
	}
	slices.SortFunc(option.victims, byImportance)
	return option, len(option.victims) > 0
}

func (s *State) splitByBudget(pods []*Pod) (protected, others []*Pod) {
	spent := map[*cluster.Budget]int32{}
	for _, pod := range pods {
		overspends := false
		for _, budget := range s.BudgetsOf(pod) {
			if !budget.Selector.Empty() { // Preemption passes over a budget that selects everything.
				spent[budget]++
				overspends = overspends || spent[budget] > budget.Status.DisruptionsAllowed
			}
		}
		if overspends {
			protected = append(protected, pod)
		} else {
			others = append(others, pod)
		}
	}
	return protected, others
}
