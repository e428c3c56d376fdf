package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// The control-plane components, by their component label.
const (
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
	Etcd              = "etcd"
)

// NotReady returns the node's Ready condition if it is anything but true.
func NotReady(node *corev1.Node) *corev1.NodeCondition {
	for i, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady && condition.Status != corev1.ConditionTrue {
			return &node.Status.Conditions[i]
		}
	}
	return nil
}

// HasRole reports whether the node has one of the role labels that kubectl get nodes shows.
func HasRole(node *corev1.Node, roles ...string) bool {
	return slices.ContainsFunc(roles, func(role string) bool {
		value, labelled := node.Labels["node-role.kubernetes.io/"+role]
		return labelled && value != "false" || node.Labels["kubernetes.io/role"] == role
	})
}

// IsControlPlane reports whether the node is labelled as a control plane or runs an API server.
func (s *Snapshot) IsControlPlane(node *corev1.Node) bool {
	return HasRole(node, "control-plane", "master", "controlplane") || s.StaticPod(node.Name, APIServer) != nil
}

// ControlPlanes returns the names of the control-plane nodes, sorted. Their mirror pods show them even where
// nodes could not be read.
func (s *Snapshot) ControlPlanes() []string {
	var names []string
	for _, node := range s.Nodes.All() {
		if s.IsControlPlane(node) {
			names = append(names, node.Name)
		}
	}
	for _, pod := range s.MirrorPods.All() {
		if !s.Has(Nodes) && s.StaticPod(pod.Spec.NodeName, APIServer) != nil {
			names = append(names, pod.Spec.NodeName)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// EndpointAnnotation is where kubeadm notes an API server's address.
const EndpointAnnotation = "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"

// MadeByKubeadm reports whether some API server has kubeadm's annotation.
func (s *Snapshot) MadeByKubeadm() bool {
	return slices.ContainsFunc(s.MirrorPods.All(), func(pod *corev1.Pod) bool { return pod.Annotations[EndpointAnnotation] != "" })
}

// MainContainer returns the one that runs a component, wherever a sidecar was put.
func MainContainer(spec *corev1.PodSpec, component string) *corev1.Container {
	return &spec.Containers[max(slices.IndexFunc(spec.Containers, func(c corev1.Container) bool { return c.Name == component }), 0)]
}

// StaticPod returns the mirror pod of a control-plane component on a node, or nil.
func (s *Snapshot) StaticPod(node, component string) *Pod {
	for _, pod := range s.podsByNode[node] {
		if pod.Mirror() && len(pod.Spec.Containers) > 0 && (pod.Labels["component"] == component || pod.Labels["k8s-app"] == component || pod.Name == component+"-"+node) {
			return pod
		}
	}
	return nil
}

// KubeletVersion returns nil if the node reports none.
func KubeletVersion(node *corev1.Node) *version.Version {
	if parsed, err := version.Parse(node.Status.NodeInfo.KubeletVersion); err == nil {
		return parsed
	}
	return nil
}

// KubeProxy returns its DaemonSet and the release that its image tag names, or nil.
func (s *Snapshot) KubeProxy() (*Workload, *version.Version) {
	proxy := s.Workloads(DaemonSets).Get("kube-system", "kube-proxy")
	if proxy == nil || len(proxy.Template.Spec.Containers) == 0 {
		return nil, nil
	}
	return proxy, ImageVersion(proxy.Template.Spec.Containers[0].Image)
}

// ImageVersion returns the release that an image's tag names, or nil.
func ImageVersion(image string) *version.Version {
	if tagged, err := version.ParseSemantic(strings.ReplaceAll(ImageTag(image), "_", "+")); err == nil {
		return tagged
	}
	return nil
}

// ImageTag returns the tag of an image reference, without any digest.
func ImageTag(image string) string {
	image, _, _ = strings.Cut(image, "@")
	_, tag, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], ":")
	return tag
}

// ComponentVersion returns the release that a component's image tag names on a node, or nil.
func (s *Snapshot) ComponentVersion(node, component string) *version.Version {
	pod := s.StaticPod(node, component)
	if pod == nil {
		return nil
	}
	return ImageVersion(MainContainer(pod.Spec, component).Image)
}

// APIServerVersions returns the releases that API servers are seen to run, oldest first.
func (s *Snapshot) APIServerVersions() []*version.Version {
	var versions []*version.Version
	if s.Version != nil {
		versions = append(versions, s.Version)
	}
	for _, running := range s.ControlPlane() {
		if running.Component == APIServer {
			versions = append(versions, running.Version)
		}
	}
	slices.SortStableFunc(versions, release.Compare)
	return slices.CompactFunc(versions, func(a, b *version.Version) bool { return release.Compare(a, b) == 0 })
}

func trimNode(node *corev1.Node) *corev1.Node {
	trimMeta(&node.ObjectMeta)
	if len(node.Status.Allocatable) == 0 {
		node.Status.Allocatable = node.Status.Capacity
	}
	node.Status.Images, node.Status.Capacity, node.Status.VolumesAttached, node.Status.VolumesInUse = nil, nil, nil, nil
	node.Status.Conditions = keep(node.Status.Conditions, func(c *corev1.NodeCondition) bool { return c.Type == corev1.NodeReady })
	return node
}
