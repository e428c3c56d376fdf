// Package source reads a cluster's state from an API server or from files. No other package does I/O on the
// cluster, so every check works on both.
package source

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// Source is a cluster, or a record of one.
type Source interface {
	// Read returns an error only if nothing can be checked. A kind that cannot be read is a gap in the snapshot.
	Read(ctx context.Context, request Request) (*cluster.Snapshot, error)
}

// Request says what to read.
type Request struct {
	Kinds []cluster.Kind
}

func newObject(kind cluster.Kind) runtime.Object {
	object, err := scheme.Scheme.New(kind.GroupVersionKind)
	if err != nil {
		panic(fmt.Sprintf("client-go has no type for %s: %v", kind, err))
	}
	return object
}
