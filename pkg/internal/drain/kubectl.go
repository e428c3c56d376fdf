package drain

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	kubectldrain "k8s.io/kubectl/pkg/drain"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
)

// filterKey is all that kubectl's filters go by, once they are given every flag.
type filterKey struct {
	namespace, daemonSet string
	mirror, finished     bool
}

// podsToEvict lets kubectl's own filters choose among a node's pods.
func (s *Simulator) podsToEvict(node string) []*placement.Pod {
	return slices.DeleteFunc(s.state.PodsOn(node), func(pod *placement.Pod) bool {
		key := filterKey{mirror: pod.Mirror(), finished: pod.Finished()}
		if pod.Owner != nil && pod.Owner.Kind == cluster.DaemonSets.Kind {
			key.namespace, key.daemonSet = pod.Namespace, pod.Owner.Name
		}
		taken, known := s.filtered[key]
		if !known {
			taken = s.kubectlTakes(pod.Pod)
			s.filtered[key] = taken
		}
		return !taken
	})
}

func (s *Simulator) kubectlTakes(pod *cluster.Pod) bool {
	client := snapshotClient{snapshot: s.snapshot, pods: []corev1.Pod{asKubectlSees(pod)}}
	helper := kubectldrain.Helper{Client: client, Force: true, IgnoreAllDaemonSets: true, DeleteEmptyDirData: true}
	list, errs := helper.GetPodsForDeletion(pod.Node)
	if len(errs) > 0 {
		panic(fmt.Sprintf("kubectl refuses a pod although it was given every flag: %v", errs))
	}
	return len(list.Pods()) > 0
}

func asKubectlSees(pod *cluster.Pod) corev1.Pod {
	seen := corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, Annotations: pod.Annotations},
		Spec:       *pod.Spec,
		Status:     corev1.PodStatus{Phase: pod.Phase},
	}
	if pod.Owner != nil {
		seen.OwnerReferences = []metav1.OwnerReference{*pod.Owner}
	}
	return seen
}

// snapshotClient answers the only two calls that the filters make. The fake clientset would ignore their field
// selector, and copy every pod of the cluster for each node.
type snapshotClient struct {
	kubernetes.Interface
	snapshot *cluster.Snapshot
	pods     []corev1.Pod
}

type (
	coreGroup struct {
		coreclient.CoreV1Interface
		pods podLister
	}
	podLister struct {
		coreclient.PodInterface
		pods []corev1.Pod
	}
	appsGroup struct {
		appsclient.AppsV1Interface
		snapshot *cluster.Snapshot
	}
	daemonSetGetter struct {
		appsclient.DaemonSetInterface
		snapshot  *cluster.Snapshot
		namespace string
	}
)

func (c snapshotClient) CoreV1() coreclient.CoreV1Interface {
	return coreGroup{pods: podLister{pods: c.pods}}
}

func (c snapshotClient) AppsV1() appsclient.AppsV1Interface { return appsGroup{snapshot: c.snapshot} }

func (g coreGroup) Pods(string) coreclient.PodInterface { return g.pods }

func (g appsGroup) DaemonSets(namespace string) appsclient.DaemonSetInterface {
	return daemonSetGetter{snapshot: g.snapshot, namespace: namespace}
}

func (l podLister) List(context.Context, metav1.ListOptions) (*corev1.PodList, error) {
	return &corev1.PodList{Items: l.pods}, nil
}

func (g daemonSetGetter) Get(_ context.Context, name string, _ metav1.GetOptions) (*appsv1.DaemonSet, error) {
	if g.snapshot.Has(cluster.DaemonSets) && g.snapshot.Workloads(cluster.DaemonSets).Get(g.namespace, name) == nil {
		return nil, apierrors.NewNotFound(appsv1.Resource(cluster.DaemonSets.Resource), name)
	}
	return &appsv1.DaemonSet{}, nil
}
