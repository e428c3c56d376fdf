package drain

import (
	"net"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var (
	etcdQuorum = rule.Rule{
		ID: "etcd-quorum", Summary: "etcd loses its quorum while this node is down",
		Why: "etcd needs more than half of its members. A drain leaves the static pod running, but the upgrade restarts it, " +
			"and without a quorum the API server can neither read nor write. With one or two members that cannot be avoided: a warning. " +
			"With more it means that another member is already down, or goes down with this one: a blocker.",
		Fix:   "Run three or five members, mend any that is unhealthy, and take them down one at a time. Save a snapshot first.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Nodes, cluster.KubeadmConfig},
	}
	singleControlPlane = rule.Rule{
		ID: "single-control-plane", Summary: "No other control plane is ready",
		Why:   "While this node's API server restarts, nothing can be read, scheduled or repaired. Running pods carry on.",
		Fix:   "Add control-plane nodes behind a load balancer, or plan for the API to be away for a few minutes.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Nodes},
	}
	controlPlaneEndpoint = rule.Rule{
		ID: "control-plane-endpoint", Summary: "Clients reach the cluster through this very node",
		Why: "kubeadm's controlPlaneEndpoint, or the server in your kubeconfig, is this node's own name or address. " +
			"When the node is down, other API servers are of no use to those clients. Names are not resolved.",
		Fix:   "Point the endpoint at a load balancer or a floating address.",
		Needs: []cluster.Kind{cluster.Nodes, cluster.KubeadmConfig},
	}
	ingressNode = rule.Rule{
		ID: "ingress-node", Summary: "Traffic enters the cluster through this node",
		Why: "The node has the role label ingress, or matches --ingress-selector. Whatever sends it traffic does not know about drains. " +
			"A note while another such node is ready, and a warning otherwise.",
		Fix:   "Take the node out of the load balancer or DNS first, and keep a second ingress node.",
		Needs: []cluster.Kind{cluster.Nodes},
	}
	storageNode = rule.Rule{
		ID: "storage-node", Summary: "This node serves storage",
		Why: "The node has the role label storage, or matches --storage-selector. Pods on other nodes may use its disks. " +
			"A note while another such node is ready, and a warning otherwise.",
		Fix:   "Check that every volume has a healthy replica elsewhere, and wait for rebuilds between nodes.",
		Needs: []cluster.Kind{cluster.Nodes},
	}
	singleWorker = rule.Rule{
		ID: "single-worker", Summary: "No other worker can take over",
		Why:   "With the only worker drained, its pods have only the control planes to go to, and those are usually tainted.",
		Fix:   "Add a worker before the upgrade. --surge 1 shows what that would change.",
		Needs: []cluster.Kind{cluster.Nodes},
	}
)

// roles lists the nodes that have each role.
type roles struct {
	controlPlanes, etcd, workers, ingress, storage []*corev1.Node
	// endpoint is the host of kubeadm's controlPlaneEndpoint.
	endpoint string
}

func findRoles(snapshot *cluster.Snapshot, options Options) roles {
	var found roles
	for _, node := range snapshot.Nodes.All() {
		member := snapshot.StaticPod(node.Name, cluster.Etcd) != nil || cluster.HasRole(node, "etcd")
		if member {
			found.etcd = append(found.etcd, node)
		}
		if snapshot.IsControlPlane(node) {
			found.controlPlanes = append(found.controlPlanes, node)
		} else if !member || cluster.HasRole(node, "worker") {
			found.workers = append(found.workers, node)
		}
		if cluster.HasRole(node, "ingress") || options.Ingress != nil && options.Ingress.Matches(labels.Set(node.Labels)) {
			found.ingress = append(found.ingress, node)
		}
		if cluster.HasRole(node, "storage") || options.Storage != nil && options.Storage.Matches(labels.Set(node.Labels)) {
			found.storage = append(found.storage, node)
		}
	}
	configMap := snapshot.ConfigMaps.Get(cluster.KubeadmConfig.Namespace, cluster.KubeadmConfig.Name)
	var config struct {
		ControlPlaneEndpoint string `json:"controlPlaneEndpoint"`
		Etcd                 struct {
			Local *struct{} `json:"local"`
		} `json:"etcd"`
	}
	if configMap != nil && yaml.Unmarshal([]byte(configMap.Data["ClusterConfiguration"]), &config) == nil {
		if found.endpoint = config.ControlPlaneEndpoint; config.Etcd.Local != nil {
			found.etcd = found.controlPlanes // Even one whose etcd pod is missing is still a member.
		}
	}
	if host, _, err := net.SplitHostPort(found.endpoint); err == nil {
		found.endpoint = host
	}
	return found
}

// among returns the drained nodes of a role, and how many of its other nodes pass a test.
func (d *drain) among(role []*corev1.Node, works func(*corev1.Node) bool) (drained []*corev1.Node, others int) {
	for _, node := range d.nodes {
		if _, has := slices.BinarySearchFunc(role, node.Name, func(n *corev1.Node, name string) int { return strings.Compare(n.Name, name) }); has {
			drained = append(drained, node.Node)
		}
	}
	const enough = 10 // More than any rule asks for, and it keeps this from growing with the cluster.
	for i := 0; len(drained) > 0 && i < len(role) && others < enough; i++ {
		if !d.drained[role[i].Name] && cluster.NotReady(role[i]) == nil && works(role[i]) {
			others++
		}
	}
	return drained, others
}

// runs tests whether a node's static pod is ready. A node that shows no such pod counts only if none does.
func (d *drain) runs(component string, role []*corev1.Node) func(*corev1.Node) bool {
	return func(node *corev1.Node) bool {
		if pod := d.snapshot.StaticPod(node.Name, component); pod != nil {
			return pod.Serving()
		}
		return !slices.ContainsFunc(role, func(other *corev1.Node) bool { return d.snapshot.StaticPod(other.Name, component) != nil })
	}
}

func nodeObject(node *corev1.Node) report.Object { return cluster.Nodes.Object("", node.Name) }

func checkEtcd(d *drain, found *findings) {
	members := len(d.roles.etcd)
	drained, healthy := d.among(d.roles.etcd, d.runs(cluster.Etcd, d.roles.etcd))
	for _, node := range drained {
		switch quorum := members/2 + 1; {
		case members < 3:
			found.add(etcdQuorum.Warning(nodeObject(node), "etcd has %s, so it has no quorum while this one restarts, and the API is away.",
				prose.Count(members, "member")).On(node.Name).Fix("Save an etcd snapshot first and plan for the pause, or grow etcd to three members."))
		case healthy < quorum:
			found.add(etcdQuorum.Blocker(nodeObject(node), "etcd needs %d of its %d members, and only %d healthy would be left.",
				quorum, members, healthy).On(node.Name).Fix(
				"Take members down one at a time, and only when the others are ready: kubectl get pods -n kube-system -l component=etcd"))
		}
	}
}

func checkControlPlane(d *drain, found *findings) {
	drained, others := d.among(d.roles.controlPlanes, d.runs(cluster.APIServer, d.roles.controlPlanes))
	for _, node := range drained {
		if len(d.roles.controlPlanes) == 1 {
			found.add(singleControlPlane.Warning(nodeObject(node), "It is the only control plane, so the API is away while it restarts.").
				On(node.Name).Fix("Plan for the pause, or join two more control planes."))
		} else if others == 0 {
			found.add(singleControlPlane.Warning(nodeObject(node), "None of the other control planes would be ready, so the API is away while it restarts.").
				On(node.Name).Fix("Keep one control plane ready at all times: kubectl get pods -n kube-system -l component=kube-apiserver"))
		}
	}
}

func checkEndpoint(d *drain, found *findings) {
	for _, node := range d.nodes {
		switch {
		case answersTo(node.Node, d.roles.endpoint):
			found.add(controlPlaneEndpoint.Warning(nodeObject(node.Node), "The controlPlaneEndpoint %s is this node itself, so every kubelet loses the API while it is down.",
				d.roles.endpoint).On(node.Name).Fix("Put a load balancer or a floating address in front of the control planes."))
		case answersTo(node.Node, d.snapshot.Host) && d.snapshot.IsControlPlane(node.Node):
			found.add(controlPlaneEndpoint.Warning(nodeObject(node.Node), "Your kubeconfig's server %s is this node itself, so kubectl loses the API while it is down.",
				d.snapshot.Host).On(node.Name).Fix("Reach the cluster through a load balancer, or through another control plane with --server."))
		}
	}
}

func answersTo(node *corev1.Node, host string) bool {
	same := func(name string) bool {
		if address := net.ParseIP(host); address != nil {
			return address.Equal(net.ParseIP(name))
		}
		return strings.EqualFold(name, host)
	}
	return host != "" && (same(node.Name) || slices.ContainsFunc(node.Status.Addresses, func(a corev1.NodeAddress) bool { return same(a.Address) }))
}

func schedulable(node *corev1.Node) bool { return !node.Spec.Unschedulable }

func checkRoleNodes(d *drain, found *findings) {
	for _, role := range []struct {
		rule       rule.Rule
		nodes      []*corev1.Node
		name, loss string
	}{
		{ingressNode, d.roles.ingress, "ingress", "traffic from outside stops"},
		{storageNode, d.roles.storage, "storage", "the volumes that it serves are away"},
	} {
		drained, others := d.among(role.nodes, schedulable)
		for _, node := range drained {
			draft := role.rule.Note(nodeObject(node), "It is one of %d %s nodes.", len(role.nodes), role.name)
			if others == 0 {
				draft = role.rule.Warning(nodeObject(node), "No other %s node is in service, so %s while this one is down.", role.name, role.loss)
			}
			found.add(draft.On(node.Name).Fix("%s", role.rule.Fix))
		}
	}
}

func checkWorkers(d *drain, found *findings) {
	drained, others := d.among(d.roles.workers, schedulable)
	if others > 0 || d.options.Surge > 0 {
		return
	}
	for _, node := range drained {
		draft := singleWorker.Warning(nodeObject(node), "It is the only worker.")
		if len(drained) > 1 {
			draft = singleWorker.Warning(nodeObject(node), "No worker stays in service while these are drained.")
		} else if len(d.roles.workers) > 1 {
			// Any pod that this leaves with nowhere to go has a warning of its own.
			draft = singleWorker.Note(nodeObject(node), "Every other worker is cordoned or not ready.")
		}
		found.add(draft.On(node.Name).Fix("Bring another worker into service first. To see what that changes: kubectl upgrade-check nodes %s --surge 1", shell.Quote(node.Name)))
	}
}
