// Package verify compares a cluster after an upgrade with its backup from before.
package verify

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rules are those of this package, in the order of the manual.
var Rules = []rule.Rule{upgradeIncomplete, workloadDegraded}

// Needs lists the kinds that are read, of the backup and of the cluster.
var Needs = rule.Needs(Rules)

var upgradeIncomplete = rule.Rule{
	ID:      "upgrade-incomplete",
	Summary: "A component or kubelet is short of the target, or a node was left cordoned",
	Why:     "Mixed versions erase new fields, and the next upgrade starts from a wider skew. A cordoned node takes no pods.",
	Fix:     "Do the steps that plan shows as left, and uncordon the node.",
	Needs:   []cluster.Kind{cluster.Nodes, cluster.SystemPods, cluster.DaemonSets},
}

var workloadDegraded = rule.Rule{
	ID:      "workload-degraded",
	Summary: "A workload has fewer ready replicas than before the upgrade",
	Why:     "Its pods did not all come back. One that was scaled down since is not reported, and one that is gone is a note.",
	Fix:     "Look at its pods and their events.",
	Needs:   []cluster.Kind{cluster.Deployments, cluster.ReplicaSets, cluster.ReplicationControllers, cluster.StatefulSets, cluster.DaemonSets},
}

// Versions finds what has not reached the target. Unless exact, any patch of its minor has.
func Versions(before, now *cluster.Snapshot, target *version.Version, exact bool) []report.Finding {
	findings := rule.Unread(now, []rule.Rule{upgradeIncomplete})
	rest := "Do the steps that are left: kubectl upgrade-check plan --to " + shell.Quote(release.Name(target))
	judge := func(object report.Object, node, what string, running *version.Version) {
		if running == nil {
			findings = append(findings, rule.NotChecked.Unknown(object, "The version of %s is not known.", what).On(node).Fix("See what it runs."))
		} else if running.Minor() < target.Minor() || exact && release.Compare(running, target) < 0 {
			findings = append(findings, upgradeIncomplete.Blocker(object, "The target is %s, and %s runs %s.", release.Name(target), what, release.Name(running)).On(node).Fix("%s", rest))
		}
	}
	for _, running := range now.ControlPlane() {
		if running.Where == "/version" {
			judge(cluster.Pods.Object("kube-system", cluster.APIServer), "", "an API server", running.Version)
		}
	}
	for _, node := range now.Nodes.All() {
		object := cluster.Nodes.Object("", node.Name)
		judge(object, node.Name, "the kubelet", cluster.KubeletVersion(node))
		for _, component := range kubeadm.Components {
			pod := cluster.Pods.Object("kube-system", component)
			switch static := now.StaticPod(node.Name, component); {
			case static != nil && component != cluster.Etcd:
				judge(pod, node.Name, component, now.ComponentVersion(node.Name, component))
			case static == nil && before.StaticPod(node.Name, component) != nil && now.Has(cluster.SystemPods):
				findings = append(findings, upgradeIncomplete.Blocker(pod, "The node ran %s before, and has no such pod now.", component).On(node.Name).
					Fix("Look at its manifest, and at the kubelet's log."))
			}
		}
		if was := before.Nodes.Get("", node.Name); node.Spec.Unschedulable && !beingRemoved(node) && (was == nil || !was.Spec.Unschedulable) {
			findings = append(findings, upgradeIncomplete.Blocker(object, "The node is cordoned, and was not before.").On(node.Name).At("spec.unschedulable").
				Fix("%s", shell.Join("kubectl", "uncordon", "node/"+node.Name)))
		}
	}
	if proxy, running := now.KubeProxy(); running != nil && running.Minor() < target.Minor() {
		judge(proxy.Object(), "", "kube-proxy", running)
	}
	return findings
}

func beingRemoved(node *corev1.Node) bool {
	return node.DeletionTimestamp != nil || slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool {
		return taint.Key == "ToBeDeletedByClusterAutoscaler" || strings.HasPrefix(taint.Key, "karpenter.sh/disrupt")
	})
}

// Workloads finds those that are worse off.
func Workloads(before, now *cluster.Snapshot) []report.Finding {
	findings := slices.Concat(rule.Unread(before, []rule.Rule{workloadDegraded}), rule.Unread(now, []rule.Rule{workloadDegraded}))
	for _, kind := range workloadDegraded.Needs {
		for _, was := range before.Workloads(kind).All() {
			switch is := now.Workloads(kind).Get(was.Namespace, was.Name); {
			case kind == cluster.ReplicaSets && was.Owner != nil || was.ReadyReplicas == 0 || !now.Has(kind):
			case is == nil:
				findings = append(findings, workloadDegraded.Note(was.Object(), "It had %d ready, and no longer exists.", was.ReadyReplicas).Fix("Deploy it again, unless it was meant to go."))
			// A DaemonSet wants fewer pods when it no longer tolerates or selects a node, which is no scaling down.
			case is.ReadyReplicas < was.ReadyReplicas && (is.ReadyReplicas < is.Replicas || kind == cluster.DaemonSets && len(now.Nodes.All()) >= len(before.Nodes.All())):
				findings = append(findings, workloadDegraded.Warning(is.Object(), "It had %d ready before, and has %d of %d now.", was.ReadyReplicas, is.ReadyReplicas, is.Replicas).
					Fix("%s", shell.Join("kubectl", "describe", kind.Resource+"/"+is.Name, "--namespace="+is.Namespace)))
			}
		}
	}
	return findings
}
