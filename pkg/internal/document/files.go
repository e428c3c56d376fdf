package document

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Files returns the path itself if it is a file, whatever its name. Of a folder, it returns the JSON and YAML files.
func Files(path string, recursive bool) ([]string, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	var files []string
	root := path + string(filepath.Separator) // The separator makes WalkDir follow a link to a folder.
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == root:
			return err
		case entry.IsDir() && (!recursive || strings.HasPrefix(entry.Name(), ".")):
			return filepath.SkipDir
		case !entry.IsDir() && isManifestName(entry.Name()): // A cluster-info dump has each pod's log beside the objects.
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

func isManifestName(name string) bool {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return !strings.HasPrefix(name, ".") && slices.Contains([]string{".json", ".yaml", ".yml"}, extension)
}

// WalkFile is Walk for a file.
func WalkFile(path string, visitor Visitor) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return Walk(file, path, visitor)
}

// Manifest is an object of the user's own, which is kept.
type Manifest struct {
	Object
	Meta *metav1.ObjectMeta
	File string
}

// Place gives "file:line".
func (m Manifest) Place() string { return fmt.Sprintf("%s:%d", m.File, m.Line) }

// Collect returns a visitor that appends a file's objects.
func Collect(file string, manifests *[]Manifest) Visitor {
	return Visitor{Object: func(object Object) error {
		meta, _ := Metadata(object.JSON) // The server judges the rest of it.
		if strings.HasSuffix(object.GroupVersionKind().Group, "kustomize.config.k8s.io") {
			return nil
		} else if meta.Name == "" && meta.GenerateName == "" {
			return fmt.Errorf("the %s has no name", object.Kind)
		}
		object.JSON = bytes.Clone(object.JSON)
		*manifests = append(*manifests, Manifest{object, meta, file})
		return nil
	}}
}
