// Package cmd is the command line of kubectl upgrade-check.
package cmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // Kubeconfigs may name any of kubectl's providers.
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

// New returns the plugin's root command.
func New(streams genericiooptions.IOStreams) *cobra.Command {
	shared := newSharedFlags(streams)
	root := &cobra.Command{
		Use:         "upgrade-check",
		Annotations: map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl upgrade-check"},
		Short:       "Show what a Kubernetes upgrade will do, before you run it",
		Long: templates.LongDesc(`
			Show what a Kubernetes upgrade will do, before you run it. Without a command, run every check.

			It only reads. The exit status is 0 if nothing reaches --fail-on, 1 if a finding does, 2 if it could
			not run, and 3 if something could not be checked.`),
		Example: templates.Examples(`
			# Try it without a cluster
			kubectl upgrade-check --demo

			# Go or no-go for 1.34, as a page for the change review
			kubectl upgrade-check --to 1.34 -o html >review.html`),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true}, // kubectl's own script calls the plugin.
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
	})
	var flags upgradeFlags
	root.RunE = func(cmd *cobra.Command, _ []string) error { return checkEverything(cmd, shared, &flags) }
	shared.addConnectionFlags(root)
	flags.addFlags(root, shared)
	root.AddCommand(newNodesCommand(shared), newDiffCommand(shared), newDriftCommand(shared), newAPIsCommand(shared), newPlanCommand(shared),
		newBackupCommand(shared), newVerifyCommand(shared), newExplainCommand(), newRBACCommand(), newVersionCommand())
	return root
}

// checkEverything runs every check on one read of the cluster.
func checkEverything(cmd *cobra.Command, shared *sharedFlags, flags *upgradeFlags) error {
	flags.plan.MostWorkers = 200
	var request source.Request
	with, err := flags.prepare(&request, shared)
	if err != nil {
		return err
	}
	inspector := addDrift(&request, drift.Scope{Namespace: shared.namespace()})
	run, err := shared.start(cmd, request)
	if err != nil {
		return err
	}
	if err = run.Aim(shared.target); err == nil {
		_, err = run.Upgrade(with)
	} else if shared.target.To == nil && len(shared.target.Via) == 0 {
		err = run.WithoutTarget(flags.plan.Options, err)
	}
	if err == nil {
		err = run.Drift(inspector, flags.contextLines)
	}
	if err != nil {
		return err
	}
	run.view = printer.SummaryView
	return run.finish()
}

// exitStatus is returned by a command that has printed its report, and has nothing more to say.
type exitStatus int

const (
	statusFinding    exitStatus = 1
	statusCannotRun  exitStatus = 2
	statusNotChecked exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Execute runs a command made by New, prints any error, and returns the exit status.
func Execute(root *cobra.Command) int {
	err := root.Execute()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	for line := range strings.Lines("error: " + strings.TrimSpace(err.Error())) {
		root.PrintErrln(printer.Plain(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
	}
	return int(statusCannotRun)
}
