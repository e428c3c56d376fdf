package placement

import (
	"maps"
	"reflect"
	"slices"
	"unsafe"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
)

// resourceIndex numbers resource names, so that fitting a pod compares integers in slices.
type resourceIndex struct {
	names   []corev1.ResourceName
	demands map[demandKey]demand
}

const (
	podSlots = iota
	cpu
	memory
)

func newResourceIndex() resourceIndex {
	return resourceIndex{demands: map[demandKey]demand{}, names: []corev1.ResourceName{podSlots: corev1.ResourcePods, cpu: corev1.ResourceCPU, memory: corev1.ResourceMemory}}
}

type request struct {
	resource int
	amount   int64
}

func (x *resourceIndex) convert(list corev1.ResourceList) []request {
	var requests []request
	for _, name := range slices.Sorted(maps.Keys(list)) {
		index := slices.Index(x.names, name)
		if index < 0 {
			index, x.names = len(x.names), append(x.names, name)
		}
		quantity := list[name]
		amount := quantity.Value()
		if index == cpu {
			amount = quantity.MilliValue()
		}
		if amount > 0 {
			requests = append(requests, request{index, amount})
		}
	}
	return requests
}

// amounts holds one number for each resource of a resourceIndex.
type amounts []int64

func (a amounts) get(resource int) int64 {
	if resource >= len(a) {
		return 0
	}
	return a[resource]
}

func (a *amounts) add(resource int, amount int64) {
	for len(*a) <= resource {
		*a = append(*a, 0)
	}
	(*a)[resource] += amount
}

// assumedRequests stand in, for scoring only, where a container asks for nothing.
var assumedRequests = corev1.ResourceList{
	corev1.ResourceCPU:    resource.MustParse("100m"),
	corev1.ResourceMemory: resource.MustParse("200Mi"),
}

// demand is what a pod asks of a node.
type demand struct {
	requests                []request
	scoredCPU, scoredMemory int64
}

// demandKey identifies the requests of a few plain containers. Equal lists are shared, so their addresses do.
type demandKey struct {
	containers int
	requests   [3]unsafe.Pointer
}

func (x *resourceIndex) demandOf(spec *corev1.PodSpec) demand {
	key := demandKey{containers: len(spec.Containers)}
	if key.containers > len(key.requests) || len(spec.InitContainers)+len(spec.Overhead) > 0 || spec.Resources != nil {
		return measure(spec, x)
	}
	for i := range spec.Containers {
		key.requests[i] = reflect.ValueOf(spec.Containers[i].Resources.Requests).UnsafePointer()
	}
	known, measured := x.demands[key]
	if !measured {
		known = measure(spec, x)
		x.demands[key] = known
	}
	return known
}

func measure(spec *corev1.PodSpec, index *resourceIndex) (s demand) {
	pod := &corev1.Pod{Spec: *spec}
	s.requests = append(index.convert(resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})), request{podSlots, 1})
	scored := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{NonMissingContainerRequests: assumedRequests})
	s.scoredCPU, s.scoredMemory = scored.Cpu().MilliValue(), scored.Memory().Value()
	return s
}

func (n *Node) lacks(r request) bool {
	return r.amount > n.allocatable.get(r.resource)-n.requested.get(r.resource)
}

func (n *Node) hasRoomFor(requests []request) bool {
	for _, r := range requests {
		if n.lacks(r) {
			return false
		}
	}
	return true
}

// Share is how much of its node a pod takes, by the resource of which it takes the most.
func (p *Pod) Share() (largest float64) {
	for _, r := range p.shape.requests {
		if p.node != nil {
			largest = max(largest, float64(r.amount)/float64(max(p.node.allocatable.get(r.resource), 1)))
		}
	}
	return largest
}
