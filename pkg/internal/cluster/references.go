package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// dependsOn reports whether it matters that a dump leaves a kind out. Some kinds act on pods unasked, such as
// budgets and quotas. Others only act through a reference, and without one nothing is missed.
func (s *Snapshot) dependsOn(kind Kind) bool {
	switch kind {
	case Deployments, ReplicaSets, ReplicationControllers, StatefulSets, DaemonSets, Jobs:
		pointsAtKind := func(owner *metav1.OwnerReference) bool {
			owning, known := OwnerKind(owner)
			return known && owning == kind
		}
		return s.anyPod(func(pod *Pod) bool {
			return pointsAtKind(pod.Owner) || pod.Controller != nil && pointsAtKind(pod.Controller.Owner)
		})
	case Claims, Volumes, StorageClasses, CSINodes:
		return s.anyPod(func(pod *Pod) bool {
			return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
				return v.PersistentVolumeClaim != nil || v.Ephemeral != nil
			})
		})
	case RuntimeClasses:
		return s.anyPod(func(pod *Pod) bool { return pod.Spec.RuntimeClassName != nil })
	case ServiceAccounts:
		return s.anyPod(func(pod *Pod) bool {
			return pod.Spec.ServiceAccountName != "" && pod.Spec.ServiceAccountName != "default"
		})
	case KubeadmConfig, KubeletConfig:
		return len(s.ControlPlanes()) > 0 || s.anyPod(func(pod *Pod) bool { return pod.Mirror() && pod.Labels["component"] == APIServer })
	default:
		return true
	}
}

func (s *Snapshot) anyPod(test func(*Pod) bool) bool { return slices.ContainsFunc(s.Pods.All(), test) }
