package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/backup"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/demo"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

// sourceFlags say where the cluster is read from.
type sourceFlags struct {
	kube *genericclioptions.ConfigFlags
	in   io.Reader

	chunkSize       int64
	snapshot        string
	complete        bool
	snapshotVersion string
	demo            bool
}

func (f *sourceFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Int64Var(&f.chunkSize, "chunk-size", 0, "Read lists in pages of this many objects, or unpaged if 0. By default, only servers before 1.33 are paged.")
	flags.StringVar(&f.snapshot, "snapshot", "", "Read the cluster from a backup, from the output of kubectl get, from a kubectl cluster-info dump folder, or from standard input if -.")
	flags.BoolVar(&f.complete, "snapshot-complete", false, "Take a kind that the snapshot lacks as having no objects, instead of as not checked.")
	flags.StringVar(&f.snapshotVersion, "snapshot-version", "", "The server's version, where the snapshot does not show it.")
	flags.BoolVar(&f.demo, "demo", false, "Check a built-in cluster that was recorded from a real control plane.")
}

func (f *sourceFlags) open(cmd *cobra.Command) (source.Source, error) {
	fromFiles := cmd.Flags().Changed("snapshot")
	switch {
	case f.chunkSize < 0:
		return nil, fmt.Errorf("--chunk-size cannot be negative, as %d is", f.chunkSize)
	case f.demo && fromFiles:
		return nil, errors.New("--demo and --snapshot cannot be used together")
	case fromFiles:
		return f.openDump()
	case f.complete:
		return nil, errors.New("--snapshot-complete needs --snapshot")
	case f.snapshotVersion != "":
		return nil, errors.New("--snapshot-version needs --snapshot")
	case f.demo:
		return demo.Source(), nil
	}
	config, err := f.restConfig()
	if err != nil {
		return nil, err
	}
	var chunkSize *int64
	if cmd.Flags().Changed("chunk-size") {
		chunkSize = &f.chunkSize
	}
	return source.NewLive(config, chunkSize)
}

func (f *sourceFlags) offline() bool { return f.demo || f.snapshot != "" }

// defaultNamespace is where kubectl apply would put a manifest that names none.
func (f *sourceFlags) defaultNamespace() string {
	namespace := *f.kube.Namespace
	if !f.offline() {
		namespace, _, _ = f.kube.ToRawKubeConfigLoader().Namespace() // Opening the cluster reports a broken kubeconfig.
	}
	return cmp.Or(namespace, "default")
}

func (f *sourceFlags) openDump() (source.Source, error) {
	dump := source.Dump{Path: f.snapshot, Complete: f.complete}
	switch f.snapshot {
	case "": // An unset shell variable must not fall back on the live cluster.
		return nil, errors.New("--snapshot needs a path")
	case "-":
		dump.Path, dump.Input = "standard input", f.in
	default:
		if backup.Is(f.snapshot) {
			opened, err := backup.Open(f.snapshot)
			if err != nil {
				return nil, err
			}
			dump = opened.Source()
		}
	}
	if f.snapshotVersion != "" {
		var err error
		if dump.Version, err = version.Parse(f.snapshotVersion); err != nil || dump.Version.Major() != 1 {
			return nil, fmt.Errorf("--snapshot-version %q is not a Kubernetes version, such as v1.34.3", f.snapshotVersion)
		}
	}
	return dump, nil
}

var errNoCluster = errors.New("no cluster is configured: set KUBECONFIG or a current context, or pass --kubeconfig, --snapshot or --demo")

func (f *sourceFlags) restConfig() (*rest.Config, error) {
	config, err := f.kube.ToRESTConfig()
	if err != nil && !clientcmd.IsEmptyConfig(err) {
		return nil, err
	}
	// Left to itself, client-go would try localhost:8080, which is not the user's cluster.
	if err != nil || config.Host == clientcmd.ClusterDefaults.Server && *f.kube.APIServer == "" && !f.kubeconfigNames(config.Host) {
		return nil, errNoCluster
	}
	config.UserAgent = "kubectl-upgrade-check/" + buildVersion()
	return config, nil
}

func (f *sourceFlags) kubeconfigNames(server string) bool {
	raw, _ := f.kube.ToRawKubeConfigLoader().RawConfig() // It has just been loaded without error.
	for _, known := range raw.Clusters {
		if known.Server == server {
			return true
		}
	}
	return false
}
