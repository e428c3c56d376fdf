package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/backup"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drift"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func newBackupCommand(shared *sharedFlags) *cobra.Command {
	var flags manifestFlags
	cmd := &cobra.Command{
		Use:   "backup [DIR]",
		Short: "Keep today's manifests, kubeadm configuration and state",
		Long: templates.LongDesc(`
			Keep the control plane's manifests, the kubeadm, kubelet and kube-proxy configurations, and the cluster's
			objects in a new timestamped folder below DIR, or below the current one. Its path is the only standard
			output. It holds no Secret value, and is no copy of etcd.`),
		Example: templates.Examples(`
			before=$(kubectl upgrade-check backup ./backups)

			# With one node's files, byte for byte
			kubectl upgrade-check backup --node cp-1 --manifests ./manifests`),
		Args: cobra.MaximumNArgs(1),
	}
	flags.addNodeFlags(cmd, &shared.source)
	shared.source.addFlags(cmd)
	shared.output.addStatusFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case shared.namespace() != "":
			return errors.New("a backup is of the whole cluster, and cannot be made with --namespace")
		case flags.node != "" && flags.folder == "":
			return errors.New("--node needs --manifests")
		case slices.Contains(args, ""):
			return errors.New("the folder's name is empty")
		}
		return makeBackup(cmd, shared, &flags, cmp.Or(append(args, ".")...))
	}
	return cmd
}

func makeBackup(cmd *cobra.Command, shared *sharedFlags, flags *manifestFlags, parent string) error {
	files, err := flags.rawFiles()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	cmd.SetContext(ctx)
	writer, err := backup.Create(parent, buildVersion())
	if err != nil {
		return fmt.Errorf("cannot make the backup: %w", err)
	}
	defer writer.Abort()
	// drift asks for the schemas that it will need when it is run on the backup.
	request := source.Request{Inspectors: cluster.Inspectors{writer, drift.NewInspector(drift.Scope{})}, Whole: true, Metrics: true, Versions: true}
	if request.Need(backup.Needs...); shared.source.offline() {
		request.Need(everyKind()...) // A dump's gaps show only in the kinds that are asked for.
	}
	run, err := shared.start(cmd, request)
	if err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	lacking, err := storeManifests(writer, run.snapshot, flags.node, files)
	var folder string
	if err = cmp.Or(err, ctx.Err()); err == nil {
		folder, err = writer.Commit(run.snapshot, request.Kinds)
	}
	if err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	if _, err := fmt.Fprintln(shared.streams.Out, folder); err != nil {
		return err
	}
	run.Backup(request.Kinds, lacking)
	result, _ := run.Finish()
	for _, finding := range result.Findings {
		if !finding.Ignored {
			cmd.PrintErrln(printer.Plain(finding.Message))
		}
	}
	for _, line := range etcdAdvice(run.snapshot) {
		cmd.PrintErrln(printer.Plain(line))
	}
	return shared.output.status(result)
}

func storeManifests(writer *backup.Writer, snapshot *cluster.Snapshot, given string, files map[string][]byte) (lacking []report.Finding, err error) {
	if given != "" && snapshot.Has(cluster.Nodes) && snapshot.Nodes.Get("", given) == nil {
		return nil, fmt.Errorf("no node is named %q", given)
	} else if given != "" {
		err = writer.AddManifests(given, backup.FromFiles, files)
	}
	for _, node := range snapshot.ControlPlanes() {
		if node == given {
			continue
		}
		rebuilt := manifest.Rebuild(snapshot, node)
		if err = errors.Join(err, writer.AddManifests(node, backup.FromMirrorPods, rebuilt)); len(rebuilt) == 0 && snapshot.Config(cluster.KubeadmConfig) != nil {
			lacking = append(lacking, rule.NotChecked.Unknown(cluster.Nodes.Object("", node), "The backup lacks the manifests of %s, which has no mirror pods.", node).
				Fix("Pass its files with --node and --manifests."))
		}
	}
	return lacking, err
}
