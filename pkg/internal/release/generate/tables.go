package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

// writeTables writes what spans releases.
func writeTables(ctx context.Context, all []*version.Version, only string) error {
	tables := map[string]func() error{
		"patches": func() error { return writePatches(all) },
		"etcd":    func() error { return writeEtcdFlags(ctx) },
		"apis":    func() error { return writeAPIs(all) },
		"schemas": func() error { return writeSchemas(ctx, all) },
	}
	if only != "" && tables[only] == nil {
		return fmt.Errorf("no table is named %q: there are %v", only, slices.Sorted(maps.Keys(tables)))
	}
	var failures error
	for name, write := range tables {
		if only == "" || only == name {
			failures = errors.Join(failures, write())
		}
	}
	return failures
}

var changelogRelease = regexp.MustCompile(`(?m)^# (v1\.\d+\.\d+)$`)

// writePatches takes each minor's newest patch from the changelogs, all of which the newest module carries.
func writePatches(all []*version.Version) error {
	source, err := sourceOf(all[len(all)-1])
	if err != nil {
		return err
	}
	var patches []string
	for _, v := range all {
		changelog, err := fs.ReadFile(source, "CHANGELOG/CHANGELOG-"+release.Minor(v)+".md")
		if err != nil {
			return err
		}
		if first := changelogRelease.FindSubmatch(changelog); first != nil {
			patches = append(patches, string(first[1]))
		}
	}
	return write("patches", release.NewWords(patches...))
}

var (
	etcdHelpFlag = regexp.MustCompile(`(?m)^\s+--([\w-]+)`)
	etcdMinor    = regexp.MustCompile(`etcd Version: (\d+\.\d+)`)
)

// writeEtcdFlags tries every flag on every etcd, because etcd's help is written by hand and is not complete.
func writeEtcdFlags(ctx context.Context) error {
	var programs, mentioned []string
	for _, name := range []string{"etcd", "etcd-3.5", "etcd-3.6", "etcd-3.7"} {
		program, err := tools.Path(name)
		if err != nil {
			return err
		}
		programs, mentioned = append(programs, program), slices.Concat(mentioned, matches(etcdHelpFlag, ask(ctx, program, "--help")))
	}
	flags := map[string]release.Words{}
	if err := read("etcd", &flags); err != nil && !errors.Is(err, fs.ErrNotExist) { // Without conda-forge there is no 3.4 to ask.
		return err
	}
	for _, program := range programs {
		flags[matches(etcdMinor, ask(ctx, program, "--version"))[0]] = acceptedFlags(ctx, program, release.NewWords(mentioned...))
	}
	return write("etcd", flags)
}
