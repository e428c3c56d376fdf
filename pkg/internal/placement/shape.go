package placement

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// shape is what the scheduler derives from a pod's spec, worked out once for all the pods that share it.
type shape struct {
	demand
	hostPorts []corev1.ContainerPort
	// repels holds the required anti-affinity terms, which bind both this pod and those that come later.
	repels []*repeller

	// The rest is only needed to place a pod or to count a node's volumes, and is filled on first use.
	admitter    *admitter
	volumes     *volumeNeeds
	constraints []constraint
}

type shapeKey struct {
	spec      *corev1.PodSpec
	namespace string
}

func (s *State) shapeOf(pod *cluster.Pod) *shape {
	key := shapeKey{pod.Spec, pod.Namespace}
	if known := s.shapes[key]; known != nil {
		return known
	}
	shape := &shape{demand: s.resources.demandOf(pod.Spec)}
	for _, container := range pod.Spec.InitContainers {
		if container.RestartPolicy != nil && *container.RestartPolicy == corev1.ContainerRestartPolicyAlways {
			shape.hostPorts = append(shape.hostPorts, container.Ports...)
		}
	}
	for _, container := range pod.Spec.Containers {
		shape.hostPorts = append(shape.hostPorts, container.Ports...)
	}
	if affinity := pod.Spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		for _, term := range affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
			shape.repels = append(shape.repels, s.repellers.intern(s.newTerm(pod.Namespace, term)))
		}
	}
	s.shapes[key] = shape
	return shape
}

func (n *Node) hasFreePorts(wanted []corev1.ContainerPort) bool {
	for _, port := range wanted {
		for _, resident := range n.pods {
			for _, used := range resident.shape.hostPorts {
				if portsClash(port, used) {
					return false
				}
			}
		}
	}
	return true
}

func portsClash(a, b corev1.ContainerPort) bool {
	const anyAddress = "0.0.0.0"
	addressA, addressB := cmp.Or(a.HostIP, anyAddress), cmp.Or(b.HostIP, anyAddress)
	return a.HostPort == b.HostPort && cmp.Or(a.Protocol, corev1.ProtocolTCP) == cmp.Or(b.Protocol, corev1.ProtocolTCP) &&
		(addressA == addressB || addressA == anyAddress || addressB == anyAddress)
}
