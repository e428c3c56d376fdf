package cmd

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

type diffCase struct {
	ruleLabels
	Node     string   `json:"node"`
	From     string   `json:"from"`
	To       string   `json:"to"`
	Mentions []string `json:"mentions"`
}

func TestRecordedUpgrades(t *testing.T) {
	eachCase(t, "diff", func(t *testing.T, folder string, recorded diffCase) {
		args := append([]string{"diff", "--drift=false", "--to", recorded.To}, offline(folder, recorded.From)...)
		if _, err := os.Stat(filepath.Join(folder, "patches")); err == nil {
			args = append(args, "--patches", filepath.Join(folder, "patches"))
		}
		for unseen, flags := range map[string][]string{
			"control-planes-differ": {"--node", recorded.Node, "--manifests", filepath.Join(folder, "manifests")},
			"hash-stall":            nil,
		} {
			out, labels := t.TempDir(), recorded.ruleLabels
			labels.Rules = slices.DeleteFunc(slices.Clone(labels.Rules), func(rule string) bool { return rule == unseen })
			result := reportOf(t, slices.Concat(args, flags, []string{"--write-manifests", out})...)
			labels.judge(t, result.Findings)
			for _, word := range recorded.Mentions {
				if !strings.Contains(fmt.Sprint(result.Findings), word) {
					t.Errorf("%s is not named in %+v", word, result.Findings)
				}
			}
			if len(recorded.Rules) == 0 && result.Verdict != report.VerdictSafe {
				t.Errorf("an untouched cluster is %s: %+v", result.Verdict, result.Findings)
			}
			expected, _ := filepath.Glob(filepath.Join(folder, "expected", "*.yaml"))
			for _, path := range expected {
				if diff := gocmp.Diff(decodedPod(t, path), decodedPod(t, filepath.Join(out, recorded.Node, filepath.Base(path)))); diff != "" {
					t.Errorf("%s with %q (-kubeadm +ours):\n%s", path, flags, diff)
				}
			}
		}
	})
}

func decodedPod(t *testing.T, path string) field.Value {
	t.Helper()
	var pod field.Value
	if err := yaml.Unmarshal(readFile(t, path), &pod); err != nil {
		t.Fatal(err)
	}
	env := field.Lookup[field.List](field.Lookup[field.List](pod, "spec", "containers")[0], "env")
	slices.SortFunc(env, func(a, b field.Value) int { return cmp.Compare(field.JSON(a), field.JSON(b)) })
	return pod
}

// editedNode is a recorded control plane whose files a test changes.
type editedNode struct {
	t                 *testing.T
	folder, manifests string
	from              string
}

func nodeFrom(t *testing.T, name, from string) *editedNode {
	n := &editedNode{t: t, folder: filepath.Join("testdata", "diff", name), manifests: t.TempDir(), from: from}
	if err := os.CopyFS(n.manifests, os.DirFS(filepath.Join(n.folder, "manifests"))); err != nil {
		t.Fatal(err)
	}
	return n
}

func writeFile(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (n *editedNode) edit(component, find, put string) *editedNode {
	n.t.Helper()
	path := filepath.Join(n.manifests, component+".yaml")
	if !bytes.Contains(readFile(n.t, path), []byte(find)) {
		n.t.Fatalf("%s lacks %q", path, find)
	}
	writeFile(n.t, path, bytes.Replace(readFile(n.t, path), []byte(find), []byte(put), 1))
	return n
}

func (n *editedNode) args(more ...string) []string {
	return slices.Concat([]string{"diff", "--drift=false", "--node", "cp-1", "--manifests", n.manifests}, offline(n.folder, n.from), more)
}

// want compares all findings, each as "severity rule before" and then any part of its message or fix.
func (n *editedNode) want(flags string, wanted ...[2]string) {
	n.t.Helper()
	findings := reportOf(n.t, n.args(strings.Fields(flags)...)...).Findings
	if !slices.EqualFunc(findings, wanted, func(f report.Finding, want [2]string) bool {
		return strings.TrimSpace(fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Before)) == want[0] && strings.Contains(f.Message+f.Fix, want[1])
	}) {
		n.t.Errorf("got %+v\nwant %q", findings, wanted)
	}
}

