package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// Dump reads what kubectl get or kubectl cluster-info dump wrote.
type Dump struct {
	// Path is a file or a folder. It only names the input if Input is set.
	Path  string
	Input io.Reader
	// Complete says that a kind which the dump lacks does not exist in the cluster either.
	Complete bool
	// Version, if set, is the server's.
	Version *version.Version
}

// Read implements Source.
func (d Dump) Read(ctx context.Context, request Request) (*cluster.Snapshot, error) {
	collector := newCollector(request)
	if err := d.walk(ctx, document.Visitor{Object: collector.add, TypedList: collector.sawList}); err != nil {
		return nil, err
	}
	if collector.objects == 0 {
		return nil, fmt.Errorf("%s: %w", d.Path, document.ErrEmpty)
	}
	for _, kind := range request.Kinds {
		if !collector.seen[kind] && !d.Complete {
			collector.builder.Absent(kind, cluster.Gap{
				Reason: "the dump holds none, and cannot show whether the cluster does",
				Fix:    fmt.Sprintf("Add %s to the dump, or pass --snapshot-complete if nothing was left out.", kind),
			})
		}
	}
	snapshot := collector.builder.Finish()
	if snapshot.Version = d.Version; d.Version == nil && len(snapshot.APIServerVersions()) > 0 {
		snapshot.Version = snapshot.APIServerVersions()[0]
	}
	return snapshot, nil
}

func (d Dump) walk(ctx context.Context, visitor document.Visitor) error {
	visit := visitor.Object
	visitor.Object = func(object document.Object) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return visit(object)
	}
	if d.Input != nil {
		return document.Walk(d.Input, d.Path, visitor)
	}
	info, err := os.Stat(d.Path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return walkFile(d.Path, visitor)
	}
	// The separator makes WalkDir follow a link to a folder.
	return filepath.WalkDir(d.Path+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !isManifestName(entry.Name()) {
			return err // A cluster-info dump has each pod's log beside the objects.
		}
		return walkFile(path, visitor)
	})
}

func isManifestName(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return !strings.HasPrefix(name, ".") && slices.Contains([]string{".json", ".yaml", ".yml"}, extension)
}

func walkFile(path string, visitor document.Visitor) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return document.Walk(file, path, visitor)
}

// collector decodes the wanted objects of a dump, and notes which kinds it has seen.
type collector struct {
	builder *cluster.Builder
	wanted  map[schema.GroupKind][]cluster.Kind
	seen    map[cluster.Kind]bool
	objects int
}

func newCollector(request Request) *collector {
	c := &collector{builder: cluster.NewBuilder(), wanted: map[schema.GroupKind][]cluster.Kind{}, seen: map[cluster.Kind]bool{}}
	for _, kind := range request.Kinds {
		c.wanted[kind.GroupKind()] = append(c.wanted[kind.GroupKind()], kind)
	}
	return c
}

func (c *collector) sawList(itemType schema.GroupVersionKind) {
	for _, kind := range c.wanted[itemType.GroupKind()] {
		c.seen[kind] = c.seen[kind] || kind.Namespace == ""
	}
}

func (c *collector) add(object document.Object) error {
	c.objects++
	kinds := c.wanted[object.GroupVersionKind().GroupKind()]
	if len(kinds) == 0 {
		return nil
	}
	typed := newObject(kinds[0])
	err := document.Unmarshal(object.JSON, typed)
	meta := typed.(metav1.Object)
	if err == nil && meta.GetName() == "" {
		err = errors.New("it has no name")
	}
	if err != nil {
		return fmt.Errorf("%s: %w", kinds[0].Object(meta.GetNamespace(), meta.GetName()), err)
	}
	typed.GetObjectKind().SetGroupVersionKind(object.GroupVersionKind())
	keep := false
	for _, kind := range kinds {
		// A neighbour shows that the namespace of a single wanted object was dumped.
		c.seen[kind] = c.seen[kind] || kind.Namespace == "" || kind.Namespace == meta.GetNamespace()
		keep = keep || kind.Holds(meta.GetNamespace(), meta.GetName())
	}
	if keep {
		c.builder.Add(typed)
	}
	return nil
}
