package cluster

import (
	"cmp"
	"maps"
	"slices"
)

type key struct{ namespace, name string }

// Table holds the objects of one kind. Cluster-scoped objects have an empty namespace.
type Table[T any] struct {
	byKey       map[key]*T
	sorted      []*T
	byNamespace map[string][]*T
}

// Get returns the object, or nil.
func (t *Table[T]) Get(namespace, name string) *T { return t.byKey[key{namespace, name}] }

// All returns every object, by namespace and name.
func (t *Table[T]) All() []*T { return t.sorted }

// In returns the objects of one namespace, by name.
func (t *Table[T]) In(namespace string) []*T { return t.byNamespace[namespace] }

// put replaces an earlier object of the same name: dumps and retried reads repeat objects.
func (t *Table[T]) put(namespace, name string, object *T) {
	if t.byKey == nil {
		t.byKey = map[key]*T{}
	}
	t.byKey[key{namespace, name}] = object
}

type anyTable interface {
	retain(func(key) bool)
	index()
}

func (t *Table[T]) retain(wanted func(key) bool) {
	maps.DeleteFunc(t.byKey, func(k key, _ *T) bool { return !wanted(k) })
}

func (t *Table[T]) index() {
	keys := slices.AppendSeq(make([]key, 0, len(t.byKey)), maps.Keys(t.byKey))
	slices.SortFunc(keys, func(a, b key) int {
		if a.namespace != b.namespace {
			return cmp.Compare(a.namespace, b.namespace)
		}
		return cmp.Compare(a.name, b.name)
	})
	t.sorted, t.byNamespace = make([]*T, len(keys)), map[string][]*T{}
	first := 0
	for i, k := range keys {
		t.sorted[i] = t.byKey[k]
		if i == len(keys)-1 || keys[i+1].namespace != k.namespace {
			t.byNamespace[k.namespace] = t.sorted[first : i+1 : i+1]
			first = i + 1
		}
	}
}
