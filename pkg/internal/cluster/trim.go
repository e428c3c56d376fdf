package cluster

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// keptAnnotations are the prefixes of the pod annotations that a rule or admission reads.
var keptAnnotations = []string{
	corev1.MirrorPodAnnotationKey,
	corev1.SeccompPodAnnotationKey,
	corev1.SeccompContainerAnnotationKeyPrefix,
	corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix,
	"batch.kubernetes.io/job-index-failure-count",
	"cluster-autoscaler.kubernetes.io/safe-to-evict",
	"descheduler.alpha.kubernetes.io/",
	"karpenter.sh/do-not-",
}

// FrozenRegistry starts the name of an image that Kubernetes no longer updates.
const FrozenRegistry = "k8s.gcr.io/"

// template keeps the images only of what may be a part of Kubernetes, since they show its version.
func (b *Builder) template(meta *metav1.ObjectMeta, spec *corev1.PodSpec, ofKubernetes bool) Template {
	trimSpec(spec)
	for container := range Containers(spec) {
		if !ofKubernetes && !strings.HasPrefix(container.Image, FrozenRegistry) {
			container.Image = ""
		}
	}
	return b.templateWith(meta, b.shared.spec(spec))
}

func (b *Builder) templateWith(meta *metav1.ObjectMeta, trimmed *corev1.PodSpec) Template {
	maps.DeleteFunc(meta.Annotations, func(name, _ string) bool {
		return !slices.ContainsFunc(keptAnnotations, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	return Template{
		Labels:      b.shared.stringMap(meta.Labels),
		Annotations: b.shared.stringMap(meta.Annotations),
		Spec:        trimmed,
	}
}

// trimSpec drops what is large, differs between the pods of one controller, or may hold a credential.
func trimSpec(spec *corev1.PodSpec) {
	spec.Hostname, spec.Subdomain, spec.DeprecatedServiceAccount = "", "", ""
	spec.EphemeralContainers, spec.ImagePullSecrets, spec.HostAliases, spec.DNSConfig = nil, nil, nil, nil
	spec.Volumes = keep(spec.Volumes, func(v *corev1.Volume) bool {
		return v.ConfigMap == nil && v.Secret == nil && v.Projected == nil && v.DownwardAPI == nil
	})
	for container := range Containers(spec) {
		trimContainer(container, spec)
	}
}

func trimContainer(c *corev1.Container, spec *corev1.PodSpec) {
	c.Command, c.Args, c.Env, c.EnvFrom = nil, nil, nil, nil
	c.TerminationMessagePath, c.TerminationMessagePolicy, c.ImagePullPolicy = "", "", ""
	c.Ports = keep(c.Ports, func(port *corev1.ContainerPort) bool {
		if spec.HostNetwork && port.HostPort == 0 {
			port.HostPort = port.ContainerPort
		}
		return port.HostPort != 0
	})
	c.VolumeMounts = keep(c.VolumeMounts, func(mount *corev1.VolumeMount) bool {
		return slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool {
			return v.Name == mount.Name && (v.HostPath != nil || v.EmptyDir != nil)
		})
	})
	// Pod Security looks at probes and hooks only for a host that they name.
	for _, probe := range []**corev1.Probe{&c.LivenessProbe, &c.ReadinessProbe, &c.StartupProbe} {
		if *probe != nil && !namesHost((*probe).HTTPGet, (*probe).TCPSocket) {
			*probe = nil
		}
	}
	if c.Lifecycle != nil && !slices.ContainsFunc([]*corev1.LifecycleHandler{c.Lifecycle.PostStart, c.Lifecycle.PreStop},
		func(hook *corev1.LifecycleHandler) bool {
			return hook != nil && namesHost(hook.HTTPGet, hook.TCPSocket)
		}) {
		c.Lifecycle = nil
	}
}

func namesHost(get *corev1.HTTPGetAction, socket *corev1.TCPSocketAction) bool {
	return get != nil && get.Host != "" || socket != nil && socket.Host != ""
}

// keep filters into a new slice, so that the old one can be freed.
func keep[T any](items []T, wanted func(*T) bool) []T {
	var kept []T
	for i := range items {
		if wanted(&items[i]) {
			kept = append(kept, items[i])
		}
	}
	return kept
}

// Containers yields a spec's init containers and then its containers.
func Containers(spec *corev1.PodSpec) func(yield func(*corev1.Container) bool) {
	return func(yield func(*corev1.Container) bool) {
		for _, list := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

// trimMeta drops the bulky parts of metadata, among them the last-applied annotation.
func trimMeta(meta *metav1.ObjectMeta) {
	meta.ManagedFields = nil
	delete(meta.Annotations, corev1.LastAppliedConfigAnnotation)
}

func (b *Builder) trimClaim(claim *corev1.PersistentVolumeClaim) {
	claim.Labels, claim.Annotations, claim.Finalizers, claim.Status = nil, nil, nil, corev1.PersistentVolumeClaimStatus{}
	claim.Spec.Resources.Requests = b.shared.resourceList(claim.Spec.Resources.Requests)
}
