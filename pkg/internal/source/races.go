package source

import (
	"context"
	"net/url"
	"slices"

	"k8s.io/apimachinery/pkg/fields"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// resolveRaces takes a second look at the references that lead nowhere. The lists are of different moments, so the
// target may be newer than its list, or both ends may be gone by now. A failure leaves the first look standing.
func (r *reading) resolveRaces(ctx context.Context) {
	const mostLooks = 40 // More than that are no race.
	seen := map[cluster.Reference]bool{}
	for fresh := true; fresh; {
		fresh = false
		for _, reference := range r.builder.Dangling() {
			if seen[reference] || len(seen) == mostLooks || !slices.Contains(r.request.Kinds, reference.To.Kind) {
				continue
			}
			seen[reference] = true
			if found, err := r.lookAgain(ctx, reference.To); err != nil {
				return
			} else if fresh = fresh || found; found {
				continue
			}
			if found, err := r.lookAgain(ctx, reference.From); err == nil && !found {
				r.builder.Remove(reference.From)
			}
		}
	}
}

// lookAgain uses a list, which is all that the role allows.
func (r *reading) lookAgain(ctx context.Context, end cluster.End) (found bool, err error) {
	request := call{
		path: resourcePath(end.Kind.GroupVersion(), end.Namespace, end.Kind.Resource, ""), accept: acceptProtobuf,
		query: url.Values{"fieldSelector": {fields.OneTermEqualSelector("metadata.name", end.Name).String()}},
	}
	err = r.client.list(ctx, request, 0, func(item item) error {
		object := newObject(end.Kind)
		err := item.decode(object)
		if found = err == nil; found {
			r.builder.Add(object)
		}
		return err
	})
	return found, err
}
