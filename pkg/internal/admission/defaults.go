package admission

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// defaultRequests gives every limit a request. The server does this to pods, but not to templates.
func defaultRequests(spec *corev1.PodSpec) {
	for container := range cluster.Containers(spec) {
		container.Resources.Requests = withDefaults(container.Resources.Requests, container.Resources.Limits)
	}
	if spec.Resources == nil || len(spec.Resources.Limits) == 0 {
		return
	}
	summed := resourcehelper.AggregateContainerRequests(&corev1.Pod{Spec: *spec}, resourcehelper.PodResourcesOptions{})
	maps.DeleteFunc(summed, func(name corev1.ResourceName, _ resource.Quantity) bool {
		return name != corev1.ResourceCPU && name != corev1.ResourceMemory
	})
	spec.Resources = new(*spec.Resources)
	spec.Resources.Requests = withDefaults(withDefaults(spec.Resources.Requests, summed), spec.Resources.Limits)
}

// withDefaults fills what the list lacks. It copies the list before it first writes to it.
func withDefaults(list, defaults corev1.ResourceList) corev1.ResourceList {
	filled := list
	for name, quantity := range defaults {
		if _, set := list[name]; set {
			continue
		}
		if len(filled) == len(list) {
			filled = make(corev1.ResourceList, len(list)+len(defaults))
			maps.Copy(filled, list)
		}
		filled[name] = quantity
	}
	return filled
}

// mergeLabelKeys writes the pod's own label values into the affinity terms that ask for them.
func mergeLabelKeys(spec *corev1.PodSpec, own labels.Set) {
	if !slices.ContainsFunc(affinityTerms(spec.Affinity), func(term *corev1.PodAffinityTerm) bool {
		return len(term.MatchLabelKeys)+len(term.MismatchLabelKeys) > 0
	}) {
		return
	}
	spec.Affinity = spec.Affinity.DeepCopy()
	for _, term := range affinityTerms(spec.Affinity) {
		require := func(keys []string, operator metav1.LabelSelectorOperator) {
			for _, key := range keys {
				if value, labelled := own[key]; labelled && term.LabelSelector != nil {
					term.LabelSelector.MatchExpressions = append(term.LabelSelector.MatchExpressions,
						metav1.LabelSelectorRequirement{Key: key, Operator: operator, Values: []string{value}})
				}
			}
		}
		require(term.MatchLabelKeys, metav1.LabelSelectorOpIn)
		require(term.MismatchLabelKeys, metav1.LabelSelectorOpNotIn)
	}
}

func affinityTerms(affinity *corev1.Affinity) []*corev1.PodAffinityTerm {
	var terms []*corev1.PodAffinityTerm
	collect := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for i := range required {
			terms = append(terms, &required[i])
		}
		for i := range preferred {
			terms = append(terms, &preferred[i].PodAffinityTerm)
		}
	}
	if affinity != nil && affinity.PodAffinity != nil {
		collect(affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if affinity != nil && affinity.PodAntiAffinity != nil {
		collect(affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	return terms
}
