package cluster

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// BetaBudgets is the only version of Budgets that 1.20 serves. Its objects decode as policy/v1.
const BetaBudgets = "policy/v1beta1"

// Budget is a trimmed PodDisruptionBudget.
type Budget struct {
	APIVersion                   string
	Namespace, Name              string
	Generation                   int64
	Owner                        *metav1.OwnerReference
	Selector                     labels.Selector
	MinAvailable, MaxUnavailable *intstr.IntOrString
	AlwaysAllowUnready           bool
	Status                       policyv1.PodDisruptionBudgetStatus
}

// Object names the budget.
func (b *Budget) Object() report.Object {
	object := Budgets.Object(b.Namespace, b.Name)
	if b.APIVersion == BetaBudgets {
		object.APIVersion = BetaBudgets
	}
	return object
}

func (b *Builder) addBudget(budget *policyv1.PodDisruptionBudget) {
	selector := Selector(budget.Spec.Selector)
	if budget.APIVersion == BetaBudgets && selector.Empty() {
		selector = labels.Nothing() // The same selector matches every pod in policy/v1.
	}
	b.snapshot.Budgets.put(budget.Namespace, budget.Name, &Budget{
		APIVersion:         b.shared.text(budget.APIVersion),
		Namespace:          b.shared.text(budget.Namespace),
		Name:               budget.Name,
		Generation:         budget.Generation,
		Owner:              b.shared.owner(metav1.GetControllerOfNoCopy(budget)),
		Selector:           selector,
		MinAvailable:       budget.Spec.MinAvailable,
		MaxUnavailable:     budget.Spec.MaxUnavailable,
		AlwaysAllowUnready: ptr.Deref(budget.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow,
		Status:             budget.Status,
	})
}
