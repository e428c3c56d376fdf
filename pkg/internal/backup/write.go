package backup

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// Writer makes one backup. It is a cluster.Inspector that stores every object. Until Commit, all is in a hidden
// folder that has no index.
type Writer struct {
	parent, scratch string
	index           Index
	scrubber        scrubber

	mutex   sync.Mutex
	objects *file
	packer  *gzip.Writer
}

const scratchPrefix = ".incomplete-"

// Create starts a backup below a folder, which it makes if need be.
func Create(parent, tool string) (*Writer, error) {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp(parent, scratchPrefix)
	if err != nil {
		return nil, err
	}
	w := &Writer{parent: parent, scratch: scratch, scrubber: newScrubber(), index: Index{
		FormatVersion: FormatVersion, Created: time.Now().UTC().Truncate(time.Second), Tool: tool,
		Manifests: map[string]Origin{}, Unread: []string{}, Checksums: map[string]string{},
	}}
	if w.objects, err = w.create(objectsFile); err != nil {
		w.Abort()
		return nil, err
	}
	w.packer, _ = gzip.NewWriterLevel(w.objects, gzip.BestSpeed) // The level is valid.
	return w, nil
}

// Abort removes what was written. After Commit it does nothing.
func (w *Writer) Abort() {
	if w.objects != nil {
		_ = w.objects.handle.Close() // It may be closed already.
	}
	_ = os.RemoveAll(w.scratch) // What stays is hidden, and has no index.
}

// file sums what is written to it.
type file struct {
	*bufio.Writer
	handle *os.File
	sum    func() string
}

func (w *Writer) create(name string) (*file, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, fmt.Errorf("%q cannot be the name of a file", name)
	}
	local = filepath.Join(w.scratch, local)
	if err := os.MkdirAll(filepath.Dir(local), 0o700); err != nil {
		return nil, err
	}
	handle, err := os.OpenFile(local, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	hash := sha256.New()
	return &file{bufio.NewWriter(io.MultiWriter(handle, hash)), handle, func() string { return fmt.Sprintf("%x", hash.Sum(nil)) }}, err
}

func (w *Writer) finish(name string, f *file) error {
	err := f.Flush()
	if err == nil {
		err = f.handle.Sync()
	}
	w.index.Checksums[name] = f.sum()
	return errors.Join(err, f.handle.Close())
}

func (w *Writer) add(name string, data []byte) error {
	f, err := w.create(name)
	if err != nil {
		return err
	}
	_, _ = f.Write(data) // Flush reports the error.
	return w.finish(name, f)
}

// Glance implements cluster.Inspector.
func (*Writer) Glance(cluster.Raw) cluster.Interest { return cluster.Interested }

// Unexplained implements cluster.Inspector.
func (*Writer) Unexplained() []schema.GroupVersion { return nil }

// Inspect implements cluster.Inspector.
func (w *Writer) Inspect(raw cluster.Raw) error {
	data, err := w.scrubber.scrub(raw)
	if err != nil {
		return err
	}
	data = withType(raw.GroupVersionKind, data)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if _, err = w.packer.Write(data); err == nil {
		_, err = w.packer.Write([]byte("\n"))
	}
	return err
}

// withType gives an item of a list its apiVersion and kind.
func withType(kind schema.GroupVersionKind, data []byte) []byte {
	if own, _ := document.Identify(data); own.Kind != "" && own.APIVersion != "" {
		return data
	}
	return fmt.Appendf(nil, `{"apiVersion":%s,"kind":%s,%s`, field.JSON(kind.GroupVersion().String()), field.JSON(kind.Kind), bytes.TrimSpace(data)[1:])
}

