// Package source reads a cluster's state from an API server or from files. No other package does I/O on the
// cluster, so every check works on both.
package source

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Source is a cluster, or a record of one.
type Source interface {
	// Read returns an error only if nothing can be checked. A kind that cannot be read is a gap in the snapshot.
	Read(ctx context.Context, request Request) (*cluster.Snapshot, error)
}

// Request says what to read.
type Request struct {
	// Kinds go into the snapshot.
	Kinds []cluster.Kind
	// Inspectors are shown every object of every type.
	Inspectors cluster.Inspectors
	// Type, Namespace, OnlyNamespaced and Objects let a source show them less, to save requests. It need not.
	Type, Namespace string
	OnlyNamespaced  bool
	Objects         []report.Object
	// Defined are kinds whose CustomResourceDefinitions they want beside Objects, where those exist and may be read.
	Defined []schema.GroupKind
	// Whole says that they want every object whole, so that a first look at the metadata would be wasted.
	Whole bool
	// Metrics asks for the server's metrics, and Versions for a search for API servers of other versions.
	Metrics, Versions bool
	// Progress, if set, is told how many parts of the read are done.
	Progress func(done, total int)
}

// Need adds kinds that the request does not have yet.
func (r *Request) Need(kinds ...cluster.Kind) {
	for _, kind := range kinds {
		if !slices.Contains(r.Kinds, kind) {
			r.Kinds = append(r.Kinds, kind)
		}
	}
}

func (r *Request) covers(resource cluster.Resource) bool {
	switch {
	case r.Objects != nil:
		return false
	case r.Type != "":
		return resource.Matches(r.Type)
	default:
		return !r.OnlyNamespaced || resource.Namespaced
	}
}

func newObject(kind cluster.Kind) runtime.Object {
	if kind == cluster.APIServices {
		return &cluster.APIService{}
	}
	object, err := scheme.Scheme.New(kind.GroupVersionKind)
	if err != nil {
		panic(fmt.Sprintf("client-go has no type for %s: %v", kind, err))
	}
	return object
}

func metaOf(object runtime.Object) *metav1.ObjectMeta {
	return object.(metav1.ObjectMetaAccessor).GetObjectMeta().(*metav1.ObjectMeta)
}
