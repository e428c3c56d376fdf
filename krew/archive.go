package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

const (
	archivePrefix = "kubectl-upgrade-check_"
	versionSymbol = "github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/cmd.stampedVersion"
)

// extras go into an archive beside the program, as in .goreleaser.yaml.
var extras = []string{"LICENSE", "README.md", "krew/kubectl_complete-upgrade_check"}

// buildArchive makes this platform's archive as GoReleaser would, without needing GoReleaser or a tag.
func buildArchive(dist, version string) (string, error) {
	contents, err := os.MkdirTemp("", "upgrade-check-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(contents)
	build := exec.Command("go", "build", "-ldflags=-s -w -X "+versionSymbol+"="+version, "-o", contents+string(filepath.Separator), "./cmd/...")
	if printed, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, printed)
	}
	for _, extra := range extras {
		if err := copyFile(extra, filepath.Join(contents, filepath.Base(extra))); err != nil {
			return "", err
		}
	}
	extension, pack := "tar.gz", packTar
	if runtime.GOOS == "windows" {
		extension, pack = "zip", packZip
	}
	if err := os.MkdirAll(dist, 0o750); err != nil {
		return "", err
	}
	archive, err := os.Create(filepath.Join(dist, fmt.Sprintf("%s%s_%s_%s.%s", archivePrefix, version, runtime.GOOS, runtime.GOARCH, extension)))
	if err != nil {
		return "", err
	}
	return archive.Name(), errors.Join(pack(archive, os.DirFS(contents)), archive.Close())
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode())
}

func packTar(out io.Writer, contents fs.FS) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(contents), archive.Close(), compressed.Close())
}

func packZip(out io.Writer, contents fs.FS) error {
	archive := zip.NewWriter(out)
	return errors.Join(archive.AddFS(contents), archive.Close())
}
