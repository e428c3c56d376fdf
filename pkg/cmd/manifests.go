package cmd

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/manifest"
)

// manifestFlags name the files that decide the control plane's manifests and are not in the cluster.
type manifestFlags struct {
	node, folder, config, patches string
	contextLines                  int
}

func (f *manifestFlags) addNodeFlags(cmd *cobra.Command, source *sourceFlags) {
	cmd.Flags().StringVar(&f.node, "node", "", "The control-plane node to look at, or the one that --manifests is from.")
	addPathFlag(cmd, &f.folder, "manifests", "A copy of that node's /etc/kubernetes/manifests, in place of its mirror pods.")
	mustComplete(cmd, "node", source.completeNodes)
}

func (f *manifestFlags) addUpgradeFlags(cmd *cobra.Command) {
	addPathFlag(cmd, &f.config, "kubeadm-config", "A ClusterConfiguration for the upgrade to use, in place of the stored one.")
	addPathFlag(cmd, &f.patches, "patches", "The folder that you pass to kubeadm's --patches.")
}

// rawFiles is nil without --manifests.
func (f *manifestFlags) rawFiles() (map[string][]byte, error) {
	if f.folder == "" {
		return nil, nil
	} else if f.node == "" {
		return nil, errors.New("--manifests needs --node, to say which node the files are from")
	}
	files, err := manifest.ReadFolder(f.folder)
	if err != nil {
		return nil, fmt.Errorf("--manifests: %w", err)
	}
	return files, nil
}

// options reads the files, so that a broken one is refused before the cluster is asked anything.
func (f *manifestFlags) options() (manifest.Options, error) {
	options := manifest.Options{Node: f.node, ContextLines: f.contextLines}
	raw, err := f.rawFiles()
	if err != nil {
		return options, err
	} else if raw != nil {
		files, err := manifest.ParseFiles(f.folder, raw)
		if err == nil && !slices.ContainsFunc(files, manifest.File.HoldsPod) {
			err = fmt.Errorf("%s holds no static pod manifest, such as kube-apiserver.yaml", f.folder)
		}
		if err != nil {
			return options, fmt.Errorf("--manifests: %w", err)
		}
		options.Files = map[string][]manifest.File{f.node: files}
	}
	if f.config != "" {
		raw, err := document.ReadRaw(f.config)
		if err == nil {
			options.Config, err = kubeadm.ParseConfig(raw, f.config)
		}
		if err != nil {
			return options, fmt.Errorf("--kubeadm-config: %w", err)
		}
	}
	if f.patches != "" {
		if options.Patches, err = kubeadm.ReadPatches(f.patches); err != nil {
			return options, fmt.Errorf("--patches: %w", err)
		}
	}
	return options, nil
}