// AddManifests stores a node's manifests, by file name.
func (w *Writer) AddManifests(node string, origin Origin, files map[string][]byte) error {
	if path.Base(node) != node || node == ".." || node == "." {
		return fmt.Errorf("%q cannot be the name of a folder", node)
	}
	for name, data := range files {
		if origin == FromMirrorPods {
			data = append([]byte("# Rebuilt from the mirror pod. The node's file may differ in comments, order and defaults.\n"), data...)
		}
		if err := w.add("manifests/"+node+"/"+name, data); err != nil {
			return err
		}
		w.index.Manifests[node] = origin
	}
	return nil
}

// configFiles are the configurations that are also stored as plain files.
var configFiles = []struct {
	name string
	kind cluster.Kind
	key  string
}{
	{"config/kubeadm-config.yaml", cluster.KubeadmConfig, "ClusterConfiguration"},
	{"config/kubelet-config.yaml", cluster.KubeletConfig, "kubelet"},
	{"config/kube-proxy-config.yaml", cluster.KubeProxyConfig, "config.conf"},
}

// Needs lists the kinds that Commit looks at, and those that a user may be able to read without their whole type.
var Needs = []cluster.Kind{
	cluster.Nodes, cluster.Namespaces, cluster.SystemPods, cluster.KubeadmConfig, cluster.KubeletConfig, cluster.KubeProxyConfig,
	cluster.HelmSecrets, cluster.HelmConfigMaps, cluster.CgroupEvents,
}

// Commit writes the rest, and gives the folder its name, which it returns.
func (w *Writer) Commit(snapshot *cluster.Snapshot, kinds []cluster.Kind) (string, error) {
	if w.index.Cluster = (Identity{UID: snapshot.UID(), Host: snapshot.Host}); snapshot.Version != nil {
		w.index.Cluster.Version = release.Name(snapshot.Version)
	}
	state := serverState{Version: w.index.Cluster.Version, Host: snapshot.Host, Server: snapshot.Server, Gaps: map[string]cluster.Gap{}}
	for _, kind := range kinds {
		if gap, unread := snapshot.Gap(kind); unread {
			state.Gaps[kind.String()], w.index.Unread = gap, append(w.index.Unread, kind.String()+": "+gap.Reason)
		}
	}
	for _, missing := range snapshot.Server.Unlisted {
		w.index.Unread = append(w.index.Unread, missing.What+": "+missing.Gap.Reason)
	}
	if gap := snapshot.Server.MetricsGap; gap != nil {
		w.index.Unread = append(w.index.Unread, "metrics: "+gap.Reason)
	}
	if err := w.packer.Close(); err != nil {
		return "", err
	}
	if err := w.finish(objectsFile, w.objects); err != nil {
		return "", err
	}
	for _, config := range configFiles {
		if saved := snapshot.Config(config.kind); saved != nil {
			if err := w.add(config.name, []byte(saved.Data[config.key])); err != nil {
				return "", err
			}
		}
	}
	if err := addJSON(w, serverFile, &state, ""); err != nil {
		return "", err
	}
	if err := addJSON(w, indexFile, &w.index, "  "); err != nil {
		return "", err
	}
	return w.rename()
}

func addJSON[T any](w *Writer, name string, value *T, indent string) error {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return w.add(name, text.Bytes())
}

// rename relies on os.Rename, which never puts a folder in the place of anything that exists.
func (w *Writer) rename() (string, error) {
	err := filepath.WalkDir(w.scratch, func(folder string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			syncFolder(folder)
		}
		return err
	})
	if err != nil {
		return "", err
	}
	base := filepath.Join(w.parent, "upgrade-check-"+w.index.Created.Format("20060102T150405Z"))
	for name, attempt := base, 2; ; name, attempt = fmt.Sprintf("%s-%d", base, attempt), attempt+1 {
		err := os.Rename(w.scratch, name)
		if _, taken := os.Lstat(name); err == nil || taken != nil {
			syncFolder(w.parent)
			return name, err
		}
	}
}

// syncFolder does what it can: Windows and some file systems cannot.
func syncFolder(folder string) {
	if handle, err := os.Open(folder); err == nil {
		_ = handle.Sync()
		_ = handle.Close()
	}
}
