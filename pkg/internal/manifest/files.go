package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
)

// File is one file of a node's manifests folder.
type File struct {
	Name string
	Raw  []byte
	// pod is nil for a file that holds none.
	pod *corev1.Pod
}

// ReadFolder reads the files that the kubelet would: all that are not hidden, whatever their extension.
func ReadFolder(folder string) (map[string][]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		} else if info, err := os.Stat(path); err != nil {
			return nil, err
		} else if !info.Mode().IsRegular() {
			continue
		}
		if files[entry.Name()], err = document.ReadRaw(path); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no file", folder)
	}
	return files, nil
}

// ParseFiles refuses a component's own manifest if it is broken. Any other file may hold anything.
func ParseFiles(folder string, raw map[string][]byte) ([]File, error) {
	var files []File
	for _, name := range slices.Sorted(maps.Keys(raw)) {
		file := File{Name: name, Raw: raw[name]}
		var err error
		if file.pod, err = decodePod(file.Raw, filepath.Join(folder, name)); err != nil && file.component() != "" {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// HoldsPod reports whether the kubelet would run something from it.
func (f File) HoldsPod() bool { return f.pod != nil }

// component returns the component whose manifest kubeadm keeps under this name, if any.
func (f File) component() string {
	if name, isYAML := strings.CutSuffix(f.Name, ".yaml"); isYAML && slices.Contains(kubeadm.Components, name) {
		return name
	}
	return ""
}

func decodePod(raw []byte, name string) (*corev1.Pod, error) {
	var pod *corev1.Pod
	err := document.Walk(bytes.NewReader(raw), name, document.Visitor{Object: func(object document.Object) error {
		if pod != nil {
			return errors.New("a manifest holds one pod, and here is a second object")
		} else if object.Kind != "Pod" {
			return fmt.Errorf("it holds a %s, not a Pod", object.Kind)
		}
		pod = &corev1.Pod{}
		if err := document.Unmarshal(object.JSON, pod); err != nil {
			return err
		}
		if len(pod.Spec.Containers) == 0 || pod.Spec.Containers[0].Image == "" {
			return errors.New("the pod has no container with an image: the file may be cut short")
		}
		return nil
	}})
	if err == nil && pod == nil {
		err = fmt.Errorf("%s: %w", name, document.ErrEmpty)
	}
	if err != nil {
		return nil, err
	}
	return pod, nil
}
