package drain

import (
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

func TestHostPath(t *testing.T) {
	volume := spec("volumes: [{name: files, hostPath: {path: /srv/files}}]")
	wantFindings(t, workers(3).Deployment("shop/web", "w1 w2", volume, container("volumeMounts: [{name: files, mountPath: /f}]")), "w1",
		"warning hostpath-volume Deployment shop/web").says("/srv/files")
	wantFindings(t, workers(3).Deployment("shop/web", "w1 w2", volume, container("volumeMounts: [{name: files, mountPath: /f, readOnly: true}]")), "w1",
		"note hostpath-volume Deployment shop/web")
	wantFindings(t, workers(3).DaemonSet("shop/logs", "w1 w2 w3", volume), "w1")
}

func TestEmptyDir(t *testing.T) {
	mountedAt := func(path string) clustertest.Cluster {
		return workers(3).Deployment("shop/web", "w1 w2", spec("volumes: [{name: work, emptyDir: {}}]"), container("volumeMounts: [{name: work, mountPath: "+path+"}]"))
	}
	wantFindings(t, mountedAt("/var/lib/db"), "w1", "warning emptydir-volume Deployment shop/web")
	wantFindings(t, mountedAt("/tmp"), "w1", "note emptydir-volume Deployment shop/web")
	wantFindings(t, mountedAt("/var/lib/db").Edit("Pod shop/web-0", "status: {phase: Failed}"), "w1")
}

func pinnedTo(key, value string) string {
	return "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " + key + ", operator: In, values: [" + value + "]}]}]}}"
}

// withDatabase adds the StatefulSet shop/db, with db-0 on w1 using a volume of that spec, and db-1 on w2.
func withDatabase(c clustertest.Cluster, volume string) clustertest.Cluster {
	return c.StatefulSet("shop/db", "w1 w2").Edit("StatefulSet shop/db", "spec: {volumeClaimTemplates: [{metadata: {name: data}}]}").
		Edit("Pod shop/db-0", "spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-0}}]}").Claim("shop/data-db-0", volume)
}

func TestLocalVolumes(t *testing.T) {
	const local, pending = "warning local-persistent-volume StatefulSet shop/db", "warning replacement-unschedulable StatefulSet shop/db"
	c := clustertest.New().Node("w1", "zone=a", "lvm/node=w1").Node("w2", "zone=a")
	wantFindings(t, withDatabase(c, "{local: {path: /d}, "+pinnedTo("kubernetes.io/hostname", "w1")+"}"), "w1", local, pending).completes("StatefulSet shop/db")
	wantFindings(t, withDatabase(c, "{csi: {driver: lvm, volumeHandle: a}, "+pinnedTo("lvm/node", "w1")+"}"), "w1", local, pending)
	wantFindings(t, withDatabase(c, "hostPath: {path: /d}"), "w1", local).completes().says("without the data")
	wantFindings(t, withDatabase(c, "{csi: {driver: disk, volumeHandle: a}, "+pinnedTo("zone", "a")+"}"), "w1").completes()
}

func TestSingleDaemon(t *testing.T) {
	wantFindings(t, workers(3).DaemonSet("shop/scan", "w1"), "w1", "warning single-daemon DaemonSet shop/scan").completes()
	wantFindings(t, workers(3).DaemonSet("shop/scan", "w1 w2"), "w1")
}

func TestUnmanagedPod(t *testing.T) {
	c := workers(2).Pod("kube-system/debug", "w1")
	wantFindings(t, c, "w1", "warning unmanaged-pod Pod kube-system/debug").completes("Pod kube-system/debug")
	wantFindings(t, c.Edit("Pod kube-system/debug", "status: {phase: Succeeded}"), "w1").completes()
}

func TestReplicas(t *testing.T) {
	wantFindings(t, workers(2).Deployment("a/d", "w1").StatefulSet("a/s", "w1").ReplicationController("a/r", "w1"), "w1",
		"warning single-replica Deployment a/d", "warning single-replica StatefulSet a/s", "warning single-replica ReplicationController a/r").completes()
	wantFindings(t, workers(2).Deployment("a/d", "w1").Unready("a/d-0"), "w1", "note single-replica Deployment a/d")

	together := workers(3).Deployment("shop/web", "w1 w1")
	wantFindings(t, together, "w1", "warning all-replicas-on-node Deployment shop/web")
	wantFindings(t, together.Budget("shop/web", "web", "minAvailable: 1"), "w1", "note all-replicas-on-node Deployment shop/web")

	apart := workers(3).Deployment("shop/web", "w1 w2")
	wantFindings(t, apart, "w1")
	wantFindings(t, apart.Unready("shop/web-1"), "w1", "warning all-replicas-on-node Deployment shop/web")
	wantFindings(t, apart, "w1 w2", "warning all-replicas-on-node Deployment shop/web")
}

func TestJobs(t *testing.T) {
	const running, job = "warning running-job Job a/sum", "Job a/sum"
	c := workers(2).Job("a/sum", "w1 w1")
	wantFindings(t, c, "w1", running).completes().says("starts again")
	wantFindings(t, c.Edit(job, "spec: {backoffLimit: 2}"), "w1", running).completes()
	wantFindings(t, c.Edit(job, "{spec: {backoffLimit: 2}, status: {failed: 1}}"), "w1", running).completes(job).says("fails for good")
	wantFindings(t, c.Edit(job, "spec: {backoffLimitPerIndex: 0}"), "w1", running).completes(job)
	policy := func(action string) string {
		return "podFailurePolicy: {rules: [{action: " + action + ", onPodConditions: [{type: DisruptionTarget, status: 'True'}]}]}"
	}
	wantFindings(t, c.Edit(job, "spec: {backoffLimit: 0, "+policy("Ignore")+"}"), "w1", running).completes()
	wantFindings(t, c.Edit(job, "spec: {"+policy("FailJob")+"}"), "w1", running).completes(job)
	wantFindings(t, c.Edit(job, "{spec: {backoffLimit: 0}, metadata: {ownerReferences: [{apiVersion: batch/v1, kind: CronJob, name: nightly, controller: true}]}}"),
		"w1", running).completes("CronJob a/nightly")
	wantFindings(t, workers(2).Job("a/sum", "w1").Edit("Pod a/sum-0", "status: {phase: Succeeded}"), "w1")
}

var operated = clustertest.Metadata("{labels: {app: queue}, ownerReferences: [{apiVersion: apps.kruise.io/v1, kind: StatefulSet, name: queue, controller: true}]}")

func TestUnknownOwner(t *testing.T) {
	const unknown = "warning unknown-owner StatefulSet a/queue"
	c := workers(2).Pod("a/queue-0", "w1", operated).Pod("a/queue-1", "w1", operated)
	wantFindings(t, c, "w1", unknown).completes()
	wantFindings(t, c.Budget("a/queue", "queue", "minAvailable: 1"), "w1", unknown, "unknown not-checked PodDisruptionBudget a/queue").ends(report.DrainUnknown)
	wantFindings(t, c.Budget("a/queue", "queue", "minAvailable: 2"), "w1", unknown, "blocker pdb-blocks PodDisruptionBudget a/queue").blocks()
	wantFindings(t, workers(2).Pod("a/queue-0", "w1", operated, spec("nodeSelector: {kubernetes.io/hostname: w1}")), "w1",
		unknown, "warning replacement-unschedulable Pod a/queue-0").completes()
}

func TestMissingReferences(t *testing.T) {
	web := workers(3).Deployment("shop/web", "w1 w2", uses("files")).Claim("shop/files", "nfs: {server: nas, path: /}")
	const missing, pending = "warning missing-reference Pod shop/web-0", "warning replacement-unschedulable Deployment shop/web"
	wantFindings(t, web, "w1")
	wantFindings(t, web.Delete("ReplicaSet shop/web"), "w1", missing).completes().says("ReplicaSet web")
	wantFindings(t, web.Edit("ReplicaSet shop/web", "metadata: {uid: recreated}"), "w1", missing)
	wantFindings(t, web.Delete("PersistentVolumeClaim shop/files"), "w1", missing, pending).completes("Deployment shop/web")
	wantFindings(t, web.Delete("PersistentVolume files"), "w1", missing, pending)

	doomed := web.Edit("PersistentVolumeClaim shop/files", "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}")
	wantFindings(t, doomed, "w1", "blocker missing-reference Pod shop/web-0", pending).says("destroys the data")
	wantFindings(t, doomed.Edit("PersistentVolume files", "spec: {persistentVolumeReclaimPolicy: Retain}"), "w1", missing, pending)

	wantFindings(t, workers(2).DaemonSet("a/logs", "w1 w2").Delete("DaemonSet a/logs"), "w1", "warning missing-reference Pod a/logs-0")
}

func TestStatefulSetMakesANewClaim(t *testing.T) {
	const missing = "warning missing-reference Pod shop/db-0"
	gone := withDatabase(workers(2), "nfs: {server: nas, path: /}").Delete("PersistentVolumeClaim shop/data-db-0")
	wantFindings(t, gone, "w1", missing, "warning replacement-unschedulable StatefulSet shop/db").says("available persistent volumes")
	wantFindings(t, gone.Add(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: disk,
  metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}`), "w1", missing).completes()
}

func TestDoNotEvict(t *testing.T) {
	annotated := func(value string) clustertest.Cluster {
		return workers(2).Deployment("a/web", "w1 w2", clustertest.Metadata("annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: '"+value+"'}"))
	}
	wantFindings(t, annotated("false"), "w1", "warning do-not-evict Pod a/web-0").completes()
	wantFindings(t, annotated("true"), "w1")
}
