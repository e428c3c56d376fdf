package lab

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Node returns a ready worker with 4 CPUs and 16 GiB, as a kubelet of that release would register it.
func Node(name, release string) *corev1.Node {
	room := corev1.ResourceList{"cpu": resource.MustParse("4"), "memory": resource.MustParse("16Gi"), "pods": resource.MustParse("110")}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux"}},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room,
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			NodeInfo: corev1.NodeSystemInfo{
				KubeletVersion: "v" + release, OperatingSystem: "linux", Architecture: "amd64", OSImage: "Ubuntu 24.04.1 LTS",
				KernelVersion: "6.8.0-51-generic", ContainerRuntimeVersion: "containerd://2.0.1",
			},
		},
	}
}

// ControlPlaneNode is a Node with kubeadm's label and taint.
func ControlPlaneNode(name, release string) *corev1.Node {
	const role = "node-role.kubernetes.io/control-plane"
	node := Node(name, release)
	node.Labels[role], node.Spec.Taints = "", []corev1.Taint{{Key: role, Effect: corev1.TaintEffectNoSchedule}}
	return node
}

// AddNodes registers nodes.
func (s *Server) AddNodes(ctx context.Context, nodes ...*corev1.Node) error {
	for _, node := range nodes {
		if _, err := s.Client.CoreV1().Nodes().Create(ctx, node, metav1.CreateOptions{FieldManager: "kubelet"}); err != nil {
			return err
		}
	}
	return nil
}
