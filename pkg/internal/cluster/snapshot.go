// Package cluster holds what was read from a cluster: trimmed, typed and indexed, with a record of what could
// not be read. A finished Snapshot is never changed.
package cluster

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"
)

// Snapshot is the state of a cluster.
type Snapshot struct {
	// Version is the API server's, or nil where a dump does not show it.
	Version *version.Version
	// Host is the name or address at which the API server was reached, if it was.
	Host   string
	Server Server

	Nodes           Table[corev1.Node]
	Namespaces      Table[corev1.Namespace]
	Pods            Table[Pod]
	Budgets         Table[Budget]
	Services        Table[Service]
	ServiceAccounts Table[struct{}]
	Claims          Table[corev1.PersistentVolumeClaim]
	Volumes         Table[corev1.PersistentVolume]
	StorageClasses  Table[storagev1.StorageClass]
	CSINodes        Table[storagev1.CSINode]
	PriorityClasses Table[schedulingv1.PriorityClass]
	RuntimeClasses  Table[nodev1.RuntimeClass]
	Quotas          Table[corev1.ResourceQuota]
	LimitRanges     Table[corev1.LimitRange]
	// ConfigMaps holds only those that have a Kind of their own.
	ConfigMaps Table[corev1.ConfigMap]
	// MirrorPods are kept whole, beside their trimmed entry in Pods.
	MirrorPods  Table[corev1.Pod]
	Webhooks    []*Webhook
	CronJobs    Table[CronJob]
	APIServices Table[APIService]
	// HelmReleases holds the newest deployed revision of each release.
	HelmReleases Table[helm.Release]
	// CgroupV1 holds the nodes that were seen to say that they run on cgroup v1.
	CgroupV1 Table[struct{}]

	workloads  map[Kind]*Table[Workload]
	podsByNode map[string][]*Pod
	budgets    SelectorIndex[*Budget]
	services   SelectorIndex[*Service]
	gaps       map[Kind]Gap
}

// Gap says why a kind could not be read, and what would let it be.
type Gap struct {
	Reason string `json:"reason"`
	Fix    string `json:"fix"`
}

// Gap reports whether the kind is unread, and why.
func (s *Snapshot) Gap(kind Kind) (Gap, bool) {
	gap, unread := s.gaps[kind]
	return gap, unread
}

// Has reports whether all of the kinds were read, so that an object missing from them does not exist.
func (s *Snapshot) Has(kinds ...Kind) bool {
	return !slices.ContainsFunc(kinds, func(kind Kind) bool {
		_, unread := s.gaps[kind]
		return unread
	})
}

// UID identifies the cluster by its namespace kube-system. It is empty if that was not read.
func (s *Snapshot) UID() string {
	if system := s.Namespaces.Get("", "kube-system"); system != nil {
		return string(system.UID)
	}
	return ""
}

// Config returns the ConfigMap that a Kind names, or nil. Before 1.24, the kubelet's has the minor in its name.
func (s *Snapshot) Config(kind Kind) *corev1.ConfigMap {
	if found := s.ConfigMaps.Get(kind.Namespace, kind.Name); found != nil || s.Version == nil {
		return found
	}
	return s.ConfigMaps.Get(kind.Namespace, kind.Versioned(s.Version).Name)
}

// Workloads returns the controllers of one of WorkloadKinds.
func (s *Snapshot) Workloads(kind Kind) *Table[Workload] { return s.workloads[kind] }

// PodsOn returns the pods bound to a node, by namespace and name.
func (s *Snapshot) PodsOn(node string) []*Pod { return s.podsByNode[node] }

// BudgetsOf returns the disruption budgets that select the pod, by name.
func (s *Snapshot) BudgetsOf(pod *Pod) []*Budget {
	budgets := s.budgets.Matching(pod.Namespace, pod.Labels)
	slices.SortFunc(budgets, func(a, b *Budget) int { return cmp.Compare(a.Name, b.Name) })
	return budgets
}

// ServicesOf returns the Services that select the pod, by name.
func (s *Snapshot) ServicesOf(pod *Pod) []*Service {
	services := s.services.Matching(pod.Namespace, pod.Labels)
	slices.SortFunc(services, func(a, b *Service) int { return cmp.Compare(a.Name, b.Name) })
	return services
}

// NamespaceLabels returns a namespace's labels. One that was not read still has the label with its name.
func (s *Snapshot) NamespaceLabels(name string) labels.Set {
	if namespace := s.Namespaces.Get("", name); namespace != nil {
		return namespace.Labels
	}
	return labels.Set{corev1.LabelMetadataName: name}
}

// OlderThan reports whether the server is known to be older than release 1.minor.
func (s *Snapshot) OlderThan(minor uint) bool {
	return s.Version != nil && s.Version.Minor() < minor
}
