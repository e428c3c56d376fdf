package cmd

import (
	"errors"
	"regexp"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/plan"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

// upgradeFlags are those of the commands that check and plan a whole upgrade.
type upgradeFlags struct {
	manifestFlags
	plan plan.Options
}

func (f *upgradeFlags) addFlags(cmd *cobra.Command, shared *sharedFlags) {
	f.plan.MaxUnavailable = intstr.FromString("10%")
	cmd.Flags().Var(shareFlag{&f.plan.MaxUnavailable}, "max-unavailable", "How many workers a wave may have, as a number or a share. It is at least one.")
	cmd.Flags().Var(viaFlag{toFlag{&shared.target}}, "via", "The patch to take for a minor on the way, such as v1.23.6. Repeatable.")
	f.addUpgradeFlags(cmd)
	addContextFlag(cmd, &f.contextLines)
	addDrainFlags(cmd, &f.plan.Options)
	shared.addCheckFlags(cmd)
}

// prepare reads the files that the flags name, and makes a request read what the upgrade's checks need.
func (f *upgradeFlags) prepare(request *source.Request, shared *sharedFlags) (check.Upgrade, error) {
	options, err := f.options()
	f.plan.Patches = f.patches
	request.Need(drain.Needs...)
	request.Need(manifest.Needs...)
	request.Need(plan.Needs...)
	request.Versions = true
	return check.Upgrade{Removals: addRemovals(request, shared.namespace()), Manifests: options, Plan: f.plan}, err
}

// shareFlag is a number, or a percentage.
type shareFlag struct{ share *intstr.IntOrString }

var sharePattern = regexp.MustCompile(`^([1-9]\d{0,5}|(100|[1-9]\d?)%)$`)

func (f shareFlag) String() string { return f.share.String() }

func (f shareFlag) Type() string { return "N|N%" }

func (f shareFlag) Set(text string) error {
	if !sharePattern.MatchString(text) {
		return errors.New("it must be a positive number, or from 1% to 100%")
	}
	*f.share = intstr.Parse(text)
	return nil
}

func newPlanCommand(shared *sharedFlags) *cobra.Command {
	var flags upgradeFlags
	var watch bool
	var interval time.Duration
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show the hops, nodes and commands in order, and how far you have got",
		Long: templates.LongDesc(`
			Show the way to the target: hops of one minor each, the order of the nodes, the commands for each, and
			what must be mended before which hop. Workers go in waves that the simulation shows can be drained
			together. Progress is read from the cluster. Nothing is run.`),
		Example: templates.Examples(`
			kubectl upgrade-check plan --to 1.34 --max-unavailable 3

			# A runbook for a change ticket
			kubectl upgrade-check plan --to 1.34 -o markdown

			# Follow the upgrade
			kubectl upgrade-check plan --to 1.34 --watch`),
		Args: cobra.NoArgs,
	}
	flags.addFlags(cmd, shared)
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "Show a table of the progress until the target is reached.")
	cmd.Flags().DurationVar(&interval, "interval", 5*time.Second, "How often --watch reads the cluster.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		switch {
		case watch && (shared.source.offline() || shared.output.format != printer.Default):
			return errors.New("--watch follows a live cluster in a table, and cannot be used with --snapshot, --demo or --output")
		case interval <= 0:
			return errors.New("--interval must be positive")
		}
		var request source.Request
		with, err := flags.prepare(&request, shared)
		if err != nil {
			return err
		}
		run, err := shared.start(cmd, request)
		if err != nil {
			return err
		}
		if err := run.Aim(shared.target); err != nil {
			return err
		}
		made, err := run.Upgrade(with)
		if err != nil {
			return err
		}
		if watch {
			return run.watch(cmd.Context(), made, interval)
		}
		run.view = printer.PlanView
		return run.finish()
	}
	return cmd
}
