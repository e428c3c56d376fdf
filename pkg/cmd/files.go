package cmd

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kustomize"
)

// fileFlags name the user's own manifests.
type fileFlags struct {
	names     []string
	kustomize string
	recursive bool
}

func (f *fileFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&f.names, "filename", "f", nil, "A file or folder of rendered manifests, or - for standard input. Repeatable.")
	cmd.Flags().VarP(pathFlag{&f.kustomize}, "kustomize", "k", "A folder with a kustomization. Remote bases are refused.")
	cmd.Flags().BoolVarP(&f.recursive, "recursive", "R", false, "Also read the folders below those of --filename.")
}

func (f *fileFlags) given() bool { return len(f.names) > 0 || f.kustomize != "" }

func (f *fileFlags) read(in io.Reader, source *sourceFlags) ([]document.Manifest, error) {
	var manifests []document.Manifest
	for _, name := range f.names {
		var err error
		switch {
		case name == "":
			err = errors.New("it needs a path")
		case strings.HasPrefix(name, "http://"), strings.HasPrefix(name, "https://"):
			err = errors.New("a URL is not read, since only the cluster is ever contacted: download it first")
		case name == "-" && source.snapshot == "-":
			err = errors.New("standard input cannot hold both the manifests and the snapshot")
		case name == "-":
			err = document.Walk(in, "standard input", document.Collect("standard input", &manifests))
		default:
			err = f.readPath(name, &manifests)
		}
		if err != nil {
			return nil, fmt.Errorf("--filename: %w", err)
		}
	}
	if f.kustomize != "" {
		built, err := kustomize.Build(f.kustomize)
		if err == nil {
			err = document.Walk(bytes.NewReader(built), f.kustomize, document.Collect(f.kustomize, &manifests))
		}
		if err != nil {
			return nil, fmt.Errorf("--kustomize: %w", err)
		}
	}
	if f.given() && len(manifests) == 0 {
		return nil, fmt.Errorf("--filename: %s %w", strings.Join(f.names, ", "), document.ErrEmpty)
	}
	return manifests, nil
}

// readPath lets a file in a folder be empty, as helm template leaves those that are switched off.
func (f *fileFlags) readPath(path string, manifests *[]document.Manifest) error {
	files, err := document.Files(path, f.recursive)
	if err != nil {
		return err
	}
	before := len(*manifests)
	for _, file := range files {
		if file != path && strings.HasPrefix(filepath.Base(file), "kustomization.") {
			continue
		}
		if err := document.WalkFile(file, document.Collect(file, manifests)); err != nil && !errors.Is(err, document.ErrEmpty) {
			return err
		}
	}
	if len(*manifests) == before {
		return fmt.Errorf("%s: %w", path, document.ErrEmpty)
	}
	return nil
}
