package cmd

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// newFiles are files to be made, by path.
type newFiles map[string]string

// add refuses a name that leads out of the folder, since a node's name comes from the cluster.
func (n newFiles) add(folder string, files map[string]string) error {
	for name, text := range files {
		local, err := filepath.Localize(name)
		if err != nil {
			return fmt.Errorf("%q cannot be the name of a file", name)
		}
		path := filepath.Join(folder, local)
		if _, taken := n[path]; taken {
			return fmt.Errorf("%s would be written twice: choose different folders", path)
		}
		n[path] = text
	}
	return nil
}

// write makes all of the files, or none if one exists. They are private, since a proxy URL can hold a password.
func (n newFiles) write() error {
	paths := slices.Sorted(maps.Keys(n))
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s exists, and nothing is overwritten: choose another folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		if _, err := file.WriteString(n[path]); errors.Join(err, file.Close()) != nil {
			return errors.Join(fmt.Errorf("cannot write %s", path), err, os.Remove(path))
		}
	}
	return nil
}
