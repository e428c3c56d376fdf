package cluster

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// pool keeps one copy of each value that many pods have, which is what lets a large cluster fit in memory.
type pool struct {
	texts     map[string]string
	maps      map[digest]map[string]string
	specs     map[digest]*corev1.PodSpec
	owners    map[ownerKey]*metav1.OwnerReference
	resources map[string]corev1.ResourceList
	buffer    []byte
}

type digest = [sha256.Size]byte

type ownerKey struct{ apiVersion, kind, name, uid string }

func newPool() *pool {
	return &pool{
		resources: map[string]corev1.ResourceList{},
		texts:     map[string]string{},
		maps:      map[digest]map[string]string{},
		specs:     map[digest]*corev1.PodSpec{},
		owners:    map[ownerKey]*metav1.OwnerReference{},
	}
}

func (p *pool) text(text string) string {
	return remember(p.texts, text, func() string { return text })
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
			compact[p.text(name)] = value
		}
		return compact
	})
}

func (p *pool) spec(spec *corev1.PodSpec) *corev1.PodSpec {
	// A copy, because a pointer into the decoded object would keep all of it alive.
	detach := func() *corev1.PodSpec {
		for container := range Containers(spec) {
			container.Resources.Requests, container.Resources.Limits = p.resourceList(container.Resources.Requests), p.resourceList(container.Resources.Limits)
		}
		return new(*spec)
	}
	size := spec.Size()
	p.buffer = slices.Grow(p.buffer[:0], size)[:size]
	if _, err := spec.MarshalToSizedBuffer(p.buffer); err != nil {
		return detach()
	}
	return remember(p.specs, sha256.Sum256(p.buffer), detach)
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

func (p *pool) owner(owner *metav1.OwnerReference) *metav1.OwnerReference {
	if owner == nil {
		return nil
	}
	return remember(p.owners, ownerKey{owner.APIVersion, owner.Kind, owner.Name, string(owner.UID)}, owner.DeepCopy)
}

func remember[K comparable, V any](known map[K]V, key K, create func() V) V {
	value, ok := known[key]
	if !ok {
		value = create()
		known[key] = value
	}
	return value
}
