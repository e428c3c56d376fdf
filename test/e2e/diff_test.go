package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

func recordedUpgrade(name string) string {
	path, _ := filepath.Abs(filepath.Join(repository, "pkg/cmd/testdata/diff", name)) // The working folder exists.
	return path
}

func fileWith(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestTheRealComponentRefusesWhatWeCallRemoved(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ rule, flag, refused, accepted, complaint string }{
		{"flag-removed", "", "cloud-provider=external", "profiling=false", "unknown flag: --cloud-provider"},
		{"feature-gate-removed", "feature-gates=", "TTLAfterFinished=true", "AnonymousAuthConfigurableEndpoints=true", "unrecognized feature gate"},
		{"feature-gate-removed", "feature-gates=", "SidecarContainers=false", "SidecarContainers=true", "locked to true"},
		{"admission-plugin-removed", "enable-admission-plugins=", "PodSecurityPolicy", "AlwaysPullImages", `PodSecurityPolicy\" is unknown`},
	} {
		for setting, refused := range map[string]bool{test.flag + test.refused: true, test.flag + test.accepted: false} {
			name, value, _ := strings.Cut(setting, "=")
			config := fileWith(t, "config.yaml", "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking: {podSubnet: 10.244.0.0/16}\n"+
				"apiServer: {extraArgs: [{name: "+name+", value: '"+value+"'}]}")
			result := reportOf(t, os.DevNull, "diff", "--drift=false", "--snapshot", recordedUpgrade("plain-1.33-1.34/dump.json.gz"), "--to", lab.DefaultRelease, "--kubeadm-config", config)
			if refused {
				wantFound(t, result, test.rule+" Pod kube-system/kube-apiserver")
			} else if result.Verdict != report.VerdictSafe {
				t.Errorf("--%s: %+v", setting, result.Findings)
			}
			// It has no etcd to go to, so it stops either way. What it says is the test.
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			said, _ := exec.CommandContext(ctx, must(tools.Kubernetes(lab.DefaultRelease, "kube-apiserver"))(t),
				"--"+setting, "--cert-dir="+t.TempDir(), "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1").CombinedOutput()
			if cancel(); strings.Contains(string(said), test.complaint) != refused {
				t.Errorf("with --%s, kube-apiserver said:\n%.2000s", setting, said)
			}
		}
	}
}
