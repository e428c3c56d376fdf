package admission

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/kubectl/pkg/util/qos"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
)

// Ledger follows the use of every quota while pods go and come.
type Ledger struct {
	snapshot *cluster.Snapshot
	used     map[*corev1.ResourceQuota]corev1.ResourceList
	// base is the ledger that this one is a trial of, if any.
	base *Ledger
}

// NewLedger starts from the use that the snapshot shows.
func (c *Chain) NewLedger() *Ledger { return &Ledger{snapshot: c.snapshot} }

// Trial goes on from this ledger, and changes it only if it is kept.
func (l *Ledger) Trial() *Ledger { return &Ledger{snapshot: l.snapshot, base: l} }

// Keep makes a trial final.
func (l *Ledger) Keep() { maps.Copy(l.base.used, l.used) }

// Release gives back what a deleted pod used.
func (l *Ledger) Release(pod *cluster.Pod) {
	for _, quota := range l.quotasOf(pod) {
		used := l.usedOf(quota)
		for name, amount := range usage(pod) {
			left := used[name].DeepCopy()
			left.Sub(amount)
			used[name] = left
		}
	}
}

// Charge counts a new pod against its quotas, unless one of them refuses it.
func (l *Ledger) Charge(pod *cluster.Pod) *Rejection {
	quotas := l.quotasOf(pod)
	if len(quotas) == 0 {
		return nil
	}
	asked := usage(pod)
	for _, quota := range quotas {
		edit := "kubectl edit resourcequota " + shell.Join("-n", quota.Namespace, quota.Name)
		for _, name := range sortedNames(quota.Spec.Hard) {
			if container := firstWithout(pod.Spec, name); container != "" {
				return reject("Set it in the template, or give the namespace a LimitRange with a default.",
					"quota %s requires %s, which container %s does not set", quota.Name, name, container)
			}
			amount, used, hard := asked[name], l.usedOf(quota)[name], quota.Spec.Hard[name]
			if total := sum(used, amount); !amount.IsZero() && total.Cmp(hard) > 0 {
				return reject("Raise the quota: "+edit, "exceeded quota %s: it asks for %s=%s, with %s of %s in use", quota.Name, name, &amount, &used, &hard)
			}
		}
	}
	for _, quota := range quotas {
		used := l.usedOf(quota)
		for name, amount := range asked {
			used[name] = sum(used[name], amount)
		}
	}
	return nil
}

func sum(a, b resource.Quantity) resource.Quantity {
	total := a.DeepCopy()
	total.Add(b)
	return total
}

func (l *Ledger) usedOf(quota *corev1.ResourceQuota) corev1.ResourceList {
	if used, known := l.used[quota]; known {
		return used
	}
	if l.used == nil {
		l.used = map[*corev1.ResourceQuota]corev1.ResourceList{}
	}
	l.used[quota] = l.opening(quota)
	return l.used[quota]
}

func (l *Ledger) opening(quota *corev1.ResourceQuota) corev1.ResourceList {
	switch {
	case l.base != nil:
		return l.base.usedOf(quota).DeepCopy()
	case quota.Status.Used != nil:
		return quota.Status.Used.DeepCopy()
	}
	used := corev1.ResourceList{} // The quota controller has not counted yet.
	for _, pod := range l.snapshot.Pods.In(quota.Namespace) {
		if inScope(quota, pod) {
			for name, amount := range usage(pod) {
				used[name] = sum(used[name], amount)
			}
		}
	}
	return used
}

func (l *Ledger) quotasOf(pod *cluster.Pod) []*corev1.ResourceQuota {
	var quotas []*corev1.ResourceQuota
	for _, quota := range l.snapshot.Quotas.In(pod.Namespace) {
		if inScope(quota, pod) {
			quotas = append(quotas, quota)
		}
	}
	return quotas
}

// usage gives what a pod uses under every name by which a quota can limit it.
func usage(pod *cluster.Pod) corev1.ResourceList {
	one := *resource.NewQuantity(1, resource.DecimalSI)
	used := corev1.ResourceList{"count/pods": one}
	if pod.Finished() {
		return used
	}
	used[corev1.ResourcePods] = one
	whole := &corev1.Pod{Spec: *pod.Spec}
	for name, amount := range resourcehelper.PodRequests(whole, resourcehelper.PodResourcesOptions{}) {
		used[name], used["requests."+name] = amount, amount
	}
	for name, amount := range resourcehelper.PodLimits(whole, resourcehelper.PodResourcesOptions{}) {
		if !strings.Contains(string(name), "/") { // Extended resources are limited by request only.
			used["limits."+name] = amount
		}
	}
	return used
}

// firstWithout names a container that leaves unset a CPU or memory figure that a quota limits.
func firstWithout(spec *corev1.PodSpec, limited corev1.ResourceName) string {
	side, name, qualified := strings.Cut(string(limited), ".")
	if !qualified {
		name = side
	}
	if name != "cpu" && name != "memory" || resourcehelper.IsPodLevelResourcesSet(&corev1.Pod{Spec: *spec}) {
		return ""
	}
	for container := range cluster.Containers(spec) {
		figures := container.Resources.Requests
		if side == "limits" {
			figures = container.Resources.Limits
		}
		if _, set := figures[corev1.ResourceName(name)]; !set {
			return container.Name
		}
	}
	return ""
}

func inScope(quota *corev1.ResourceQuota, pod *cluster.Pod) bool {
	for _, scope := range quota.Spec.Scopes {
		if !meets(pod.Spec, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists}) {
			return false
		}
	}
	return quota.Spec.ScopeSelector == nil || !slices.ContainsFunc(quota.Spec.ScopeSelector.MatchExpressions,
		func(scope corev1.ScopedResourceSelectorRequirement) bool { return !meets(pod.Spec, scope) })
}

func meets(spec *corev1.PodSpec, scope corev1.ScopedResourceSelectorRequirement) bool {
	switch scope.ScopeName {
	case corev1.ResourceQuotaScopeTerminating, corev1.ResourceQuotaScopeNotTerminating:
		return (spec.ActiveDeadlineSeconds != nil) == (scope.ScopeName == corev1.ResourceQuotaScopeTerminating)
	case corev1.ResourceQuotaScopeBestEffort, corev1.ResourceQuotaScopeNotBestEffort:
		return (qos.ComputePodQOS(&corev1.Pod{Spec: *spec}) == corev1.PodQOSBestEffort) == (scope.ScopeName == corev1.ResourceQuotaScopeBestEffort)
	case corev1.ResourceQuotaScopePriorityClass:
		if scope.Operator == corev1.ScopeSelectorOpIn || scope.Operator == corev1.ScopeSelectorOpNotIn {
			return slices.Contains(scope.Values, spec.PriorityClassName) == (scope.Operator == corev1.ScopeSelectorOpIn)
		}
		return (spec.PriorityClassName != "") == (scope.Operator == corev1.ScopeSelectorOpExists)
	case corev1.ResourceQuotaScopeCrossNamespacePodAffinity:
		return slices.ContainsFunc(affinityTerms(spec.Affinity), func(term *corev1.PodAffinityTerm) bool {
			return len(term.Namespaces) > 0 || term.NamespaceSelector != nil
		})
	default:
		return false
	}
}