func TestEveryKindOfEditIsFoundAndKeptByOurPatches(t *testing.T) {
	const lost = "blocker edit-lost v1.34.3"
	for name, test := range map[string]struct{ find, put, says string }{
		"added flag":    {"    - --leader-elect=true\n", "    - --leader-elect=true\n    - --v=4\n", `{name: v, value: "4"}`},
		"flag in args":  {"    image:", "    args: [--v, '4']\n    image:", "drops --v=4"},
		"changed flag":  {"--leader-elect=true", "--leader-elect=false", "replaces --leader-elect=false, which was set by hand, with --leader-elect=true"},
		"removed flag":  {"    - --leader-elect=true\n", "", `"op":"remove"`},
		"variable":      {"    image:", "    env: [{name: GOGC, value: '50'}]\n    image:", "scheduler.extraEnvs"},
		"one proxy":     {"    image:", "    env: [{name: HTTPS_PROXY, value: 'me:hunter2@proxy'}]\n    image:", "***@proxy"},
		"resources":     {"cpu: 100m", "cpu: 300m", `"requests":{"cpu":"300m"}`},
		"limit":         {"      requests:", "      limits: {memory: 1Gi}\n      requests:", "limits.memory"},
		"label":         {"    tier:", "    team: a\n    tier:", "metadata.labels.team"},
		"removed field": {"  hostNetwork: true\n", "", "puts back spec.hostNetwork"},
		"sidecar":       {"  hostNetwork:", "  - {name: agent, image: 'agent:1'}\n  hostNetwork:", "containers[name=agent]"},
		"volume":        {"  volumes:\n", "  volumes:\n  - {name: scratch, emptyDir: {}}\n", "the volume scratch"},
	} {
		t.Run(name, func(t *testing.T) {
			node, out := nodeFrom(t, "plain-1.33-1.34", "v1.33.4").edit("kube-scheduler", test.find, test.put), t.TempDir()
			node.want("--to v1.34.3 --write-patches "+out, [2]string{lost, test.says})
			node.want("--to v1.34.3 --patches " + filepath.Join(out, "cp-1"))
			if printed, _, _ := execute(node.args()...); strings.Contains(printed, "hunter2") {
				t.Errorf("a password is shown:\n%s", printed)
			}
		})
	}
}

func TestSpellingIsNoEdit(t *testing.T) {
	node := nodeFrom(t, "plain-1.33-1.34", "v1.33.4").edit("kube-scheduler", "cpu: 100m", "cpu: 0.1").
		edit("kube-scheduler", "  hostNetwork: true\n", "  # a comment\n  restartPolicy: Always\n  hostNetwork: true\n").
		edit("kube-scheduler", "kube-scheduler:v1.33.4", "kube-scheduler:v1.33.1")
	node.want("--to v1.34.3")
	for _, manifest := range reportOf(t, node.args("--to", "v1.34.3")...).Manifests {
		if strings.Contains(manifest.Diff, "restartPolicy") || strings.Contains(manifest.Diff, "cpu: 0.1") {
			t.Errorf("shown as a change:\n%s", manifest.Diff)
		}
	}
}

func TestAnEditThatTheTargetRefusesIsNotKept(t *testing.T) {
	out := t.TempDir()
	node := nodeFrom(t, "plain-1.22-1.23", "v1.22.4").edit("kube-apiserver", "    image:", "    - --insecure-port=0\n    - --feature-gates=TTLAfterFinished=true,APIListChunking=true\n    image:")
	node.want("--to v1.25.3 --write-patches "+out,
		[2]string{"blocker edit-lost v1.23.17", `feature-gates: "APIListChunking=true"`}, [2]string{"warning edit-lost v1.23.17", "v1.24.17 refuses --insecure-port"})
	if patch := string(readFile(t, filepath.Join(out, "cp-1", "kube-apiserver~kept+json.yaml"))); strings.Contains(patch, "insecure") || strings.Contains(patch, "TTL") {
		t.Errorf("the patch would stop the API server:\n%s", patch)
	}
}

func TestOurPatchesDoNotStall(t *testing.T) {
	out := t.TempDir()
	node := nodeFrom(t, "stall-spelled-out-defaults", "v1.29.4").edit("etcd", "memory: 100Mi", "memory: 1Gi")
	node.want("--to v1.30.3 --write-patches "+out, [2]string{"blocker edit-lost v1.30.3", "memory"})
	node.want("--to v1.30.3 --patches " + filepath.Join(out, "cp-1"))
	if err := os.Remove(filepath.Join(out, "cp-1", "etcd~restart.yaml")); err != nil {
		t.Fatal(err)
	}
	node.want("--to v1.30.3 --patches "+filepath.Join(out, "cp-1"), [2]string{"blocker hash-stall v1.30.3", "etcd.yaml"})
}

