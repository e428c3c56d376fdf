package drain

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func TestAnUnreadKindIsNeverAPassNorAFalseAlarm(t *testing.T) {
	healthy := withDatabase(workers(3).ControlPlane("cp1"), "nfs: {server: nas, path: /}").DaemonSet("a/logs", "w1 w2").
		Deployment("shop/web", "w1 w1 w2").Budget("shop/web", "web", "maxUnavailable: 1").Service("shop/web")
	wantFindings(t, healthy, "w1").completes()
	for _, kind := range Needs {
		result, err := Check(healthy.Unread(kind).Snapshot(), Scope{Names: []string{"w1"}})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.Object == kind.Every() }) {
			t.Errorf("without %s, no finding says so", kind)
		}
		for _, finding := range result.Findings {
			if finding.Severity != report.Unknown {
				t.Errorf("without %s: %+v", kind, finding)
			}
		}
		if result.Nodes[0].Drain != report.DrainUnknown {
			t.Errorf("without %s, a drain that waits for a replacement %s", kind, result.Nodes[0].Drain)
		}
	}
}

func TestAKnownBlockOutranksAnUnreadKind(t *testing.T) {
	c := pair().Budget("shop/web", "web", "minAvailable: 2").Unread(cluster.Quotas)
	wantFindings(t, c, "w1", webBlocks, "unknown not-checked ResourceQuota *").blocks()
}

func TestUnknownNode(t *testing.T) {
	if _, err := Check(workers(2).Snapshot(), Scope{Names: []string{"w1", "w9"}}); err == nil || !strings.Contains(err.Error(), `"w9"`) {
		t.Errorf("got %v, want an error that names w9", err)
	}
}

func randomCluster(t *rapid.T) (clustertest.Cluster, []string) {
	c := clustertest.New().Add("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10}")
	var nodes []string
	for i := range rapid.IntRange(2, 5).Draw(t, "nodes") {
		nodes = append(nodes, fmt.Sprintf("w%d", i))
		c = c.Node(nodes[i], fmt.Sprintf("zone=%d", i%2))
	}
	traits := []clustertest.Option{
		cpu("500m"), cpu("1500m"), affinity("podAntiAffinity", "app0", ""), affinity("podAffinity", "app1", ""), spec("{priorityClassName: high, priority: 10}"),
		spec("topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {app: app0}}}]"),
	}
	for i := range rapid.IntRange(1, 5).Draw(t, "workloads") {
		app := fmt.Sprintf("app%d", i)
		add := rapid.SampledFrom([]func(clustertest.Cluster, string, string, ...clustertest.Option) clustertest.Cluster{
			clustertest.Cluster.Deployment, clustertest.Cluster.StatefulSet, clustertest.Cluster.Job, clustertest.Cluster.DaemonSet,
		}).Draw(t, "kind")
		c = add(c, "a/"+app, strings.Join(rapid.SliceOfN(rapid.SampledFrom(nodes), 1, 4).Draw(t, "pods"), " "), rapid.SliceOfN(rapid.SampledFrom(traits), 0, 3).Draw(t, "traits")...)
		if rapid.Bool().Draw(t, "budget") {
			c = c.Budget("a/"+app, app, "minAvailable: 1")
		}
	}
	return c, nodes
}

// A state that was not wholly reverted would make a node's prediction depend on those before it.
func TestPredictionsAreIndependentAndExplained(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c, nodes := randomCluster(t)
		options := Options{Surge: rapid.IntRange(0, 1).Draw(t, "surge")}
		shared := NewSimulator(c.Snapshot(), options)
		for _, node := range nodes {
			got := shared.Predict([]string{node})
			if diff := cmp.Diff(NewSimulator(c.Snapshot(), options).Predict([]string{node}), got); diff != "" {
				t.Fatalf("%s (-alone +after others):\n%s", node, diff)
			}
			verdict := report.VerdictOf(got.Findings)
			if got.Nodes[0].Drain == report.DrainBlocks && verdict != report.VerdictBlocked || len(got.Nodes[0].Stranded) > 0 && verdict == report.VerdictSafe {
				t.Fatalf("%+v has the verdict %s", got, verdict)
			}
		}
	})
}

func TestMain(m *testing.M) { clustertest.Seeded(m) }
