package drain

import (
	"fmt"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
)

// pair has shop/web on w1 and w2, so that w1's replacement has only w2 to go to.
func pair(options ...clustertest.Option) clustertest.Cluster {
	return workers(2).Deployment("shop/web", "w1 w2", options...)
}

func wantPending(t *testing.T, c clustertest.Cluster, reason string) {
	t.Helper()
	wantFindings(t, c, "w1", webPending).completes(web).says(reason)
}

func wantRejected(t *testing.T, c clustertest.Cluster, reason string) {
	t.Helper()
	wantFindings(t, c, "w1", webRejected).completes(web).says(reason)
}

func wantQuiet(t *testing.T, c clustertest.Cluster) {
	t.Helper()
	wantFindings(t, c, "w1").completes()
}

// retemplate changes what the ReplicaSet will create, and leaves its pods as they are.
func retemplate(c clustertest.Cluster, spec string) clustertest.Cluster {
	return c.Edit("ReplicaSet shop/web", "spec: {template: {spec: "+spec+"}}")
}

func TestRequests(t *testing.T) {
	wantQuiet(t, pair(cpu("2")))
	wantPending(t, pair(cpu("2001m")), "0/2 nodes are available: 1 Insufficient cpu, 1 node(s) were unschedulable")

	const init = "initContainers: [{name: init, resources: {requests: {cpu: 1500m}}%s}]"
	wantQuiet(t, pair(cpu("1"), spec(fmt.Sprintf(init, ""))))
	wantPending(t, pair(cpu("1"), spec(fmt.Sprintf(init, ", restartPolicy: Always"))), "Insufficient cpu")
	wantPending(t, pair(spec("resources: {requests: {cpu: 3}}")), "Insufficient cpu")
	wantPending(t, retemplate(pair(), "{containers: [{name: app, resources: {limits: {memory: 17Gi}}}]}"), "Insufficient memory")
	wantPending(t, pair().Edit("Node w2", "status: {allocatable: {pods: 1}}"), "Too many pods")

	gpus := pair(container("resources: {requests: {example.com/gpu: 1}}"))
	wantPending(t, gpus.Edit("Node w2", "status: {allocatable: {example.com/gpu: 1}}"), "Insufficient example.com/gpu")
	wantQuiet(t, gpus.Edit("Node w2", "status: {allocatable: {example.com/gpu: 2}}"))

	crowded := pair(cpu("1")).Job("a/big", "w2", cpu("3"))
	wantPending(t, crowded, "Insufficient cpu")
	wantQuiet(t, crowded.Edit("Pod a/big-0", "status: {phase: Succeeded}"))
}

func TestRuntimeClass(t *testing.T) {
	sandboxed := pair(cpu("1"), spec("runtimeClassName: vm"))
	class := func(fields string) clustertest.Cluster {
		return sandboxed.Add("{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: vm}, " + fields + "}")
	}
	wantQuiet(t, class("overhead: {podFixed: {cpu: 2}}"))
	wantPending(t, class("overhead: {podFixed: {cpu: 2001m}}"), "Insufficient cpu")
	wantPending(t, class("scheduling: {nodeSelector: {vm: 'yes'}}"), "node affinity/selector")
	wantRejected(t, sandboxed, "RuntimeClass vm")
}

func TestTaintsAndNodeAffinity(t *testing.T) {
	const taint = "spec: {taints: [{key: pool, value: batch, effect: %s}]}"
	wantPending(t, pair().Edit("Node w2", fmt.Sprintf(taint, "NoSchedule")), "untolerated taint")
	wantQuiet(t, pair().Edit("Node w2", fmt.Sprintf(taint, "PreferNoSchedule")))
	wantQuiet(t, pair(spec("tolerations: [{key: pool, value: batch}]")).Edit("Node w2", fmt.Sprintf(taint, "NoSchedule")))

	selective := pair(spec("nodeSelector: {disk: ssd}"))
	wantPending(t, selective, "node affinity/selector")
	wantQuiet(t, selective.Edit("Node w2", "metadata: {labels: {disk: ssd}}"))
}

