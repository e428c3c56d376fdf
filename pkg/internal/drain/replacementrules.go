package drain

import (
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var (
	replacementUnschedulable = rule.Rule{
		ID: "replacement-unschedulable", Summary: "A replacement fits on no other node",
		Why: "The drain succeeds, but the new pod stays Pending until the node is uncordoned or another is added. " +
			"The reason is given as the scheduler would give it.",
		Fix: "Add a node that the pod can use, or relax the constraint named. --surge 1 shows whether one more node like this one is enough.",
		Needs: slices.Concat(replicated, []cluster.Kind{
			cluster.Nodes, cluster.Jobs, cluster.Namespaces, cluster.Claims, cluster.Volumes, cluster.StorageClasses, cluster.CSINodes, cluster.RuntimeClasses,
		}),
	}
	replacementRejected = rule.Rule{
		ID: "replacement-rejected", Summary: "A replacement is never created",
		Why: "Admission runs again for the new pod, under today's rules: Pod Security, quotas, LimitRanges, its PriorityClass, RuntimeClass and " +
			"ServiceAccount, and webhooks that must be reachable. An ordered StatefulSet also creates no member while a lower one is not ready.",
		Fix: "Mend the cause before the drain. Unlike a Pending pod, this one does not come back when the node does.",
		Needs: slices.Concat(webhookKinds, []cluster.Kind{
			cluster.Quotas, cluster.LimitRanges, cluster.PriorityClasses, cluster.RuntimeClasses, cluster.ServiceAccounts,
		}),
	}
	preemptsPods = rule.Rule{
		ID: "preempts-pods", Summary: "A replacement pushes other pods off their node",
		Why:   "It fits only if the scheduler deletes pods of lower priority, on a node that is not being drained. Disruption budgets do not stop that.",
		Fix:   "Add a node, or give the PriorityClass preemptionPolicy: Never.",
		Needs: []cluster.Kind{cluster.Pods, cluster.PriorityClasses},
	}
	serviceOutage = rule.Rule{
		ID: "service-outage", Summary: "A Service is left with no ready backend",
		Why:   "All of its ready pods go at the same moment. The finding says whether replacements end the outage, or it lasts.",
		Fix:   "Run a backend on another node, with a PodDisruptionBudget that keeps one ready.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Services},
	}
	webhookOutage = rule.Rule{
		ID: "webhook-outage", Summary: "A fail-closed webhook is left with no ready backend",
		Why: "Every request that it intercepts fails meanwhile, in the whole cluster. " +
			"A blocker if it intercepts the creation of its own replacement, since it then never comes back.",
		Fix:   "Run a backend on another node with a PodDisruptionBudget, and exempt the webhook's own namespace.",
		Needs: webhookKinds,
	}
)

func roomFix(node string) string {
	return "Add a node that it can use, or relax the constraint named. To see if one more like this is enough: kubectl upgrade-check nodes " +
		shell.Quote(node) + " --surge 1"
}

func checkUnschedulable(r *run, found *findings) {
	// A copy of an operator's pod is worth placing, but not one that a custom scheduler or unread objects decide on.
	predictable := func(m *move) bool {
		_, builtIn := cluster.OwnerKind(m.pod.Owner)
		return m.doubt == "" || !builtIn && unmodelled(m.pod.Spec) == "" && r.snapshot.Has(replacementUnschedulable.Needs...)
	}
	for _, g := range r.byWorkload(func(m *move) bool { return m.stage == unscheduled && predictable(m) }) {
		first, subject := g.moves[0], "Its replacement stays"
		if first.doubt != "" {
			subject = "If its operator recreates it unchanged, it stays"
		} else if len(g.moves) > 1 {
			subject = prose.Count(len(g.moves), "replacement") + " stay"
		}
		found.add(replacementUnschedulable.Warning(g.object, "%s Pending: %s.", subject, first.reason).On(g.node).Fix("%s", roomFix(g.node)))
	}
}

func checkRejected(r *run, found *findings) {
	for _, g := range r.byWorkload(func(m *move) bool { return m.stage == uncreated && !r.lingers(m.pod) && !r.waitsForExplained(m) }) {
		// In a StatefulSet the lowest member has the cause, and the others wait for it.
		first := slices.MinFunc(g.moves, func(a, b *move) int {
			if a.pod.Controller == nil || a.pod.Controller.StatefulSet == nil {
				return 0
			}
			return position(a.pod.Pod) - position(b.pod.Pod)
		})
		found.add(replacementRejected.Warning(g.object, "Its replacement is not created: %s.", first.reason).On(g.node).Fix("%s", first.fix))
	}
}

// waitsForExplained reports whether a StatefulSet member waits for a lower one that has a finding of its own.
func (r *run) waitsForExplained(m *move) bool {
	if m.pod.Controller == nil || m.pod.Controller.StatefulSet == nil {
		return false
	}
	awaited := r.memberAwaited(m.pod.Pod)
	return slices.ContainsFunc(r.moves, func(other *move) bool {
		return other.pod.Controller == m.pod.Controller && other.pod.Name == awaited && other.cause == m.cause &&
			(other.stage == unscheduled || other.doubt != "")
	})
}

func checkDoubts(r *run, found *findings) {
	// An unread kind and an unknown owner each have a finding already.
	for _, g := range r.byWorkload(func(m *move) bool { return m.doubt != "" && m.pod.Controller != nil }) {
		found.add(rule.NotChecked.Unknown(g.object, "Whether its replacement starts cannot be predicted: %s.", g.moves[0].doubt).On(g.node).
			Fix("Try it: cordon the node, delete one of its pods, and see that the new one starts."))
	}
}

func checkPreemption(r *run, found *findings) {
	for _, g := range r.byWorkload(func(m *move) bool { return m.preemptor != nil }) {
		first, then := g.moves[0], "and is replaced"
		if at := slices.IndexFunc(g.moves, func(m *move) bool { return m.stage == lost }); at >= 0 {
			then = "and " + g.moves[at].reason
		} else if slices.ContainsFunc(g.moves, func(m *move) bool { return m.stage != started }) {
			then = "and stays down"
		}
		found.add(preemptsPods.Warning(g.object, "It loses %s on %s to make room for %s, which has a higher priority, %s.",
			prose.Count(len(g.moves), "pod"), first.pod.Node, first.preemptor.pod.Workload(), then).On(g.node).Fix("%s", roomFix(g.node)))
	}
}

func checkOutages(r *run, found *findings) {
	for _, service := range r.outages {
		lasting, length := !r.served(service), "until a replacement is ready"
		if lasting && !slices.ContainsFunc(r.backends[service], func(m *move) bool { return m.doubt != "" }) {
			length = "and none of its pods is replaced"
		}
		for _, g := range groupsOf(r.backends[service], func(*move) report.Object { return service.Object() }) {
			found.add(serviceOutage.Warning(g.object, "It is left with no ready backend, %s.", length).On(g.node).Fix("%s", serviceOutage.Fix))
			r.checkWebhooksBehind(service, g, length, found)
		}
	}
}

func (r *run) checkWebhooksBehind(service *cluster.Service, g *group, length string, found *findings) {
	for _, webhook := range r.snapshot.Webhooks {
		if !webhook.FailsClosed || webhook.Service == nil || webhook.Service.Namespace != service.Namespace || webhook.Service.Name != service.Name {
			continue
		}
		draft := webhookOutage.Warning(webhook.Configuration, "The webhook %s fails closed, so the requests that it intercepts fail: its Service %s/%s is left with no ready backend, %s.",
			webhook.Name, service.Namespace, service.Name, length)
		if !r.served(service) && slices.ContainsFunc(g.moves, func(m *move) bool {
			return m.stage == uncreated && slices.Contains(r.admission.CreationWebhooks(m.pod.Pod), webhook)
		}) {
			draft = webhookOutage.Blocker(webhook.Configuration, "The webhook %s fails closed and loses every backend, and their replacements need its approval. It never comes back, and no pod that it intercepts can be created.", webhook.Name)
		}
		found.add(draft.At(webhookField(webhook)).On(g.node).Fix("%s", webhookOutage.Fix))
	}
}
