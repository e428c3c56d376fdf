// Command generate writes the data of package release from real binaries and their modules. Run it from the root
// of the repository, on Linux.
//
//	go run ./pkg/internal/release/generate 1.39.0    add a release, or record it again
//	go run ./pkg/internal/release/generate           record every release again
package main

import (
	"context"
	"errors"
	"flag"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

const (
	dataFolder = "pkg/internal/release/data"
	header     = "# Written by pkg/internal/release/generate. Do not edit.\n"
)

func main() {
	log.SetFlags(0)
	table := flag.String("table", "", "write only this one of the tables that span releases")
	flag.Parse()
	if err := generate(context.Background(), flag.Args(), *table); err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context, names []string, table string) error {
	all := release.Recorded()
	var chosen []*version.Version
	for _, name := range names {
		parsed, err := version.ParseSemantic(name)
		if err != nil {
			return err
		}
		chosen = append(chosen, parsed)
	}
	if len(names) == 0 && table == "" {
		chosen = slices.Clone(all)
	}
	all = append(all, chosen...)
	slices.SortFunc(all, release.Compare)
	all = slices.CompactFunc(all, (*version.Version).EqualTo)
	for i, v := range all {
		if !slices.ContainsFunc(chosen, v.EqualTo) {
			continue
		}
		log.Print("recording ", v)
		if err := record(ctx, v, all[:i]); err != nil {
			return err
		}
	}
	return writeTables(ctx, all, table)
}

func record(ctx context.Context, v *version.Version, earlier []*version.Version) error {
	var previous release.Facts
	if len(earlier) > 0 {
		if err := read(release.Name(earlier[len(earlier)-1]), &previous); err != nil {
			return err
		}
	}
	source, err := sourceOf(v)
	if err != nil {
		return err
	}
	facts := release.Facts{Components: map[string]release.Component{}}
	if facts.Kubeadm, err = probeKubeadm(ctx, v, source); err != nil {
		return err
	}
	known, err := candidatesOf(source, previous)
	if err != nil {
		return err
	}
	for _, name := range []string{"kube-apiserver", "kube-controller-manager", "kube-scheduler"} {
		program, err := tools.Kubernetes(v.String(), name)
		if err != nil && name == "kube-controller-manager" {
			log.Printf("%s %s cannot be had, so it is left out: %.300s", name, v, err)
			continue
		} else if err != nil {
			return err
		}
		if facts.Components[name], err = probeComponent(ctx, program, known); err != nil {
			return err
		}
	}
	return write(release.Name(v), facts)
}

// sourceOf returns a release's module, which has its source, its changelogs and its OpenAPI document.
func sourceOf(v *version.Version) (fs.FS, error) {
	module, err := tools.Download("k8s.io/kubernetes", release.Name(v))
	return os.DirFS(module.Dir), err
}

func read[T any](name string, into *T) error {
	text, err := os.ReadFile(filepath.Join(dataFolder, name+".yaml"))
	return errors.Join(err, yaml.UnmarshalStrict(text, into))
}

func write[T any](name string, value T) error {
	text, err := yaml.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dataFolder, name+".yaml"), append([]byte(header), text...), 0o600)
}

// readAll joins the files below some folders that have the extension, tests aside.
func readAll(source fs.FS, extension string, folders ...string) (string, error) {
	var all strings.Builder
	for _, folder := range folders {
		err := fs.WalkDir(source, folder, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, extension) || strings.HasSuffix(path, "_test.go") {
				return err
			}
			text, err := fs.ReadFile(source, path)
			all.Write(text)
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // Folders come and go between releases.
			return "", err
		}
	}
	return all.String(), nil
}