func TestConfigurationThatALaterHopRefuses(t *testing.T) {
	for settings, want := range map[string][][2]string{
		"apiServer: {extraArgs: {insecure_port: '0', profiling: 'false'}}":       {{"blocker flag-removed v1.24.17", "apiServer.extraArgs"}},
		"scheduler: {extraArgs: {feature-gates: 'CSIMigration=false'}}":          {{"blocker feature-gate-removed v1.25.16", "locked to true"}},
		"scheduler: {extraArgs: {feature-gates: 'CSIMigration=true'}}":           nil,
		"apiServer: {extraArgs: {disable-admission-plugins: PodSecurityPolicy}}": {{"blocker admission-plugin-removed v1.25.16", "PodSecurityPolicy"}},
		"featureGates: {IPv6DualStack: true}":                                    {{"blocker feature-gate-removed v1.24.17", "kubeadm v1.24.17 refuses"}},
		"etcd: {local: {imageTag: custom}}":                                      {{"unknown not-checked", "etcd:custom"}},
	} {
		config := writeFile(t, filepath.Join(t.TempDir(), "config"), []byte("apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nnetworking: {podSubnet: 10.244.0.0/16}\n"+settings))
		nodeFrom(t, "plain-1.22-1.23", "v1.22.4").want("--to v1.25.16 --kubeadm-config "+config, want...)
	}
}

func TestAPinnedEtcdMeetsNewerFlags(t *testing.T) {
	config := writeFile(t, filepath.Join(t.TempDir(), "config"), []byte("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"+
		"networking: {podSubnet: 10.244.0.0/16}\netcd: {local: {imageTag: 3.5.24-0}}"))
	node := nodeFrom(t, "plain-1.33-1.34", "v1.33.4")
	node.want("--to v1.35.4 --kubeadm-config " + config)
	node.want("--to v1.36.3 --kubeadm-config "+config, [2]string{"blocker flag-removed v1.36.3", "--feature-gates"}, [2]string{"blocker flag-removed v1.36.3", "imageTag"})
}

func TestStrayManifests(t *testing.T) {
	node := nodeFrom(t, "plain-1.33-1.34", "v1.33.4")
	original := readFile(t, filepath.Join(node.manifests, "kube-apiserver.yaml"))
	writeFile(t, filepath.Join(node.manifests, ".kube-apiserver.yaml.swp"), original)
	writeFile(t, filepath.Join(node.manifests, "kube-vip.yaml"), bytes.ReplaceAll(original, []byte("kube-apiserver"), []byte("kube-vip")))
	node.want("--to v1.34.3")
	writeFile(t, filepath.Join(node.manifests, "kube-apiserver.yaml.bak"), original)
	node.want("--to v1.34.3", [2]string{"blocker stray-manifest", "kube-apiserver.yaml.bak"})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	wide := func(text string) []byte {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return []byte(encoded)
	}
	const config = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nnetworking: {podSubnet: 10.244.0.0/16}\n"
	node, patches := nodeFrom(t, "plain-1.33-1.34", "v1.33.4").edit("etcd", "    tier:", "    a: b\n    c: d\n    tier:"), t.TempDir()
	scheduler, flags := filepath.Join(node.manifests, "kube-scheduler.yaml"), "--to v1.34.3 --patches "+patches+" --kubeadm-config "
	clean := string(readFile(t, scheduler))

	writeFile(t, scheduler, wide(clean))
	writeFile(t, filepath.Join(patches, "kube-scheduler.yaml"), wide("metadata: {labels: {a: b}}\n"))
	writeFile(t, filepath.Join(patches, "etcd.yaml"), []byte("\uFEFF# Two labels.\r\n---\r\nmetadata: {labels: {a: b}}\r\n---\r\nmetadata: {labels: {c: d}}\r\n"))
	node.want(flags + writeFile(t, filepath.Join(t.TempDir(), "config"), []byte("\uFEFF"+config)))

	writeFile(t, scheduler, []byte("---\n---\n"+clean))
	writeFile(t, filepath.Join(patches, "etcd.yaml"), wide("metadata: {labels: {a: b}}\n---\nmetadata: {labels: {c: d}}\n"))
	const misread = "warning file-misread"
	node.want(flags+writeFile(t, filepath.Join(t.TempDir(), "config"), []byte("# A comment.\n---\n"+config)),
		[2]string{misread, "documents is empty"}, [2]string{misread, "only its first document"}, [2]string{misread, "the kubelet finds no pod"})
}
