package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

// run is one command's way from flags to exit status.
type run struct {
	*check.Run
	flags    *sharedFlags
	source   source.Source
	snapshot *cluster.Snapshot
	view     printer.View
}

// start checks the flags, and then reads only what the request asks for.
func (f *sharedFlags) start(cmd *cobra.Command, request source.Request) (*run, error) {
	filter, err := f.output.filter(f.namespace())
	if err != nil {
		return nil, err
	}
	from, err := f.source.open(cmd)
	if err != nil {
		return nil, err
	}
	progress := newProgress(f.streams.ErrOut)
	request.Progress = progress.show
	snapshot, err := from.Read(cmd.Context(), request)
	progress.clear()
	if err != nil {
		return nil, err
	}
	checks, err := check.NewRun(snapshot, filter)
	if err != nil {
		return nil, err
	}
	started := &run{Run: checks, flags: f, source: from, snapshot: snapshot}
	if f.source.demo {
		started.Remark("This is the built-in demo, not your cluster.")
	}
	return started, nil
}

// startWithout starts a run that has no cluster.
func (f *sharedFlags) startWithout() (*run, error) {
	filter, err := f.output.filter("")
	if err != nil {
		return nil, err
	}
	checks, err := check.NewRun(cluster.NewBuilder().Finish(), filter)
	return &run{Run: checks, flags: f}, err
}

// finish prints the report and returns its exit status.
func (r *run) finish() error {
	result, hidden := r.Finish()
	if hidden > 0 {
		r.Remark("Left out, as being outside the namespace %s: %s. They still count toward each node's verdict.",
			*r.flags.source.kube.Namespace, prose.Count(hidden, "finding"))
	}
	out, output := r.flags.streams.Out, &r.flags.output
	if err := printer.Print(out, result, printer.Options{
		Format: output.format, View: r.view, Color: output.colored(out), Remarks: r.Remarks, Rules: check.Rules(), Version: buildVersion(),
	}); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	return output.status(result)
}
