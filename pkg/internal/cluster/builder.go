package cluster

import (
	"fmt"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"
)

// Builder collects objects into a Snapshot. It is safe for concurrent use.
type Builder struct {
	mutex    sync.Mutex
	snapshot *Snapshot
	shared   *pool
	webhooks Table[[]*Webhook]
	absent   map[Kind]Gap
}

// NewBuilder returns an empty Builder.
func NewBuilder() *Builder {
	snapshot := &Snapshot{workloads: map[Kind]*Table[Workload]{}, gaps: map[Kind]Gap{}}
	for _, kind := range WorkloadKinds {
		snapshot.workloads[kind] = &Table[Workload]{}
	}
	return &Builder{snapshot: snapshot, shared: newPool(), absent: map[Kind]Gap{}}
}

// Add trims an object and keeps it. The caller must not use it afterwards.
func (b *Builder) Add(object runtime.Object) {
	if deployed := helmRecord(object); deployed != nil {
		b.addHelmRelease(deployed)
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	s := b.snapshot
	switch o := object.(type) {
	case *corev1.Pod:
		b.addPod(o, nil)
	case *corev1.Node:
		s.Nodes.put("", o.Name, trimNode(o))
	case *corev1.Service:
		b.addService(o)
	case *corev1.ServiceAccount:
		s.ServiceAccounts.put(o.Namespace, o.Name, &struct{}{})
	case *policyv1.PodDisruptionBudget:
		b.addBudget(o)
	case *appsv1.Deployment:
		b.addWorkload(Deployments, &o.ObjectMeta, ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas, &o.Spec.Template)
	case *appsv1.ReplicaSet:
		b.addWorkload(ReplicaSets, &o.ObjectMeta, ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas, &o.Spec.Template)
	case *corev1.ReplicationController:
		b.addWorkload(ReplicationControllers, &o.ObjectMeta, ptr.Deref(o.Spec.Replicas, 1), o.Status.ReadyReplicas, o.Spec.Template)
	case *appsv1.DaemonSet:
		b.addWorkload(DaemonSets, &o.ObjectMeta, o.Status.DesiredNumberScheduled, o.Status.NumberReady, &o.Spec.Template)
	case *appsv1.StatefulSet:
		b.addStatefulSet(o)
	case *batchv1.Job:
		b.addJob(o)
	case *admissionv1.ValidatingWebhookConfiguration:
		b.addValidatingWebhooks(o)
	case *admissionv1.MutatingWebhookConfiguration:
		b.addMutatingWebhooks(o)
	case *batchv1.CronJob:
		template := &o.Spec.JobTemplate.Spec.Template
		s.CronJobs.put(o.Namespace, o.Name, &CronJob{o.Namespace, o.Name, o.Spec.Schedule, b.template(&template.ObjectMeta, &template.Spec, false)})
	case *APIService:
		store(&s.APIServices, &o.ObjectMeta, o)
	case *corev1.Event:
		if o.Reason == cgroupV1Reason {
			s.CgroupV1.put("", o.InvolvedObject.Name, &struct{}{})
		}
	case *corev1.Secret: // None is kept.
	case *corev1.Namespace:
		store(&s.Namespaces, &o.ObjectMeta, o)
	case *corev1.PersistentVolumeClaim:
		b.trimClaim(o)
		store(&s.Claims, &o.ObjectMeta, o)
	case *corev1.PersistentVolume:
		o.Spec.Capacity = b.shared.resourceList(o.Spec.Capacity)
		store(&s.Volumes, &o.ObjectMeta, o)
	case *corev1.ResourceQuota:
		store(&s.Quotas, &o.ObjectMeta, o)
	case *corev1.LimitRange:
		store(&s.LimitRanges, &o.ObjectMeta, o)
	case *corev1.ConfigMap:
		store(&s.ConfigMaps, &o.ObjectMeta, o)
	case *storagev1.StorageClass:
		store(&s.StorageClasses, &o.ObjectMeta, o)
	case *storagev1.CSINode:
		store(&s.CSINodes, &o.ObjectMeta, o)
	case *schedulingv1.PriorityClass:
		store(&s.PriorityClasses, &o.ObjectMeta, o)
	case *nodev1.RuntimeClass:
		store(&s.RuntimeClasses, &o.ObjectMeta, o)
	default:
		panic(fmt.Sprintf("a Snapshot has no place for a %T", object))
	}
}

func helmRecord(object runtime.Object) *helm.Release {
	if secret, is := object.(*corev1.Secret); is && helm.IsDeployed(&secret.ObjectMeta) {
		return helm.Decode(&secret.ObjectMeta, secret.Data[helm.RecordKey])
	}
	if configMap, is := object.(*corev1.ConfigMap); is && helm.IsDeployed(&configMap.ObjectMeta) {
		return helm.Decode(&configMap.ObjectMeta, []byte(configMap.Data[helm.RecordKey]))
	}
	return nil
}

// addHelmRelease keeps the newest: an interrupted upgrade can leave two revisions marked as deployed.
func (b *Builder) addHelmRelease(deployed *helm.Release) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	releases := &b.snapshot.HelmReleases
	if known := releases.Get(deployed.Namespace, deployed.Name); known == nil || known.Revision <= deployed.Revision {
		releases.put(deployed.Namespace, deployed.Name, deployed)
	}
}

