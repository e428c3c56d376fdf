package kubeadm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// Patch is one file of a --patches folder.
type Patch struct {
	// Name is the file's path within the folder, with slashes.
	Name string
	// Text is the file as UTF-8 with Unix line ends.
	Text []byte
	// Target is empty for a file that kubeadm passes over.
	Target string
	// Misread says what the real kubeadm does with the file as it is saved, if that is not to read it as we do.
	Misread string

	path, kind string
	documents  [][]byte
}

var (
	targets   = slices.Concat(Components, []string{"kubeletconfiguration", "corednsdeployment", "kubeproxydaemonset"})
	patchName = regexp.MustCompile(`^(` + strings.Join(targets, "|") + `)[^.+]*(\+(json|merge|strategic)?)?`)
)

// ReadPatches reads a folder and those below it, in the order in which kubeadm applies their files.
func ReadPatches(folder string) ([]Patch, error) {
	var patches []Patch
	// The separator makes WalkDir follow a link to a folder, and refuse a file.
	err := filepath.WalkDir(folder+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name, err := filepath.Rel(folder, file)
		if err != nil {
			return err
		}
		var raw []byte
		if isPatchName(entry.Name()) {
			if raw, err = document.ReadRaw(file); err != nil {
				return err
			}
		}
		patch, err := NewPatch(filepath.ToSlash(name), raw)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		patch.path = file
		patches = append(patches, patch)
		return nil
	})
	return patches, err
}

func isPatchName(base string) bool {
	return patchName.MatchString(base) && (path.Ext(base) == ".yaml" || path.Ext(base) == ".json")
}

// NewPatch takes a file's target and type from its name, and splits it into documents.
func NewPatch(name string, raw []byte) (Patch, error) {
	patch := Patch{Name: name}
	if !isPatchName(path.Base(name)) {
		return patch, nil
	}
	parts := patchName.FindStringSubmatch(path.Base(name))
	if parts[2] == "+" {
		return patch, errors.New(`the type after "+" must be strategic, merge or json`)
	}
	text, err := document.ReadAll(bytes.NewReader(raw))
	if err != nil {
		return patch, err
	}
	patch.Target, patch.kind, patch.Text = parts[1], cmp.Or(parts[3], "strategic"), text
	if patch.documents, err = splitDocuments(text, true); err != nil {
		return patch, fmt.Errorf("document %d: %w", len(patch.documents)+1, err)
	}
	patch.documents, patch.Misread = slices.DeleteFunc(patch.documents, isEmpty), misreading(raw, text, true)
	return patch, nil
}

func applyPatches(pod *corev1.Pod, component string, patches []Patch) (*corev1.Pod, error) {
	data, err := json.Marshal(pod)
	if err != nil {
		return nil, err
	}
	for _, patch := range patches {
		if patch.Target != component {
			continue
		}
		for _, part := range patch.documents {
			if data, err = apply(patch.kind, data, part); err != nil {
				break
			}
		}
		if pod = new(corev1.Pod); err == nil {
			err = document.Unmarshal(data, pod)
		}
		if err == nil && len(pod.Spec.Containers) == 0 {
			err = errors.New("it leaves no container")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: the %s patch does not apply: %w", cmp.Or(patch.path, patch.Name), patch.kind, err)
		}
	}
	return pod, nil
}

func apply(kind string, pod, patch []byte) (patched []byte, err error) {
	defer func() { // The libraries panic on some malformed patches.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is malformed: %v", cause)
		}
	}()
	switch kind {
	case "merge":
		return jsonpatch.MergePatch(pod, patch)
	case "strategic":
		return strategicpatch.StrategicMergePatch(pod, patch, corev1.Pod{})
	}
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, errors.New("it is not a list of operations")
	}
	return operations.Apply(pod)
}

// Each "copy" can double a document.
func init() { jsonpatch.AccumulatedCopySizeLimit = document.MaxSize }
