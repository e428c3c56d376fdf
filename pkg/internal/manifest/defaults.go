package manifest

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/redact"
)

// omit clears a value that is the default.
func omit[T comparable](value *T, defaultValue T) {
	if *value == defaultValue {
		*value = *new(T)
	}
}

func omitPointer[T comparable](value **T, defaultValue T) {
	if *value != nil && **value == defaultValue {
		*value = nil
	}
}

// settleDefaults spells each default as kubeadm does: some written out, and most left out. Two pods that are
// equal afterwards have the same hash in the kubelet.
func settleDefaults(pod *corev1.Pod) {
	spec := &pod.Spec
	omit(&spec.DNSPolicy, corev1.DNSClusterFirst)
	omit(&spec.RestartPolicy, corev1.RestartPolicyAlways)
	omit(&spec.SchedulerName, corev1.DefaultSchedulerName)
	omitPointer(&spec.EnableServiceLinks, true)
	omitPointer(&spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	if spec.SecurityContext != nil && spec.SecurityContext.Size() == 0 {
		spec.SecurityContext = nil
	}
	for _, volume := range spec.Volumes {
		if volume.HostPath != nil {
			omitPointer(&volume.HostPath.Type, corev1.HostPathUnset)
		}
	}
	for c := range cluster.Containers(spec) {
		settleContainer(c, spec.HostNetwork)
	}
}

func settleContainer(c *corev1.Container, hostNetwork bool) {
	omit(&c.TerminationMessagePath, corev1.TerminationMessagePathDefault)
	omit(&c.TerminationMessagePolicy, corev1.TerminationMessageReadFile)
	if cmp.Or(cluster.ImageTag(c.Image), "latest") == "latest" {
		c.ImagePullPolicy = cmp.Or(c.ImagePullPolicy, corev1.PullAlways)
	}
	c.ImagePullPolicy = cmp.Or(c.ImagePullPolicy, corev1.PullIfNotPresent)
	for i, port := range c.Ports {
		if c.Ports[i].Protocol = cmp.Or(port.Protocol, corev1.ProtocolTCP); hostNetwork {
			omit(&c.Ports[i].HostPort, port.ContainerPort)
		}
	}
	for _, variable := range c.Env {
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil {
			omit(&from.FieldRef.APIVersion, "v1")
		}
	}
	for _, probe := range []*corev1.Probe{c.LivenessProbe, c.ReadinessProbe, c.StartupProbe} {
		if probe == nil {
			continue
		}
		omit(&probe.SuccessThreshold, 1)
		omit(&probe.TimeoutSeconds, 1)
		probe.PeriodSeconds, probe.FailureThreshold = cmp.Or(probe.PeriodSeconds, 10), cmp.Or(probe.FailureThreshold, 3)
		if get := probe.HTTPGet; get != nil {
			get.Path, get.Scheme = cmp.Or(get.Path, "/"), cmp.Or(get.Scheme, corev1.URISchemeHTTP)
		}
	}
	// A limit implies an equal request. Those that kubeadm writes are kept, so that they do not look removed.
	for name, limit := range c.Resources.Limits {
		written := name == corev1.ResourceCPU || name == corev1.ResourceMemory && c.Name == cluster.Etcd
		if request, set := c.Resources.Requests[name]; set && !written && request.Cmp(limit) == 0 {
			delete(c.Resources.Requests, name)
		}
	}
}

// dropAdmitted takes out what the kubelet and admission give every static pod. These do count toward the hash.
func dropAdmitted(pod *corev1.Pod) {
	omitPointer(&pod.Spec.PreemptionPolicy, corev1.PreemptLowerPriority)
	pod.Spec.Tolerations = slices.DeleteFunc(pod.Spec.Tolerations, func(t corev1.Toleration) bool {
		return t == corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute}
	})
}

func dropClassPriority(pod *corev1.Pod) {
	if priority := ptr.Deref(pod.Spec.Priority, 0); priority == 0 || priority == kubeadm.CriticalPriority {
		pod.Spec.Priority = nil
	}
}

// normal returns a copy in which only what makes a difference to the running pod is left.
func normal(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	settleDefaults(pod)
	dropAdmitted(pod)
	dropClassPriority(pod)
	delete(pod.Annotations, restartAnnotation)
	pod.Status = corev1.PodStatus{}
	for c := range cluster.Containers(&pod.Spec) {
		slices.SortStableFunc(c.Env, func(a, b corev1.EnvVar) int { return cmp.Compare(a.Name, b.Name) })
	}
	return pod
}

// shown is the text that diffs are made from.
func shown(pod *corev1.Pod) string {
	return redact.URLs(field.YAML(field.Of("status").Set(field.From(normal(pod)), nil)))
}
