package admission

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// Inherit returns a template's spec with what admission that cannot be read from the API gave to the pod that is
// being replaced, since it will give the same again. Where the template has changed since that pod was made,
// what a webhook did can no longer be told from that change, and only added containers are carried over.
func (c *Chain) Inherit(template *corev1.PodSpec, old *cluster.Pod, templateUnchanged bool) *corev1.PodSpec {
	spec := new(*template)
	spec.Priority = old.Spec.Priority // It stands only if its class cannot be read.
	if spec.PriorityClassName == "" && c.snapshot.Has(cluster.PriorityClasses) {
		spec.Priority = nil
	}
	if slices.ContainsFunc(c.CreationWebhooks(old), func(w *cluster.Webhook) bool { return w.Mutating }) {
		if templateUnchanged {
			mutated := *old.Spec
			mutated.NodeName, mutated.SchedulingGates, mutated.Priority = spec.NodeName, nil, spec.Priority
			return &mutated
		}
		spec.InitContainers = withInjected(spec.InitContainers, old.Spec.InitContainers)
		spec.Containers = withInjected(spec.Containers, old.Spec.Containers)
	}
	var annotations map[string]string
	if namespace := c.snapshot.Namespaces.Get("", old.Namespace); namespace != nil {
		annotations = namespace.Annotations
	}
	_, namespaceTolerates := annotations["scheduler.alpha.kubernetes.io/defaultTolerations"]
	for _, toleration := range old.Spec.Tolerations {
		if namespaceTolerates || asksFor(spec, corev1.ResourceName(toleration.Key)) {
			spec.Tolerations = append(slices.Clip(spec.Tolerations), toleration)
		}
	}
	for pair := range strings.SplitSeq(annotations["scheduler.alpha.kubernetes.io/node-selector"], ",") {
		// The old pod shows whether the PodNodeSelector plugin is on.
		if key, value, _ := strings.Cut(strings.TrimSpace(pair), "="); key != "" && old.Spec.NodeSelector[key] == value {
			selector := map[string]string{key: value}
			maps.Copy(selector, spec.NodeSelector)
			spec.NodeSelector = selector
		}
	}
	return spec
}

func withInjected(own, old []corev1.Container) []corev1.Container {
	all := slices.Clip(own)
	for _, container := range old {
		if !slices.ContainsFunc(own, func(c corev1.Container) bool { return c.Name == container.Name }) {
			all = append(all, container)
		}
	}
	return all
}

// asksFor finds the extended resources, such as GPUs, whose taints ExtendedResourceToleration tolerates.
func asksFor(spec *corev1.PodSpec, name corev1.ResourceName) bool {
	for container := range cluster.Containers(spec) {
		if _, limited := container.Resources.Limits[name]; limited {
			return true
		}
	}
	return false
}
