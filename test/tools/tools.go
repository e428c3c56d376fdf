// Package tools installs the real programs that tests and generators run, once, into the user's cache folder.
// They come from conda-forge where micromamba is present, and are otherwise built from their Go modules.
package tools

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// program says where one program can be had.
type program struct {
	name string
	// folder is shared by the programs that are installed together.
	folder string
	// conda is empty if conda-forge does not have it.
	conda []string
	build goBuild
}

var named = map[string]program{
	"etcd": {folder: "etcd", conda: []string{"etcd=3.4.16"},
		build: goBuild{module: "go.etcd.io/etcd/server/v3", version: "v3.6.5"}},
	"etcd-3.5": etcdFromSource("3.5.21"),
	// With an older etcd, lists bypass the API server's watch cache, which spoils any timing.
	"etcd-3.6": etcdFromSource("3.6.5"),
	"etcd-3.7": etcdFromSource("3.7.0"),
	"golangci-lint": {folder: "golangci-lint-2.12.2", conda: []string{"golangci-lint=2.12.2"},
		build: goBuild{module: "github.com/golangci/golangci-lint/v2", version: "v2.12.2", command: "cmd/golangci-lint"}},
	"goreleaser": {folder: "goreleaser-2", conda: []string{"goreleaser=2"},
		build: goBuild{module: "github.com/goreleaser/goreleaser/v2", version: "v2.15.1"}},
	"helm": {folder: "helm-3.19.0", conda: []string{"kubernetes-helm=3.19.0"},
		build: goBuild{module: "helm.sh/helm/v3", version: "v3.19.0", command: "cmd/helm"}},
	"krew": {folder: "krew-0.4.3", build: goBuild{module: "sigs.k8s.io/krew", version: "v0.4.3", command: "cmd/krew"}},
	"validate-krew-manifest": {folder: "krew-0.4.3",
		build: goBuild{module: "sigs.k8s.io/krew", version: "v0.4.3", command: "cmd/validate-krew-manifest"}},
}

func etcdFromSource(version string) program {
	return program{name: "etcd", folder: "etcd-" + version, build: goBuild{module: "go.etcd.io/etcd/server/v3", version: "v" + version}}
}

// Path returns where a program is, installing it first if need be. A Kubernetes program is named with its
// release, as in kubeadm@1.34.3.
func Path(name string) (string, error) {
	if component, release, versioned := strings.Cut(name, "@"); versioned {
		return Kubernetes(release, component)
	}
	known, ok := named[name]
	if !ok {
		return "", fmt.Errorf("unknown tool %q: known are %v and COMPONENT@RELEASE", name, slices.Sorted(maps.Keys(named)))
	}
	if known.name == "" {
		known.name = name
	}
	return known.install()
}

// packaged lists the releases that conda-forge has.
var packaged = strings.Fields("1.20.3 1.21.2 1.22.4 1.23.6 1.24.3 1.25.3 1.29.4 1.30.3 1.31.4 1.32.3 1.33.4 1.34.3")

// Kubernetes returns where a release's kubeadm, kubectl, kubelet or control-plane component is.
func Kubernetes(release, component string) (string, error) {
	release = strings.TrimPrefix(release, "v")
	p := program{name: component, folder: "kubernetes-" + release, build: kubernetesBuild(release, component)}
	if slices.Contains(packaged, release) {
		for _, part := range []string{"server", "node", "client"} {
			p.conda = append(p.conda, "kubernetes-"+part+"="+release)
		}
	}
	return p.install()
}

// home is the folder that holds every tool. UPGRADE_CHECK_TOOLS moves it.
func home() (string, error) {
	if chosen := os.Getenv("UPGRADE_CHECK_TOOLS"); chosen != "" {
		return filepath.Abs(chosen)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "kubectl-upgrade-check"), err
}

func (p program) install() (string, error) {
	root, err := home()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(root, 0o750); err != nil {
		return "", err
	}
	prefix := filepath.Join(root, p.folder)
	// Test packages run in parallel, and ask for the same programs.
	unlock, err := lockedfile.MutexAt(prefix + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	path := filepath.Join(prefix, "bin", p.name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	fmt.Fprintf(os.Stderr, "installing %s into %s\n", p.name, prefix)
	var condaErr error
	if micromamba, err := exec.LookPath("micromamba"); err == nil && len(p.conda) > 0 {
		if condaErr = p.fromConda(micromamba, prefix); condaErr == nil {
			return path, nil
		}
	}
	if err := p.build.run(filepath.Join(prefix, "module"), path); err != nil {
		return "", errors.Join(condaErr, err)
	}
	return path, nil
}

func (p program) fromConda(micromamba, prefix string) error {
	if err := os.RemoveAll(prefix); err != nil { // What is there is an installation that was cut short.
		return err
	}
	_, err := output(exec.Command(micromamba, append([]string{"create", "--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge"}, p.conda...)...))
	return err
}

func output(command *exec.Cmd) ([]byte, error) {
	var complaints strings.Builder
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command, err, complaints.String())
	}
	return printed, nil
}