func TestHostPorts(t *testing.T) {
	wantPending(t, pair(container("ports: [{containerPort: 80, hostPort: 80}]")), "free ports")
	wantPending(t, pair(spec("hostNetwork: true"), container("ports: [{containerPort: 80}]")), "free ports")
	wantQuiet(t, pair(container("ports: [{containerPort: 80}]")))
	wantQuiet(t, retemplate(pair(container("ports: [{containerPort: 53, hostPort: 53}]")), "{containers: [{name: app, ports: [{containerPort: 53, hostPort: 53, protocol: UDP}]}]}"))
}

func affinity(sort, app, fields string) clustertest.Option {
	return spec("affinity: {" + sort + ": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: " + app + "}}" + fields + "}]}}")
}

func TestPodAffinity(t *testing.T) {
	apart := pair(affinity("podAntiAffinity", "web", ""))
	wantPending(t, apart, "didn't match pod anti-affinity rules")
	wantQuiet(t, apart.Node("w3"))
	wantFindingsWith(t, apart, Scope{Names: []string{"w1"}, Options: Options{Surge: 1}}).completes()

	wantPending(t, pair().Pod("shop/loner", "w2", affinity("podAntiAffinity", "web", "")), "existing pods anti-affinity")
	wantQuiet(t, pair().Pod("other/loner", "w2", affinity("podAntiAffinity", "web", "")))
	wantPending(t, pair().Pod("other/loner", "w2", affinity("podAntiAffinity", "web", ", namespaces: [shop]")), "existing pods anti-affinity")

	follower := pair(affinity("podAffinity", "cache", ""))
	wantPending(t, follower, "didn't match pod affinity rules")
	wantFindings(t, follower.Deployment("shop/cache", "w1"), "w1", "warning single-replica Deployment shop/cache").completes()
}

func TestAffinityToItsOwnReplicas(t *testing.T) {
	huddled := workers(2).Deployment("shop/web", "w1 w1", affinity("podAffinity", "web", ""))
	wantFindings(t, huddled, "w1", "warning all-replicas-on-node "+web).completes()
	wantFindings(t, huddled.Budget("shop/web", "web", "minAvailable: 1"), "w1", webDeadlocks, webPending, "note all-replicas-on-node "+web).blocks()
}

func TestTopologySpread(t *testing.T) {
	spread := func(fields string) clustertest.Cluster {
		return pair(spec("topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}, " + fields + "}]"))
	}
	wantPending(t, spread("whenUnsatisfiable: DoNotSchedule"), "topology spread")
	wantQuiet(t, spread("whenUnsatisfiable: DoNotSchedule").Node("w3"))
	wantQuiet(t, spread("whenUnsatisfiable: ScheduleAnyway"))
	wantQuiet(t, spread("whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor"))
	wantPending(t, spread("whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor, minDomains: 2"), "topology spread")
}

func TestVolumeLimits(t *testing.T) {
	const pending = "warning replacement-unschedulable StatefulSet shop/db"
	limited := func(count string) clustertest.Cluster {
		return withDatabase(workers(2), "csi: {driver: disk, volumeHandle: a}").Pod("shop/other", "w2", uses("other")).Claim("shop/other", "csi: {driver: disk, volumeHandle: b}").
			Add("{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: w2}, spec: {drivers: [{name: disk, allocatable: {count: " + count + "}}]}}")
	}
	wantFindings(t, limited("1"), "w1", pending).says("exceed max volume count")
	wantFindings(t, limited("2"), "w1")

	zoned := limited("2").Edit("PersistentVolume data-db-0", "metadata: {labels: {topology.kubernetes.io/zone: a__b}}")
	wantFindings(t, zoned.Edit("Node w2", "metadata: {labels: {topology.kubernetes.io/zone: c}}"), "w1", pending).says("volume zone")
	wantFindings(t, zoned.Edit("Node w2", "metadata: {labels: {topology.kubernetes.io/zone: b}}"), "w1")
}

