package cluster

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Workload is a trimmed controller of one of WorkloadKinds.
type Workload struct {
	Kind            Kind
	Namespace, Name string
	UID             types.UID
	Terminating     bool
	// Owner is the workload's own controller reference. Parent is its target, for a Deployment's ReplicaSet.
	Owner  *metav1.OwnerReference
	Parent *Workload
	// Replicas is the wanted number of pods. A Job has none.
	Replicas      int32
	ReadyReplicas int32
	// Template has no Spec for a ReplicaSet that is scaled to zero.
	Template    Template
	StatefulSet *StatefulSet
	Job         *Job
}

// StatefulSet is what decides how a StatefulSet recreates a member.
type StatefulSet struct {
	Ordered      bool
	FirstOrdinal int
	// Partition is the position below which members keep their old template.
	Partition      int
	UpdateRevision string
	ClaimTemplates []corev1.PersistentVolumeClaim
}

// Job is what decides whether a Job survives the loss of a pod.
type Job struct {
	BackoffLimit         int32
	BackoffLimitPerIndex *int32
	Completions          *int32
	FailurePolicy        *batchv1.PodFailurePolicy
	Failed, Succeeded    int32
}

// CronJob is a trimmed CronJob.
type CronJob struct {
	Namespace, Name, Schedule string
	Template
}

// Object names the workload.
func (w *Workload) Object() report.Object { return w.Kind.Object(w.Namespace, w.Name) }

// Top is the Deployment of a ReplicaSet, and otherwise the workload itself.
func (w *Workload) Top() *Workload {
	if w.Parent != nil {
		return w.Parent
	}
	return w
}

// TopObject names the topmost built-in controller. Unlike Top, it can be a CronJob.
func (w *Workload) TopObject() report.Object {
	if w.Owner != nil && w.Owner.Kind == "CronJob" && ownerGroup(w.Owner) == batchv1.GroupName {
		return report.Object{APIVersion: w.Owner.APIVersion, Kind: w.Owner.Kind, Namespace: w.Namespace, Name: w.Owner.Name}
	}
	return w.Top().Object()
}

// OwnerKind returns which of WorkloadKinds a reference points to. A custom StatefulSet is none of them.
func OwnerKind(owner *metav1.OwnerReference) (Kind, bool) {
	if owner == nil {
		return Kind{}, false
	}
	for _, kind := range WorkloadKinds {
		if kind.Kind == owner.Kind && kind.Group == ownerGroup(owner) {
			return kind, true
		}
	}
	return Kind{}, false
}

func ownerGroup(owner *metav1.OwnerReference) string {
	group, _, grouped := strings.Cut(owner.APIVersion, "/")
	switch {
	case !grouped:
		return ""
	case group == "extensions": // References written before 1.16 still name it.
		return appsv1.GroupName
	default:
		return group
	}
}

func (s *Snapshot) resolve(namespace string, owner *metav1.OwnerReference) *Workload {
	kind, known := OwnerKind(owner)
	if !known {
		return nil
	}
	workload := s.workloads[kind].Get(namespace, owner.Name)
	if workload == nil || workload.UID != owner.UID && workload.UID != "" && owner.UID != "" {
		return nil
	}
	return workload
}

func (b *Builder) addWorkload(kind Kind, meta *metav1.ObjectMeta, replicas, ready int32, template *corev1.PodTemplateSpec) *Workload {
	workload := b.shared.workloadSlab.keep(Workload{
		Kind:          kind,
		Namespace:     b.shared.text(meta.Namespace),
		Name:          b.shared.names.keep(meta.Name),
		UID:           b.shared.uid(meta.UID),
		Terminating:   meta.DeletionTimestamp != nil,
		Owner:         b.shared.owner(metav1.GetControllerOfNoCopy(meta)),
		Replicas:      replicas,
		ReadyReplicas: ready,
	})
	if template != nil && (kind != ReplicaSets || replicas > 0) {
		workload.Template = b.template(&template.ObjectMeta, &template.Spec, kind == DaemonSets)
	}
	b.snapshot.workloads[kind].put(workload.Namespace, workload.Name, workload)
	return workload
}

func (b *Builder) addStatefulSet(set *appsv1.StatefulSet) {
	details := &StatefulSet{
		Ordered:        set.Spec.PodManagementPolicy != appsv1.ParallelPodManagement,
		UpdateRevision: set.Status.UpdateRevision,
		ClaimTemplates: set.Spec.VolumeClaimTemplates,
	}
	for i := range details.ClaimTemplates {
		b.trimClaim(&details.ClaimTemplates[i])
	}
	if set.Spec.Ordinals != nil {
		details.FirstOrdinal = int(set.Spec.Ordinals.Start)
	}
	if rolling := set.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
		details.Partition = int(ptr.Deref(rolling.Partition, 0))
	}
	b.addWorkload(StatefulSets, &set.ObjectMeta, ptr.Deref(set.Spec.Replicas, 1), set.Status.ReadyReplicas, &set.Spec.Template).StatefulSet = details
}

func (b *Builder) addJob(job *batchv1.Job) {
	const defaultBackoffLimit = 6
	b.addWorkload(Jobs, &job.ObjectMeta, 0, 0, &job.Spec.Template).Job = &Job{
		BackoffLimit:         ptr.Deref(job.Spec.BackoffLimit, defaultBackoffLimit),
		BackoffLimitPerIndex: job.Spec.BackoffLimitPerIndex,
		Completions:          job.Spec.Completions,
		FailurePolicy:        job.Spec.PodFailurePolicy,
		Failed:               job.Status.Failed,
		Succeeded:            job.Status.Succeeded,
	}
}
