package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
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

// newFiles are files to be made, by path.
type newFiles map[string]string

// add refuses a name that leads out of the folder, since a node's name comes from the cluster.
func (n newFiles) add(folder string, files map[string]string) error {
	for name, text := range files {
		local, err := filepath.Localize(name)
		if err != nil {
			return fmt.Errorf("%q cannot be the name of a file", name)
		}
		n[filepath.Join(folder, local)] = text
	}
	return nil
}

// write makes all of the files, or none if one exists. They are private, since a proxy URL can hold a password.
func (n newFiles) write() error {
	paths := slices.Sorted(maps.Keys(n))
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists, and nothing is overwritten: choose another folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		if _, err := file.WriteString(n[path]); errors.Join(err, file.Close()) != nil {
			return errors.Join(fmt.Errorf("cannot write %s", path), err, os.Remove(path))
		}
	}
	return nil
}
