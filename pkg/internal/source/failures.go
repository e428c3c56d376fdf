package source

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// hopeless returns the failures after which reading on would be pointless.
func (r *reading) hopeless(ctx context.Context, what string, err error) error {
	_, ours := errors.AsType[fatalError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case ours:
		return err
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("it rejects the credentials: %w", err)
	case !errors.Is(err, errSilent) && !mayPass(err):
		return nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	// Each of these has cost a wait, and together they must not take minutes.
	if r.failures++; errors.Is(err, errSilent) {
		r.failures += maxFailures / concurrency
	}
	if r.failures > maxFailures {
		return fmt.Errorf("reading %s, as several others: %w", what, err)
	}
	return nil
}

// unlisted records a failure, if there is one, to stream something.
func (r *reading) unlisted(ctx context.Context, object report.Object, what string, err error) error {
	if err == nil {
		return nil
	} else if final := r.hopeless(ctx, what, err); final != nil {
		return final
	}
	r.recordUnlisted(object, what, err)
	return nil
}

func (r *reading) recordUnlisted(object report.Object, what string, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.told.Unlisted = append(r.told.Unlisted, cluster.Unlisted{Object: object, What: what, Gap: gapOf(what, err)})
}
