package drain

import (
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
)

func TestEtcdAndControlPlanes(t *testing.T) {
	three := workers(2).ControlPlane("cp1", "cp2", "cp3")
	wantFindings(t, three, "cp1").completes()
	wantFindings(t, three.Unready("kube-system/etcd-cp2"), "cp1", "blocker etcd-quorum Node cp1").says("only 1 healthy")
	wantFindings(t, three.Unready("kube-system/etcd-cp2"), "cp2")
	wantFindings(t, three, "cp1 cp2", "blocker etcd-quorum Node cp1", "blocker etcd-quorum Node cp2")
	wantFindings(t, three.Unready("kube-system/kube-apiserver-cp2", "kube-system/kube-apiserver-cp3"), "cp1", "warning single-control-plane Node cp1")

	wantFindings(t, workers(2).ControlPlane("cp1", "cp2"), "cp1", "warning etcd-quorum Node cp1")
	one := workers(2).ControlPlane("cp1")
	wantFindings(t, one, "cp1", "warning etcd-quorum Node cp1", "warning single-control-plane Node cp1")
	wantFindings(t, one.Delete("Pod kube-system/etcd-cp1"), "cp1", "warning single-control-plane Node cp1") // external etcd
	wantFindings(t, one, "w1")
}

func withKubeadmConfig(c clustertest.Cluster, config string) clustertest.Cluster {
	return c.Add(`{apiVersion: v1, kind: ConfigMap, metadata: {namespace: kube-system, name: kubeadm-config}, data: {ClusterConfiguration: '` + config + `'}}`)
}

func TestStackedEtcdMemberWithoutItsPod(t *testing.T) {
	stacked := withKubeadmConfig(workers(2).ControlPlane("cp1", "cp2", "cp3"), "etcd: {local: {}}")
	wantFindings(t, stacked, "cp1")
	wantFindings(t, stacked.Delete("Pod kube-system/etcd-cp3"), "cp1", "blocker etcd-quorum Node cp1")
}

func TestControlPlaneEndpoint(t *testing.T) {
	three := workers(2).ControlPlane("cp1", "cp2", "cp3").Edit("Node cp1", "status: {addresses: [{type: InternalIP, address: 'fd00::1'}]}")
	for _, endpoint := range []string{`"[fd00:0::1]:6443"`, "CP1"} {
		direct := withKubeadmConfig(three, "controlPlaneEndpoint: "+endpoint)
		wantFindings(t, direct, "cp1", "warning control-plane-endpoint Node cp1")
		wantFindings(t, direct, "cp2")
	}
	wantFindings(t, withKubeadmConfig(three, `controlPlaneEndpoint: "[fd00::10]:6443"`), "cp1")
}

func TestIngressAndStorageNodes(t *testing.T) {
	c := workers(2).Node("edge", "node-role.kubernetes.io/ingress=").Node("disks", "ceph=osd")
	wantFindings(t, c, "edge", "warning ingress-node Node edge")
	wantFindings(t, c.Node("edge2", "node-role.kubernetes.io/ingress="), "edge", "note ingress-node Node edge")
	wantFindings(t, c, "disks")
	selected := Options{Storage: labels.SelectorFromSet(labels.Set{"ceph": "osd"})}
	wantFindingsWith(t, c, Scope{Names: []string{"disks"}, Options: selected}, "warning storage-node Node disks")
	wantFindingsWith(t, c, Scope{Names: []string{"w1"}, Options: selected})
}

func TestSingleWorker(t *testing.T) {
	wantFindings(t, workers(1).ControlPlane("cp1"), "w1", "warning single-worker Node w1")
	wantFindingsWith(t, workers(1), Scope{Options: Options{Surge: 1}})
	wantFindings(t, workers(2), "w1")
	wantFindings(t, workers(2), "w1 w2", "warning single-worker Node w1", "warning single-worker Node w2")
	wantFindings(t, workers(2).Edit("Node w2", "spec: {unschedulable: true}"), "w1", "note single-worker Node w1")
}
