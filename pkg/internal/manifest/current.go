package manifest

import (
	"bytes"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// static is one component as it is now.
type static struct {
	component string
	pod       *corev1.Pod
	// raw is the file, or nil where the pod was rebuilt from its mirror.
	raw []byte
}

func container(pod *corev1.Pod, component string) *corev1.Container {
	return cluster.MainContainer(&pod.Spec, component)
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