func store[T any](table *Table[T], meta *metav1.ObjectMeta, object *T) {
	trimMeta(meta)
	table.put(meta.Namespace, meta.Name, object)
}

// Failed records that a kind could not be read.
func (b *Builder) Failed(kind Kind, gap Gap) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.snapshot.gaps[kind] = gap
}

// Absent records that a dump holds nothing of a kind, and so cannot show whether the cluster does.
func (b *Builder) Absent(kind Kind, gap Gap) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.absent[kind] = gap
}

// tables returns those that hold one whole kind each.
func (b *Builder) tables() map[Kind]anyTable {
	s := b.snapshot
	tables := map[Kind]anyTable{
		Nodes: &s.Nodes, Namespaces: &s.Namespaces, Pods: &s.Pods, Budgets: &s.Budgets, Services: &s.Services, ServiceAccounts: &s.ServiceAccounts,
		Claims: &s.Claims, Volumes: &s.Volumes, StorageClasses: &s.StorageClasses, CSINodes: &s.CSINodes, PriorityClasses: &s.PriorityClasses,
		RuntimeClasses: &s.RuntimeClasses, Quotas: &s.Quotas, LimitRanges: &s.LimitRanges, CronJobs: &s.CronJobs, APIServices: &s.APIServices,
	}
	for kind, table := range s.workloads {
		tables[kind] = table
	}
	return tables
}

// Remove takes back an object that turns out to be gone.
func (b *Builder) Remove(object End) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.tables()[object.Kind].retain(func(k key) bool { return k != key{object.Namespace, object.Name} })
}

// Finish indexes what was added. The Builder must not be used afterwards.
func (b *Builder) Finish() *Snapshot {
	s := b.snapshot
	for kind, table := range b.tables() {
		// A part of a list would make the rest look missing. Mirror pods stand by themselves.
		if !s.Has(kind) {
			table.retain(func(k key) bool { return kind == Pods && s.MirrorPods.byKey[k] != nil })
		}
		table.index()
	}
	for _, table := range []anyTable{&s.ConfigMaps, &s.MirrorPods, &b.webhooks, &s.HelmReleases, &s.CgroupV1} {
		table.index()
	}
	for _, webhooks := range b.webhooks.All() {
		s.Webhooks = append(s.Webhooks, *webhooks...)
	}
	s.link()
	for kind, gap := range b.absent {
		if s.dependsOn(kind) {
			s.gaps[kind] = gap
		}
	}
	return s
}

func (s *Snapshot) link() {
	for _, set := range s.workloads[ReplicaSets].All() {
		if parent := s.resolve(set.Namespace, set.Owner); parent != nil && parent.Kind == Deployments {
			set.Parent = parent
		}
	}
	s.podsByNode = map[string][]*Pod{}
	for _, pod := range s.Pods.All() {
		pod.Controller = s.resolve(pod.Namespace, pod.Owner)
		s.podsByNode[pod.Node] = append(s.podsByNode[pod.Node], pod)
	}
	for _, budget := range s.Budgets.All() {
		s.budgets.Add(budget.Namespace, budget.Selector, budget)
	}
	for _, service := range s.Services.All() {
		if service.Selector != nil {
			s.services.Add(service.Namespace, service.Selector, service)
		}
	}
}
