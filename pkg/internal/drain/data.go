package drain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var (
	hostPathVolume = rule.Rule{
		ID: "hostpath-volume", Summary: "A pod leaves its hostPath data behind",
		Why: "The replacement starts on another node, with whatever that node has at the same path, and the drain still succeeds. " +
			"A note if the path is mounted read-only, or is a socket or a device.",
		Fix:   "Move the data to a PersistentVolume, or copy it to the other nodes first.",
		Needs: []cluster.Kind{cluster.Pods},
	}
	emptyDirVolume = rule.Rule{
		ID: "emptydir-volume", Summary: "A pod's emptyDir is deleted",
		Why: "An emptyDir goes with its pod, and kubectl drain refuses to go on without --delete-emptydir-data. " +
			"A note where it is plainly scratch space: in memory, read-only to the application, or named or mounted as a " +
			"temporary, cache, log or socket folder.",
		Fix:   "Move what must survive to a PersistentVolume. If nothing must, pass --ignore emptydir-volume:KIND/NAMESPACE/NAME.",
		Needs: []cluster.Kind{cluster.Pods},
	}
	localPersistentVolume = rule.Rule{
		ID: "local-persistent-volume", Summary: "A pod's PersistentVolume is on this node's own disk",
		Why: "A local or hostPath volume, or one whose affinity names this node alone, cannot follow its pod. " +
			"The replacement waits for the node to return or, if the volume has no affinity, starts elsewhere without the data.",
		Fix:   "Make sure that the application can do without this member, and upgrade the node in place instead of replacing it.",
		Needs: []cluster.Kind{cluster.Pods, cluster.Claims, cluster.Volumes},
	}
)

func checkVolumes(d *drain, found *findings) {
	for _, pod := range d.activePods() {
		for _, volume := range pod.Spec.Volumes {
			field := fmt.Sprintf("%s.volumes[name=%s]", specPath(pod.Pod), volume.Name)
			switch {
			case volume.HostPath != nil:
				found.add(hostPathFinding(pod.Pod, volume, field))
			case volume.EmptyDir != nil:
				found.add(emptyDirFinding(pod.Pod, volume, field))
			case volume.PersistentVolumeClaim != nil:
				d.checkLocalVolume(pod.Pod, volume.PersistentVolumeClaim.ClaimName, found)
			}
		}
	}
}

// specPath is where the pod's spec stands in its workload.
func specPath(pod *cluster.Pod) string {
	switch {
	case pod.Controller == nil:
		return "spec"
	case pod.Workload().Kind == "CronJob":
		return "spec.jobTemplate.spec.template.spec"
	default:
		return "spec.template.spec"
	}
}

func mountsOf(volume string, containers ...[]corev1.Container) []corev1.VolumeMount {
	var mounts []corev1.VolumeMount
	for _, list := range containers {
		for i := range list {
			for _, mount := range list[i].VolumeMounts {
				if mount.Name == volume {
					mounts = append(mounts, mount)
				}
			}
		}
	}
	return mounts
}

func every(mounts []corev1.VolumeMount, test func(corev1.VolumeMount) bool) bool {
	return len(mounts) > 0 && !slices.ContainsFunc(mounts, func(mount corev1.VolumeMount) bool { return !test(mount) })
}

func readOnly(mount corev1.VolumeMount) bool { return mount.ReadOnly }

var holdsNoFiles = []corev1.HostPathType{corev1.HostPathSocket, corev1.HostPathCharDev}

func hostPathFinding(pod *cluster.Pod, volume corev1.Volume, field string) report.Finding {
	path := volume.HostPath.Path
	if every(mountsOf(volume.Name, pod.Spec.InitContainers, pod.Spec.Containers), readOnly) ||
		slices.Contains(holdsNoFiles, ptr.Deref(volume.HostPath.Type, "")) || strings.HasSuffix(path, ".sock") {
		return hostPathVolume.Note(pod.Workload(), "It uses the node's %s, but stores nothing there.", path).
			At(field).On(pod.Node).Fix("Nothing, if the other nodes have the same path.")
	}
	return hostPathVolume.Warning(pod.Workload(), "What it wrote to the node's %s stays behind, and its replacement starts without it.", path).
		At(field).On(pod.Node).Fix("%s", hostPathVolume.Fix)
}

// scratchName matches a volume name or mount path that says its contents can be thrown away.
var scratchName = regexp.MustCompile(`(?i)(^|[-_./])(te?mp(dir)?|scratch|caches?|run|logs?|sock(ets?)?|shm|certs?|conf(ig)?|istio|empty-?dir)($|[-_./])`)

func emptyDirFinding(pod *cluster.Pod, volume corev1.Volume, field string) report.Finding {
	mounts := mountsOf(volume.Name, pod.Spec.Containers)
	if volume.EmptyDir.Medium != corev1.StorageMediumDefault || scratchName.MatchString(volume.Name) || every(mounts, readOnly) ||
		every(mounts, func(mount corev1.VolumeMount) bool { return scratchName.MatchString(mount.MountPath) }) {
		return emptyDirVolume.Note(pod.Workload(), "Its emptyDir %s, which looks like scratch space, is deleted.", volume.Name).
			At(field).On(pod.Node).Fix("Pass --delete-emptydir-data to kubectl drain.")
	}
	return emptyDirVolume.Warning(pod.Workload(), "Its emptyDir %s is deleted with everything in it.", volume.Name).
		At(field).On(pod.Node).Fix("Copy out what must survive, or move it to a PersistentVolume. Then pass --delete-emptydir-data to kubectl drain.")
}

func (d *drain) checkLocalVolume(pod *cluster.Pod, claimName string, found *findings) {
	claim := d.snapshot.Claims.Get(pod.Namespace, claimName)
	if claim == nil {
		return
	}
	volume := d.snapshot.Volumes.Get("", claim.Spec.VolumeName)
	if volume == nil {
		return
	}
	switch anchored := volume.Spec.NodeAffinity != nil && volume.Spec.NodeAffinity.Required != nil; {
	case volume.Spec.HostPath != nil && !anchored:
		found.add(localPersistentVolume.Warning(pod.Workload(), "Claim %s is bound to %s, the hostPath %s with no node affinity: the replacement starts on another node without the data.",
			claimName, volume.Name, volume.Spec.HostPath.Path).On(pod.Node).Fix("Give the volume a nodeAffinity, or move the data to storage that other nodes can reach."))
	case volume.Spec.HostPath != nil, volume.Spec.Local != nil, anchored && namesOnly(volume.Spec.NodeAffinity.Required, d.snapshot.Nodes.Get("", pod.Node)):
		found.add(localPersistentVolume.Warning(pod.Workload(), "Claim %s is bound to %s, which is on this node's own disk and cannot follow the pod.",
			claimName, volume.Name).On(pod.Node).Fix("%s", localPersistentVolume.Fix))
	}
}

// namesOnly reports whether every term of a selector asks for this one node, by any label that holds its name.
func namesOnly(selector *corev1.NodeSelector, node *corev1.Node) bool {
	pins := func(r corev1.NodeSelectorRequirement) bool {
		return r.Operator == corev1.NodeSelectorOpIn && len(r.Values) == 1 && (r.Values[0] == node.Name || r.Values[0] == node.Labels[corev1.LabelHostname])
	}
	return !slices.ContainsFunc(selector.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return !slices.ContainsFunc(term.MatchExpressions, pins) && !slices.ContainsFunc(term.MatchFields, pins)
	})
}
