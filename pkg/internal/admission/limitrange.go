package admission

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
)

func (c *Chain) applyLimitRanges(pod *request) *Rejection {
	ranges := c.snapshot.LimitRanges.In(pod.namespace)
	for _, limitRange := range ranges {
		// Within one LimitRange, the last default for a resource wins.
		for _, item := range slices.Backward(limitRange.Spec.Limits) {
			if item.Type != corev1.LimitTypeContainer {
				continue
			}
			for container := range cluster.Containers(pod.Spec) {
				container.Resources.Limits = withDefaults(container.Resources.Limits, item.Default)
				container.Resources.Requests = withDefaults(container.Resources.Requests, item.DefaultRequest)
			}
		}
	}
	for _, limitRange := range ranges {
		for _, item := range limitRange.Spec.Limits {
			if breach := breachOf(item, pod.Spec); breach != "" {
				return reject("Change the template's resources, or the range: kubectl edit limitrange "+shell.Join("-n", pod.namespace, limitRange.Name),
					"LimitRange %s refuses it: %s", limitRange.Name, breach)
			}
		}
	}
	return nil
}

func breachOf(item corev1.LimitRangeItem, spec *corev1.PodSpec) string {
	switch item.Type {
	case corev1.LimitTypePod:
		pod, options := &corev1.Pod{Spec: *spec}, resourcehelper.PodResourcesOptions{ExcludeOverhead: true}
		return outOfRange(item, "the pod", resourcehelper.PodRequests(pod, options), resourcehelper.PodLimits(pod, options))
	case corev1.LimitTypeContainer:
		for container := range cluster.Containers(spec) {
			if breach := outOfRange(item, "container "+container.Name, container.Resources.Requests, container.Resources.Limits); breach != "" {
				return breach
			}
		}
	default:
	}
	return ""
}

func outOfRange(item corev1.LimitRangeItem, subject string, requests, limits corev1.ResourceList) string {
	for _, name := range sortedNames(item.Min, item.Max, item.MaxLimitRequestRatio, item.Default) {
		request, requested := requests[name]
		limit, limited := limits[name]
		least, hasLeast := item.Min[name]
		most, hasMost := item.Max[name]
		ratio, hasRatio := item.MaxLimitRequestRatio[name]
		switch {
		case requested && limited && request.Cmp(limit) > 0:
			return fmt.Sprintf("%s requests %s %s, above the default limit of %s", subject, &request, name, &limit)
		case hasLeast && (!requested || request.Cmp(least) < 0):
			return fmt.Sprintf("%s must request at least %s %s", subject, &least, name)
		case hasMost && (!limited || limit.Cmp(most) > 0 || request.Cmp(most) > 0):
			return fmt.Sprintf("%s must have a %s limit of at most %s", subject, name, &most)
		case hasRatio && (request.IsZero() || limit.IsZero() || 1000*limit.AsApproximateFloat64()/request.AsApproximateFloat64() > float64(ratio.MilliValue())+1e-6):
			return fmt.Sprintf("%s must have a %s limit of at most %s times its request", subject, name, &ratio)
		}
	}
	return ""
}

func sortedNames(lists ...corev1.ResourceList) []corev1.ResourceName {
	var names []corev1.ResourceName
	for _, list := range lists {
		names = slices.AppendSeq(names, maps.Keys(list))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
