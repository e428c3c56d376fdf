package backup

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

// Backup is one whose checksums hold.
type Backup struct {
	Index
	folder string
	state  serverState
}

// Is reports whether a path is a backup, or a part of one, and so must not be read as a plain dump.
func Is(folder string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	}
	index, _ := document.ReadRaw(filepath.Join(folder, indexFile))
	return exists(objectsFile) || exists(serverFile) || strings.Contains(string(index), `"formatVersion"`)
}

// Open checks every file.
func Open(folder string) (*Backup, error) {
	if _, err := os.Stat(folder); err != nil {
		return nil, err
	} else if !Is(folder) {
		return nil, fmt.Errorf("%s is not a backup: it has no %s", folder, indexFile)
	}
	damaged := func(cause error) (*Backup, error) {
		if errors.Is(cause, fs.ErrPermission) {
			return nil, cause
		}
		return nil, fmt.Errorf("the backup %s is damaged or incomplete: %w", folder, cause)
	}
	b := &Backup{folder: folder}
	// A newer index may have any other shape.
	var format struct {
		Version int `json:"formatVersion"`
	}
	if err := readJSON(b, indexFile, &format); err != nil {
		return damaged(err)
	} else if format.Version > FormatVersion {
		return nil, fmt.Errorf("the backup %s has the newer format %d, and this build opens up to %d: upgrade the plugin", folder, format.Version, FormatVersion)
	}
	if err := readJSON(b, indexFile, &b.Index); err != nil {
		return damaged(err)
	} else if b.FormatVersion < 1 || b.Checksums[objectsFile] == "" || b.Checksums[serverFile] == "" {
		return damaged(errors.New(indexFile + " lacks its format or its checksums"))
	}
	for _, name := range slices.Sorted(maps.Keys(b.Checksums)) {
		if err := b.check(name); err != nil {
			return damaged(err)
		}
	}
	if err := readJSON(b, serverFile, &b.state); err != nil {
		return damaged(err)
	}
	return b, nil
}

func readJSON[T any](b *Backup, name string, into *T) error {
	data, err := document.ReadFile(filepath.Join(b.folder, name))
	if err == nil && json.Unmarshal(data, into) != nil {
		return errors.New(name + " is not the JSON that it should be")
	}
	return err
}

func (b *Backup) check(name string) error {
	handle, err := os.DirFS(b.folder).Open(name) // It refuses a name that leads outside.
	if err != nil {
		return err
	}
	defer handle.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, handle); err != nil {
		return err
	}
	if fmt.Sprintf("%x", hash.Sum(nil)) != b.Checksums[name] {
		return fmt.Errorf("%s does not match its checksum", name)
	}
	return nil
}

// Source returns the cluster as it was read, with the same gaps.
func (b *Backup) Source() source.Dump {
	dump := source.Dump{Path: filepath.Join(b.folder, objectsFile), Complete: true, Host: b.state.Host, Server: &b.state.Server, Gap: b.gap}
	dump.Version, _ = version.Parse(b.state.Version) // The backup of a dump may have none.
	return dump
}

func (b *Backup) gap(kind cluster.Kind) (cluster.Gap, bool) {
	if gap, unread := b.state.Gaps[kind.String()]; unread {
		return gap, true
	}
	for _, missing := range b.state.Server.Unlisted {
		if kind.IsWhole() && (missing.What == kind.String() || missing.Object.Kind == "APIService" && missing.Object.Name == kind.Version+"."+kind.Group) {
			return missing.Gap, true
		}
	}
	return cluster.Gap{}, false
}

// Files returns the manifests that were stored byte for byte, by node and name.
func (b *Backup) Files() (map[string]map[string][]byte, error) {
	files := map[string]map[string][]byte{}
	for name := range b.Checksums {
		if parts := strings.Split(name, "/"); len(parts) == 3 && parts[0] == "manifests" && b.Manifests[parts[1]] == FromFiles {
			data, err := document.ReadRaw(filepath.Join(b.folder, name))
			if err != nil {
				return nil, err
			}
			if files[parts[1]] == nil {
				files[parts[1]] = map[string][]byte{}
			}
			files[parts[1]][parts[2]] = data
		}
	}
	return files, nil
}
