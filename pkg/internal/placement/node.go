package placement

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// Node is a node in a State.
type Node struct {
	*corev1.Node
	// index is the node's place in the State, or noIndex for a copy.
	index int
	// taints adds to the node's own those that the node controller is about to set.
	taints []corev1.Taint
	// unschedulable is how the snapshot has it, and cordoned what was done since.
	unschedulable, cordoned bool

	pods                    []*Pod
	allocatable, requested  amounts
	scoredCPU, scoredMemory int64
	attachLimits            map[string]int
	// room backs the amounts of the usual resources, so that testing a node reads one piece of memory.
	room [2][4]int64
}

const noIndex = -1

var cordonTaint = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// addNodes shuffles those of a large cluster. Neighbours by name are drained together and fill up together, and a
// sample must not run through such a stretch.
func (s *State) addNodes() {
	objects := slices.Clone(s.snapshot.Nodes.All())
	if len(objects) > smallCluster {
		rand.New(rand.NewPCG(0, 0)).Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] }) //nolint:gosec // Repeatable on purpose.
	}
	nodes := make([]Node, len(objects))
	for i, object := range objects {
		s.describe(&nodes[i], object, i, object.Name)
		s.nodes, s.byName[object.Name] = append(s.nodes, &nodes[i]), &nodes[i]
	}
}

func (s *State) originals() []*Node { return s.nodes[:len(s.nodes)-len(s.copies)] }

func (s *State) describe(node *Node, object *corev1.Node, index int, csiNodeName string) {
	*node = Node{Node: object, index: index, taints: object.Spec.Taints, unschedulable: object.Spec.Unschedulable}
	node.allocatable, node.requested = node.room[0][:0], node.room[1][:0]
	if cluster.NotReady(object) != nil {
		node.taints = append(slices.Clone(node.taints), corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule})
	}
	for _, allocatable := range s.resources.convert(object.Status.Allocatable) {
		node.allocatable.add(allocatable.resource, allocatable.amount)
	}
	if csiNode := s.snapshot.CSINodes.Get("", csiNodeName); csiNode != nil {
		node.attachLimits = map[string]int{}
		for _, driver := range csiNode.Spec.Drivers {
			if driver.Allocatable != nil && driver.Allocatable.Count != nil {
				node.attachLimits[driver.Name] = int(*driver.Allocatable.Count)
			}
		}
	}
}

// Cordon marks a node unschedulable, and gives it the taint that the node controller then adds.
func (s *State) Cordon(node *Node) {
	node.cordoned, s.cordoned = true, append(s.cordoned, node)
	s.undo = append(s.undo, func() { node.cordoned, s.cordoned = false, s.cordoned[:len(s.cordoned)-1] })
}

// Uncordon ends a Cordon. It cannot be taken back, so Keep must follow.
func (s *State) Uncordon(node *Node) {
	node.cordoned, s.cordoned = false, slices.DeleteFunc(s.cordoned, func(other *Node) bool { return other == node })
}

// AddCopy adds a healthy node like the original, empty but for the pods that run on every such node.
func (s *State) AddCopy(original *Node, name string) {
	object := &corev1.Node{Status: corev1.NodeStatus{Allocatable: original.Status.Allocatable}}
	object.Name, object.Labels = name, maps.Clone(original.Labels)
	for key, value := range object.Labels {
		if key == corev1.LabelHostname || value == original.Name {
			object.Labels[key] = name
		}
	}
	for _, taint := range original.Spec.Taints {
		if !strings.HasPrefix(taint.Key, "node.kubernetes.io/") { // Those describe the original's condition.
			object.Spec.Taints = append(object.Spec.Taints, taint)
		}
	}
	node := &Node{}
	s.describe(node, object, noIndex, original.Name)
	s.nodes, s.copies = append(s.nodes, node), append(s.copies, node)
	s.undo = append(s.undo, func() { s.nodes, s.copies = s.nodes[:len(s.nodes)-1], s.copies[:len(s.copies)-1] })
	for _, pod := range original.pods {
		if pod.Controller != nil && pod.Controller.Kind == cluster.DaemonSets {
			daemon := *pod.Pod
			daemon.Name = pod.Controller.Name + "-" + name
			s.Bind(s.Add(&daemon), node)
		}
	}
}
