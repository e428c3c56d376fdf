package placement

import (
	"math"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// The weights of the default scheduler profile, from pkg/scheduler/apis/config/v1 in k8s.io/kubernetes.
const (
	fullScore          = 100
	taintWeight        = 3
	nodeAffinityWeight = 2
	spreadWeight       = 2
	podAffinityWeight  = 2
)

// best picks among nodes that can all take the pod, as the default profile would. Image locality is left out.
func (s *State) best(pod *Pod, nodes []*Node, random *rand.Rand) *Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	scores := make([]float64, 0, Plenty)
	for _, node := range nodes {
		scores = append(scores, roomScore(pod.shape, node))
	}
	s.scoreTaints(pod, nodes, scores)
	scoreNodeAffinity(pod, nodes, scores)
	// Counting a pod's siblings is dear, and in a sample of a large cluster it rarely decides anything.
	if len(s.originals()) <= smallCluster || len(nodes) < Plenty || s.mayJoinOneOfFew(pod, nodes) {
		s.scoreSpread(pod, nodes, scores)
	}
	s.scorePodAffinity(pod, nodes, scores)

	// The scheduler rounds each plugin's score down, so near ties are real ties.
	const tolerance = 1
	threshold, ties, chosen := slices.Max(scores)-tolerance, 0, nodes[0]
	for i, score := range scores {
		if score >= threshold {
			if ties++; random.IntN(ties) == 0 {
				chosen = nodes[i]
			}
		}
	}
	return chosen
}

// mayJoinOneOfFew reports whether a node holds a sibling of the pod, of which there are so few that one later
// drain could take them all.
func (s *State) mayJoinOneOfFew(pod *Pod, nodes []*Node) bool {
	const few = 3
	if pod.Controller == nil || pod.Controller.Top().Replicas > few {
		return false
	}
	for sibling := range s.PodsOf(pod.Controller.Top()) {
		if sibling.node != nil && slices.Contains(nodes, sibling.node) {
			return true
		}
	}
	return false
}

// roomScore prefers the node that is left emptiest, and most evenly used.
func roomScore(pod *shape, node *Node) float64 {
	share := func(resource int, used int64) float64 {
		return min(float64(used)/float64(max(node.allocatable.get(resource), 1)), 1)
	}
	score := fullScore * (1 - (share(cpu, node.scoredCPU+pod.scoredCPU)+share(memory, node.scoredMemory+pod.scoredMemory))/2)
	var asked [memory + 1]int64
	for _, r := range pod.requests {
		if r.resource <= memory {
			asked[r.resource] = r.amount
		}
	}
	if asked[cpu]+asked[memory] > 0 {
		imbalance := share(cpu, node.requested.get(cpu)+asked[cpu]) - share(memory, node.requested.get(memory)+asked[memory])
		score += fullScore * (1 - math.Abs(imbalance)/2)
	}
	return score
}

// addScaled adds each node's measure, with the largest scaled to a full score.
func addScaled(scores []float64, nodes []*Node, weight float64, measure func(*Node) float64) {
	var buffer [Plenty]float64
	measures := buffer[:0]
	for _, node := range nodes {
		measures = append(measures, measure(node))
	}
	if largest := slices.Max(measures); largest > 0 {
		for i := range scores {
			scores[i] += weight * fullScore * measures[i] / largest
		}
	}
}

func (s *State) scoreTaints(pod *Pod, nodes []*Node, scores []float64) {
	admitter := s.admitterOf(pod)
	addScaled(scores, nodes, -taintWeight, func(node *Node) (count float64) {
		for i := range node.taints {
			if node.taints[i].Effect == corev1.TaintEffectPreferNoSchedule && !admitter.tolerates(&node.taints[i]) {
				count++
			}
		}
		return count
	})
}

func scoreNodeAffinity(pod *Pod, nodes []*Node, scores []float64) {
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil || len(affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution) == 0 {
		return
	}
	if preferred, err := nodeaffinity.NewPreferredSchedulingTerms(affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution); err == nil {
		addScaled(scores, nodes, nodeAffinityWeight, func(node *Node) float64 { return float64(preferred.Score(node.Node)) })
	}
}

// softSpread is a preference for the domains that hold the fewest of some pods.
type softSpread struct {
	domains
	maxSkew int32
}

func (s *State) softSpreads(pod *Pod) []softSpread {
	var spreads []softSpread
	for _, c := range s.constraintsOf(pod) {
		if c.WhenUnsatisfiable == corev1.ScheduleAnyway {
			spreads = append(spreads, softSpread{s.countSpread(pod, c, c.selectorFor(pod)), c.MaxSkew})
		}
	}
	if len(pod.Spec.TopologySpreadConstraints) > 0 || pod.Controller == nil || pod.Controller.Kind == cluster.Jobs {
		return spreads
	}
	// A pod with no constraints of its own gets the scheduler's, over its siblings.
	spreads = []softSpread{{s.topologyOf(corev1.LabelHostname).newDomains(), 3}, {s.topologyOf(corev1.LabelTopologyZone).newDomains(), 5}}
	for sibling := range s.PodsOf(pod.Controller.Top()) {
		if sibling.node != nil && sibling.Controller == pod.Controller {
			for _, spread := range spreads {
				spread.count(sibling.node, 1)
			}
		}
	}
	return spreads
}

func (s *State) scoreSpread(pod *Pod, nodes []*Node, scores []float64) {
	spreads := s.softSpreads(pod)
	weights := make([]float64, len(spreads))
	for i, spread := range spreads {
		size := len(nodes)
		if spread.key != corev1.LabelHostname {
			offered := map[domain]bool{}
			for _, node := range nodes {
				offered[spread.of(node)] = true
			}
			size = len(offered)
		}
		weights[i] = math.Log(float64(size + 2))
	}
	addScaled(scores, nodes, -spreadWeight, func(node *Node) (crowding float64) {
		for i, spread := range spreads {
			if spread.of(node) != unlabelled {
				crowding += float64(spread.at(node))*weights[i] + float64(spread.maxSkew-1)
			}
		}
		return math.Round(crowding)
	})
}

func (s *State) scorePodAffinity(pod *Pod, nodes []*Node, scores []float64) {
	affinity := pod.Spec.Affinity
	if affinity == nil {
		return
	}
	pull := map[*Node]float64{}
	weigh := func(terms []corev1.WeightedPodAffinityTerm, sign float64) {
		for _, weighted := range terms {
			counted := s.countResidents(s.newTerm(pod.Namespace, weighted.PodAffinityTerm))
			for _, node := range nodes {
				pull[node] += sign * float64(weighted.Weight) * float64(counted.at(node))
			}
		}
	}
	if affinity.PodAffinity != nil {
		weigh(affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution, 1)
	}
	if affinity.PodAntiAffinity != nil {
		weigh(affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution, -1)
	}
	if len(pull) == 0 {
		return
	}
	least := math.Inf(1)
	for _, value := range pull {
		least = min(least, value)
	}
	addScaled(scores, nodes, podAffinityWeight, func(node *Node) float64 { return pull[node] - least })
}
