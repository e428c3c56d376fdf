package cmd

import (
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

type diffFlags struct {
	manifestFlags
	drift                        bool
	writeManifests, writePatches string
}

func newDiffCommand(shared *sharedFlags) *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Show what kubeadm will change in the control plane, and what is already lost",
		Long: templates.LongDesc(`
			Show each control-plane manifest as it is now against what the target's kubeadm will write: which hand
			edits are wiped, which flags stop the new binaries, and where the upgrade stalls. kubeadm is not run.`),
		Example: templates.Examples(`
			# From the mirror pods, with only a kubeconfig
			kubectl upgrade-check diff --to 1.34

			# From one node's files, which also shows stalls and stray files
			kubectl upgrade-check diff --node cp-1 --manifests ./manifests

			# Write a folder for kubeadm's --patches that keeps the hand edits
			kubectl upgrade-check diff --write-patches ./patches`),
		Args: cobra.NoArgs,
	}
	flags.addNodeFlags(cmd, &shared.source)
	flags.addUpgradeFlags(cmd)
	flags.addContextFlag(cmd)
	cmd.Flags().BoolVar(&flags.drift, "drift", true, "Also look for applied fields that the live objects have lost.")
	addPathFlag(cmd, &flags.writeManifests, "write-manifests", "Write PATH/NODE/COMPONENT.yaml as the target's kubeadm would.")
	addPathFlag(cmd, &flags.writePatches, "write-patches", "Write PATH/NODE/, a folder for kubeadm's --patches that keeps the hand edits.")
	shared.addCheckFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options, err := flags.options()
		if err != nil {
			return err
		}
		run, err := shared.start(cmd, source.Request{Kinds: manifest.Needs})
		if err != nil {
			return err
		}
		if err := run.Aim(shared.target); err != nil {
			return err
		}
		result, err := run.Manifests(options)
		if err != nil {
			return err
		}
		if err := flags.write(run, result); err != nil {
			return err
		}
		return run.finish()
	}
	return cmd
}

func (f *diffFlags) write(run *run, result *manifest.Result) error {
	files := newFiles{}
	if f.writeManifests != "" {
		rendered, err := result.Rendered()
		if err == nil {
			err = files.add(f.writeManifests, rendered)
		}
		if err != nil {
			return fmt.Errorf("--write-manifests: %w", err)
		}
		run.Remark("Wrote %s below %s.", prose.Count(len(rendered), "manifest"), f.writeManifests)
	}
	if f.writePatches != "" {
		patches, remarks, err := result.Patches()
		if err == nil {
			err = files.add(f.writePatches, patches)
		}
		if err != nil {
			return fmt.Errorf("--write-patches: %w", err)
		}
		if len(patches) == 0 {
			run.Remark("No patch was written, since none is needed.")
		} else {
			run.Remark("Wrote %s below %s. Pass each node's folder to kubeadm upgrade with --patches, at every upgrade.", prose.Count(len(patches), "patch file"), f.writePatches)
		}
		for _, remark := range remarks {
			run.Remark("%s", remark)
		}
	}
	return files.write()
}
