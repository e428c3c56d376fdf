package kubeadm

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
)

const recordingsFile = "testdata/renderings.json.gz"

// recording is what the real kubeadm was given, and what it wrote.
type recording struct {
	sandbox.Rendering
	Manifests map[string]string `json:"manifests"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRenderingsAreTheRecordedOnes(t *testing.T) {
	var recordings []recording
	if err := json.Unmarshal(must(document.ReadFile(recordingsFile)), &recordings); err != nil {
		t.Fatal(err)
	}
	for _, known := range release.Recorded() {
		if !slices.ContainsFunc(recordings, func(r recording) bool { return r.Release == known.String() }) {
			t.Errorf("%s has no recordings: run make renderings", known)
		}
	}
	for _, recorded := range recordings {
		recorded.compare(t)
	}
}

func (r recording) compare(t *testing.T) {
	t.Helper()
	input := Input{
		Release: must(release.For(version.MustParseSemantic(r.Release))), Config: must(ParseConfig([]byte(r.Config), "config")),
		Host: Host{Name: r.Node, Address: r.Address, Port: int32(r.Port), CAFolders: r.CAFolders}, //nolint:gosec // It is a port.
	}
	for _, variable := range r.Env {
		name, value, _ := strings.Cut(variable, "=")
		input.Host.Proxies = append(input.Host.Proxies, corev1.EnvVar{Name: name, Value: value})
	}
	for _, name := range slices.Sorted(maps.Keys(r.Patches)) {
		input.Patches = append(input.Patches, must(NewPatch(name, []byte(r.Patches[name]))))
	}
	if len(r.Manifests) != len(input.Config.Components()) {
		t.Fatalf("kubeadm %s wrote %d manifests for\n%s", r.Release, len(r.Manifests), r.Config)
	}
	for component, want := range r.Manifests {
		pod := must(input.Render(component))
		if input.Release.Version.Minor() < 32 { // The order of variables is random there.
			var theirs corev1.Pod
			must(0, yaml.Unmarshal([]byte(want), &theirs))
			position := func(v corev1.EnvVar) int {
				return slices.IndexFunc(theirs.Spec.Containers[0].Env, func(other corev1.EnvVar) bool { return other.Name == v.Name })
			}
			slices.SortStableFunc(pod.Spec.Containers[0].Env, func(a, b corev1.EnvVar) int { return position(a) - position(b) })
		}
		if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(Text(pod, input.Release), "\n")); diff != "" {
			t.Fatalf("%s of %s, from\n%s%v\n(-kubeadm +ours)\n%s", component, r.Release, r.Config, r.Patches, diff)
		}
	}
}

func TestPatchReleases(t *testing.T) {
	for _, test := range []struct {
		release, component, text string
		present                  bool
	}{
		{"1.22.9", "etcd", "--experimental-initial-corrupt-check=true", false},
		{"1.22.10", "etcd", "--experimental-initial-corrupt-check=true", true},
		{"1.25.11", "etcd", "priority: 2000001000", false},
		{"1.25.12", "etcd", "priority: 2000001000", true},
		{"1.24.8", "kube-scheduler", "registry.k8s.io/", false},
		{"1.24.9", "kube-scheduler", "registry.k8s.io/", true},
		{"1.33.6", "etcd", "etcd:3.5.24-0", true},
	} {
		config := must(ParseConfig([]byte("{apiVersion: kubeadm.k8s.io/v1beta3, kind: ClusterConfiguration, imageRepository: k8s.gcr.io}"), "config"))
		input := Input{Release: must(release.For(version.MustParseSemantic(test.release))), Config: config}
		if text := Text(must(input.Render(test.component)), input.Release); strings.Contains(text, test.text) != test.present {
			t.Errorf("%+v:\n%s", test, text)
		}
	}
}

func FuzzConfigAndPatch(f *testing.F) {
	f.Add([]byte("apiServer: {extraArgs: [{name: a, value: b}]}"), "kube-apiserver+json.yaml", []byte("- {op: remove, path: /spec/containers/0}"))
	f.Add([]byte("etcd: {external: {caFile: /a/b}}"), "kube-apiserver.yaml", []byte("spec: {containers: [{name: a, $patch: delete}]}"))
	newest := must(release.For(must(release.Newest(34))))
	f.Fuzz(func(t *testing.T, settings []byte, name string, text []byte) {
		config, err := ParseConfig(append([]byte("apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\n"), settings...), "config")
		patch, patchErr := NewPatch(name, bytes.Clone(text))
		if err != nil || patchErr != nil {
			return
		}
		for _, component := range config.Components() {
			if pod, err := (Input{Release: newest, Config: config, Patches: []Patch{patch}}).Render(component); err == nil && len(pod.Spec.Containers) == 0 {
				t.Error("a pod without containers")
			}
		}
	})
}
