//go:build long

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
)

func TestTheRealKubeadmKeepsEditsWithOurPatches(t *testing.T) {
	manifests, out := t.TempDir(), t.TempDir()
	check(t, os.CopyFS(manifests, os.DirFS(recordedUpgrade("audit-oidc-hand-edits/manifests"))))
	scheduler := filepath.Join(manifests, "kube-scheduler.yaml")
	edited := strings.NewReplacer("--bind-address=127.0.0.1", "--bind-address=0.0.0.0", "    - --leader-elect=true\n", "", "cpu: 100m", "cpu: 300m",
		"    image:", "    env: [{name: GOGC, value: '50'}]\n    image:").Replace(string(must(os.ReadFile(scheduler))(t)))
	check(t, os.WriteFile(scheduler, []byte(edited), 0o600))
	plugin(t, os.DevNull, "diff", "--drift=false", "--snapshot", recordedUpgrade("audit-oidc-hand-edits/dump.json.gz"), "--to", "v1.34.3",
		"--node", "cp-1", "--manifests", manifests, "--write-patches", out).want(t, 1, "edit-lost")

	patches := map[string]string{}
	for _, entry := range must(os.ReadDir(filepath.Join(out, "cp-1")))(t) {
		patches[entry.Name()] = string(must(os.ReadFile(filepath.Join(out, "cp-1", entry.Name())))(t))
	}
	for _, release := range []string{"1.33.4", "1.34.3"} {
		written := must(sandbox.Render(t.Context(), sandbox.Rendering{
			Release: release, Config: "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n", Node: "cp-1", Address: "10.0.0.11", Port: 6443, Patches: patches,
		}))(t)
		for component, kept := range map[string][]string{
			"kube-apiserver": {"--oidc-issuer-url=https://login.example.com", "--oidc-groups-prefix=oidc:", "mountPath: /var/log/kubernetes", "path: /etc/kubernetes/audit-policy.yaml"},
			"kube-scheduler": {"--bind-address=0.0.0.0", "cpu: 300m", "name: GOGC", "kube-scheduler:v" + release},
		} {
			for _, text := range kept {
				if !strings.Contains(written[component], text) {
					t.Errorf("kubeadm %s lost %q:\n%s", release, text, written[component])
				}
			}
		}
		if text := written["kube-scheduler"]; strings.Contains(text, "leader-elect") || strings.Contains(text, "--bind-address=127") || strings.Contains(text, "probe-port") != (release == "1.34.3") {
			t.Errorf("kubeadm %s wrote:\n%s", release, text)
		}
	}
}
