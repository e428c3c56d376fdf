// Package kustomize builds a kustomization from local files alone.
package kustomize

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
)

// Build returns the objects as YAML.
func Build(folder string) ([]byte, error) {
	if remote.MatchString(folder) {
		return nil, refuse(folder)
	}
	files := &localFiles{FileSystem: filesys.MakeFsOnDisk()}
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, folder)
	if files.refusal != nil {
		return nil, files.refusal
	} else if err != nil {
		// Further lines can quote a document, which may be a Secret.
		first, _, _ := bytes.Cut([]byte(err.Error()), []byte("\n"))
		return nil, fmt.Errorf("%s: %s", folder, quotedObject.ReplaceAll(first, []byte("...")))
	}
	return built.AsYaml()
}

var (
	// remote matches what kustomize would download or clone.
	remote       = regexp.MustCompile(`(?im)^(?:[\w.-]+=|\s*(?:path:|-) ['"]?)?(?:git::|(?:https?|ssh|file)://|[\w.-]+@|github\.com[/:])`)
	quotedObject = regexp.MustCompile(`(map\[|\{"|\[\{).*`)
)

func refuse(reference string) error {
	return fmt.Errorf("%q is remote, and only the cluster is ever contacted: pipe kubectl kustomize into --filename=- instead", reference)
}

// localFiles refuses a kustomization with a remote reference, before kustomize can act on it.
type localFiles struct {
	filesys.FileSystem
	// kustomizations holds where their links lead, since that is the name under which they are read.
	kustomizations []string
	refusal        error
}

// loaded lists the members whose values kustomize hands to its loader.
var loaded = []string{
	"resources", "bases", "components", "crds", "configurations", "generators", "transformers", "validators",
	"patchesStrategicMerge", "path", "paths", "files", "envs", "env", "targetFilePath",
}

func isKustomization(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

func (l *localFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	folder, name, err := l.FileSystem.CleanedAbs(path)
	if isKustomization(path) {
		l.kustomizations = append(l.kustomizations, folder.Join(name))
	}
	return folder, name, err
}

func (l *localFiles) ReadFile(path string) ([]byte, error) {
	data, err := l.FileSystem.ReadFile(path)
	steers := isKustomization(path) || slices.Contains(l.kustomizations, path)
	for part := range bytes.SplitSeq(data, []byte("\n---")) {
		var content field.Value
		if yaml.Unmarshal(part, &content) == nil && (steers || field.Lookup[string](content, "apiVersion") == konfig.BuiltinPluginApiVersion) {
			l.inspect(content, false)
		}
	}
	if l.refusal != nil {
		return nil, l.refusal
	}
	return data, err
}

func (l *localFiles) inspect(value field.Value, isLoaded bool) {
	for name, member := range field.Lookup[field.Object](value) {
		l.inspect(member, slices.ContainsFunc(loaded, func(known string) bool { return bytes.EqualFold([]byte(known), []byte(name)) }))
	}
	for _, item := range field.Lookup[field.List](value) {
		l.inspect(item, isLoaded)
	}
	if found := remote.FindString(field.Lookup[string](value)); isLoaded && found != "" {
		l.refusal = refuse(found + "...")
	}
}
