package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rules are those of this package, in the order of the manual.
var Rules = []rule.Rule{versionSkew, etcdVersion, apiServiceUnavailable, webhookUnavailable, endOfLife}

// Needs lists the kinds that Readiness reads.
var Needs = rule.Needs(Rules)

var apiServiceUnavailable = rule.Rule{
	ID:      "apiservice-unavailable",
	Summary: "An aggregated API is down",
	Why:     "While discovery is incomplete, namespaces cannot be deleted, the garbage collector and Helm falter, and its objects cannot be checked.",
	Fix:     "Mend its backend, or delete the APIService if its add-on is gone.",
	Needs:   []cluster.Kind{cluster.APIServices},
}

var webhookUnavailable = rule.Rule{
	ID:      "webhook-unavailable",
	Summary: "A fail-closed webhook has no ready backend",
	Why:     "Every request that it matches is refused. If those include new pods, no drained pod comes back, and kubeadm's own test Job cannot run.",
	Fix:     "Mend its backend, or delete the webhook configuration if its add-on is gone.",
	Needs:   []cluster.Kind{cluster.ValidatingWebhooks, cluster.MutatingWebhooks, cluster.Services, cluster.Pods},
}

var endOfLife = rule.Rule{
	ID:      "end-of-life",
	Summary: "The target gets no more patches from the Kubernetes project",
	Why:     "It is a note, since the way to a supported release leads through such ones, and a provider may support it for longer.",
	Fix:     "Plan the further hops with --to.",
}

// Readiness checks that the cluster is fit to start. config is kubeadm's, if it manages the cluster.
func Readiness(snapshot *cluster.Snapshot, upgrade release.Upgrade, config *kubeadm.Config, now time.Time) []report.Finding {
	return slices.Concat(rule.Unread(snapshot, Rules), checkSkew(snapshot, upgrade, config != nil), checkEtcd(snapshot, upgrade, config),
		checkNodes(snapshot), checkAPIServices(snapshot), checkWebhooks(snapshot), checkEndOfLife(upgrade, now))
}

func checkNodes(snapshot *cluster.Snapshot) []report.Finding {
	var findings []report.Finding
	for _, node := range snapshot.Nodes.All() {
		if cluster.NotReady(node) == nil {
			continue
		}
		draft := drain.NodeNotReady.Warning(cluster.Nodes.Object("", node.Name), "The node is not ready, so it can take no pods and may not take its upgrade.")
		if snapshot.IsControlPlane(node) {
			draft = drain.NodeNotReady.Blocker(cluster.Nodes.Object("", node.Name), "The node is not ready, and a control plane must be before any is upgraded.")
		}
		findings = append(findings, draft.On(node.Name).Fix("Mend it or remove it: %s", shell.Join("kubectl", "describe", "node/"+node.Name)))
	}
	return findings
}

func checkAPIServices(snapshot *cluster.Snapshot) []report.Finding {
	var findings []report.Finding
	for _, api := range snapshot.APIServices.All() {
		if available := meta.FindStatusCondition(api.Status.Conditions, "Available"); available != nil && available.Status != metav1.ConditionTrue {
			findings = append(findings, apiServiceUnavailable.Warning(cluster.APIServices.Object("", api.Name), "It is not available (%s): %s.", available.Reason, available.Message).
				Fix("Mend the Service %s/%s, or if its add-on is gone: %s", api.Spec.Service.Namespace, api.Spec.Service.Name, shell.Join("kubectl", "delete", "apiservice/"+api.Name)))
		}
	}
	return findings
}

func checkWebhooks(snapshot *cluster.Snapshot) []report.Finding {
	var findings []report.Finding
	for _, webhook := range snapshot.Webhooks {
		if !webhook.FailsClosed || webhook.Service == nil || len(webhook.Rules) == 0 || !snapshot.Has(cluster.Services, cluster.Pods) {
			continue
		}
		problem, service := "does not exist", snapshot.Services.Get(webhook.Service.Namespace, webhook.Service.Name)
		if service != nil {
			if problem = "has no ready pod"; service.Selector == nil || slices.ContainsFunc(snapshot.Pods.In(service.Namespace), func(pod *cluster.Pod) bool {
				return pod.Serving() && service.Selector.Matches(pod.Labels)
			}) {
				continue
			}
		}
		severity, refused := report.Warning, "every request that it matches"
		if webhook.Intercepts("") {
			severity, refused = report.Blocker, "the new pods that it matches"
		}
		findings = append(findings, webhookUnavailable.Say(severity, webhook.Configuration, "The Service %s/%s of the webhook %s %s, so the API server refuses %s.",
			webhook.Service.Namespace, webhook.Service.Name, webhook.Name, problem, refused).At("webhooks[name="+webhook.Name+"]").
			Fix("Get its backend ready, or delete the configuration if its add-on is gone."))
	}
	return findings
}

// lastDays is typed, from kubernetes.io/releases and endoflife.date.
var lastDays = map[uint]string{
	20: "2022-02-28", 21: "2022-06-28", 22: "2022-10-28", 23: "2023-02-28", 24: "2023-07-28", 25: "2023-10-27", 26: "2024-02-28",
	27: "2024-06-28", 28: "2024-10-28", 29: "2025-02-28", 30: "2025-07-15", 31: "2025-11-11", 32: "2026-02-28", 33: "2026-06-28",
	34: "2026-10-27", 35: "2027-02-28", 36: "2027-06-28", 37: "2027-10-28", 38: "2028-02-28",
}

func checkEndOfLife(upgrade release.Upgrade, now time.Time) []report.Finding {
	target, today := upgrade.Target().Version, now.UTC().Format(time.DateOnly)
	last, known := lastDays[target.Minor()]
	if !known || today <= last {
		return nil
	}
	supported := target.Minor()
	for lastDays[supported] != "" && lastDays[supported] < today {
		supported++
	}
	return []report.Finding{endOfLife.Note(report.Object{Kind: "Release", Name: release.Minor(target)}, "The target has had no patches since %s.", last).
		Fix("Go on to 1.%d or later.", supported)}
}
