package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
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

// static is one component as it is now.
type static struct {
	component string
	pod       *corev1.Pod
	// raw is the file, or nil where the pod was rebuilt from its mirror.
	raw []byte
}

// container returns the one that runs the component, wherever a sidecar was put.
func container(pod *corev1.Pod, component string) *corev1.Container {
	return &pod.Spec.Containers[max(slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == component }), 0)]
}

func (s *static) tag() string { return cluster.ImageTag(container(s.pod, s.component).Image) }

// text is the file, or the nearest thing to it.
func (s *static) text(writer *release.Release) string {
	if text, err := document.ReadAll(bytes.NewReader(s.raw)); err == nil && s.raw != nil {
		return string(text)
	}
	pod := s.pod.DeepCopy()
	if !writer.SetsPriority() {
		dropClassPriority(pod)
	}
	return kubeadm.Text(pod, writer)
}

// node is one control plane as it is now.
type node struct {
	name    string
	statics map[string]*static
	files   []File
	// running is the release of its API server, or else the cluster's.
	running *release.Release
}

// nodeOf takes a node's components from the files if there are any, and otherwise from its mirror pods.
func nodeOf(snapshot *cluster.Snapshot, name string, files []File, fallback *release.Release) *node {
	n := &node{name: name, statics: map[string]*static{}, files: files}
	for _, file := range files {
		if component := file.component(); component != "" {
			n.statics[component] = &static{component, file.pod, file.Raw}
		}
	}
	for _, component := range kubeadm.Components {
		if pod := snapshot.StaticPod(name, component); files == nil && pod != nil {
			n.statics[component] = &static{component: component, pod: unmirror(snapshot.MirrorPods.Get(pod.Namespace, pod.Name), pullsAlways(snapshot))}
		}
	}
	n.running = n.releaseOf(cluster.APIServer, fallback)
	return n
}

func (n *node) releaseOf(component string, fallback *release.Release) *release.Release {
	if current := n.statics[component]; current != nil && component != cluster.Etcd {
		if tagged := cluster.ImageVersion(container(current.pod, component).Image); tagged != nil && release.Known(tagged) {
			found, _ := release.For(tagged) // It is known.
			return found
		}
	}
	return fallback
}

// pullsAlways reports whether admission overwrites the pull policy of every pod, mirror pods included.
func pullsAlways(snapshot *cluster.Snapshot) bool {
	return slices.ContainsFunc(snapshot.MirrorPods.All(), func(pod *corev1.Pod) bool {
		return slices.Contains(flagsOf(container(pod, cluster.APIServer)).items("enable-admission-plugins"), "AlwaysPullImages")
	})
}

var (
	addedAnnotation = regexp.MustCompile(`^(kubernetes\.io/(config\.\w+|psp|limit-ranger)|(container\.)?seccomp\.security\.alpha\.kubernetes\.io/.*)$`)
	limitRanged     = regexp.MustCompile(`([\w./, -]+) (request|limit) for container ([\w-]+)`)
)

// unmirror takes out what the kubelet and the API server added.
func unmirror(mirror *corev1.Pod, pullsAlways bool) *corev1.Pod {
	mirror = mirror.DeepCopy()
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Spec: mirror.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: strings.TrimSuffix(mirror.Name, "-"+mirror.Spec.NodeName), Namespace: mirror.Namespace, Labels: mirror.Labels, Annotations: mirror.Annotations,
	}}
	for _, set := range limitRanged.FindAllStringSubmatch(pod.Annotations["kubernetes.io/limit-ranger"], -1) {
		resources := container(pod, set[3]).Resources
		for name := range strings.SplitSeq(set[1], ",") {
			delete(map[string]corev1.ResourceList{"request": resources.Requests, "limit": resources.Limits}[set[2]], corev1.ResourceName(strings.TrimSpace(name)))
		}
	}
	for key := range pod.Annotations {
		if addedAnnotation.MatchString(key) {
			delete(pod.Annotations, key)
		}
	}
	delete(pod.Labels, corev1.LabelTopologyZone)
	delete(pod.Labels, corev1.LabelTopologyRegion)
	for c := range cluster.Containers(&pod.Spec) {
		if pullsAlways {
			c.ImagePullPolicy = ""
		}
	}
	pod.Spec.NodeName = ""
	dropAdmitted(pod)
	settleDefaults(pod)
	return pod
}

// Rebuild returns, by file name, a node's manifests as far as its mirror pods show them.
func Rebuild(snapshot *cluster.Snapshot, name string) map[string][]byte {
	recorded := release.Recorded()
	newest, _ := release.For(recorded[len(recorded)-1]) // It is recorded.
	n, files := nodeOf(snapshot, name, nil, newest), map[string][]byte{}
	for component, current := range n.statics {
		files[component+".yaml"] = []byte(current.text(n.running))
	}
	for _, pod := range snapshot.PodsOn(name) { // Such as the one that holds the control plane's virtual address.
		if mirror := snapshot.MirrorPods.Get(pod.Namespace, pod.Name); mirror != nil && !slices.ContainsFunc(kubeadm.Components, func(component string) bool {
			return snapshot.StaticPod(name, component) == pod
		}) {
			other := &static{pod: unmirror(mirror, false)}
			files[other.pod.Name+".yaml"] = []byte(other.text(n.running))
		}
	}
	return files
}
