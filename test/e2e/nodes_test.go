package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

// deployment keeps its pods to the nodes of the pool with its own name.
func deployment(name string, replicas int, cpu string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: %d, selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {nodeSelector: {pool: %[1]s}, containers: [{name: app, image: app, resources: {requests: {cpu: %[3]q}}}]}}}}`, name, replicas, cpu)
}

func budget(name, limit string) string {
	return fmt.Sprintf("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %[1]s}, spec: {%s, selector: {matchLabels: {app: %[1]s}}}}", name, limit)
}

// addPool adds the nodes NAME-1 and NAME-2.
func addPool(t testing.TB, server *lab.Server, name string) {
	t.Helper()
	for _, suffix := range []string{"-1", "-2"} {
		node := lab.Node(name+suffix, server.Release)
		node.Labels["pool"] = name
		check(t, server.AddNodes(t.Context(), node))
	}
}

func strandedOf(nodes ...report.Node) []string {
	var names []string
	for _, node := range nodes {
		for _, object := range node.Stranded {
			names = append(names, object.String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func TestPredictThenDrain(t *testing.T) {
	cases := []struct {
		pool      string
		manifests []string
		verdict   report.Verdict
		rule      string
	}{
		{"safe", []string{deployment("safe", 4, "1"), budget("safe", "maxUnavailable: 1")}, report.VerdictSafe, ""},
		{"stranding", []string{deployment("stranding", 2, "3")}, report.VerdictRisky, "replacement-unschedulable"},
		{"blocked", []string{deployment("blocked", 2, "3"), budget("blocked", "minAvailable: 2")}, report.VerdictBlocked, "pdb-blocks"},
		{"deadlocked", []string{deployment("deadlocked", 4, "2"), budget("deadlocked", "maxUnavailable: 1")}, report.VerdictBlocked, "pdb-deadlock"},
	}
	cluster := lab.New(t, lab.Options{})
	for _, c := range cases {
		addPool(t, cluster.Server, c.pool)
		apply(t, cluster.Server, c.manifests...)
	}
	settle(t, cluster)
	reader := grant(t, cluster.Server, "reader", shipped(t, "clusterrole-nodes.yaml"))

	for _, c := range cases {
		t.Run(c.pool, func(t *testing.T) {
			result := reportOf(t, reader, "nodes", c.pool+"-1")
			predicted := result.Nodes[0]
			if predicted.Verdict != c.verdict || c.rule != "" && result.Findings[0].Rule != c.rule {
				t.Fatalf("predicted %+v with %+v, want %s by %s", predicted, result.Findings, c.verdict, c.rule)
			}
			really := must(cluster.Drain(t.Context(), predicted.Name))(t)
			if really.Completed != (predicted.Drain == report.DrainCompletes) || !slices.Equal(really.Stranded, strandedOf(predicted)) {
				t.Errorf("predicted %+v, but really: %+v", predicted, really)
			}
			if evictedOne := strings.Contains(really.Log, " evicted\n"); evictedOne == (c.rule == "pdb-blocks") {
				t.Errorf("predicted %s, but kubectl printed:\n%s", c.rule, really.Log)
			}
		})
	}
}

func TestLiveCluster(t *testing.T) {
	cluster := lab.New(t, lab.Options{})
	addPool(t, cluster.Server, "web")
	apply(t, cluster.Server, deployment("web", 4, "1"), budget("web", "minAvailable: 4"))
	settle(t, cluster)
	live := reportOf(t, cluster.Kubeconfig, "nodes")
	wantFound(t, live, "pdb-blocks PodDisruptionBudget default/web")

	t.Run("only GET is sent, paged or not", func(t *testing.T) {
		watcher := newProxy(t, cluster.Server, passOn)
		for _, flags := range [][]string{nil, {"--chunk-size=1"}} {
			if diff := cmp.Diff(live, reportOf(t, watcher.kubeconfig, append([]string{"nodes"}, flags...)...)); diff != "" {
				t.Errorf("with %q:\n%s", flags, diff)
			}
		}
		watcher.wantOnlyGET(t)
	})

	t.Run("dumps give the same", func(t *testing.T) {
		const kinds = "no,ns,po,rs,deploy,pdb,svc,pc"
		for _, format := range []string{"json", "yaml"} {
			dump := filepath.Join(t.TempDir(), "dump")
			check(t, os.WriteFile(dump, []byte(must(cluster.Kubectl("", "get", kinds, "-A", "-o", format))(t)), 0o600))
			if diff := cmp.Diff(live, reportOf(t, "", "nodes", "--snapshot", dump, "--snapshot-complete", "--snapshot-version", live.From)); diff != "" {
				t.Errorf("from %s:\n%s", format, diff)
			}
		}
	})

	t.Run("a cluster-info dump lacks the budgets, and says so", func(t *testing.T) {
		for _, format := range []string{"json", "yaml"} {
			folder := t.TempDir()
			must(cluster.Kubectl("", "cluster-info", "dump", "-A", "-o", format, "--output-directory", folder))(t)
			plugin(t, "", "nodes", "--snapshot", folder).want(t, 3, "web-1", "poddisruptionbudgets.policy could not be read")
		}
	})

	t.Run("every permission of the role is needed", func(t *testing.T) {
		var role rbacv1.ClusterRole
		check(t, yaml.UnmarshalStrict([]byte(shipped(t, "clusterrole-nodes.yaml")), &role))
		for i, rule := range role.Rules {
			for j, resource := range rule.Resources {
				less := role.DeepCopy()
				less.Name, less.Rules[i].Resources[j] = "without-"+resource, "nothing"
				user := grant(t, cluster.Server, less.Name, string(must(yaml.Marshal(less))(t)))
				plugin(t, user, "nodes", "--ignore=pdb-blocks").want(t, 3, "not-checked", resource)
			}
		}
	})

	t.Run("what cannot run names its cause", func(t *testing.T) {
		plugin(t, cluster.Kubeconfig, "nodes", "web-9").want(t, 2, `"web-9"`)
		plugin(t, cluster.Kubeconfig, "nodes", "--context=staging").want(t, 2, "staging")
		plugin(t, cluster.Kubeconfig, "nodes", "--namespace=shopp").want(t, 2, "shopp")
		plugin(t, cluster.Kubeconfig, "nodes", "--token=wrong").want(t, 2, "Unauthorized")
		cluster.Shutdown()
		plugin(t, cluster.Kubeconfig, "nodes").want(t, 2, cluster.Config.Host, "refused")
	})
}
