package cmd

import (
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

func newNodesCommand(shared *sharedFlags) *cobra.Command {
	var scope drain.Scope
	cmd := &cobra.Command{
		Use:     "nodes [NODE...]",
		Aliases: []string{"node"},
		Short:   "Show what draining each node would do",
		Long: templates.LongDesc(`
			Show what draining each node would do: whether the drain completes, which workloads stay down, what
			is lost, and why. The drain is simulated from reads alone, as
			"kubectl drain NODE --ignore-daemonsets --delete-emptydir-data --force".`),
		Example: templates.Examples(`
			# Every node, each on its own
			kubectl upgrade-check nodes

			# A whole pool at once, with one more node added first
			kubectl upgrade-check nodes -l pool=batch --together --surge 1`),
		ValidArgsFunction: shared.source.completeNodes,
	}
	cmd.Flags().VarP(selectorFlag{&scope.Selector}, "selector", "l", "Choose the nodes by label.")
	cmd.Flags().BoolVar(&scope.Together, "together", false, "Drain the chosen nodes at once, not each on its own.")
	addDrainFlags(cmd, &scope.Options)
	shared.addCheckFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		scope.Names = names
		run, err := shared.start(cmd, source.Request{Kinds: drain.Needs})
		if err != nil {
			return err
		}
		if scope.Together {
			run.Remark("The nodes are drained at once.")
		}
		if scope.Surge > 0 {
			run.Remark("Each drain starts with %s added.", prose.Count(scope.Surge, "empty node"))
		}
		if err := run.Nodes(scope); err != nil {
			return err
		}
		return run.finish()
	}
	return cmd
}

// maxSurge is the most nodes that a cluster can have.
const maxSurge = 5000

func addDrainFlags(cmd *cobra.Command, options *drain.Options) {
	flags := cmd.Flags()
	flags.IntVar(&options.Surge, "surge", 0, "Add this many empty copies of the drained nodes first, as managed pools and autoscalers do.")
	flags.Var(selectorFlag{&options.Ingress}, "ingress-selector", "The nodes through which traffic enters, besides those with the role label ingress.")
	flags.Var(selectorFlag{&options.Storage}, "storage-selector", "The nodes that serve storage, besides those with the role label storage.")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if options.Surge < 0 || options.Surge > maxSurge {
			return fmt.Errorf("--surge must be from 0 to %d, not %d", maxSurge, options.Surge)
		}
		return nil
	}
}
