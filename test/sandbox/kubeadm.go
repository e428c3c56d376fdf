package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

// Rendering is what the real kubeadm is given to write a node's static pod manifests.
type Rendering struct {
	Release string `json:"release"`
	// Config is a ClusterConfiguration, with its apiVersion and without a kubernetesVersion.
	Config  string `json:"config"`
	Node    string `json:"node"`
	Address string `json:"address"`
	Port    int    `json:"port"`
	// CAFolders are those of the host that exist. Env is that of the shell.
	CAFolders []string `json:"caFolders,omitempty"`
	Env       []string `json:"env,omitempty"`
	// Patches holds the files of a --patches folder.
	Patches map[string]string `json:"patches,omitempty"`
}

// Render runs kubeadm's init phases, and returns the manifests by component.
func Render(ctx context.Context, r Rendering) (map[string]string, error) {
	kubeadm, err := tools.Kubernetes(r.Release, "kubeadm")
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "kubeadm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	flags, err := r.writeInputs(folder)
	if err != nil {
		return nil, err
	}
	script := "rm -rf /etc/pki /etc/ca-certificates /usr/share/ca-certificates /usr/local/share/ca-certificates\n" +
		"mkdir -p /run " + strings.Join(r.CAFolders, " ") + "\n" +
		`"$KUBEADM" init phase control-plane all ` + flags + "\n"
	if !strings.Contains(r.Config, "external") {
		script += `"$KUBEADM" init phase etcd local ` + flags + "\n"
	}
	if _, err := Run(ctx, script+`cp -r /etc/kubernetes/manifests "$FOLDER"`, append([]string{"KUBEADM=" + kubeadm, "FOLDER=" + folder}, r.Env...)...); err != nil {
		return nil, err
	}
	return ReadManifests(filepath.Join(folder, "manifests"))
}

// ReadManifests returns the YAML files of a folder, by name without the extension.
func ReadManifests(folder string) (map[string]string, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	if err != nil {
		return nil, err
	}
	manifests := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		manifests[strings.TrimSuffix(filepath.Base(path), ".yaml")] = string(text)
	}
	return manifests, nil
}

func (r Rendering) writeInputs(folder string) (flags string, err error) {
	apiVersion := "kubeadm.k8s.io/v1beta" + strings.SplitN(r.Config, "kubeadm.k8s.io/v1beta", 2)[1][:1]
	node, _ := json.Marshal(r.Node)
	initConfig := fmt.Sprintf("apiVersion: %s\nkind: InitConfiguration\nnodeRegistration: {name: %s, criSocket: 'unix:///run/none.sock'}\n"+
		"localAPIEndpoint: {advertiseAddress: %q, bindPort: %d}\n", apiVersion, node, r.Address, r.Port)
	flags = `--config "$FOLDER/config.yaml"`
	if len(r.Patches) > 0 {
		switch {
		case !strings.HasSuffix(apiVersion, "2"):
			initConfig += fmt.Sprintf("patches: {directory: %q}\n", filepath.Join(folder, "patches"))
		case version.MustParse(r.Release).Minor() < 22:
			flags += ` --experimental-patches "$FOLDER/patches"`
		default:
			flags += ` --patches "$FOLDER/patches"`
		}
	}
	files := map[string]string{"config.yaml": initConfig + "---\n" + r.Config + "\nkubernetesVersion: v" + r.Release + "\n"}
	for name, text := range r.Patches {
		files[filepath.Join("patches", name)] = text
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return "", err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	return flags, nil
}
