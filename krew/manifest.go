package main

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"go.yaml.in/yaml/v3"
)

const releasesURL = "https://github.com/kubectlupgradecheck/kubectl-upgrade-check/releases/download/"

// manifest is as much of a krew manifest as has to be looked into. The rest passes through.
type manifest struct {
	APIVersion string    `yaml:"apiVersion"`
	Kind       string    `yaml:"kind"`
	Metadata   yaml.Node `yaml:"metadata"`
	Spec       struct {
		Rest      map[string]yaml.Node `yaml:",inline"`
		Platforms []platform           `yaml:"platforms"`
	} `yaml:"spec"`
}

type platform struct {
	Rest   map[string]yaml.Node `yaml:",inline"`
	SHA256 string               `yaml:"sha256"`
}

// writeManifest fills in plugins.yaml, and leaves out the platforms that have no archive.
func writeManifest(dist, baseURL string) (string, error) {
	version, sums, err := hashArchives(dist)
	if err != nil {
		return "", err
	}
	source, err := template.New("plugins.yaml").Funcs(template.FuncMap{"sha256": func(suffix string) string { return sums[suffix] }}).ParseFiles("plugins.yaml")
	if err != nil {
		return "", err
	}
	var text bytes.Buffer
	if err := source.Execute(&text, struct{ Version, BaseURL string }{version, cmp.Or(baseURL, releasesURL+version)}); err != nil {
		return "", err
	}
	var filled manifest
	if err := yaml.Unmarshal(text.Bytes(), &filled); err != nil {
		return "", fmt.Errorf("plugins.yaml: %w", err)
	}
	filled.Spec.Platforms = slices.DeleteFunc(filled.Spec.Platforms, func(p platform) bool { return p.SHA256 == "" })
	if len(filled.Spec.Platforms) != len(sums) {
		return "", fmt.Errorf("plugins.yaml has a platform for only %d of the %d archives in %s", len(filled.Spec.Platforms), len(sums), dist)
	}
	text.Reset()
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(filled); err != nil {
		return "", err
	}
	path := filepath.Join(dist, "krew", pluginName+".yaml")
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	return path, os.WriteFile(path, text.Bytes(), 0o600)
}

// hashArchives returns the archives' version, and their sums by what follows it, such as linux_amd64.tar.gz.
func hashArchives(dist string) (version string, sums map[string]string, err error) {
	entries, err := os.ReadDir(dist)
	if err != nil {
		return "", nil, err
	}
	sums = map[string]string{}
	for _, entry := range entries {
		rest, isArchive := strings.CutPrefix(entry.Name(), archivePrefix)
		if !isArchive || entry.IsDir() {
			continue
		}
		own, suffix, _ := strings.Cut(rest, "_")
		if version = cmp.Or(version, own); own != version {
			return "", nil, fmt.Errorf("%s holds archives of both %s and %s", dist, version, own)
		}
		data, err := os.ReadFile(filepath.Join(dist, entry.Name()))
		if err != nil {
			return "", nil, err
		}
		sums[suffix] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	if len(sums) == 0 {
		return "", nil, fmt.Errorf("%s holds no archive", dist)
	}
	return version, sums, nil
}
