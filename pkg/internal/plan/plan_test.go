package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/version"
	"pgregory.net/rapid"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func TestMain(m *testing.M) { clustertest.Seeded(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func upgradeOf(snapshot *cluster.Snapshot, to string) release.Upgrade {
	servers := snapshot.APIServerVersions()
	return must(release.NewUpgrade(servers[0], must(release.Parse(to)), servers[len(servers)-1]))
}

func planOf(c clustertest.Cluster, to, maxUnavailable string) []report.Hop {
	snapshot := c.Snapshot()
	return Make(snapshot, upgradeOf(snapshot, to), &kubeadm.Config{}, must(drain.Check(snapshot, drain.Scope{})), Options{MaxUnavailable: intstr.Parse(maxUnavailable)}).Hops
}

// outline gives each hop as "TO: step, step", with a step as its nodes, a + if it is done and a ! if it is blocked.
func outline(hops []report.Hop) string {
	var lines []string
	for _, hop := range hops {
		var steps []string
		for _, step := range hop.Steps {
			steps = append(steps, strings.Join(step.Nodes, " ")+map[bool]string{true: "+"}[step.Done]+map[bool]string{true: "!"}[step.Blocked != ""])
		}
		lines = append(lines, hop.To+": "+strings.Join(steps, ", "))
	}
	return strings.Join(lines, "; ")
}

func TestOrder(t *testing.T) {
	old, four := clustertest.New().Version("v1.32.3"), clustertest.New().ControlPlane("cp").Workers(4)
	for name, test := range map[string]struct {
		cluster        clustertest.Cluster
		to, most, want string
	}{
		"a share rounds down, to at least one": {four, "v1.35.4", "10%", "v1.35.4: cp, w1, w2, w3, w4"},
		"waves":                                {four, "v1.35.4", "75%", "v1.35.4: cp, w1 w2 w3, w4"},
		"replicas stay apart, also once moved": {four.Deployment("a/web", "w1 w2"), "v1.35.4", "2", "v1.35.4: cp, w1 w3, w2, w4"},
		"room is left for the pods":            {four.Deployment("a/web", "w1 w2 w3", clustertest.CPU("3")), "v1.35.4", "2", "v1.35.4: cp, w1, w2, w3, w4"},
		"a blocked node is last":               {four.Deployment("a/web", "w1").Budget("a/web", "web", "minAvailable: 1"), "v1.35.4", "2", "v1.35.4: cp, w2 w3, w4, w1!"},
		"half-way through the control planes":  {old.Version("v1.33.4").ControlPlane("b").Version("v1.32.3").ControlPlane("a").Workers(1), "v1.34.3", "1", "v1.33.4: b+, a, w1; v1.34.3: a, b, w1"},
		"half-way through the workers":         {old.Node("late").Version("v1.33.4").ControlPlane("cp").Workers(1), "v1.34.3", "1", "v1.33.4: cp+, w1+, late; v1.34.3: cp, late, w1"},
		"finished":                             {four, "v1.34.3", "4", "v1.34.3: cp+, w1 w2 w3 w4+"},
	} {
		if got := outline(planOf(test.cluster, test.to, test.most)); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestALargeClustersWaveTakesOneMemberOfASetThatCouldLockUp(t *testing.T) {
	for action, wantTogether := range map[string]bool{"DoNotSchedule": false, "ScheduleAnyway": true} {
		spread := clustertest.Spec("topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: " + action + ", labelSelector: {matchLabels: {app: db}}}]")
		large := clustertest.New().Workers(101).StatefulSet("a/db", "w1 w10 w99", spread).Edit("StatefulSet a/db", "status: {readyReplicas: 3}")
		first := planOf(large, "v1.35.4", "5")[0].Steps[1].Nodes
		if len(first) != 5 || first[0] != "w1" || slices.Contains(first, "w10") != wantTogether {
			t.Errorf("%s: the first wave is %v", action, first)
		}
	}
}

func TestCommands(t *testing.T) {
	nodes := clustertest.New().Node("a b;c").Edit("Node a b;c", "status: {nodeInfo: {osImage: Rocky Linux 9}}").Node("u").Edit("Node u", "status: {nodeInfo: {osImage: Ubuntu 24.04}}").Node("z")
	commands := strings.Join(planOf(nodes.ControlPlane("cp"), "v1.35.4", "2")[0].Steps[1].Commands, "\n")
	for _, want := range []string{"kubectl drain 'a b;c' --ignore", "dnf install -y --setopt=disable_excludes=kubernetes 'kubeadm-1.35.4-*'", "apt-get install -y 'kubeadm=1.35.4-*'", "/stable:/v1.35/"} {
		if !strings.Contains(commands, want) {
			t.Errorf("no %q in\n%s", want, commands)
		}
	}
	if managed := fmt.Sprint(planOf(nodes, "1.37", "2")); strings.Contains(managed, "kubeadm") || !strings.Contains(managed, "kubectl drain u") {
		t.Errorf("on a managed cluster: %s", managed)
	}
}

// TestTheSkewPolicyHoldsAfterEveryStep takes a control plane's own kubelet and controllers against its own API server.
func TestTheSkewPolicyHoldsAfterEveryStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.UintRange(20, 36).Draw(t, "minor")
		target, c := rapid.UintRange(base+1, 37).Draw(t, "target"), clustertest.New()
		at := func(minor uint) clustertest.Cluster { return c.Version(fmt.Sprintf("v1.%d.1", minor)) }
		servers, kubelets := map[string]uint{}, map[string]uint{}
		for i := range rapid.IntRange(1, 3).Draw(t, "control planes") {
			name, minor := fmt.Sprint("cp", i), base+min(rapid.UintRange(0, 1).Draw(t, "ahead"), uint(i))
			c, servers[name], kubelets[name] = at(minor).ControlPlane(name), minor, minor
		}
		for i := range rapid.IntRange(0, 5).Draw(t, "workers") {
			name, minor := fmt.Sprint("w", i), max(base-rapid.UintRange(0, 2).Draw(t, "behind"), 20)
			c, kubelets[name] = at(minor).Node(name), minor
		}
		for _, hop := range planOf(at(base), fmt.Sprint("1.", target), rapid.SampledFrom([]string{"1", "50%", "9"}).Draw(t, "most")) {
			to := version.MustParse(hop.To).Minor()
			for _, step := range slices.DeleteFunc(hop.Steps, func(step report.Step) bool { return step.Done }) {
				for _, node := range step.Nodes {
					if kubelets[node]+1 < to || kubelets[node] > to {
						t.Fatalf("%s goes from 1.%d to %s", node, kubelets[node], hop.To)
					}
					if kubelets[node] = to; step.Action != report.UpgradeWorker {
						servers[node] = to
					}
				}
				wantPolicy(t, servers, kubelets)
			}
		}
		for node, minor := range kubelets {
			if minor != target {
				t.Fatalf("%s ends at 1.%d", node, minor)
			}
		}
	})
}

func wantPolicy(t *rapid.T, servers, kubelets map[string]uint) {
	for _, server := range servers {
		for node, kubelet := range kubelets {
			own, isControlPlane := servers[node]
			if isControlPlane && (own > server+1 || kubelet > own) || !isControlPlane && kubelet > server || kubelet+nodeLag(kubelet) < server {
				t.Fatalf("API servers %v, kubelets %v", servers, kubelets)
			}
		}
	}
}

func TestReadiness(t *testing.T) {
	const (
		hook = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy}, webhooks: [{name: a, failurePolicy: %s, " +
			"clientConfig: {service: {namespace: a, name: web}}, rules: [{operations: ['*'], apiGroups: ['*'], apiVersions: ['*'], resources: ['*']}]}]}"
	)
	healthy := clustertest.New().Version("v1.35.4").ControlPlane("cp").Workers(1)
	kubelet := func(c clustertest.Cluster, at string) clustertest.Cluster {
		return c.Edit("Node w1", "status: {nodeInfo: {kubeletVersion: "+at+"}}")
	}
	etcd := func(c clustertest.Cluster, tag string) clustertest.Cluster {
		return c.Edit("Pod kube-system/etcd-cp", "spec: {containers: [{name: etcd, image: 'etcd:"+tag+"'}]}")
	}
	older := etcd(clustertest.New().Version("v1.27.16").ControlPlane("cp").Workers(1), "3.5.12-0")
	backed := healthy.Deployment("a/web", "w1").Service("a/web").Add(fmt.Sprintf(hook, "Fail"))
	for name, test := range map[string]struct {
		cluster  clustertest.Cluster
		to, want string
	}{
		"healthy":                 {healthy, "1.36", ""},
		"kubelet at the limit":    {kubelet(healthy, "v1.33.0"), "1.36", ""},
		"kubelet past it":         {kubelet(healthy, "v1.32.0"), "1.36", "blocker version-skew"},
		"kubelet ahead":           {kubelet(healthy, "v1.36.0"), "1.36", "warning version-skew"},
		"kubeadm's own limit":     {kubelet(older, "v1.26.0"), "1.28", "blocker version-skew, note end-of-life"},
		"kubeadm's own etcd":      {etcd(healthy, "3.6.6-0"), "1.37", "note etcd-version"},
		"another etcd":            {etcd(healthy, "3.5.9-0"), "1.36", "warning etcd-version"},
		"a late enough etcd":      {etcd(healthy, "3.6.11-0"), "1.37", ""},
		"etcd skips a minor":      {etcd(healthy, "3.4.13-0"), "1.36", "blocker etcd-version"},
		"control plane is down":   {healthy.Edit("Node cp", "status: {conditions: [{type: Ready, status: Unknown}]}"), "1.36", "blocker node-not-ready"},
		"webhook with a backend":  {backed, "1.36", ""},
		"webhook without":         {backed.Unready("a/web-0"), "1.36", "blocker webhook-unavailable"},
		"webhook that fails open": {healthy.Add(fmt.Sprintf(hook, "Ignore")), "1.36", ""},
	} {
		var got []string
		snapshot := test.cluster.Snapshot()
		for _, finding := range Readiness(snapshot, upgradeOf(snapshot, test.to), &kubeadm.Config{}, time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)) {
			got = append(got, string(finding.Severity)+" "+finding.Rule)
		}
		if strings.Join(got, ", ") != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
