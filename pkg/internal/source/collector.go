package source

import (
	"errors"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// collector decodes a dump's objects on all cores, and notes which kinds it has seen.
type collector struct {
	request Request
	builder *cluster.Builder
	wanted  map[schema.GroupKind][]cluster.Kind
	workers *fanOut
	objects int

	mutex sync.Mutex
	seen  map[cluster.Kind]bool
	types map[schema.GroupVersionKind]*cluster.Resource
	// managed is set once an object has managedFields.
	managed bool
	failure error
}

func newCollector(request Request) *collector {
	c := &collector{
		request: request, builder: cluster.NewBuilder(),
		wanted: map[schema.GroupKind][]cluster.Kind{}, seen: map[cluster.Kind]bool{}, types: map[schema.GroupVersionKind]*cluster.Resource{},
	}
	for _, kind := range request.Kinds {
		c.wanted[kind.GroupKind()] = append(c.wanted[kind.GroupKind()], kind)
	}
	c.workers = newFanOut(func() func(queued) {
		d := &decoder{collector: c, pods: newPodReader(c.builder)}
		return func(next queued) {
			if err := d.decode(next.Object); err != nil {
				c.fail(fmt.Errorf("%s:%d: %w", next.file, next.Line, err))
			}
		}
	})
	return c
}

func (c *collector) fail(err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.failure == nil {
		c.failure = err
	}
}

// errFailed stops the walk. What went wrong is in failure.
var errFailed = errors.New("an object could not be decoded")

func (c *collector) add(file string, object document.Object) error {
	c.objects++
	if len(c.wanted[object.GroupVersionKind().GroupKind()])+len(c.request.Inspectors) > 0 {
		c.workers.add(file, object)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.failure != nil {
		return errFailed
	}
	return nil
}

// wait ends the workers, and returns their first failure.
func (c *collector) wait() error {
	c.workers.wait()
	return c.failure
}

func (c *collector) sawList(itemType schema.GroupVersionKind) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, kind := range c.wanted[itemType.GroupKind()] {
		c.seen[kind] = c.seen[kind] || kind.Namespace == ""
	}
}

func (c *collector) show(raw cluster.Raw, kinds []cluster.Kind) error {
	c.note(raw, kinds)
	_, inspect := c.request.Inspectors.Glance(raw)
	return inspect(raw)
}

func (c *collector) note(raw cluster.Raw, kinds []cluster.Kind) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, kind := range kinds {
		// A neighbour shows that the namespace of a single wanted object was dumped.
		c.seen[kind] = c.seen[kind] || kind.Namespace == "" || kind.Namespace == raw.Meta.Namespace
	}
	if c.managed = c.managed || len(raw.Meta.ManagedFields) > 0; c.types[raw.GroupVersionKind] == nil {
		plural, _ := meta.UnsafeGuessKindToResource(raw.GroupVersionKind)
		c.types[raw.GroupVersionKind] = &cluster.Resource{APIVersion: raw.GroupVersion().String(), Kind: raw.Kind, Name: plural.Resource, Namespaced: raw.Meta.Namespace != ""}
	}
}

// resources stands in for discovery: the types that the dump has, and all that are built in.
func (c *collector) resources() []cluster.Resource {
	var resources []cluster.Resource
	for _, api := range release.APIs() {
		if api.Resource != "" {
			resources = append(resources, cluster.Resource{APIVersion: api.APIVersion, Kind: api.Kind, Name: api.Resource, ShortNames: api.ShortNames, Namespaced: api.Namespaced})
		}
	}
	for _, seen := range c.types {
		resources = append(resources, *seen)
	}
	return resources
}
