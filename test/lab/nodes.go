package lab

import (
	"context"
	"crypto/sha256"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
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

// AddMirrorPods registers static pod manifests as a node's kubelet would.
func (s *Server) AddMirrorPods(ctx context.Context, node string, manifests map[string]string) error {
	for _, text := range manifests {
		pod := &corev1.Pod{}
		if err := yaml.Unmarshal([]byte(text), pod); err != nil {
			return err
		}
		pod.Name, pod.Spec.NodeName = pod.Name+"-"+node, node
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute})
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, corev1.MirrorPodAnnotationKey, fmt.Sprintf("%.16x", sha256.Sum256([]byte(text))))
		if _, err := s.Client.CoreV1().Pods(pod.Namespace).Create(ctx, pod, metav1.CreateOptions{FieldManager: "kubelet"}); err != nil {
			return err
		}
	}
	return nil
}

// StoreKubeadmConfig makes the kubeadm-config ConfigMap.
func (s *Server) StoreKubeadmConfig(ctx context.Context, config string) error {
	stored := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "kubeadm-config"}, Data: map[string]string{"ClusterConfiguration": config}}
	_, err := s.Client.CoreV1().ConfigMaps(metav1.NamespaceSystem).Create(ctx, stored, metav1.CreateOptions{FieldManager: "kubeadm"})
	return err
}
