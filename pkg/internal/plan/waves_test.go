package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/drain"
)

func wavesOf(c clustertest.Cluster, to, maxUnavailable string, surge int) *Plan {
	snapshot, options := c.Snapshot(), drain.Options{Surge: surge}
	return Make(snapshot, upgradeOf(snapshot, to), nil, must(drain.Check(snapshot, drain.Scope{Options: options})), Options{Options: options, MaxUnavailable: intstr.Parse(maxUnavailable)})
}

func lateFindings(made *Plan) string {
	var found []string
	for _, f := range made.Findings {
		found = append(found, strings.TrimSpace(fmt.Sprintf("%s %s on %s %s", f.Severity, f.Rule, f.Node, f.Before)))
	}
	return strings.Join(found, "; ")
}

const guardsPods = "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: policy}, webhooks: [{name: a, failurePolicy: Fail, " +
	"clientConfig: {service: {namespace: a, name: web}}, rules: [{operations: [CREATE], apiGroups: [''], apiVersions: [v1], resources: [pods]}]}]}"

func TestWhatArisesOnceEarlierWavesHaveMovedPods(t *testing.T) {
	web := func(workers int) clustertest.Cluster {
		return clustertest.New().Workers(workers).Deployment("a/web", "w1 w2").Service("a/web")
	}
	growing := func(quota string) clustertest.Cluster {
		return clustertest.New().Workers(4).StatefulSet("a/db", "w1 w2 w3", clustertest.CPU("1")).Budget("a/db", "db", "maxUnavailable: 1").
			Edit("StatefulSet a/db", "spec: {podManagementPolicy: Parallel, template: {spec: {containers: [{name: app, resources: {requests: {cpu: 1500m}}}]}}}").
			Add("{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: a, name: q}, spec: {hard: {requests.cpu: " + quota + "}}, status: {used: {requests.cpu: '3'}}}")
	}
	for name, test := range map[string]struct {
		cluster clustertest.Cluster
		want    string
	}{
		"the replicas meet on the second node": {web(2), "warning service-outage on w2"},
		"a budget keeps one of them ready":     {web(2).Budget("a/web", "web", "minAvailable: 1"), ""},
		"a third node keeps them apart":        {web(3), ""},
		"they back no Service":                 {web(2).Delete("Service a/web"), ""},
		"they back a webhook that they need":   {web(2).Add(guardsPods), "blocker webhook-outage on w2 v1.35.4"},
		"a third node keeps the webhook up":    {web(3).Add(guardsPods), ""},
		"the first replacement fills a quota":  {growing("3500m"), "warning replacement-rejected on w2; blocker pdb-blocks on w3 v1.35.4"},
		"the quota has room for all":           {growing("4500m"), ""},
	} {
		if got := lateFindings(wavesOf(test.cluster, "v1.35.4", "1", 0)); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func TestTwoReplicasStayApartInALargeCluster(t *testing.T) {
	c := clustertest.New().Workers(100).Node("z") // It is the emptiest, and is drained last.
	for i := 1; i <= 100; i++ {
		name, node := fmt.Sprint("a/web", i), fmt.Sprint("w", i)
		c = c.DaemonSet(fmt.Sprint("b/filler", i), node, clustertest.CPU("1"))
		if i < 20 {
			c = c.Deployment(name, node+" z", clustertest.CPU("1m")).Service(name)
		}
	}
	if got := lateFindings(wavesOf(c, "v1.35.4", "10%", 0)); got != "" {
		t.Error(got)
	}
}

func TestALargeClustersWaveThatHangsInSomeOrdersIsSplit(t *testing.T) {
	pool, shop := clustertest.Spec("nodeSelector: {pool: p}"), clustertest.Metadata("labels: {app: shop}")
	others := clustertest.New().Workers(97).Node("empty", "pool=p").Node("used", "pool=p").Pod("a/filler", "used", clustertest.CPU("1"))
	for i := range 8 { // The names seed the orders.
		a, b := fmt.Sprint("a", i), fmt.Sprint("b", i)
		for small, wantTogether := range map[string]bool{"1": false, "100m": true} {
			c := others.Node(a, "pool=p").Node(b, "pool=p").Budget("a/shop", "shop", "maxUnavailable: 1").
				Deployment("a/big", a+" elsewhere", clustertest.CPU("3500m"), pool, shop).Deployment("a/tail", a+" elsewhere", pool, shop).
				Deployment("b/small", b+" elsewhere", clustertest.CPU(small), pool).Deployment("c/small", b+" elsewhere", clustertest.CPU(small), pool)
			if first := wavesOf(c, "v1.35.4", "2", 0).Hops[0].Steps[1].Nodes; slices.Equal(first, []string{a, b}) != wantTogether {
				t.Errorf("beside pods of %s CPU, the first wave is %v", small, first)
			}
		}
	}
}

func TestANodeCountsInEachOfItsRoles(t *testing.T) {
	const ingress, storage = "node-role.kubernetes.io/ingress=", "node-role.kubernetes.io/storage="
	c := clustertest.New().Node("a", ingress, storage).Node("b", ingress).Node("c", storage).Workers(1)
	if got, want := outline(wavesOf(c, "v1.35.4", "2", 0).Hops), "v1.35.4: , a w1, b c"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWithSurgeALaterHopStillFindsThePods(t *testing.T) {
	c := clustertest.New().Version("v1.33.4").Node("a", "pool=p").Node("b", "pool=p").Version("v1.34.3").Node("c").
		Deployment("a/web", "a b", clustertest.Spec("nodeSelector: {pool: p}")).Service("a/web")
	if got, want := outline(wavesOf(c, "v1.35.4", "2", 1).Hops), "v1.34.3: +, c+, a, b; v1.35.4: , a c, b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
