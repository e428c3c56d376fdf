package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

// shopWithSecrets has a secret value in each place that one can be, and a field that can be lost.
func shopWithSecrets(t *testing.T) *lab.Lab {
	cluster := lab.New(t, lab.Options{})
	addPool(t, cluster.Server, "web")
	defineWidgets(t, cluster.Server, colourField)
	var record bytes.Buffer
	writer := gzip.NewWriter(&record)
	must(io.WriteString(writer, `{"name": "shop", "version": 1, "config": {"password": "canary-values"}, "manifest": "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {key: canary-chart}"}`))(t)
	check(t, writer.Close())
	apply(t, cluster.Server, deployment("web", 2, "100m"), budget("web", "minAvailable: 2"),
		"{apiVersion: v1, kind: Secret, metadata: {name: db, annotations: {copy: canary-annotation, meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: default}}, stringData: {key: canary-data}}",
		"{apiVersion: v1, kind: Secret, type: helm.sh/release.v1, metadata: {name: sh.helm.release.v1.shop.v1, labels: {owner: helm, status: deployed, name: shop}}, stringData: {release: "+
			base64.StdEncoding.EncodeToString(record.Bytes())+"}}")
	must(cluster.Kubectl("---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: plain}, spec: {size: 1, colour: red}}", "create", "--filename=-"))(t)
	must(cluster.Kubectl("", "patch", "secret/db", "--patch", `{"stringData": {"key": "canary-edited"}}`))(t)
	settle(t, cluster)
	return cluster
}

// unwrapped returns the data with all that base64 or gzip hides in it.
func unwrapped(data []byte) string {
	if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(reader)
	}
	all := string(data)
	for _, word := range strings.FieldsFunc(all, func(r rune) bool { return r == '"' || r == '\\' }) {
		if decoded, err := base64.StdEncoding.DecodeString(word); err == nil && len(word) > 8 {
			all += unwrapped(decoded)
		}
	}
	return all
}

func TestBackupAndVerify(t *testing.T) {
	t.Parallel()
	cluster, parent := shopWithSecrets(t), t.TempDir()
	reader := grant(t, cluster.Server, "reader", shipped(t, "clusterrole.yaml"))
	watched := newProxy(t, cluster.Server, passOn)
	folder := strings.TrimSuffix(plugin(t, reader, "backup", parent).want(t, 0, "does not copy etcd").stdout, "\n")
	if second := plugin(t, watched.kubeconfig, "backup", parent).want(t, 0).stdout; second == folder+"\n" || len(must(os.ReadDir(parent))(t)) != 2 {
		t.Errorf("the second backup is %s", second)
	}
	check(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if mode := must(entry.Info())(t).Mode(); mode.Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %s", path, mode)
		}
		if data, _ := os.ReadFile(path); strings.Contains(unwrapped(data), "canary") { //nolint:gosec // The test made the folder.
			t.Errorf("%s holds a secret value", path)
		}
		return err
	}))
	live := reportOf(t, reader)
	if diff := cmp.Diff(live, reportOf(t, os.DevNull, "--snapshot", folder)); diff != "" {
		t.Errorf("-live +backup:\n%s", diff)
	}
	for _, format := range []string{"wide", "json", "yaml", "markdown", "sarif", "html"} {
		if printed := plugin(t, watched.kubeconfig, "-o", format).want(t, 1, "pdb-blocks", "field-changed").stdout; strings.Contains(unwrapped([]byte(printed)), "canary") {
			t.Errorf("-o %s has a secret value", format)
		}
	}
	wantFound(t, reportOf(t, watched.kubeconfig, "verify", folder))
	watched.wantOnlyGET(t)

	// Edits are no losses.
	must(cluster.Kubectl("", "patch", "deployment/web", "--patch", `{"spec": {"replicas": 1, "template": {"spec": {"nodeSelector": null}}}}`))(t)
	settle(t, cluster)
	wantFound(t, reportOf(t, reader, "verify", folder))

	defineWidgets(t, cluster.Server, "")
	for _, node := range []string{"web-1", "web-2"} {
		check(t, cluster.Cordon(t.Context(), node, true))
	}
	must(cluster.Kubectl("", "delete", "pods", "--all"))(t)
	settle(t, cluster)
	wantFound(t, reportOf(t, reader, "verify", folder), "field-dropped Widget default/plain", "upgrade-incomplete Node web-1", "upgrade-incomplete Node web-2", "workload-degraded Deployment default/web")
	plugin(t, os.DevNull, "verify", folder, "--demo").want(t, 2, "another cluster")
}

func wantNoBackup(t *testing.T, parent string) {
	t.Helper()
	for _, entry := range must(os.ReadDir(parent))(t) {
		if !strings.HasPrefix(entry.Name(), ".incomplete-") {
			t.Errorf("%s looks like a backup", entry.Name())
		}
		plugin(t, os.DevNull, "nodes", "--snapshot", filepath.Join(parent, entry.Name())).want(t, 2, "incomplete")
	}
}

func TestAnInterruptedBackupLeavesNone(t *testing.T) {
	t.Parallel()
	cluster, reached := lab.New(t, lab.Options{Bare: true}), make(chan bool)
	stalling := newProxy(t, cluster.Server, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if !strings.HasSuffix(r.URL.Path, "/clusterroles") {
			server.ServeHTTP(w, r)
			return
		}
		reached <- true
		<-r.Context().Done()
	})
	for signal, leftovers := range map[os.Signal]int{os.Interrupt: 0, os.Kill: 1} {
		parent := t.TempDir()
		command := pluginCommand(t, stalling.kubeconfig, "backup", parent)
		check(t, command.Start())
		select {
		case <-reached:
		case <-time.After(time.Minute):
			t.Fatal("the backup did not get half-way")
		}
		check(t, command.Process.Signal(signal))
		if err := command.Wait(); err == nil || len(must(os.ReadDir(parent))(t)) != leftovers {
			t.Errorf("after %s: %v, and it left %v", signal, err, must(os.ReadDir(parent))(t))
		}
		wantNoBackup(t, parent)
	}
}

func TestABackupThatCannotBeWrittenLeavesNone(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	// The limit on a file's size makes writes fail as a full disk does, and needs no privilege.
	command := exec.CommandContext(t.Context(), "/bin/sh", "-c", `trap '' XFSZ; ulimit -f 4; exec "$0" backup --demo "$1"`, filepath.Join(pluginFolder, "kubectl-upgrade_check"), parent)
	if failed := execute(t, command).want(t, 2, "no backup was made"); failed.stdout != "" || len(must(os.ReadDir(parent))(t)) > 0 {
		t.Errorf("it printed %q, and left %v", failed.stdout, must(os.ReadDir(parent))(t))
	}
}
