// Package placement answers where the default scheduler would put a pod. It keeps one mutable State for a whole
// cluster, in which changes are tried and taken back, so that nothing is copied per question.
package placement

import (
	"iter"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// State is a cluster's nodes and pods as the scheduler sees them.
type State struct {
	snapshot *cluster.Snapshot
	nodes    []*Node
	byName   map[string]*Node
	// cordoned and copies are the nodes that differ from the snapshot.
	cordoned, copies []*Node

	byNode     map[string][]*Pod
	namespaces map[string]*namespace
	byWorkload map[*cluster.Workload][]*Pod
	// lowestPriority is a lower bound, below which preemption cannot help.
	lowestPriority int32

	resources  resourceIndex
	shapes     map[shapeKey]*shape
	admitters  map[string]*admitter
	repellers  repellers
	topologies map[string]*topology
	reaches    map[string]*reach

	sample []*Node
	undo   []func()
}

// Pod is a pod in a State.
type Pod struct {
	*cluster.Pod
	shape  *shape
	cohort *cohort
	node   *Node
	gone   bool
}

// Placed returns the node on which the pod holds room, or nil.
func (p *Pod) Placed() *Node { return p.node }

// Gone reports whether the pod was removed.
func (p *Pod) Gone() bool { return p.gone }

// NewState indexes a snapshot.
func NewState(snapshot *cluster.Snapshot) *State {
	s := &State{
		snapshot:   snapshot,
		byName:     map[string]*Node{},
		byNode:     map[string][]*Pod{},
		namespaces: map[string]*namespace{},
		byWorkload: map[*cluster.Workload][]*Pod{},
		resources:  newResourceIndex(),
		shapes:     map[shapeKey]*shape{},
		admitters:  map[string]*admitter{},
		repellers:  repellers{byID: map[string]*repeller{}},
		topologies: map[string]*topology{},
		reaches:    map[string]*reach{},
	}
	s.addNodes()
	pods := make([]Pod, len(snapshot.Pods.All()))
	for i, object := range snapshot.Pods.All() {
		pod := &pods[i]
		pod.Pod = object
		s.index(pod)
		s.byNode[object.Node] = append(s.byNode[object.Node], pod)
		if node := s.holder(object); node != nil {
			s.attach(pod, node)
		}
	}
	return s
}

// holder returns the node where the pod will take room once what is already under way has settled.
func (s *State) holder(pod *cluster.Pod) *Node {
	switch {
	case pod.Finished(), pod.Terminating && len(pod.Finalizers) == 0:
		return nil
	case pod.Node == "":
		return s.byName[pod.Nominated]
	default:
		return s.byName[pod.Node]
	}
}

// Node returns the node of that name, or nil.
func (s *State) Node(name string) *Node { return s.byName[name] }

// PodsOn returns the pods that are bound to a node, finished ones included.
func (s *State) PodsOn(node string) []*Pod {
	return slices.DeleteFunc(slices.Clone(s.byNode[node]), (*Pod).Gone)
}

// Fork returns a function that takes back every change made since.
func (s *State) Fork() (revert func()) {
	mark := len(s.undo)
	return func() {
		for _, undo := range slices.Backward(s.undo[mark:]) {
			undo()
		}
		s.undo = slices.Delete(s.undo, mark, len(s.undo))
	}
}

// Keep makes every change so far final.
func (s *State) Keep() { s.undo = nil }

// Add makes a new pod known, without a node.
func (s *State) Add(object *cluster.Pod) *Pod {
	pod := &Pod{Pod: object}
	s.index(pod)
	s.undo = append(s.undo, func() {
		if s.namespace(pod.Namespace).leave(pod); object.Controller != nil {
			dropLast(s.byWorkload, object.Controller.Top())
		}
	})
	return pod
}

func (s *State) index(pod *Pod) {
	pod.shape = s.shapeOf(pod.Pod)
	if s.namespace(pod.Namespace).join(pod); pod.Controller != nil {
		top := pod.Controller.Top()
		s.byWorkload[top] = append(s.byWorkload[top], pod)
	}
	s.lowestPriority = min(s.lowestPriority, pod.Priority())
}

// Bind puts a pod that was added on a node.
func (s *State) Bind(pod *Pod, node *Node) {
	s.attach(pod, node)
	pod.Node, s.byNode[node.Name] = node.Name, append(s.byNode[node.Name], pod)
	s.undo = append(s.undo, func() {
		s.detach(pod)
		dropLast(s.byNode, node.Name)
	})
}

// Remove deletes a pod.
func (s *State) Remove(pod *Pod) {
	node := pod.node
	if pod.gone = true; node != nil {
		s.detach(pod)
	}
	s.undo = append(s.undo, func() {
		if pod.gone = false; node != nil {
			s.attach(pod, node)
		}
	})
}

func (s *State) attach(pod *Pod, node *Node) {
	pod.node, node.pods = node, append(node.pods, pod)
	s.account(pod, node, 1)
}

func (s *State) detach(pod *Pod) {
	node := pod.node
	at := slices.Index(node.pods, pod)
	pod.node, node.pods = nil, slices.Delete(node.pods, at, at+1)
	s.account(pod, node, -1)
}

func (s *State) account(pod *Pod, node *Node, sign int64) {
	for _, request := range pod.shape.requests {
		node.requested.add(request.resource, sign*request.amount)
	}
	node.scoredCPU += sign * pod.shape.scoredCPU
	node.scoredMemory += sign * pod.shape.scoredMemory
	for _, repeller := range pod.shape.repels {
		repeller.count(node, int(sign))
	}
}

// PodsOf yields the pods of a top-level workload.
func (s *State) PodsOf(workload *cluster.Workload) iter.Seq[*Pod] {
	return func(yield func(*Pod) bool) {
		for _, pod := range s.byWorkload[workload] {
			if !pod.gone && !yield(pod) {
				return
			}
		}
	}
}
