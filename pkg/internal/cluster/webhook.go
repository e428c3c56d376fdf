package cluster

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Webhook is one entry of a validating or mutating webhook configuration.
type Webhook struct {
	Configuration report.Object
	Name          string
	Mutating      bool
	FailsClosed   bool
	// Service is nil for a webhook that is called by URL.
	Service *admissionv1.ServiceReference
	Rules   []admissionv1.RuleWithOperations
	// Conditional is set where CEL match conditions narrow the rules further.
	Conditional         bool
	Namespaces, Objects labels.Selector
}

// Intercepts reports whether the webhook's rules cover creating a pod, or the given subresource of one.
func (w *Webhook) Intercepts(subresource string) bool {
	return slices.ContainsFunc(w.Rules, func(rule admissionv1.RuleWithOperations) bool {
		return ptr.Deref(rule.Scope, admissionv1.AllScopes) != admissionv1.ClusterScope &&
			covers(rule.Operations, admissionv1.Create) && covers(rule.APIGroups, "") && covers(rule.APIVersions, "v1") &&
			slices.ContainsFunc(rule.Resources, func(pattern string) bool {
				resource, sub, _ := strings.Cut(pattern, "/")
				return (resource == "pods" || resource == "*") && (sub == subresource || sub == "*")
			})
	})
}

func covers[T ~string](patterns []T, value T) bool {
	return slices.Contains(patterns, value) || slices.Contains(patterns, "*")
}

func (b *Builder) addValidatingWebhooks(configuration *admissionv1.ValidatingWebhookConfiguration) {
	var webhooks []*Webhook
	for _, w := range configuration.Webhooks {
		webhooks = append(webhooks, newWebhook(ValidatingWebhooks.Object("", configuration.Name), w))
	}
	b.webhooks.put(ValidatingWebhooks.Kind, configuration.Name, &webhooks)
}

func (b *Builder) addMutatingWebhooks(configuration *admissionv1.MutatingWebhookConfiguration) {
	var webhooks []*Webhook
	for _, w := range configuration.Webhooks {
		webhook := newWebhook(MutatingWebhooks.Object("", configuration.Name), admissionv1.ValidatingWebhook{
			Name: w.Name, ClientConfig: w.ClientConfig, Rules: w.Rules, FailurePolicy: w.FailurePolicy,
			NamespaceSelector: w.NamespaceSelector, ObjectSelector: w.ObjectSelector, MatchConditions: w.MatchConditions,
		})
		webhook.Mutating = true
		webhooks = append(webhooks, webhook)
	}
	b.webhooks.put(MutatingWebhooks.Kind, configuration.Name, &webhooks)
}

func newWebhook(configuration report.Object, w admissionv1.ValidatingWebhook) *Webhook {
	orEverything := func(selector *metav1.LabelSelector) labels.Selector {
		if selector == nil {
			return labels.Everything()
		}
		return Selector(selector)
	}
	return &Webhook{
		Configuration: configuration,
		Name:          w.Name,
		FailsClosed:   ptr.Deref(w.FailurePolicy, admissionv1.Fail) == admissionv1.Fail,
		Service:       w.ClientConfig.Service,
		Rules:         w.Rules,
		Conditional:   len(w.MatchConditions) > 0,
		Namespaces:    orEverything(w.NamespaceSelector),
		Objects:       orEverything(w.ObjectSelector),
	}
}
