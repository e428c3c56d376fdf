package removal

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var runtimeUnsupported = rule.Rule{
	ID:      "runtime-unsupported",
	Summary: "A node's container runtime, kernel or cgroups will not do for the new kubelet",
	Why: "The kubelet lost dockershim in 1.24 and containerd before 1.6 in 1.26, and from 1.35 refuses cgroup v1. The node would not come back. " +
		"The API shows cgroup v1 only in an event that lasts an hour, so the plan also has a manual step for it.",
	Fix: "Drain the node and change its runtime or its operating system before upgrading its kubelet.",
}

// checkRuntimes goes by each kubelet, which may be behind the control plane.
func (c *featureCheck) checkRuntimes() {
	for _, minor := range []uint{24, 26, 32, 35, 38} {
		c.crosses(minor, cluster.Nodes)
	}
	kubelet := c.settings(cluster.KubeletConfig, "kubelet")
	for _, node := range c.snapshot.Nodes.All() {
		c.checkRuntime(node, field.Lookup[field.Object](kubelet)["failCgroupV1"] == false)
	}
}

func (c *featureCheck) checkRuntime(node *corev1.Node, cgroupV1Allowed bool) {
	info := node.Status.NodeInfo
	raise := func(minor uint, severity report.Severity, path, message, fix string) {
		if kubelet := cluster.KubeletVersion(node); kubelet == nil || kubelet.Minor() >= minor || c.upgrade.Target().Version.Minor() < minor {
			return
		}
		draft := runtimeUnsupported.Say(severity, cluster.Nodes.Object("", node.Name), "1.%d %s.", minor, message).On(node.Name).At(path)
		if hop := c.upgrade.Entering(minor); hop != nil {
			draft = draft.Before(hop.String())
		}
		c.findings = append(c.findings, draft.Fix("%s", fix))
	}
	const runtimeField = "status.nodeInfo.containerRuntimeVersion"
	name, number, _ := strings.Cut(info.ContainerRuntimeVersion, "://")
	runtime, err := version.ParseGeneric(number)
	switch {
	case name == "docker" && !strings.Contains(node.Annotations["kubeadm.alpha.kubernetes.io/cri-socket"], "cri-dockerd"):
		raise(24, report.Blocker, runtimeField, "removes dockershim, through which the kubelet reaches Docker", "Move the node to containerd, or to cri-dockerd, and update its cri-socket annotation.")
	case name == "containerd" && err == nil && runtime.Major() == 1:
		if runtime.Minor() < 6 {
			raise(26, report.Blocker, runtimeField, "needs containerd 1.6 or later, and the node has "+number, "Upgrade containerd first.")
		}
		raise(38, report.Warning, runtimeField, "is announced to end support for containerd 1, and the node has "+number, "Upgrade to containerd 2 first.")
	}
	if kernel, err := version.ParseGeneric(info.KernelVersion); err == nil && info.OperatingSystem != "windows" && kernel.LessThan(version.MajorMinor(4, 19)) && c.hasMasters() {
		raise(32, report.Warning, "status.nodeInfo.kernelVersion", "has a kubeadm whose preflight check refuses the kernel "+info.KernelVersion,
			"Upgrade the kernel, or pass kubeadm --ignore-preflight-errors=SystemVerification.")
	}
	if c.snapshot.CgroupV1.Get("", node.Name) != nil && !cgroupV1Allowed {
		raise(35, report.Blocker, "cgroup", "has a kubelet that refuses cgroup v1, which this one has reported", "Boot the node with cgroup v2, or set failCgroupV1: false in the kubelet's configuration.")
	}
}
