package drain

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var (
	unmanagedPod = rule.Rule{
		ID: "unmanaged-pod", Summary: "A pod has no controller",
		Why:   "kubectl drain refuses to go on without --force, and with it deletes the pod for good.",
		Fix:   "Put the pod under a Deployment or a Job, or save its manifest and create it again afterwards.",
		Needs: []cluster.Kind{cluster.Pods},
	}
	unknownOwner = rule.Rule{
		ID: "unknown-owner", Summary: "A pod belongs to a controller that is not built in",
		Why: "The drain evicts the pod like any other. Whether and where it comes back is up to an operator, " +
			"so it is not counted as stranded, and a drain that has to wait for it is unknown.",
		Fix:   "Read what the operator's manual says about node maintenance. Once satisfied, pass --ignore unknown-owner:KIND/*/*.",
		Needs: []cluster.Kind{cluster.Pods},
	}
	missingReference = rule.Rule{
		ID: "missing-reference", Summary: "A pod's owner, claim or volume is gone",
		Why: "The running pod does not notice, but nothing will recreate it, or its replacement cannot start, or starts with no data. " +
			"A blocker where the eviction itself lets a pending deletion destroy stored data.",
		Fix:   "Restore what is missing, or copy the data out of the running pod, before the drain.",
		Needs: append([]cluster.Kind{cluster.Pods, cluster.Claims, cluster.Volumes}, cluster.WorkloadKinds...),
	}
	doNotEvict = rule.Rule{
		ID: "do-not-evict", Summary: "A pod asks not to be evicted",
		Why:   "The cluster autoscaler, Karpenter and the descheduler honour these annotations. kubectl drain does not.",
		Fix:   "Ask the pod's owners when it may go. A PodDisruptionBudget is what a drain does honour.",
		Needs: []cluster.Kind{cluster.Pods},
	}
)

func checkOwners(d *drain, found *findings) {
	for _, pod := range d.activePods() {
		switch kind, known := cluster.OwnerKind(pod.Owner); {
		case pod.Owner == nil:
			found.add(unmanagedPod.Warning(pod.Object(), "It has no controller, so nothing brings it back. kubectl drain stops at it without --force.").
				On(pod.Node).Fix("Put it under a Deployment or a Job, or save it first: kubectl get pod %s -o yaml", podArguments(pod)))
		case !known:
			owner := report.Object{APIVersion: pod.Owner.APIVersion, Kind: pod.Owner.Kind, Namespace: pod.Namespace, Name: pod.Owner.Name}
			found.add(unknownOwner.Warning(owner, "Its pod %s is evicted, and only its operator knows whether that comes back.", pod.Name).
				On(pod.Node).Fix("Read what the operator's manual says about node maintenance."))
		case pod.Controller == nil && d.snapshot.Has(kind):
			found.add(missingReference.Warning(pod.Object(), "Its owner, %s %s, is gone, so nothing brings it back.", pod.Owner.Kind, pod.Owner.Name).
				At("metadata.ownerReferences").On(pod.Node).Fix("Create the owner again, or delete the pod if it is left over: kubectl delete pod %s", podArguments(pod)))
		}
	}
}

func checkClaims(d *drain, found *findings) {
	if !d.snapshot.Has(cluster.Claims) {
		return
	}
	for _, pod := range d.activePods() {
		for _, volume := range pod.Spec.Volumes {
			if volume.PersistentVolumeClaim == nil {
				continue
			}
			name, severity, problem := volume.PersistentVolumeClaim.ClaimName, report.Warning, ""
			switch claim := d.snapshot.Claims.Get(pod.Namespace, name); {
			case claim == nil:
				problem = "no longer exists"
			case claim.DeletionTimestamp != nil:
				problem = "is being deleted, and goes as soon as no pod uses it"
				if d.deletedWithClaim(claim.Spec.VolumeName) {
					severity, problem = report.Blocker, problem+". Its volume's reclaim policy then destroys the data"
				}
			case claim.Spec.VolumeName != "" && d.snapshot.Has(cluster.Volumes) && d.snapshot.Volumes.Get("", claim.Spec.VolumeName) == nil:
				problem = fmt.Sprintf("is bound to the volume %s, which no longer exists", claim.Spec.VolumeName)
			default:
				continue
			}
			found.add(missingReference.Say(severity, pod.Object(), "Its claim %s %s.", name, problem).At(fmt.Sprintf("spec.volumes[name=%s]", volume.Name)).
				On(pod.Node).Fix("Copy the data out while the pod still runs, and restore the claim: kubectl cp %s DESTINATION", shell.Quote(pod.Namespace+"/"+pod.Name+":PATH")))
		}
	}
}

func (d *drain) deletedWithClaim(volumeName string) bool {
	volume := d.snapshot.Volumes.Get("", volumeName)
	return volume != nil && volume.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimRetain
}

// pleas are the annotations by which a pod asks to stay, from each project's documentation. An empty value
// stands for any.
var pleas = []struct{ key, value string }{
	{"cluster-autoscaler.kubernetes.io/safe-to-evict", "false"},
	{"karpenter.sh/do-not-disrupt", "true"},
	{"karpenter.sh/do-not-evict", "true"},
	{"descheduler.alpha.kubernetes.io/prefer-no-eviction", ""},
}

func checkAnnotations(d *drain, found *findings) {
	for _, pod := range d.activePods() {
		for _, plea := range pleas {
			if value, annotated := pod.Annotations[plea.key]; annotated && (plea.value == "" || value == plea.value) {
				found.add(doNotEvict.Warning(pod.Object(), "It is annotated %s=%s, which kubectl drain ignores.", plea.key, value).
					On(pod.Node).Fix("%s", doNotEvict.Fix))
			}
		}
	}
}
