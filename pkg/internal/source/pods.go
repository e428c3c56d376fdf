package source

import (
	"crypto/sha256"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// podReader decodes each distinct spec once. The pods of one controller differ in little but their node.
type podReader struct {
	builder      *cluster.Builder
	specs        map[[sha256.Size]byte]*corev1.PodSpec
	rest, shared []byte
}

const (
	podSpecField  = 2
	nodeNameField = 10
)

var (
	withoutSpec = pruning{podSpecField: nil}
	withoutNode = pruning{nodeNameField: nil}
)

// add takes a pruned pod. It shows the pod to glance before the builder trims it.
func (p *podReader) add(message []byte, glance func(*corev1.Pod)) error {
	spec := child(message, podSpecField)
	p.shared = withoutNode.apply(p.shared[:0], spec)
	key, pod := sha256.Sum256(p.shared), &corev1.Pod{}
	if known := p.specs[key]; known != nil {
		p.rest = withoutSpec.apply(p.rest[:0], message)
		if err := pod.Unmarshal(p.rest); err != nil {
			return err
		}
		if pod.Spec.NodeName = string(child(spec, nodeNameField)); cluster.CanShare(pod, known) {
			glance(pod)
			p.builder.AddPod(pod, known)
			return nil
		}
		pod = &corev1.Pod{}
	}
	if err := pod.Unmarshal(message); err != nil {
		return err
	}
	glance(pod)
	shareable := cluster.CanShare(pod, &pod.Spec)
	if kept := p.builder.AddPod(pod, nil); shareable {
		p.specs[key] = kept
	}
	return nil
}
