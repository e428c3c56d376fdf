package drain

import (
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

const (
	webBlocks    = "blocker pdb-blocks PodDisruptionBudget shop/web"
	webDeadlocks = "blocker pdb-deadlock PodDisruptionBudget shop/web"
	webPending   = "warning replacement-unschedulable Deployment shop/web"
	webRejected  = "warning replacement-rejected Deployment shop/web"
	web          = "Deployment shop/web"
)

func TestBudgetLimits(t *testing.T) {
	c := workers(3).Deployment("shop/web", "w1 w2 w2 w3")
	for _, limit := range []string{"minAvailable: 4", "minAvailable: 76%", "maxUnavailable: 0"} {
		wantFindings(t, c.Budget("shop/web", "web", limit), "w1", webBlocks).blocks().says("permanent")
	}
	for _, limit := range []string{"minAvailable: 3", "minAvailable: 75%", "maxUnavailable: 1%"} {
		wantFindings(t, c.Budget("shop/web", "web", limit), "w1").completes()
	}
	wantFindings(t, c.Budget("other/web", "web", "maxUnavailable: 0"), "w1")
}

func TestBudgetWithUnreadyPods(t *testing.T) {
	c := workers(3).Deployment("shop/web", "w1 w2 w3").Budget("shop/web", "web", "minAvailable: 2")
	wantFindings(t, c.Unready("shop/web-1"), "w1", webBlocks).blocks().says("may clear by itself")
	wantFindings(t, c.Unready("shop/web-0"), "w1").completes() // the healthy ones meet the minimum

	sick := c.Unready("shop/web-0", "shop/web-1")
	wantFindings(t, sick, "w1", webBlocks).says("AlwaysAllow")
	wantFindings(t, sick.Edit("PodDisruptionBudget shop/web", "spec: {unhealthyPodEvictionPolicy: AlwaysAllow}"), "w1")
	wantFindings(t, sick.Edit("Pod shop/web-0", "status: {phase: Pending}"), "w1")
}

func TestBudgetGoesByItsStatus(t *testing.T) {
	c := workers(3).Deployment("shop/web", "w1 w2 w3").Budget("shop/web", "web", "minAvailable: 2")
	withStatus := func(status string) clustertest.Cluster {
		return c.Edit("PodDisruptionBudget shop/web", "{metadata: {generation: 2}, status: "+status+"}")
	}
	wantFindings(t, withStatus("{observedGeneration: 2, disruptionsAllowed: 1}"), "w1")
	wantFindings(t, withStatus("{observedGeneration: 2, disruptionsAllowed: 0}"), "w1", webBlocks).says("may clear by itself")
	wantFindings(t, withStatus("{observedGeneration: 1, disruptionsAllowed: 1}"), "w1", webBlocks).says("older than its spec")
}

func TestBudgetOverPodsWithNoScale(t *testing.T) {
	const running = "warning running-job Job shop/web"
	jobs := workers(2).Job("shop/web", "w1 w2")
	wantFindings(t, jobs.Budget("shop/web", "web", "maxUnavailable: 5"), "w1", running, webBlocks).says(`"minAvailable":1`)
	wantFindings(t, jobs.Budget("shop/web", "web", "minAvailable: 1"), "w1", running).completes()
	wantFindings(t, workers(2).Pod("shop/web", "w1").Budget("shop/web", "web", "maxUnavailable: 1"), "w1", webBlocks, "warning unmanaged-pod Pod shop/web")
}

func TestEmptyBudgetSelector(t *testing.T) {
	c := workers(2).Deployment("shop/web", "w1 w2").
		Add("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: shop, name: web}, spec: {maxUnavailable: 0, selector: {}}}")
	wantFindings(t, c, "w1", webBlocks)
	wantFindings(t, c.Edit("PodDisruptionBudget shop/web", "apiVersion: policy/v1beta1"), "w1")
	wantFindings(t, c.Edit("PodDisruptionBudget shop/web", "spec: {selector: null}"), "w1")
}

func TestOverlappingBudgets(t *testing.T) {
	c := workers(3).Deployment("shop/web", "w1 w2 w3").Budget("shop/a", "web", "minAvailable: 1")
	wantFindings(t, c, "w1")
	twice := c.Budget("shop/b", "web", "minAvailable: 1")
	wantFindings(t, twice, "w1", "blocker pdb-overlap Pod shop/web-0").blocks().says("a and b")
	wantFindings(t, twice.Edit("Pod shop/web-0", "status: {phase: Failed}"), "w1").completes()
}

func TestBudgetIsRefilledOnlyByARunningReplacement(t *testing.T) {
	c := workers(2).Deployment("shop/web", "w1 w1 w2", cpu("1")).Budget("shop/web", "web", "maxUnavailable: 1")
	wantFindings(t, c, "w1").completes()
	wantFindings(t, c.Pod("a/filler", "w2", cpu("2")), "w1", webPending).completes(web) // room for the first, which lets the second go
	full := c.Pod("a/filler", "w2", cpu("3"))
	wantFindings(t, full, "w1", webDeadlocks, webPending).blocks().says("Insufficient cpu")
	wantFindingsWith(t, full, Scope{Names: []string{"w1"}, Options: Options{Surge: 1}}).completes()
}

func TestTogetherSharesBudgets(t *testing.T) {
	c := workers(3).Deployment("shop/web", "w1 w2 w3", cpu("3")).Budget("shop/web", "web", "maxUnavailable: 1")
	wantFindingsWith(t, c, Scope{Names: []string{"w1", "w2"}}, webPending).completes(web)
	wantFindings(t, c, "w1 w2", webDeadlocks, "warning pdb-deadlock PodDisruptionBudget shop/web", webPending)
	wantFindingsWith(t, c, Scope{Names: []string{"w1", "w2"}, Together: true, Options: Options{Surge: 2}}).completes()
}

func TestFinalizers(t *testing.T) {
	c := workers(2).Deployment("shop/web", "w1 w2")
	wantFindings(t, c.Edit("Pod shop/web-0", "metadata: {finalizers: [example.com/hold]}"), "w1", "blocker pod-finalizer Pod shop/web-0").blocks()
	wantFindings(t, c.Edit("Pod shop/web-0", "metadata: {finalizers: [batch.kubernetes.io/job-tracking]}"), "w1").completes()
	wantFindings(t, workers(2).DaemonSet("a/logs", "w1 w2", clustertest.Metadata("finalizers: [example.com/hold]")), "w1")
}

func TestPodReturns(t *testing.T) {
	const returns = "warning pod-returns Deployment shop/web"
	wantFindings(t, workers(2).Deployment("shop/web", "w1 w2", spec("tolerations: [{operator: Exists}]")), "w1", returns).completes()
	wantFindings(t, workers(2).Deployment("shop/web", "w1 w2", spec("nodeName: w1")), "w1", returns).says("names the node")
	wantFindings(t, workers(2).Deployment("shop/web", "w1 w2", spec("tolerations: [{operator: Exists, effect: NoExecute}]")), "w1")
}

func TestNodeNotReady(t *testing.T) {
	down := workers(3).Edit("Node w1", "status: {conditions: [{type: Ready, status: Unknown}]}")
	wantFindings(t, down, "w1", "warning node-not-ready Node w1").completes()
	loaded := down.Deployment("shop/web", "w1 w2")
	wantFindings(t, loaded, "w1", "blocker node-not-ready Node w1").blocks().says("may clear by itself")
	wantFindings(t, loaded.Edit("Node w1", "spec: {taints: [{key: node.kubernetes.io/out-of-service, effect: NoExecute}]}"), "w1", "warning node-not-ready Node w1").completes()
}

// withWebhook adds a webhook behind the Service hooks/guard.
func withWebhook(c clustertest.Cluster, kind, fields string) clustertest.Cluster {
	return c.Service("hooks/guard").Add(`{apiVersion: admissionregistration.k8s.io/v1, kind: ` + kind + `WebhookConfiguration, metadata: {name: guard},
  webhooks: [{name: guard.example, clientConfig: {service: {namespace: hooks, name: guard}}, ` + fields + `}]}`)
}

func on(resource string) string {
	return "rules: [{operations: [CREATE], apiGroups: ['*'], apiVersions: ['*'], resources: [" + resource + "]}]"
}

func TestEvictionWebhook(t *testing.T) {
	const guard = " eviction-webhook ValidatingWebhookConfiguration guard"
	dead := workers(3).Deployment("shop/web", "w1 w2")
	c := dead.Deployment("hooks/guard", "w2 w3")
	wantFindings(t, withWebhook(c, "Validating", on("pods/eviction")), "w1", "unknown"+guard).ends(report.DrainUnknown)
	wantFindings(t, withWebhook(dead, "Validating", on("pods/eviction")), "w1", "blocker"+guard).blocks()
	wantFindings(t, withWebhook(c, "Validating", "failurePolicy: Ignore, "+on("'*', pods/eviction")), "w1", "note"+guard).completes()
	wantFindings(t, withWebhook(c, "Validating", on("'*'")), "w1").completes()
	wantFindings(t, withWebhook(c, "Validating", "namespaceSelector: {matchLabels: {guarded: 'yes'}}, "+on("pods/eviction")), "w1")
}

func TestOutages(t *testing.T) {
	const (
		exposed = "warning all-replicas-on-node Deployment hooks/guard"
		outage  = "warning service-outage Service hooks/guard"
		guard   = " webhook-outage ValidatingWebhookConfiguration guard"
	)
	c := workers(3).Deployment("hooks/guard", "w1 w1")
	wantFindings(t, withWebhook(c, "Validating", on("ingresses")), "w1", exposed, outage, "warning"+guard).completes().says("until a replacement is ready")
	wantFindings(t, withWebhook(c, "Validating", "failurePolicy: Ignore, "+on("pods")), "w1", exposed, outage).completes()
	wantFindings(t, withWebhook(c, "Validating", on("pods")), "w1", exposed, outage, "blocker"+guard, "warning replacement-rejected Deployment hooks/guard").
		completes("Deployment hooks/guard")
	wantFindings(t, withWebhook(c, "Validating", on("pods")).Budget("hooks/guard", "guard", "minAvailable: 1"), "w1", "note all-replicas-on-node Deployment hooks/guard")
	wantFindings(t, withWebhook(workers(3).Deployment("hooks/guard", "w1 w2"), "Validating", on("pods")), "w1")

	// Others' replacements are only held up, if the webhook's own is exempt.
	exempt := "namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: shop}}, " + on("pods")
	wantFindings(t, withWebhook(c.Deployment("shop/web", "w1 w2"), "Validating", exempt), "w1", exposed, outage, "warning"+guard).completes()
}
