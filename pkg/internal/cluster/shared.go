package cluster

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// pool keeps one copy of each value that many pods have, which is what lets a large cluster fit in memory.
type pool struct {
	texts       map[string]string
	maps        map[digest]map[string]string
	specs       map[digest]*corev1.PodSpec
	owners      map[ownerKey]*metav1.OwnerReference
	resources   map[string]corev1.ResourceList
	containers  map[digest][]corev1.Container
	tolerations map[digest][]corev1.Toleration
	buffer      []byte

	names        textSlab
	podSlab      slab[Pod]
	workloadSlab slab[Workload]
	specSlab     slab[corev1.PodSpec]
	ownerSlab    slab[metav1.OwnerReference]
}

type digest = [sha256.Size]byte

type ownerKey struct {
	apiVersion, kind, name string
	uid                    types.UID
}

func newPool() *pool {
	return &pool{
		resources:   map[string]corev1.ResourceList{},
		containers:  map[digest][]corev1.Container{},
		tolerations: map[digest][]corev1.Toleration{},
		texts:       map[string]string{},
		maps:        map[digest]map[string]string{},
		specs:       map[digest]*corev1.PodSpec{},
		owners:      map[ownerKey]*metav1.OwnerReference{},
	}
}

func (p *pool) text(text string) string {
	kept, known := p.texts[text]
	if !known {
		kept = p.names.keep(text)
		p.texts[kept] = kept
	}
	return kept
}

func (p *pool) stringMap(entries map[string]string) map[string]string {
	if len(entries) == 0 {
		return nil
	}
	p.buffer = p.buffer[:0]
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		p.buffer = append(append(p.buffer, name...), 0)
		p.buffer = append(append(p.buffer, entries[name]...), 0)
	}
	return remember(p.maps, sha256.Sum256(p.buffer), func() map[string]string {
		compact := make(map[string]string, len(entries))
		for name, value := range entries {
			compact[p.text(name)] = p.text(value)
		}
		return compact
	})
}

// digestOf goes by the protobuf encoding, whose generated code cannot fail for these types.
func (p *pool) digestOf(spec *corev1.PodSpec) digest {
	size := spec.Size()
	p.buffer = slices.Grow(p.buffer[:0], size)[:size]
	_, _ = spec.MarshalToSizedBuffer(p.buffer)
	return sha256.Sum256(p.buffer)
}

func (p *pool) spec(spec *corev1.PodSpec) *corev1.PodSpec {
	return remember(p.specs, p.digestOf(spec), func() *corev1.PodSpec {
		kept := p.specSlab.keep(*spec) // A pointer into the decoded object would keep all of it alive.
		kept.InitContainers, kept.Containers = p.containerList(spec.InitContainers), p.containerList(spec.Containers)
		kept.Tolerations = remember(p.tolerations, p.digestOf(&corev1.PodSpec{Tolerations: spec.Tolerations}), func() []corev1.Toleration { return slices.Clip(spec.Tolerations) })
		for _, text := range []*string{&kept.SchedulerName, &kept.ServiceAccountName, (*string)(&kept.RestartPolicy), (*string)(&kept.DNSPolicy)} {
			*text = p.text(*text)
		}
		return kept
	})
}

// containerList matters since a pod's spec is never quite its template's, but its containers are.
func (p *pool) containerList(list []corev1.Container) []corev1.Container {
	if len(list) == 0 {
		return nil
	}
	return remember(p.containers, p.digestOf(&corev1.PodSpec{Containers: list}), func() []corev1.Container {
		for i := range list {
			asked := &list[i].Resources
			asked.Requests, asked.Limits = p.resourceList(asked.Requests), p.resourceList(asked.Limits)
		}
		return slices.Clip(slices.Clone(list))
	})
}

// resourceList matters since even a map of one quantity takes most of a kilobyte.
func (p *pool) resourceList(list corev1.ResourceList) corev1.ResourceList {
	if len(list) == 0 {
		return list
	}
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(list)) {
		quantity := list[name]
		key.WriteString(string(name) + "=" + quantity.String() + ",")
	}
	return remember(p.resources, key.String(), func() corev1.ResourceList { return list })
}

// owner takes a controller reference, or nil.
func (p *pool) owner(owner *metav1.OwnerReference) *metav1.OwnerReference {
	if owner == nil {
		return nil
	}
	kept := p.owners[ownerKey{owner.APIVersion, owner.Kind, owner.Name, owner.UID}]
	if kept == nil {
		kept = p.ownerSlab.keep(metav1.OwnerReference{
			APIVersion: p.text(owner.APIVersion), Kind: p.text(owner.Kind), Name: p.names.keep(owner.Name), UID: p.uid(owner.UID), Controller: &controlling,
		})
		p.owners[ownerKey{kept.APIVersion, kept.Kind, kept.Name, kept.UID}] = kept
	}
	return kept
}

var controlling = true

func (p *pool) uid(uid types.UID) types.UID {
	return types.UID(p.names.keep(string(uid)))
}

func remember[K comparable, V any](known map[K]V, key K, create func() V) V {
	value, ok := known[key]
	if !ok {
		value = create()
		known[key] = value
	}
	return value
}