func TestOrderedStatefulSet(t *testing.T) {
	c := workers(2).StatefulSet("shop/db", "w2 w1 w2")
	wantFindings(t, c, "w1").completes()
	wantFindings(t, c.Unready("shop/db-2"), "w1").completes()
	wantFindings(t, c.Unready("shop/db-0"), "w1", "warning replacement-rejected StatefulSet shop/db").completes("StatefulSet shop/db").says("until db-0 is ready")
	wantFindings(t, c.Unready("shop/db-0").Edit("StatefulSet shop/db", "spec: {podManagementPolicy: Parallel}"), "w1").completes()
}

func TestStatefulSetTemplateInUse(t *testing.T) {
	edited := workers(2).StatefulSet("shop/db", "w1 w2").
		Edit("StatefulSet shop/db", "{spec: {template: {spec: {nodeSelector: {disk: ssd}}}}, status: {updateRevision: new}}")
	wantFindings(t, edited, "w1", "warning replacement-unschedulable StatefulSet shop/db")
	wantFindings(t, edited.Edit("StatefulSet shop/db", "spec: {updateStrategy: {rollingUpdate: {partition: 2}}}"), "w1")
}

func TestPreemption(t *testing.T) {
	const preempts = "warning preempts-pods Deployment a/batch"
	urgent := func(fields string) clustertest.Cluster {
		return pair(cpu("1"), spec("{priorityClassName: high, priority: 10}")).Deployment("a/batch", "w2", cpu("2")).Deployment("a/tiny", "w2", cpu("1")).
			Add("{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 10"+fields+"}").
			Edit("Pod a/tiny-0", "status: {startTime: '2026-01-01T00:00:00Z'}").Edit("Pod a/batch-0", "status: {startTime: '2026-02-01T00:00:00Z'}")
	}
	wantFindings(t, urgent(""), "w1", preempts, "warning replacement-unschedulable Deployment a/batch").completes("Deployment a/batch").says("stays down")
	wantFindings(t, urgent("").Budget("a/batch", "batch", "minAvailable: 1"), "w1",
		"warning preempts-pods Deployment a/tiny", "warning replacement-unschedulable Deployment a/tiny").completes("Deployment a/tiny")
	wantPending(t, urgent(", preemptionPolicy: Never"), "Insufficient cpu")
	wantQuiet(t, urgent("").Node("w3"))
	wantRejected(t, urgent("").Delete("PriorityClass high"), "PriorityClass high")
}

func TestPackingOrder(t *testing.T) {
	// w2 has 3 CPUs free and w3 has 1. The small pod prefers w2, and then leaves no room for the large one.
	c := workers(3).Deployment("shop/web", "w1 w3", cpu("3")).Deployment("shop/small", "w1 w2", cpu("1")).Edit("ReplicaSet shop/small",
		"spec: {template: {spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchFields: [{key: metadata.name, operator: In, values: [w2]}]}}]}}}}}")
	wantFindings(t, c, "w1", webPending).says("depends on the order")
	wantQuiet(t, c.Node("w4").Node("w5"))
}

func TestQuotas(t *testing.T) {
	quota := func(spec, used string) clustertest.Cluster {
		return pair().Add("{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: shop, name: q}, spec: " + spec + ", status: {used: " + used + "}}")
	}
	wantQuiet(t, quota("{hard: {pods: 2}}", "{pods: 2}"))
	wantRejected(t, quota("{hard: {pods: 1}}", "{pods: 2}"), "exceeded quota q")
	wantRejected(t, quota("{hard: {requests.cpu: 199m}}", "null"), "requests.cpu")
	wantQuiet(t, quota("{hard: {pods: 0}, scopes: [BestEffort]}", "{pods: 0}"))

	later := quota("{hard: {limits.memory: 1Gi}}", "{limits.memory: 0}")
	wantRejected(t, later, "requires limits.memory")
	wantQuiet(t, withLimitRange(later, "default: {memory: 1Gi}"))
	wantRejected(t, withLimitRange(later, "default: {memory: 2Gi}"), "exceeded quota q")
}

