package drain

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/admission"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// specKey is what a replacement's spec depends on. Pods of one controller share their spec, so admission runs
// once for all of them.
type specKey struct {
	controller *cluster.Workload
	old        *corev1.PodSpec
	version    templateVersion
	// member is the pod's name, where that names its claims.
	member string
}

type admitted struct {
	spec      *corev1.PodSpec
	rejection *admission.Rejection
}

// templateVersion is how the template that a controller will use relates to the one that the old pod came from.
type templateVersion int

const (
	sameTemplate templateVersion = iota
	// maybeEdited is also the case of a ReplicaSet that no Deployment manages.
	maybeEdited
	// heldBack is a StatefulSet member below the partition, which keeps a template that only the pod still shows.
	heldBack
)

func versionOf(old *cluster.Pod) templateVersion {
	controller := old.Controller
	set := controller.StatefulSet
	switch {
	case controller.Parent != nil, controller.Job != nil:
		return sameTemplate
	case set == nil || set.UpdateRevision == "":
		return maybeEdited
	case old.Labels[appsv1.StatefulSetRevisionLabel] == set.UpdateRevision:
		return sameTemplate
	case position(old) < set.Partition:
		return heldBack
	default:
		return maybeEdited
	}
}

// successor returns the pod that takes the old one's place. It comes from the controller's template; only where
// there is none to see is it a copy of the old pod.
func (s *Simulator) successor(old *cluster.Pod) (*cluster.Pod, *admission.Rejection) {
	controller := old.Controller
	pod := &cluster.Pod{Namespace: old.Namespace, Name: old.Name, Template: old.Template, Owner: old.Owner, Controller: controller, Phase: corev1.PodPending}
	if controller == nil {
		return pod, nil
	}
	if controller.Kind == cluster.DaemonSets {
		pod.Spec = samePlace(old)
		return pod, nil
	}
	key := specKey{controller: controller, old: old.Spec, version: versionOf(old)}
	if set := controller.StatefulSet; set != nil && len(set.ClaimTemplates) > 0 {
		key.member = old.Name
	}
	if key.version != heldBack {
		pod.Template = controller.Template
		pod.Labels = withIdentity(pod.Labels, old, key.version)
	}
	result, known := s.specs[key]
	if !known {
		pod.Spec = s.admission.Inherit(pod.Spec, old, key.version != maybeEdited)
		if controller.StatefulSet != nil {
			pod.Spec.Volumes = s.withMemberClaims(pod.Spec.Volumes, old)
		}
		result.spec, result.rejection = s.admission.Admit(old.Namespace, pod.Template)
		s.specs[key] = result
	}
	pod.Spec = result.spec
	return pod, result.rejection
}

// identityLabels are added by the controller, beside the template's.
var identityLabels = []string{
	appsv1.StatefulSetPodNameLabel, appsv1.PodIndexLabel, appsv1.StatefulSetRevisionLabel, batchv1.JobCompletionIndexAnnotation,
}

func withIdentity(template labels.Set, old *cluster.Pod, version templateVersion) labels.Set {
	set := old.Controller.StatefulSet
	if set == nil && old.Controller.Job == nil {
		return template
	}
	all := labels.Set{}
	maps.Copy(all, template)
	for _, key := range identityLabels {
		if value, labelled := old.Labels[key]; labelled {
			all[key] = value
		}
	}
	if set != nil && version == maybeEdited {
		all[appsv1.StatefulSetRevisionLabel] = set.UpdateRevision
	}
	if maps.Equal(all, old.Labels) {
		return old.Labels // The State has those filed already.
	}
	return all
}

// withMemberClaims adds a StatefulSet member's own claims. The controller makes a new one for any that is gone.
func (s *Simulator) withMemberClaims(volumes []corev1.Volume, member *cluster.Pod) []corev1.Volume {
	volumes = slices.Clone(volumes)
	for _, template := range member.Controller.StatefulSet.ClaimTemplates {
		volume, name := corev1.Volume{Name: template.Name}, template.Name+"-"+member.Name
		if claim := s.snapshot.Claims.Get(member.Namespace, name); claim != nil && claim.DeletionTimestamp == nil {
			volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}
		} else {
			volume.Ephemeral = &corev1.EphemeralVolumeSource{VolumeClaimTemplate: &corev1.PersistentVolumeClaimTemplate{Spec: template.Spec}}
		}
		volumes = append(slices.DeleteFunc(volumes, func(v corev1.Volume) bool { return v.Name == template.Name }), volume)
	}
	return volumes
}
