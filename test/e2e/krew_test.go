package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

func succeed(t *testing.T, folder string, env []string, program string, args ...string) outcome {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = folder, append(os.Environ(), env...)
	return execute(t, command).want(t, 0)
}

func TestKrewInstall(t *testing.T) {
	cluster := lab.New(t, lab.Options{Bare: true})
	addPool(t, cluster.Server, "web")
	root := t.TempDir()
	for range 2 { // The second replaces the first.
		succeed(t, repository, []string{"KREW_ROOT=" + root}, "make", "krew-install")
	}
	path := []string{filepath.Join(root, "bin")}
	execute(t, kubectlWith(t, cluster.Kubeconfig, path, "upgrade-check", "nodes")).want(t, 0, "web-1", "Verdict: safe")

	// Completion goes from kubectl through the script in the archive to the plugin.
	path = append(path, filepath.Join(root, "store", "upgrade-check", "v0.0.0-dev"))
	execute(t, kubectlWith(t, cluster.Kubeconfig, path, "__complete", "upgrade-check", "nodes", "web-1", "w")).want(t, 0, "web-2\n:4")
	execute(t, kubectlWith(t, cluster.Kubeconfig, path, "__complete", "upgrade-check", "nodes", "--context", "")).want(t, 0, "lab\n")
}

func TestKrewCustomIndex(t *testing.T) {
	dist, index, root := t.TempDir(), t.TempDir(), t.TempDir()
	releases := httptest.NewServer(http.FileServer(http.Dir(dist)))
	defer releases.Close()
	succeed(t, repository, nil, "go", "run", "./krew", "-dist", dist, "-version", "v1.2.3", "archive")
	succeed(t, repository, nil, "go", "run", "./krew", "-dist", dist, "-base-url", releases.URL, "manifest")
	check(t, os.CopyFS(filepath.Join(index, "plugins"), os.DirFS(filepath.Join(dist, "krew"))))
	for _, args := range [][]string{{"init"}, {"add", "."}, {"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=Add the plugin"}} {
		succeed(t, index, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", args...)
	}

	krew := must(tools.Path("krew"))(t)
	// The default index is pointed here too, so that nothing leaves this machine.
	env := []string{"KREW_ROOT=" + root, "KREW_NO_UPGRADE_CHECK=1", "KREW_DEFAULT_INDEX_URI=file://" + index}
	succeed(t, root, env, krew, "index", "add", "ours", "file://"+index)
	succeed(t, root, env, krew, "install", "ours/upgrade-check")
	execute(t, kubectlWith(t, "", []string{filepath.Join(root, "bin")}, "upgrade-check", "version")).want(t, 0, "v1.2.3")

	// The validator installs each platform through "kubectl krew", with an environment of its own.
	plugins := t.TempDir()
	check(t, os.Symlink(must(tools.Kubernetes(lab.DefaultRelease, "kubectl"))(t), filepath.Join(plugins, "kubectl")))
	offline := "#!/bin/sh\nKREW_NO_UPGRADE_CHECK=1 exec " + krew + " \"$@\"\n"
	check(t, os.WriteFile(filepath.Join(plugins, "kubectl-krew"), []byte(offline), 0o700)) //nolint:gosec // It is a script.
	succeed(t, root, []string{"PATH=" + plugins + string(filepath.ListSeparator) + os.Getenv("PATH")},
		must(tools.Path("validate-krew-manifest"))(t), "-manifest", filepath.Join(index, "plugins", "upgrade-check.yaml"))
}