func withLimitRange(c clustertest.Cluster, fields string) clustertest.Cluster {
	return c.Add("{apiVersion: v1, kind: LimitRange, metadata: {namespace: shop, name: r}, spec: {limits: [{type: Container, " + fields + "}]}}")
}

func TestLimitRanges(t *testing.T) {
	wantQuiet(t, withLimitRange(pair(), "min: {cpu: 100m}, default: {cpu: 200m}, max: {cpu: 200m}, maxLimitRequestRatio: {cpu: 2}"))
	wantRejected(t, withLimitRange(pair(), "min: {cpu: 101m}"), "at least 101m cpu")
	wantRejected(t, withLimitRange(pair(), "default: {cpu: 99m}"), "above the default limit")
	wantRejected(t, withLimitRange(pair(), "default: {cpu: 201m}, maxLimitRequestRatio: {cpu: 2}"), "2 times")
	wantPending(t, withLimitRange(pair(), "defaultRequest: {memory: 17Gi}"), "Insufficient memory")
}

func TestPodSecurity(t *testing.T) {
	enforcing := func(level string) clustertest.Cluster {
		return pair().Add("{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: " + level + "}}}")
	}
	wantRejected(t, enforcing("restricted"), "enforce=baseline")
	wantQuiet(t, enforcing("baseline"))
	wantQuiet(t, enforcing("restricted").Version("v1.22.4"))
}

func TestServiceAccount(t *testing.T) {
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: shop, name: %s}}"
	c := pair(spec("serviceAccountName: web"))
	wantQuiet(t, c) // the accounts were left out
	wantRejected(t, c.Add(fmt.Sprintf(account, "default")), "ServiceAccount web")
	wantQuiet(t, c.Add(fmt.Sprintf(account, "default"), fmt.Sprintf(account, "web")))
}

func TestInjectedSidecar(t *testing.T) {
	injected := pair(cpu("1")).Deployment("hooks/guard", "w2").
		Edit("Pod shop/web-0", "spec: {containers: [{name: app, resources: {requests: {cpu: 1}}}, {name: proxy, resources: {requests: {cpu: 2}}}]}")
	wantPending(t, withWebhook(injected, "Mutating", on("pods")), "Insufficient cpu")
	wantQuiet(t, injected) // the injector is gone, so the template stands
}

func TestWhatIsNotModelledIsUnknown(t *testing.T) {
	for _, fields := range []string{"schedulerName: volcano", "resourceClaims: [{name: gpu}]"} {
		wantFindings(t, pair(spec(fields)), "w1", "unknown not-checked "+web).completes()
	}
	wantQuiet(t, pair(spec("schedulerName: default-scheduler")))
	wantPending(t, pair(spec("schedulingGates: [{name: example.com/queue}]")), "example.com/queue")
}

func TestAQuotaGetsBackWhatAPodUsedHoweverThatIsWritten(t *testing.T) {
	c := workers(2).Deployment("a/web", "w1 w2", container("resources: {requests: {memory: 1.5Gi}}")).
		Add("{apiVersion: v1, kind: ResourceQuota, metadata: {namespace: a, name: q}, spec: {hard: {memory: 3Gi, requests.memory: 3Gi}}, status: {used: {memory: 3Gi, requests.memory: 3Gi}}}")
	wantFindings(t, c, "w1").completes()
}

func TestMembersThatShareASpecGetTheirOwnClaims(t *testing.T) {
	// The set was made again with a claim template, which its running pods do not have yet.
	c := workers(3).StatefulSet("a/db", "w1 w2").Edit("StatefulSet a/db", "spec: {volumeClaimTemplates: [{metadata: {name: data}}]}").
		Claim("a/data-db-0", "nfs: {server: s, path: /}").
		Claim("a/data-db-1", "{local: {path: /d}, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [w2]}]}]}}}")
	found := wantFindingsWith(t, c, Scope{Names: []string{"w1", "w2"}}, "warning replacement-unschedulable StatefulSet a/db").completes()
	if found.Findings[0].Node != "w2" {
		t.Errorf("got %+v", found.Findings)
	}
}
