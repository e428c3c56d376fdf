//go:build long

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
)

func TestARealUpgradeLosesTheEdit(t *testing.T) { realUpgrade(t, false, "1.22.4", "1.23.6", "1.24.3") }
func TestARealUpgradeKeepsItWithOurPatches(t *testing.T) {
	realUpgrade(t, true, "1.22.4", "1.23.6", "1.24.3")
}
func TestARealRecentUpgradeKeepsItToo(t *testing.T) { realUpgrade(t, true, "1.33.4", "1.34.3") }

func realUpgrade(t *testing.T, withPatches bool, releases ...string) {
	if !inSandbox(t, releases...) {
		return
	}
	const edit = "--service-node-port-range=20000-32767"
	node := newKubeadmNode(t, releases[0], func(text string) string { return strings.Replace(text, "    image:", "    - "+edit+"\n    image:", 1) })
	backup := strings.TrimSpace(plugin(t, adminConfig, "backup", t.TempDir(), "--node", "cp-1", "--manifests", manifestsFolder).want(t, 0, "etcdctl").stdout)

	target, patches := "v"+releases[len(releases)-1], []string(nil)
	if out := t.TempDir(); withPatches {
		plugin(t, adminConfig, "diff", "--to", target, "--write-patches", out).want(t, 1, "edit-lost", edit)
		patches = []string{"--patches", filepath.Join(out, "cp-1")}
	}
	planning := slices.Concat([]string{"plan", "--to", target}, patches)
	for hop, release := range releases[1:] {
		var via []string
		for _, later := range releases[hop+1 : len(releases)-1] {
			via = append(via, "--via", "v"+later)
		}
		hops := reportOf(t, adminConfig, slices.Concat(planning, via)...).Hops
		if len(hops) != len(releases)-1-hop || hops[0].To != "v"+release || hops[0].Steps[0].Done {
			t.Fatalf("before %s, the plan is %+v", release, hops)
		}
		predicted := t.TempDir()
		reportOf(t, adminConfig, slices.Concat([]string{"diff", "--to", release, "--write-manifests", predicted}, patches)...)
		for _, command := range hops[0].Steps[0].Commands {
			switch words := strings.Fields(command); {
			case strings.HasPrefix(command, "sudo kubeadm upgrade apply"):
				node.run(release, "kubeadm", append(words[2:], "--yes", "--ignore-preflight-errors=all", "--certificate-renewal=false")...)
				node.restartServer(release)
				if diff := cmp.Diff(must(sandbox.ReadManifests(manifestsFolder))(t), must(sandbox.ReadManifests(predicted+"/cp-1"))(t)); diff != "" {
					t.Errorf("after kubeadm %s (-on disk +predicted):\n%s", release, diff)
				}
				wantOnlyTheKubeletLeft(t, reportOf(t, adminConfig, planning...), release)
				plugin(t, adminConfig, "verify", backup).want(t, 1, "upgrade-incomplete", "the kubelet runs")
			case words[0] == "kubectl":
				node.run(release, "kubectl", words[1:]...)
			case strings.HasSuffix(command, "restart kubelet"):
				node.restartKubelet(release)
			}
		}
	}
	plugin(t, adminConfig, planning...).want(t, 0, "Every step is done")
	if verified := reportOf(t, adminConfig, "verify", backup, "--to", target); withPatches {
		wantFound(t, verified)
	} else {
		wantFound(t, verified, "edit-lost Pod kube-system/kube-apiserver")
		plugin(t, adminConfig, "verify", backup).want(t, 1, "-    - "+edit, "+kubernetesVersion: "+target)
	}
}

func wantOnlyTheKubeletLeft(t *testing.T, planned report.Report, release string) {
	t.Helper()
	first := planned.Hops[0]
	if commands := strings.Join(first.Steps[0].Commands, "\n"); first.To != "v"+release || first.Steps[0].Done || strings.Contains(commands, "kubeadm upgrade") {
		t.Errorf("half-way to %s, the plan is %+v", release, planned.Hops)
	}
}
