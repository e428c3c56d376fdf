package source

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	goruntime "runtime"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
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
	queues  []chan queued
	workers sync.WaitGroup
	seed    maphash.Seed
	objects int

	mutex sync.Mutex
	seen  map[cluster.Kind]bool
	types map[schema.GroupVersionKind]*cluster.Resource
	// managed is set once an object has managedFields.
	managed bool
	failure error
}

type queued struct {
	document.Object
	file string
}

func newCollector(request Request) *collector {
	const backlog, mostWorkers = 64, 8
	c := &collector{
		request: request, builder: cluster.NewBuilder(), seed: maphash.MakeSeed(),
		wanted: map[schema.GroupKind][]cluster.Kind{}, seen: map[cluster.Kind]bool{}, types: map[schema.GroupVersionKind]*cluster.Resource{},
	}
	for _, kind := range request.Kinds {
		c.wanted[kind.GroupKind()] = append(c.wanted[kind.GroupKind()], kind)
	}
	for range min(goruntime.GOMAXPROCS(0), mostWorkers) {
		queue := make(chan queued, backlog)
		c.queues = append(c.queues, queue)
		c.workers.Go(func() {
			for next := range queue {
				if err := c.decode(next.Object); err != nil {
					c.fail(fmt.Errorf("%s:%d: %w", next.file, next.Line, err))
				}
			}
		})
	}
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

// add gives all copies of an object to one worker, so that the last one wins.
func (c *collector) add(file string, object document.Object) error {
	c.objects++
	if len(c.wanted[object.GroupVersionKind().GroupKind()])+len(c.request.Inspectors) > 0 {
		object.JSON = bytes.Clone(object.JSON)
		c.queues[maphash.String(c.seed, document.Name(object.JSON))%uint64(len(c.queues))] <- queued{object, file}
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
	for _, queue := range c.queues {
		close(queue)
	}
	c.workers.Wait()
	return c.failure
}

func (c *collector) sawList(itemType schema.GroupVersionKind) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, kind := range c.wanted[itemType.GroupKind()] {
		c.seen[kind] = c.seen[kind] || kind.Namespace == ""
	}
}

func (c *collector) decode(object document.Object) error {
	raw := cluster.Raw{GroupVersionKind: object.GroupVersionKind(), JSON: object.JSON, MaybeMixed: true}
	kinds := c.wanted[raw.GroupKind()]
	var typed runtime.Object
	var err error
	whole := slices.ContainsFunc(kinds, cluster.Kind.IsWhole)
	if !whole {
		raw.Meta, err = document.Metadata(object.JSON)
	}
	if whole || err == nil && slices.ContainsFunc(kinds, func(kind cluster.Kind) bool { return kind.Holds(raw.Meta) }) {
		typed = newObject(kinds[0])
		err, raw.Meta = document.Unmarshal(object.JSON, typed), metaOf(typed)
		typed.GetObjectKind().SetGroupVersionKind(raw.GroupVersionKind)
	}
	if err == nil && raw.Meta.Name == "" {
		if typed == nil {
			return nil // A kubeconfig or a kustomization may lie beside the objects.
		}
		err = errors.New("it has no name")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", raw.Object(), err)
	}
	c.note(raw, kinds)
	_, inspect := c.request.Inspectors.Glance(raw)
	if err = inspect(raw); typed != nil {
		c.builder.Add(typed)
	}
	return err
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
