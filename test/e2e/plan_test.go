package e2e

import (
	"bufio"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

func TestEachWaveDrainsAtOnce(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{})
	for i := range 8 {
		node := lab.Node(fmt.Sprint("worker-", i), cluster.Release)
		node.Labels["pool"] = "shared"
		check(t, cluster.AddNodes(t.Context(), node))
	}
	// Five of the eight nodes are needed, so a wave of four would hang.
	shared := func(name string, replicas int, cpu string) string {
		return strings.Replace(deployment(name, replicas, cpu), "pool: "+name, "pool: shared", 1)
	}
	apply(t, cluster.Server, shared("big", 5, "3"), budget("big", "maxUnavailable: 2"), shared("small", 6, "100m"), budget("small", "minAvailable: 3"))
	settle(t, cluster)
	result := reportOf(t, cluster.Kubeconfig, "plan", "--max-unavailable", "4")
	wantFound(t, result)
	drained, largest := 0, 0
	for _, step := range result.Hops[0].Steps[1:] {
		if outcome := must(cluster.Drain(t.Context(), step.Nodes...))(t); !outcome.Completed || len(outcome.Stranded) > 0 {
			t.Fatalf("the wave %v: %+v", step.Nodes, outcome)
		}
		for _, budget := range must(cluster.Client.PolicyV1().PodDisruptionBudgets("").List(t.Context(), metav1.ListOptions{}))(t).Items {
			if budget.Status.CurrentHealthy < budget.Status.DesiredHealthy {
				t.Errorf("the wave %v broke the budget %s", step.Nodes, budget.Name)
			}
		}
		for _, node := range step.Nodes {
			check(t, cluster.Cordon(t.Context(), node, false))
		}
		drained, largest = drained+len(step.Nodes), max(largest, len(step.Nodes))
	}
	if drained != 8 || largest != 3 {
		t.Errorf("the waves are %+v", result.Hops[0].Steps)
	}
}

func TestAnOutageThatTheFirstWaveSetsUpIsForeseen(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{})
	addPool(t, cluster.Server, "web")
	apply(t, cluster.Server, deployment("web", 2, "1"), "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}")
	settle(t, cluster)
	wantFound(t, reportOf(t, cluster.Kubeconfig, "nodes"))
	wantFound(t, reportOf(t, cluster.Kubeconfig, "plan"), "service-outage Service default/web")

	must(cluster.Drain(t.Context(), "web-1"))(t)
	check(t, cluster.Cordon(t.Context(), "web-1", false))
	wantFound(t, reportOf(t, cluster.Kubeconfig, "nodes", "web-2"), "all-replicas-on-node Deployment default/web", "service-outage Service default/web")
}

func TestWatchEndsAtTheTarget(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{Bare: true})
	check(t, cluster.AddNodes(t.Context(), lab.Node("done", cluster.Release), lab.Node("behind", "1.33.4")))
	command := pluginCommand(t, cluster.Kubeconfig, "plan", "--to", cluster.Release, "--watch", "--interval=100ms")
	lines := bufio.NewScanner(must(command.StdoutPipe())(t))
	check(t, command.Start())
	var seen []string
	for lines.Scan() {
		if seen = append(seen, strings.Join(strings.Fields(lines.Text()), " ")); strings.HasSuffix(lines.Text(), "1/2") {
			patch := `{"status": {"nodeInfo": {"kubeletVersion": "v` + cluster.Release + `"}}}`
			must(cluster.Client.CoreV1().Nodes().Patch(t.Context(), "behind", types.MergePatchType, []byte(patch), metav1.PatchOptions{}, "status"))(t)
		}
	}
	if err := command.Wait(); err != nil || !strings.HasSuffix(strings.Join(seen, "\n"), "v1.33.4 to v1.34.3 upgrade-worker 2/2\nThe target is reached.") {
		t.Errorf("%v: %q", err, seen)
	}
}
