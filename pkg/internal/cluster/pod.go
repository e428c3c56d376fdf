package cluster

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Template is what pods of one controller have in common. Equal parts are shared, so none may be changed.
type Template struct {
	Labels      labels.Set
	Annotations map[string]string
	// Spec keeps only what placement, admission and the rules look at.
	Spec *corev1.PodSpec
}

// Pod is a trimmed pod.
type Pod struct {
	Namespace, Name string
	Template
	// Owner is the pod's controller reference. Controller is its target, if that is a known kind and exists.
	Owner      *metav1.OwnerReference
	Controller *Workload
	Finalizers []string
	Node       string
	// Nominated is the node that the scheduler is clearing for a pending pod.
	Nominated   string
	Phase       corev1.PodPhase
	Started     int64
	Ready       bool
	Terminating bool
}

// Object names the pod.
func (p *Pod) Object() report.Object { return Pods.Object(p.Namespace, p.Name) }

// Finished reports whether the pod has run to its end.
func (p *Pod) Finished() bool {
	return p.Phase == corev1.PodSucceeded || p.Phase == corev1.PodFailed
}

// Active reports whether the pod is running or on its way to running.
func (p *Pod) Active() bool { return !p.Finished() && !p.Terminating }

// Serving reports whether the pod counts as healthy for a budget and as a backend for a Service.
func (p *Pod) Serving() bool { return p.Ready && p.Active() }

// Mirror reports whether the pod stands for a static pod.
func (p *Pod) Mirror() bool {
	_, mirror := p.Annotations[corev1.MirrorPodAnnotationKey]
	return mirror
}

// Priority is the pod's resolved priority.
func (p *Pod) Priority() int32 {
	if p.Spec.Priority == nil {
		return 0
	}
	return *p.Spec.Priority
}

// Workload names the pod's topmost built-in controller, or the pod itself if it has none.
func (p *Pod) Workload() report.Object {
	if p.Controller == nil {
		return p.Object()
	}
	return p.Controller.TopObject()
}

// AddPod is Add for a pod. It returns the trimmed spec, which a later call may give for a pod of the same spec, if
// CanShare holds for both. That pod then needs no more of its own spec than its node.
func (b *Builder) AddPod(pod *corev1.Pod, spec *corev1.PodSpec) *corev1.PodSpec {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.addPod(pod, spec)
}

// CanShare reports whether trimming takes nothing from the pod but its spec.
func CanShare(pod *corev1.Pod, spec *corev1.PodSpec) bool {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	kind, _ := OwnerKind(metav1.GetControllerOfNoCopy(pod))
	resizing := false
	eachRaise(pod, spec, func(corev1.ResourceList, corev1.ResourceName, resource.Quantity) { resizing = true })
	return !mirror && kind != DaemonSets && !resizing
}

func (b *Builder) addPod(pod *corev1.Pod, spec *corev1.PodSpec) *corev1.PodSpec {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	if mirror && len(pod.Spec.Containers) > 0 {
		whole := pod.DeepCopy()
		whole.ManagedFields = nil
		b.snapshot.MirrorPods.put(pod.Namespace, pod.Name, whole)
	}
	trimmed := b.shared.podSlab.keep(Pod{
		Namespace:   b.shared.text(pod.Namespace),
		Name:        b.shared.names.keep(pod.Name),
		Owner:       b.shared.owner(metav1.GetControllerOfNoCopy(pod)),
		Node:        b.shared.text(pod.Spec.NodeName),
		Nominated:   pod.Status.NominatedNodeName,
		Phase:       corev1.PodPhase(b.shared.text(string(pod.Status.Phase))),
		Finalizers:  pod.Finalizers,
		Terminating: pod.DeletionTimestamp != nil,
	})
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			trimmed.Ready = condition.Status == corev1.ConditionTrue
		}
	}
	if pod.Status.StartTime != nil {
		trimmed.Started = pod.Status.StartTime.Unix()
	}
	if spec != nil {
		trimmed.Template = b.templateWith(&pod.ObjectMeta, spec)
	} else {
		eachRaise(pod, &pod.Spec, func(requests corev1.ResourceList, name corev1.ResourceName, to resource.Quantity) {
			requests[name] = to
		})
		pod.Spec.NodeName = ""
		if kind, known := OwnerKind(trimmed.Owner); known && kind == DaemonSets && pod.Spec.Affinity != nil {
			// It names the node, so no two pods of the DaemonSet could share a spec.
			pod.Spec.Affinity.NodeAffinity = nil
		}
		trimmed.Template = b.template(&pod.ObjectMeta, &pod.Spec, mirror)
	}
	b.snapshot.Pods.put(trimmed.Namespace, trimmed.Name, trimmed)
	return trimmed.Spec
}

// eachRaise finds where a pod that is being resized in place holds more than it asks for. It counts at the larger size.
func eachRaise(pod *corev1.Pod, spec *corev1.PodSpec, raise func(corev1.ResourceList, corev1.ResourceName, resource.Quantity)) {
	for _, status := range pod.Status.ContainerStatuses {
		for i := range spec.Containers {
			if spec.Containers[i].Name != status.Name {
				continue
			}
			requests := spec.Containers[i].Resources.Requests
			for name, allocated := range status.AllocatedResources {
				if requested, ok := requests[name]; ok && allocated.Cmp(requested) > 0 {
					raise(requests, name, allocated)
				}
			}
		}
	}
}
