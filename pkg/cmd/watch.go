package cmd

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"k8s.io/cli-runtime/pkg/printers"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/plan"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

// watch outlasts failed reads, since API servers restart during an upgrade.
func (r *run) watch(ctx context.Context, made *plan.Plan, interval time.Duration) error {
	out, now, shown := r.flags.streams.Out, r.snapshot, ""
	if !now.Has(plan.ProgressNeeds...) {
		return errors.New("--watch needs to list the nodes, and the pods in kube-system")
	}
	answers := true
	for {
		progress, finished := made.Progress(now)
		rows := [][]string{{"HOP", "STEP", "NODES DONE"}}
		for _, row := range progress {
			rows = append(rows, []string{row.Hop, string(row.Action), fmt.Sprintf("%d/%d", row.Done, row.Total)})
		}
		lines := printer.Table(rows)
		if finished {
			lines = append(lines, "The target is reached.")
		} else if !answers {
			lines = append(lines, "The cluster does not answer. Still trying.")
		}
		if frame := strings.Join(lines, "\n") + "\n"; frame != shown {
			before := strings.Repeat("\n", min(len(shown), 1))
			if shown != "" && printers.IsTerminal(out) {
				before = fmt.Sprintf("\x1b[%dA\x1b[J", strings.Count(shown, "\n"))
			}
			if _, err := fmt.Fprint(out, before, frame); err != nil {
				return err
			}
			shown = frame
		}
		if finished {
			return nil
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(interval):
		}
		later, err := r.source.Read(ctx, source.Request{Kinds: plan.ProgressNeeds})
		if answers = err == nil && later.Has(plan.ProgressNeeds...); answers {
			now = later
		}
	}
}
