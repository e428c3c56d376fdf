package drain

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
)

var webhookKinds = []cluster.Kind{cluster.Pods, cluster.ValidatingWebhooks, cluster.MutatingWebhooks, cluster.Services, cluster.Namespaces}

var (
	podFinalizer = rule.Rule{
		ID: "pod-finalizer", Summary: "A finalizer keeps an evicted pod from going",
		Why: "The eviction is accepted, but kubectl drain waits until the pod is gone, and that takes some controller removing the finalizer. " +
			"Those that Kubernetes removes itself are not reported.",
		Fix:   "Check that the finalizer's controller runs, and not on this node. If it is gone for good, remove the finalizer.",
		Needs: []cluster.Kind{cluster.Pods},
	}
	podReturns = rule.Rule{
		ID: "pod-returns", Summary: "A replacement lands on the drained node again",
		Why:   "Its template names the node, or tolerates the cordon. The drain succeeds, and the pod is killed when the node restarts.",
		Fix:   "Take nodeName out of the template, or replace the blanket toleration with the ones that it needs.",
		Needs: replicated,
	}
	evictionWebhook = rule.Rule{
		ID: "eviction-webhook", Summary: "A webhook has a say in evictions",
		Why: "Its answer cannot be known without asking, so the drain is unknown. If it fails closed and has no ready backend, the drain fails: a blocker. " +
			"A catch-all policy webhook that fails open is a note.",
		Fix:   "Ask it with kubectl drain --dry-run=server, which needs permission to evict.",
		Needs: webhookKinds,
	}
	// NodeNotReady also applies where no drain is simulated.
	NodeNotReady = rule.Rule{
		ID: "node-not-ready", Summary: "A node is not ready",
		Why: "An evicted pod stays Terminating until its kubelet confirms that it has stopped, so the drain hangs for as long as the kubelet is away. " +
			"A warning if no pod has to leave.",
		Fix:   "Repair the node. If the machine is off for good, taint it node.kubernetes.io/out-of-service, or delete it.",
		Needs: []cluster.Kind{cluster.Nodes},
	}
)

func checkFinalizers(r *run, found *findings) {
	for _, pod := range r.pods {
		if len(pod.Finalizers) == 0 {
			continue
		}
		if names := foreignFinalizers(pod); len(names) > 0 {
			found.add(podFinalizer.Blocker(pod.Object(), "The drain waits for it to go, and the finalizer %s keeps it. This may clear by itself if a controller removes the finalizer, and is permanent if none does.",
				prose.List(names)).At("metadata.finalizers").On(pod.Node).
				Fix("Check that its controller runs on another node. If it is gone for good: kubectl patch pod %s --type=merge -p %s",
					podArguments(pod), shell.Quote(`{"metadata":{"finalizers":null}}`)))
		}
	}
}

func checkNodeReady(r *run, found *findings) {
	for _, node := range r.nodes {
		condition := cluster.NotReady(node.Node)
		if condition == nil {
			continue
		}
		stuck := 0
		for _, pod := range r.pods {
			if pod.Node == node.Name && r.unconfirmed(pod) {
				stuck++
			}
		}
		state := strings.TrimSpace("Ready=" + string(condition.Status) + " " + condition.Reason)
		draft := NodeNotReady.Warning(nodeObject(node.Node), "It is not ready (%s), though no pod has to leave it.", state)
		if stuck > 0 {
			draft = NodeNotReady.Blocker(nodeObject(node.Node), "It is not ready (%s), so %s will stay Terminating and the drain hangs. This may clear by itself if the kubelet comes back.",
				state, prose.Count(stuck, "evicted pod"))
		}
		found.add(draft.On(node.Name).Fix("Repair the node. Only if the machine is off for good: kubectl taint node %s node.kubernetes.io/out-of-service=nodeshutdown:NoExecute", shell.Quote(node.Name)))
	}
}

// mayDenyEviction tells a webhook that was written for evictions from a policy engine that fails open and is
// sent everything.
func mayDenyEviction(webhook *cluster.Webhook) bool {
	return webhook.FailsClosed || !slices.ContainsFunc(webhook.Rules, func(rule admissionv1.RuleWithOperations) bool {
		return slices.Contains(rule.APIGroups, "*") && (slices.Contains(rule.Resources, "*") || slices.Contains(rule.Resources, "*/*"))
	})
}

func checkEvictionWebhooks(r *run, found *findings) {
	for _, m := range r.moves {
		if webhook := m.hold.webhook; webhook != nil {
			found.add(evictionWebhook.Blocker(webhook.Configuration, "The webhook %s fails closed and its Service %s/%s has no ready backend, so evictions fail. This may clear by itself if a backend becomes ready.",
				webhook.Name, webhook.Service.Namespace, webhook.Service.Name).At(webhookField(webhook)).On(m.cause).
				Fix("Start its backend, or remove the webhook if it is left over: kubectl edit %s", configurationArguments(webhook)))
		}
	}
	for _, pod := range r.pods {
		for _, webhook := range r.admission.EvictionWebhooks(pod.Pod) {
			draft := evictionWebhook.Note(webhook.Configuration, "The catch-all webhook %s also sees evictions, and fails open.", webhook.Name)
			if mayDenyEviction(webhook) {
				draft = evictionWebhook.Unknown(webhook.Configuration, "The webhook %s decides on evictions from this node, and its answer cannot be known without asking.", webhook.Name)
			}
			found.add(draft.At(webhookField(webhook)).On(pod.Node).
				Fix("Ask it: kubectl drain %s --dry-run=server --ignore-daemonsets --delete-emptydir-data --force", shell.Quote(pod.Node)))
		}
	}
}

func webhookField(webhook *cluster.Webhook) string { return "webhooks[name=" + webhook.Name + "]" }

func configurationArguments(webhook *cluster.Webhook) string {
	return shell.Join(strings.ToLower(webhook.Configuration.Kind), webhook.Configuration.Name)
}

func checkReturns(r *run, found *findings) {
	for _, g := range r.byWorkload(func(m *move) bool { return m.stage == started && m.doubt == "" && r.drained[m.replacement.Node] }) {
		pod := g.moves[0].replacement
		because, field, fix := "tolerates the cordon", "tolerations", "Keep only the tolerations that it needs, and give it another node to go to"
		if pod.Spec.NodeName != "" {
			because, field, fix = "names the node", "nodeName", "Replace nodeName with a node affinity that more than one node meets"
		}
		found.add(podReturns.Warning(g.object, "Its template %s, so the replacement comes straight back and is killed when the node restarts.", because).
			At(specPath(pod.Pod)+"."+field).On(g.node).Fix("%s: kubectl edit %s", fix, workloadArguments(g.object)))
	}
}
