// Package admission predicts what the API server does with a pod that a controller creates: how it completes the
// spec, and whether it refuses it.
package admission

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/pod-security-admission/policy"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// Rejection is why a pod would be refused, and what would let it in.
type Rejection struct{ Reason, Fix string }

func reject(fix, format string, args ...any) *Rejection {
	return &Rejection{Reason: fmt.Sprintf(format, args...), Fix: fix}
}

// Chain is the admission of one cluster.
type Chain struct {
	snapshot    *cluster.Snapshot
	podSecurity policy.Evaluator
	// creation and eviction are the webhooks whose rules cover those requests.
	creation, eviction []*cluster.Webhook
}

// NewChain prepares the admission that a snapshot shows.
func NewChain(snapshot *cluster.Snapshot) *Chain {
	chain := &Chain{snapshot: snapshot, podSecurity: newPodSecurity(snapshot)}
	for _, webhook := range snapshot.Webhooks {
		if webhook.Intercepts("") {
			chain.creation = append(chain.creation, webhook)
		}
		if webhook.Intercepts("eviction") {
			chain.eviction = append(chain.eviction, webhook)
		}
	}
	return chain
}

// Admit returns the spec as the server would store it. It leaves out quotas and webhooks, whose answers
// change during a drain. The template is not modified.
// The template's Spec must be from Inherit, and becomes the result.
func (c *Chain) Admit(namespace string, template cluster.Template) (*corev1.PodSpec, *Rejection) {
	pod := &request{namespace: namespace, Template: template}
	containers := pod.Spec.Containers
	pod.Spec.InitContainers, pod.Spec.Containers = slices.Clone(pod.Spec.InitContainers), slices.Clone(pod.Spec.Containers)
	defaultRequests(pod.Spec)
	mergeLabelKeys(pod.Spec, pod.Labels)
	for _, step := range []func(*request) *Rejection{
		c.checkNamespace, c.applyLimitRanges, c.checkServiceAccount, c.applyPriority, c.applyRuntimeClass, c.checkPodSecurity,
	} {
		if rejection := step(pod); rejection != nil {
			return nil, rejection
		}
	}
	if slices.EqualFunc(pod.Spec.Containers, containers, sameResources) {
		pod.Spec.Containers = containers // The copy would be kept for as long as the result.
	}
	return pod.Spec, nil
}

// sameResources relies on admission changing nothing else of a container, and only ever adding.
func sameResources(a, b corev1.Container) bool {
	return len(a.Resources.Requests) == len(b.Resources.Requests) && len(a.Resources.Limits) == len(b.Resources.Limits)
}

// request is a pod on its way through admission. Its Spec and container lists are its own; the maps and
// pointers below them are still shared with the template.
type request struct {
	namespace string
	cluster.Template
}

func (c *Chain) checkNamespace(pod *request) *Rejection {
	if namespace := c.snapshot.Namespaces.Get("", pod.namespace); namespace != nil && namespace.DeletionTimestamp != nil {
		return reject("Let the namespace's deletion finish first.", "namespace %s is being deleted", pod.namespace)
	}
	return nil
}

func (c *Chain) checkServiceAccount(pod *request) *Rejection {
	name, accounts := pod.Spec.ServiceAccountName, &c.snapshot.ServiceAccounts
	// Every namespace has its default account, so a snapshot without it has left the accounts out.
	if name == "" || !c.snapshot.Has(cluster.ServiceAccounts) || accounts.Get(pod.namespace, "default") == nil || accounts.Get(pod.namespace, name) != nil {
		return nil
	}
	return reject("Create the ServiceAccount again, with its role bindings.", "its ServiceAccount %s no longer exists", name)
}

// CreationWebhooks returns the webhooks that would be called to create the pod.
func (c *Chain) CreationWebhooks(pod *cluster.Pod) []*cluster.Webhook {
	return c.called(c.creation, pod.Namespace, pod.Labels)
}

// EvictionWebhooks returns the webhooks that would be called to evict the pod. Their object selectors see the
// Eviction, which has no labels.
func (c *Chain) EvictionWebhooks(pod *cluster.Pod) []*cluster.Webhook {
	return c.called(c.eviction, pod.Namespace, nil)
}

func (c *Chain) called(webhooks []*cluster.Webhook, namespace string, objectLabels labels.Set) []*cluster.Webhook {
	var called []*cluster.Webhook
	for _, webhook := range webhooks {
		if webhook.Namespaces.Matches(c.snapshot.NamespaceLabels(namespace)) && webhook.Objects.Matches(objectLabels) {
			called = append(called, webhook)
		}
	}
	return called
}
