package drain

import (
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var replicated = []cluster.Kind{cluster.Pods, cluster.ReplicaSets, cluster.Deployments, cluster.StatefulSets, cluster.ReplicationControllers}

var (
	singleDaemon = rule.Rule{
		ID: "single-daemon", Summary: "A DaemonSet runs only on this node",
		Why:   "A drain leaves DaemonSet pods alone, but they stop when the node is restarted or replaced, and no other node runs this one.",
		Fix:   "Let the DaemonSet select a second node, or plan for the gap.",
		Needs: []cluster.Kind{cluster.Pods, cluster.DaemonSets},
	}
	singleReplica = rule.Rule{
		ID: "single-replica", Summary: "A workload's only replica is evicted",
		Why:   "The replacement is created only after the eviction, so the workload is down until it is ready. A note if it is not ready now either.",
		Fix:   "Run two replicas with a disruption budget. For a Deployment, cordon the node and run kubectl rollout restart, which starts the new pod first.",
		Needs: replicated,
	}
	allReplicasOnNode = rule.Rule{
		ID: "all-replicas-on-node", Summary: "Every ready replica of a workload is on this node",
		Why:   "kubectl drain evicts them all at the same moment. A note if a disruption budget keeps one serving.",
		Fix:   "Add a PodDisruptionBudget, and spread the replicas over nodes with topologySpreadConstraints.",
		Needs: replicated,
	}
	runningJob = rule.Rule{
		ID: "running-job", Summary: "A running Job is interrupted",
		Why:   "The pod's work so far is lost, and the eviction counts as one of the Job's failures. If that was its last, the Job fails for good.",
		Fix:   "Cordon the node and wait for the Job. A podFailurePolicy that ignores the DisruptionTarget condition keeps evictions from counting.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Jobs},
	}
)

func checkDaemons(d *drain, found *findings) {
	for _, node := range d.nodes {
		for _, pod := range d.snapshot.PodsOn(node.Name) {
			if set := pod.Controller; set != nil && set.Kind == cluster.DaemonSets && pod.Active() && !d.elsewhere(set, (*cluster.Pod).Active) {
				found.add(singleDaemon.Warning(set.Object(), "No other node runs it. The drain leaves its pod alone, but it stops when the node restarts.").
					On(node.Name).Fix("%s", singleDaemon.Fix))
			}
		}
	}
}

// elsewhere reports whether the workload has such a pod on a node that is not drained.
func (d *drain) elsewhere(workload *cluster.Workload, such func(*cluster.Pod) bool) bool {
	for pod := range d.state.PodsOf(workload) {
		if pod.Node != "" && !d.drained[pod.Node] && such(pod.Pod) {
			return true
		}
	}
	return false
}

// concentrated returns the replicated workloads with no ready pod outside the drained nodes.
func (d *drain) concentrated() map[*cluster.Workload]bool {
	found := map[*cluster.Workload]bool{}
	for _, pod := range d.activePods() {
		if controller := pod.Controller; controller != nil && controller.Job == nil && controller.Top().Replicas > 0 && !controller.Terminating {
			if _, judged := found[controller.Top()]; !judged {
				found[controller.Top()] = !d.elsewhere(controller.Top(), (*cluster.Pod).Serving)
			}
		}
	}
	return found
}

func checkReplicas(r *run, found *findings) {
	for _, g := range r.byWorkload(func(m *move) bool {
		return m.preemptor == nil && m.pod.Active() && m.pod.Controller != nil && r.exposed[m.pod.Controller.Top()]
	}) {
		workload := g.moves[0].pod.Controller.Top()
		serving := slices.ContainsFunc(g.moves, func(m *move) bool { return m.pod.Serving() })
		switch {
		case workload.Replicas == 1 && serving:
			found.add(singleReplica.Warning(g.object, "Its only replica is here, so it is down from the eviction until a replacement is ready.").
				At("spec.replicas").On(g.node).Fix("%s", secondReplicaFix(workload, g.node)))
		case workload.Replicas == 1:
			found.add(singleReplica.Note(g.object, "Its only replica is here, and is not ready now either.").
				At("spec.replicas").On(g.node).Fix("Find out why: kubectl describe pod %s", podArguments(g.moves[0].pod)))
		case r.dark[workload] && serving:
			found.add(allReplicasOnNode.Warning(g.object, "It has no ready replica on another node, and nothing keeps the drain from evicting all of them at once.").
				On(g.node).Fix("%s", allReplicasOnNode.Fix))
		case serving:
			found.add(allReplicasOnNode.Note(g.object, "It has no ready replica on another node, but a disruption budget keeps one serving.").
				On(g.node).Fix("Spread the replicas over nodes with topologySpreadConstraints."))
		}
	}
}

func secondReplicaFix(workload *cluster.Workload, node string) string {
	target := workloadArguments(workload.Object())
	if workload.Kind == cluster.Deployments {
		return "Run a second replica, or move this one first: kubectl cordon " + shell.Quote(node) + " && kubectl rollout restart " + target
	}
	return "Plan for the gap or, if the application allows it, run a second replica: kubectl scale --replicas=2 " + target
}

func checkJobs(r *run, found *findings) {
	isJob := func(m *move) bool {
		return m.preemptor == nil && m.pod.Active() && m.pod.Controller != nil && m.pod.Controller.Job != nil
	}
	for _, g := range r.groups(isJob, func(m *move) report.Object { return m.pod.Controller.Object() }) {
		then := "the work starts again in a new pod"
		if at := slices.IndexFunc(g.moves, func(m *move) bool { return m.stage == lost }); at >= 0 {
			then = g.moves[at].reason
		}
		found.add(runningJob.Warning(g.object, "Evicting it interrupts %s here, and %s.", prose.Count(len(g.moves), "running pod"), then).On(g.node).
			Fix("Cordon the node and let it finish: kubectl wait --for=condition=complete --timeout=1h %s", workloadArguments(g.object)))
	}
}

func podArguments(pod *placement.Pod) string { return shell.Join("-n", pod.Namespace, pod.Name) }

func workloadArguments(object report.Object) string {
	return shell.Join("-n", object.Namespace, strings.ToLower(object.Kind)+"/"+object.Name)
}
