package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var versionSkew = rule.Rule{
	ID:      "version-skew",
	Summary: "Components are, or after the next hop would be, further apart than is supported",
	Why: "API servers may differ by one minor. The controller manager and scheduler may be one older, and the kubelet and kube-proxy three " +
		"(two if they are older than 1.25). None may be newer. Before 1.29, kubeadm also refuses kubelets that are more than one minor behind its target.",
	Fix:   "Upgrade what is behind first. The plan starts with those steps.",
	Needs: []cluster.Kind{cluster.Nodes, cluster.SystemPods},
}

var etcdVersion = rule.Rule{
	ID:      "etcd-version",
	Summary: "etcd is too old for the step that it is about to take",
	Why: "etcd moves one minor at a time, and its project asks for a late patch of the old minor first. It is only a note where the " +
		"tag is the one that kubeadm itself installed. An external etcd cannot be seen, and is a manual step in the plan.",
	Fix: "Set etcd.local.imageTag to the version that the finding names, run kubeadm upgrade at the current version, and take the setting out again.",
}

// nodeLag is how many minors a kubelet or kube-proxy may be behind, from kubernetes.io/releases/version-skew-policy.
func nodeLag(own uint) uint {
	if own < 25 {
		return 2
	}
	return 3
}

// kubeadmLag is MaximumAllowedMinorVersionKubeletSkew in that release's kubeadm.
func kubeadmLag(target uint) uint {
	if target < 29 {
		return 1
	}
	return 3
}

func checkSkew(snapshot *cluster.Snapshot, upgrade release.Upgrade, byKubeadm bool) []report.Finding {
	const catchUp = "Upgrade it first: the plan starts with that."
	servers, next := snapshot.APIServerVersions(), upgrade.Hops[0]
	oldest, newest, coming := servers[0].Minor(), servers[len(servers)-1].Minor(), next.Version.Minor()
	var findings []report.Finding
	if newest > oldest+1 {
		findings = append(findings, versionSkew.Blocker(cluster.Pods.Object("kube-system", cluster.APIServer),
			"The API servers run 1.%d to 1.%d, and may differ by one minor.", oldest, newest).Fix("Upgrade the oldest first."))
	}
	judge := func(object report.Object, node, what string, own *version.Version, lag uint, limit string) {
		var draft rule.Draft
		fix := catchUp
		switch minor := own.Minor(); {
		case minor > newest:
			draft, fix = versionSkew.Warning(object, "%s is 1.%d, which is newer than the API server's 1.%d.", what, minor, newest), "Upgrade the control plane, or take it back to that minor."
		case minor+lag < coming:
			draft = versionSkew.Blocker(object, "%s is 1.%d, and %s lets it be only %d behind 1.%d.", what, minor, limit, lag, coming).Before(next.String())
		default:
			return
		}
		findings = append(findings, draft.On(node).Fix("%s", fix))
	}
	for _, running := range snapshot.ControlPlane() {
		if running.Component != cluster.APIServer {
			judge(cluster.Pods.Object("kube-system", running.Component), running.Where, "It", running.Version, 1, "the skew policy")
		}
	}
	for _, node := range snapshot.Nodes.All() {
		object, own := cluster.Nodes.Object("", node.Name), cluster.KubeletVersion(node)
		switch {
		case own == nil:
			findings = append(findings, rule.NotChecked.Unknown(object, "Its kubelet's version is not known.").On(node.Name).Fix("See whether its kubelet runs."))
		case byKubeadm && kubeadmLag(coming) < nodeLag(own.Minor()):
			judge(object, node.Name, "The kubelet", own, kubeadmLag(coming), "kubeadm")
		default:
			judge(object, node.Name, "The kubelet", own, nodeLag(own.Minor()), "the skew policy")
		}
	}
	if proxy, own := snapshot.KubeProxy(); own != nil && !byKubeadm { // kubeadm upgrades it with each hop.
		if at := slices.IndexFunc(upgrade.Hops, func(hop *release.Release) bool { return own.Minor()+nodeLag(own.Minor()) < hop.Version.Minor() }); at >= 0 {
			findings = append(findings, versionSkew.Warning(proxy.Object(), "kube-proxy is 1.%d, which is too old for %s.", own.Minor(), upgrade.Hops[at]).
				Before(upgrade.Hops[at].String()).Fix("Upgrade kube-proxy with each hop."))
		}
	}
	return findings
}

// leastEtcdBefore is what each etcd minor asks of the one before, from the upgrade guides at etcd.io.
var leastEtcdBefore = map[uint]*version.Version{6: version.MustParseGeneric("3.5.32"), 7: version.MustParseGeneric("3.6.11")}

// leastEtcd is the oldest etcd that kubeadm works with, at the minors that raise it.
var leastEtcd = map[uint]*version.Version{31: version.MustParseGeneric("3.5.11"), 36: version.MustParseGeneric("3.6.0")}

func checkEtcd(snapshot *cluster.Snapshot, upgrade release.Upgrade, config *kubeadm.Config) []report.Finding {
	var findings []report.Finding
	for _, node := range snapshot.ControlPlanes() {
		pod := snapshot.StaticPod(node, cluster.Etcd)
		if pod == nil || config == nil || config.Etcd.External != nil {
			continue
		}
		tag := cluster.ImageTag(cluster.MainContainer(pod.Spec, cluster.Etcd).Image)
		own := upgrade.From.InstallsEtcd(tag) && config.Etcd.Local.ImageTag == ""
		for _, hop := range upgrade.Hops {
			input := kubeadm.Input{Release: hop, Config: config}
			before := kubeadm.EtcdVersion(tag)
			if !input.SkipsEtcd(tag) {
				tag = input.EtcdTag()
			}
			if severity, message, fix := judgeEtcd(before, kubeadm.EtcdVersion(tag), upgrade.Entering(hop.Version.Minor()), own); message != "" {
				findings = append(findings, etcdVersion.Say(severity, cluster.Pods.Object("kube-system", cluster.Etcd), "%s", message).On(node).Before(hop.String()).Fix("%s", fix))
			}
			own = config.Etcd.Local.ImageTag == "" && tag == hop.EtcdTag()
		}
	}
	return findings
}

func judgeEtcd(before, after *version.Version, entered *release.Release, kubeadmsOwn bool) (severity report.Severity, message, fix string) {
	if before == nil || after == nil {
		return "", "", "" // The manifests check says that such a tag is not known.
	}
	least := leastEtcdBefore[after.Minor()]
	switch {
	case after.Minor() > before.Minor()+1:
		return report.Blocker, fmt.Sprintf("etcd would go from %s to %s, and cannot skip a minor.", before, after),
			fmt.Sprintf("Take it through 3.%d first, with etcd.local.imageTag.", before.Minor()+1)
	case entered != nil && leastEtcd[entered.Version.Minor()] != nil && release.Compare(after, leastEtcd[entered.Version.Minor()]) < 0:
		return report.Blocker, fmt.Sprintf("kubeadm %s needs etcd %s or later, and it is pinned to %s.", entered, leastEtcd[entered.Version.Minor()], after),
			"Raise or remove etcd.local.imageTag."
	case after.Minor() > before.Minor() && least != nil && release.Compare(before, least) < 0:
		if severity = report.Warning; kubeadmsOwn {
			severity = report.Note
		}
		return severity, fmt.Sprintf("etcd goes from %s to %s, and its project asks for %s or later first.", before, after, least),
			fmt.Sprintf("Take a snapshot. To follow that advice, first upgrade with etcd.local.imageTag at %s or later, and then remove the setting.", least)
	default:
		return "", "", ""
	}
}
