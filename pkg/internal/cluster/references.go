package cluster

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// dependsOn reports whether it matters that a dump leaves a kind out. Some kinds act on pods unasked, such as
// budgets and quotas. Others only act through a reference, and without one nothing is missed.
func (s *Snapshot) dependsOn(kind Kind) bool {
	switch kind {
	case Deployments, ReplicaSets, ReplicationControllers, StatefulSets, DaemonSets, Jobs:
		pointsAtKind := func(owner *metav1.OwnerReference) bool {
			owning, known := OwnerKind(owner)
			return known && owning == kind
		}
		return s.anyPod(func(pod *Pod) bool {
			return pointsAtKind(pod.Owner) || pod.Controller != nil && pointsAtKind(pod.Controller.Owner)
		})
	case Claims, Volumes, StorageClasses, CSINodes:
		return s.anyPod(func(pod *Pod) bool {
			return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
				return v.PersistentVolumeClaim != nil || v.Ephemeral != nil
			})
		})
	case RuntimeClasses:
		return s.anyPod(func(pod *Pod) bool { return pod.Spec.RuntimeClassName != nil })
	case ServiceAccounts:
		return s.anyPod(func(pod *Pod) bool {
			return pod.Spec.ServiceAccountName != "" && pod.Spec.ServiceAccountName != "default"
		})
	case KubeadmConfig, KubeletConfig:
		return len(s.ControlPlanes()) > 0 || s.anyPod(func(pod *Pod) bool { return pod.Mirror() && pod.Labels["component"] == APIServer })
	default:
		return true
	}
}

func (s *Snapshot) anyPod(test func(*Pod) bool) bool { return slices.ContainsFunc(s.Pods.All(), test) }

// End is one object of a Reference.
type End struct {
	Kind            Kind
	Namespace, Name string
}

// Reference leads from one object to another that it needs.
type Reference struct{ From, To End }

// Dangling returns the references to what is needed and was not added, although its kind was read.
func (b *Builder) Dangling() []Reference {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s, dangling := b.snapshot, []Reference(nil)
	need := func(from End, kind Kind, namespace, name string, present bool) {
		if !present && name != "" && s.Has(kind, from.Kind) {
			dangling = append(dangling, Reference{from, End{kind, namespace, name}})
		}
	}
	needOwner := func(from End, owner *metav1.OwnerReference) {
		if kind, known := OwnerKind(owner); known {
			need(from, kind, from.Namespace, owner.Name, s.resolve(from.Namespace, owner) != nil)
		}
	}
	for _, pod := range s.Pods.byKey {
		if from := (End{Pods, pod.Namespace, pod.Name}); pod.Active() {
			needOwner(from, pod.Owner)
			if account := pod.Spec.ServiceAccountName; account != "default" {
				need(from, ServiceAccounts, pod.Namespace, account, s.ServiceAccounts.Get(pod.Namespace, account) != nil)
			}
			for _, volume := range pod.Spec.Volumes {
				if claim := volume.PersistentVolumeClaim; claim != nil {
					need(from, Claims, pod.Namespace, claim.ClaimName, s.Claims.Get(pod.Namespace, claim.ClaimName) != nil)
				}
			}
		}
	}
	for _, set := range s.workloads[ReplicaSets].byKey {
		if set.Replicas > 0 {
			needOwner(End{ReplicaSets, set.Namespace, set.Name}, set.Owner)
		}
	}
	for _, claim := range s.Claims.byKey {
		need(End{Claims, claim.Namespace, claim.Name}, Volumes, "", claim.Spec.VolumeName, s.Volumes.Get("", claim.Spec.VolumeName) != nil)
	}
	slices.SortFunc(dangling, func(a, b Reference) int {
		return cmp.Or(cmp.Compare(a.From.Namespace, b.From.Namespace), cmp.Compare(a.From.Name, b.From.Name))
	})
	return dangling
}
