package source

import (
	"crypto/sha256"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// podReader decodes each distinct spec once. The pods of one controller differ in little but their node.
type podReader struct {
	builder *cluster.Builder
	specs   map[[sha256.Size]byte]*corev1.PodSpec
	// These are reused, since the builder keeps none of them.
	pod          corev1.Pod
	rest, shared []byte
}

func newPodReader(builder *cluster.Builder) *podReader {
	return &podReader{builder: builder, specs: map[[sha256.Size]byte]*corev1.PodSpec{}}
}

const (
	podSpecField  = 2
	nodeNameField = 10
)

var (
	withoutSpec, jsonWithoutSpec = pruning{podSpecField: omit}, document.Pruning{"spec": nil}
	withoutNode, jsonWithoutNode = pruning{nodeNameField: omit}, document.Pruning{"nodeName": nil}
)

// split fills shared with the pod's spec but for its node, and rest with all but the spec.
func (p *podReader) split(pod item) (node string) {
	if pod.protobuf {
		spec := child(pod.data, podSpecField)
		p.shared, p.rest = withoutNode.apply(p.shared[:0], spec), withoutSpec.apply(p.rest[:0], pod.data)
		return string(child(spec, nodeNameField))
	}
	spec := document.Member(pod.data, "spec")
	p.shared, p.rest = jsonWithoutNode.Apply(p.shared[:0], spec), jsonWithoutSpec.Apply(p.rest[:0], pod.data)
	name := document.Member(spec, "nodeName")
	if len(name) > 0 && name[0] != '"' {
		p.shared = append(p.shared, name...) // It then matches no known spec, and the decoder judges it.
	}
	return document.Unquote(name)
}

func (p *podReader) decode(pod item) error {
	p.pod = corev1.Pod{}
	return pod.decode(&p.pod)
}

// add takes a pruned pod. It shows the pod to look before the builder trims it.
func (p *podReader) add(pod item, look func(*corev1.Pod) error) error {
	node := p.split(pod)
	key := sha256.Sum256(p.shared)
	known := p.specs[key]
	if known != nil && p.decode(item{p.rest, pod.protobuf}) == nil && cluster.CanShare(&p.pod, known) {
		p.pod.Spec.NodeName = node
	} else {
		known = nil
		if err := p.decode(pod); err != nil {
			return err
		}
	}
	if err := look(&p.pod); err != nil {
		return err
	}
	fresh := known == nil && cluster.CanShare(&p.pod, &p.pod.Spec)
	if kept := p.builder.AddPod(&p.pod, known); fresh {
		p.specs[key] = kept
	}
	return nil
}
