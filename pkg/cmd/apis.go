package cmd

import (
	"errors"

	"github.com/spf13/cobra"
	"k8s.io/kubectl/pkg/util/templates"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/removal"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

func newAPIsCommand(shared *sharedFlags) *cobra.Command {
	var files fileFlags
	cmd := &cobra.Command{
		Use:   "apis",
		Short: "Find the APIs and features in use that the target removes",
		Long: templates.LongDesc(`
			Find the APIs and features that are still in use and that the target removes. Each finding says whether
			it is a client calling now, a deploy that will fail next time, or a harmless leftover.

			With --filename or --kustomize, only those manifests are checked. That needs no cluster; if one
			answers, it gives the running version and what it knows of the same objects.`),
		Example: templates.Examples(`
			kubectl upgrade-check apis --to 1.32

			# A chart, in CI
			helm template shop ./chart | kubectl upgrade-check apis -f - --to 1.32`),
		Args: cobra.NoArgs,
	}
	files.addFlags(cmd)
	shared.addCheckFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if files.given() {
			return checkFiles(cmd, shared, &files)
		}
		var request source.Request
		inspector := addRemovals(&request, shared.namespace())
		run, err := shared.start(cmd, request)
		if err != nil {
			return err
		}
		if err := run.Aim(shared.target); err != nil {
			return err
		}
		run.APIs(inspector, removal.Files{})
		return run.finish()
	}
	return cmd
}

// addRemovals makes a request read what the search for removed APIs and features needs.
func addRemovals(request *source.Request, namespace string) *removal.Inspector {
	inspector := removal.NewInspector(namespace)
	request.Need(removal.Needs...)
	request.Inspectors, request.Namespace, request.Metrics = append(request.Inspectors, inspector), namespace, true
	return inspector
}

func checkFiles(cmd *cobra.Command, shared *sharedFlags, flags *fileFlags) error {
	manifests, err := flags.read(shared.streams.In, &shared.source)
	if err != nil {
		return err
	}
	files, inspector := removal.Files{Manifests: manifests, Namespace: shared.source.defaultNamespace()}, removal.NewInspector("")
	shared.output.allNamespaces = true // Here -n places the manifests that name no namespace.
	if _, err := shared.source.open(cmd); err != nil && !errors.Is(err, errNoCluster) {
		return err
	}
	run, err := shared.start(cmd, source.Request{
		Kinds: []cluster.Kind{cluster.SystemPods, cluster.HelmSecrets, cluster.HelmConfigMaps}, Inspectors: cluster.Inspectors{inspector}, Objects: files.Dated(), Metrics: true,
	})
	if err == nil {
		err = run.Aim(shared.target)
	}
	if cause := err; cause != nil && !shared.source.offline() && cmd.Context().Err() == nil {
		inspector = removal.NewInspector("")
		if run, err = shared.startWithout(); err == nil {
			err = run.AimWithoutCluster(shared.target, cause)
		}
	}
	if err != nil {
		return err
	}
	run.APIs(inspector, files)
	return run.finish()
}
