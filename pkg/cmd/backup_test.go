package cmd

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// formatOne must open in every release. It is never made again.
const formatOne = "testdata/backup/format-1"

func TestFormatOneOpensWhole(t *testing.T) {
	var rules []string
	result := reportOf(t, "--snapshot", formatOne, "--to", "v1.32.3")
	for _, finding := range result.Findings {
		rules = append(rules, finding.Rule)
	}
	// One from each part: objects, mirror pods and kubeadm-config, a Helm release, the metrics, a gap.
	ruleLabels{Rules: []string{"pdb-blocks", "edit-lost", "field-dropped", "api-removed", "not-checked"}}.judge(t, result.Findings)
	if result.From != "v1.31.4" || len(result.Nodes) != 3 {
		t.Errorf("from %s with %d nodes and %q", result.From, len(result.Nodes), rules)
	}
	verified := reportOf(t, "verify", formatOne, "--snapshot", formatOne)
	if !slices.ContainsFunc(verified.Findings, func(f report.Finding) bool {
		return f.Rule == "edit-lost" && strings.Contains(f.Message, "only-in-the-file")
	}) {
		t.Errorf("the stored files were not read: %+v", verified.Findings)
	}
}

func TestABadBackupSaysWhatIsWrong(t *testing.T) {
	replace := func(name, old, put string) func(string) {
		return func(folder string) {
			path := filepath.Join(folder, name)
			writeFile(t, path, bytes.Replace(readFile(t, path), []byte(old), []byte(put), 1))
		}
	}
	remove := func(name string) func(string) {
		return func(folder string) { _ = os.Remove(filepath.Join(folder, name)) }
	}
	for says, spoil := range map[string]func(string){
		"newer format 2":                replace("index.json", `"formatVersion": 1`, `"formatVersion": 2, "checksums": 0`),
		"etcd.yaml does not match":      replace("manifests/cp-1/etcd.yaml", "etcd", "etcD"),
		"index.json is not the JSON":    replace("index.json", "{", "["),
		"objects.json.gz: no such file": remove("state/objects.json.gz"),
		"index.json: no such file":      remove("index.json"),
		"invalid argument":              replace("index.json", "config/", "../"),
	} {
		folder := t.TempDir()
		if err := os.CopyFS(folder, os.DirFS(formatOne)); err != nil {
			t.Fatal(err)
		}
		spoil(folder)
		for _, args := range [][]string{{"verify", folder, "--demo"}, {"nodes", "--snapshot", folder}} {
			if _, stderr, status := execute(args...); status != 2 || !strings.Contains(stderr, says) {
				t.Errorf("%s: status %d and %q, want %q", args[0], status, stderr, says)
			}
		}
	}
}

func TestManifestsAreKeptByteForByte(t *testing.T) {
	manifests := t.TempDir()
	odd := []byte("\xff\xfenot even YAML\r\n")
	writeFile(t, filepath.Join(manifests, "kube-apiserver.yaml.bak"), odd)
	stdout, stderr, _ := execute("backup", t.TempDir(), "--demo", "--node", "cp-2", "--manifests", manifests)
	folder := strings.TrimSpace(stdout)
	if !bytes.Equal(readFile(t, filepath.Join(folder, "manifests/cp-2/kube-apiserver.yaml.bak")), odd) ||
		!bytes.HasPrefix(readFile(t, filepath.Join(folder, "manifests/cp-1/etcd.yaml")), []byte("# Rebuilt")) || !strings.Contains(stderr, "3 members") {
		t.Errorf("in %s, with %s", folder, stderr)
	}
}

func TestASecretWithinAnotherObjectIsWithheld(t *testing.T) {
	const embedded = `{"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}, "stringData": {"key": "canary"}}`
	bundle := func(annotations, manifests string) string {
		return `{"apiVersion": "example.com/v1", "kind": "Bundle", "metadata": {"name": "a", "generation": 1, "annotations": {` + annotations + `}}, "spec": {"manifests": [` + manifests + `]}}`
	}
	applied := bundle(`"copy": `+strconv.Quote(embedded), embedded)
	annotation := `"kubectl.kubernetes.io/last-applied-configuration": ` + strconv.Quote(applied)
	file := writeFile(t, filepath.Join(t.TempDir(), "applied.json"), []byte(applied))
	for _, live := range []string{bundle(annotation, ""), bundle(annotation, strings.Replace(embedded, "canary", "canary-2", 1))} {
		dump := []string{"--snapshot", writeFile(t, filepath.Join(t.TempDir(), "dump.json"), []byte(live)), "--snapshot-complete"}
		folder, _, _ := execute(append([]string{"backup", t.TempDir()}, dump...)...)
		stored, err := document.ReadFile(filepath.Join(strings.TrimSpace(folder), "state/objects.json.gz"))
		drifted, _, _ := execute(append([]string{"drift", "-o", "yaml"}, dump...)...)
		compared, _, _ := execute(append([]string{"diff", "-f", file}, dump...)...)
		if all := string(stored) + drifted + compared; err != nil || strings.Contains(all, "canary") || !strings.Contains(compared, "***") {
			t.Errorf("%v\n%s", err, all)
		}
	}
}
