package removal

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// hop returns the findings for an upgrade from the minor before, as "severity rule object".
func hop(t *testing.T, build func(clustertest.Cluster) clustertest.Cluster, minor uint) []string {
	t.Helper()
	from, to := version.MajorMinor(1, minor-1).WithPatch(0), version.MajorMinor(1, minor).WithPatch(0)
	upgrade, err := release.NewUpgrade(from, to)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	snapshot := build(clustertest.New().Version(release.Name(from)).ControlPlane("cp").Workers(1)).Snapshot()
	for _, finding := range NewInspector("").Check(snapshot, upgrade, Files{}) {
		found = append(found, fmt.Sprint(finding.Severity, " ", finding.Rule, " ", finding.Object))
	}
	return found
}

type change = func(clustertest.Cluster) clustertest.Cluster

func web(options ...clustertest.Option) change {
	return func(c clustertest.Cluster) clustertest.Cluster { return c.Deployment("shop/web", "w1", options...) }
}

func adding(documents ...string) change {
	return func(c clustertest.Cluster) clustertest.Cluster { return c.Add(documents...) }
}

func editing(name, overlay string) change {
	return func(c clustertest.Cluster) clustertest.Cluster { return c.Edit(name, overlay) }
}

func TestFeatures(t *testing.T) {
	const (
		inWeb   = " feature-removed Deployment shop/web"
		onNode  = " runtime-unsupported Node w1"
		disk    = "{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {awsElasticBlockStore: {volumeID: a}}}"
		seccomp = "annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}"
		cgroup  = "{apiVersion: v1, kind: Event, metadata: {name: a, namespace: default}, reason: CgroupV1, involvedObject: {name: w1}}"
	)
	spec := clustertest.Spec
	runtime := func(name string) change {
		return editing("Node w1", "status: {nodeInfo: {containerRuntimeVersion: '"+name+"'}}")
	}
	provider := func(name string) change {
		return editing("Pod kube-system/kube-controller-manager-cp", "spec: {containers: [{name: a, command: [a, --cloud-provider="+name+"]}]}")
	}
	config := func(name, key, text string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, namespace: kube-system}, data: {%s: '%s'}}", name, key, text)
	}
	cron := func(schedule string) change {
		return adding("{apiVersion: batch/v1, kind: CronJob, metadata: {name: a, namespace: shop}, spec: {schedule: '" + schedule + "'}}")
	}
	for name, test := range map[string]struct {
		minor         uint
		hit, nearMiss change
		want          string
	}{
		"master label": {24, web(spec("nodeSelector: {node-role.kubernetes.io/master: ''}")), web(spec("nodeSelector: {node-role.kubernetes.io/control-plane: ''}")), "blocker" + inWeb},
		"master taint": {24, web(spec("{nodeSelector: {node-role.kubernetes.io/control-plane: ''}, tolerations: [{key: node-role.kubernetes.io/master}]}")),
			web(spec("tolerations: [{operator: Exists}]")), "warning" + inWeb},
		"docker socket": {24, web(spec("volumes: [{name: a, hostPath: {path: /run/docker.sock}}]")), web(spec("volumes: [{name: a, hostPath: {path: /run/a.sock}}]")), "warning" + inWeb},
		"seccomp":       {27, web(clustertest.Metadata(seccomp)), web(clustertest.Metadata(seccomp), spec("securityContext: {seccompProfile: {type: RuntimeDefault}}")), "warning" + inWeb},
		"gitRepo":       {33, web(spec("volumes: [{name: a, gitRepo: {repository: a}}]")), web(spec("volumes: [{name: a, nfs: {path: a}}]")), "blocker" + inWeb},
		"no CSI driver": {23, adding(disk), adding(disk, "{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: w1}, spec: {drivers: [{name: ebs.csi.aws.com}]}}"),
			"blocker feature-removed PersistentVolume disk"},
		"cloud provider": {29, provider("gce"), provider("external"), "blocker feature-removed Pod kube-system/kube-controller-manager-cp"},
		"userspace": {26, adding(config("kube-proxy", "config.conf", "mode: userspace")), adding(config("kube-proxy", "config.conf", "mode: ipvs")),
			"blocker feature-removed ConfigMap kube-system/kube-proxy"},
		"time zone": {29, cron("TZ=UTC 0 * * * *"), cron("0 * * * *"), "warning feature-removed CronJob shop/a"},
		"dockershim": {24, runtime("docker://20.10.7"), editing("Node w1", "{metadata: {annotations: {kubeadm.alpha.kubernetes.io/cri-socket: /run/cri-dockerd.sock}}, "+
			"status: {nodeInfo: {containerRuntimeVersion: 'docker://20.10.7'}}}"), "blocker" + onNode},
		"old containerd": {26, runtime("containerd://1.5.9-0ubuntu3"), runtime("containerd://1.6.0"), "blocker" + onNode},
		"cgroup v1":      {35, adding(cgroup), adding(cgroup, config("kubelet-config", "kubelet", "failCgroupV1: false")), "blocker" + onNode},
	} {
		if got := hop(t, test.hit, test.minor); !slices.Equal(got, []string{test.want}) {
			t.Errorf("%s: got %q, want %s", name, got, test.want)
		}
		if got := slices.Concat(hop(t, test.nearMiss, test.minor), hop(t, test.hit, test.minor-1)); len(got) > 0 {
			t.Errorf("%s: the near miss, or the hop before, gives %q", name, got)
		}
	}
}

func TestOnlyANeededKindIsMissed(t *testing.T) {
	unread := func(c clustertest.Cluster) clustertest.Cluster { return c.Unread(cluster.Volumes) }
	if needed, needless := hop(t, unread, 31), hop(t, unread, 34); !slices.Equal(needed, []string{"unknown not-checked PersistentVolume *"}) || len(needless) > 0 {
		t.Errorf("got %q and %q", needed, needless)
	}
}
