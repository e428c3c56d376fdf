package cmd

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

type dryRunMode string

const (
	dryRunNone   dryRunMode = "none"
	dryRunServer dryRunMode = "server"
)

type diffFlags struct {
	manifestFlags
	files                        fileFlags
	drift                        bool
	dryRun                       dryRunMode
	writeManifests, writePatches string
}

func newDiffCommand(shared *sharedFlags) *cobra.Command {
	flags := diffFlags{dryRun: dryRunNone}
	cmd := &cobra.Command{
		Use:   "diff",
		Short: "Show what kubeadm will change in the control plane, and what is already lost",
		Long: templates.LongDesc(`
			Show each control-plane manifest as it is now against what the target's kubeadm will write: which hand
			edits are wiped, which flags stop the new binaries, and where the upgrade stalls. kubeadm is not run.
			Then show the applied fields that live objects have lost, as drift does.

			With --filename or --kustomize, show your own manifests against the cluster instead, and the fields
			that this server would drop.`),
		Example: templates.Examples(`
			# From the mirror pods, with only a kubeconfig
			kubectl upgrade-check diff --to 1.34

			# From one node's files, which also shows stalls and stray files
			kubectl upgrade-check diff --node cp-1 --manifests ./manifests

			# Write a folder for kubeadm's --patches that keeps the hand edits
			kubectl upgrade-check diff --write-patches ./patches

			# A chart against the cluster
			helm template shop ./chart | kubectl upgrade-check diff -f -`),
		Args: cobra.NoArgs,
	}
	flags.addNodeFlags(cmd, &shared.source)
	flags.addUpgradeFlags(cmd)
	flags.files.addFlags(cmd)
	addContextFlag(cmd, &flags.contextLines)
	cmd.Flags().BoolVar(&flags.drift, "drift", true, "Also look for applied fields that the live objects have lost.")
	addChoice(cmd, &flags.dryRun, "dry-run", "", "With server, send your manifests as dry runs, to learn exactly what is dropped.", dryRunNone, dryRunServer)
	addPathFlag(cmd, &flags.writeManifests, "write-manifests", "Write PATH/NODE/COMPONENT.yaml as the target's kubeadm would.")
	addPathFlag(cmd, &flags.writePatches, "write-patches", "Write PATH/NODE/, a folder for kubeadm's --patches that keeps the hand edits.")
	shared.addCheckFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if flags.files.given() {
			return flags.runFiles(cmd, shared)
		}
		return flags.runControlPlane(cmd, shared)
	}
	return cmd
}

func (f *diffFlags) runControlPlane(cmd *cobra.Command, shared *sharedFlags) error {
	if f.dryRun == dryRunServer {
		return errors.New("--dry-run=server needs --filename or --kustomize")
	}
	options, err := f.options()
	if err != nil {
		return err
	}
	var request source.Request
	var inspector *drift.Inspector
	if request.Need(manifest.Needs...); f.drift {
		inspector = addDrift(&request, drift.Scope{Namespace: shared.namespace()})
	}
	run, err := shared.start(cmd, request)
	if err != nil {
		return err
	}
	if err := run.Aim(shared.target); err != nil {
		return err
	}
	result, err := run.Manifests(options)
	if err == nil && f.drift {
		err = run.Drift(inspector, f.contextLines)
	}
	if err == nil {
		err = f.write(run, result)
	}
	if err != nil {
		return err
	}
	return run.finish()
}

func (f *diffFlags) runFiles(cmd *cobra.Command, shared *sharedFlags) error {
	for _, name := range []string{"node", "manifests", "kubeadm-config", "patches", "write-manifests", "write-patches", "to"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for the control plane's manifests, and cannot be used with --filename or --kustomize", name)
		}
	}
	if f.dryRun == dryRunServer && shared.source.offline() {
		return errors.New("--dry-run=server needs a live cluster, and cannot be used with --snapshot or --demo")
	}
	manifests, err := f.files.read(shared.streams.In, &shared.source)
	if err != nil {
		return err
	}
	preview := drift.NewPreview(manifests, shared.source.defaultNamespace())
	shared.output.allNamespaces = true // Here -n places the manifests that name no namespace, as in kubectl apply.
	request := source.Request{Inspectors: cluster.Inspectors{preview}, Objects: preview.Objects(), Defined: preview.CustomKinds(), Metrics: true}
	if shared.source.offline() {
		request.Need(cluster.SystemPods) // They may be all that shows the version.
	}
	run, err := shared.start(cmd, request)
	if err != nil {
		return err
	}
	var dryRun drift.DryRun
	if live, isLive := run.source.(*source.Live); isLive && f.dryRun == dryRunServer {
		dryRun = func(object report.Object, manifest []byte, exists bool) ([]byte, error) {
			return live.DryRun(cmd.Context(), run.snapshot, object, manifest, exists)
		}
	}
	if err := run.Preview(preview, dryRun, f.contextLines); err != nil {
		return err
	}
	return run.finish()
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
