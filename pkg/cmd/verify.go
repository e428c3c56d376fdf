package cmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/backup"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/check"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/verify"
)

func newVerifyCommand(shared *sharedFlags) *cobra.Command {
	var flags manifestFlags
	cmd := &cobra.Command{
		Use:   "verify BACKUP",
		Short: "Show whether an upgrade finished, and what it changed or lost",
		Long: templates.LongDesc(`
			Compare the cluster with a backup from before the upgrade: whether everything has reached the target,
			whether every workload came back, and which hand edits and fields were lost.`),
		Example: templates.Examples(`
			kubectl upgrade-check verify "$before" --to v1.34.3`),
		Args: cobra.ExactArgs(1),
	}
	flags.addNodeFlags(cmd, &shared.source)
	addContextFlag(cmd, &flags.contextLines)
	shared.addCheckFlags(cmd)
	cmd.Flags().Lookup("to").Usage = "The release that everything should run. By default, the running control plane's."
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.options()
		if err != nil {
			return err
		} else if flags.node != "" && flags.folder == "" {
			return errors.New("--node needs --manifests")
		}
		request := source.Request{Kinds: []cluster.Kind{cluster.Namespaces}}
		request.Need(verify.Needs...)
		request.Need(manifest.Needs...)
		baseline := drift.NewBaseline()
		request.Inspectors = cluster.Inspectors{baseline}
		before, err := readBackup(cmd, args[0], request)
		if err != nil {
			return err
		}
		with := check.Verification{Before: before, Comparison: baseline.Compare(), Files: options.Files, Target: shared.target, ContextLines: flags.contextLines}
		request.Inspectors, request.Metrics, request.Versions = cluster.Inspectors{with.Comparison}, true, true
		run, err := shared.start(cmd, request)
		if err != nil {
			return err
		}
		if err := run.Verify(with); err != nil {
			return err
		}
		return run.finish()
	}
	return cmd
}

func readBackup(cmd *cobra.Command, folder string, request source.Request) (manifest.State, error) {
	before := manifest.State{Files: map[string][]manifest.File{}}
	opened, err := backup.Open(folder)
	if err != nil {
		return before, err
	}
	stored, err := opened.Files()
	if err != nil {
		return before, err
	}
	for node, files := range stored {
		if before.Files[node], err = manifest.ParseFiles("manifests/"+node, files); err != nil {
			return before, fmt.Errorf("in the backup: %w", err)
		}
	}
	before.Snapshot, err = opened.Source().Read(cmd.Context(), request)
	return before, err
}
