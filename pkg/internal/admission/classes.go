package admission

import (
	"maps"
	"slices"
	"strings"

	schedulingv1 "k8s.io/api/scheduling/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

func (c *Chain) applyPriority(pod *request) *Rejection {
	name := pod.Spec.PriorityClassName
	class := c.snapshot.PriorityClasses.Get("", name)
	if name == "" {
		class = c.defaultPriorityClass()
	}
	switch {
	case class != nil:
		pod.Spec.PriorityClassName, pod.Spec.Priority = class.Name, &class.Value
		if class.PreemptionPolicy != nil {
			pod.Spec.PreemptionPolicy = class.PreemptionPolicy
		}
	case name != "" && !strings.HasPrefix(name, "system-") && c.snapshot.Has(cluster.PriorityClasses):
		return reject("Create the PriorityClass again, or take priorityClassName out of the template.",
			"its PriorityClass %s no longer exists", name)
	}
	return nil
}

func (c *Chain) defaultPriorityClass() *schedulingv1.PriorityClass {
	var lowest *schedulingv1.PriorityClass
	for _, class := range c.snapshot.PriorityClasses.All() {
		if class.GlobalDefault && (lowest == nil || class.Value < lowest.Value) {
			lowest = class
		}
	}
	return lowest
}

func (c *Chain) applyRuntimeClass(pod *request) *Rejection {
	if pod.Spec.RuntimeClassName == nil || !c.snapshot.Has(cluster.RuntimeClasses) {
		return nil
	}
	class := c.snapshot.RuntimeClasses.Get("", *pod.Spec.RuntimeClassName)
	if class == nil {
		return reject("Create the RuntimeClass again, or take runtimeClassName out of the template.",
			"its RuntimeClass %s no longer exists", *pod.Spec.RuntimeClassName)
	}
	if class.Overhead != nil {
		pod.Spec.Overhead = class.Overhead.PodFixed
	}
	if class.Scheduling == nil {
		return nil
	}
	selector := map[string]string{}
	maps.Copy(selector, pod.Spec.NodeSelector)
	for _, key := range slices.Sorted(maps.Keys(class.Scheduling.NodeSelector)) {
		if own, set := selector[key]; set && own != class.Scheduling.NodeSelector[key] {
			return reject("Make the two node selectors agree.", "its node selector on %s conflicts with that of RuntimeClass %s", key, class.Name)
		}
		selector[key] = class.Scheduling.NodeSelector[key]
	}
	pod.Spec.NodeSelector, pod.Spec.Tolerations = selector, slices.Concat(pod.Spec.Tolerations, class.Scheduling.Tolerations)
	return nil
}
