package clustertest

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// Option changes a pod template. Unchanged, it has the label app=NAME and one container that asks for 100m.
type Option func(*corev1.PodTemplateSpec)

// Spec lays YAML over the pod spec.
func Spec(overlay string) Option {
	return func(t *corev1.PodTemplateSpec) { must(yaml.UnmarshalStrict([]byte(overlay), &t.Spec)) }
}

// Container lays YAML over the container.
func Container(overlay string) Option {
	return func(t *corev1.PodTemplateSpec) { must(yaml.UnmarshalStrict([]byte(overlay), &t.Spec.Containers[0])) }
}

// Metadata lays YAML over the template's metadata.
func Metadata(overlay string) Option {
	return func(t *corev1.PodTemplateSpec) { must(yaml.UnmarshalStrict([]byte(overlay), &t.ObjectMeta)) }
}

// CPU sets the container's request.
func CPU(amount string) Option { return Container("resources: {requests: {cpu: " + amount + "}}") }

func newTemplate(app string, options []Option) corev1.PodTemplateSpec {
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: pairs("app=" + app)}}
	template.Spec.Containers = []corev1.Container{{Name: "app", Image: "registry.example/app:1", Resources: corev1.ResourceRequirements{
		Requests: corev1.ResourceList{"cpu": resource.MustParse("100m")},
	}}}
	for _, option := range options {
		option(&template)
	}
	return template
}

func newPod(namespace, name, node string, template corev1.PodTemplateSpec) *corev1.Pod {
	template = *template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name, pod.Spec.NodeName = namespace, name, node
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
	return pod
}

func ownedBy(apiVersion string, owner runtime.Object) []metav1.OwnerReference {
	meta := owner.(metav1.Object)
	return []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kindOf(owner), Name: meta.GetName(), UID: meta.GetUID(), Controller: new(true)}}
}

// withPods adds the owner, and a ready pod NAME-0, NAME-1... on each of the space-separated nodes.
func (c Cluster) withPods(apiVersion string, owner runtime.Object, nodes string, template corev1.PodTemplateSpec) Cluster {
	meta := owner.(metav1.Object)
	for i, node := range strings.Fields(nodes) {
		pod := newPod(meta.GetNamespace(), fmt.Sprintf("%s-%d", meta.GetName(), i), node, template)
		pod.OwnerReferences = ownedBy(apiVersion, owner)
		c = c.with(pod)
	}
	return c.with(owner)
}

func replicas(nodes string) *int32 { return new(int32(len(strings.Fields(nodes)))) } //nolint:gosec // A handful.

// Pod adds a pod with no controller.
func (c Cluster) Pod(name, node string, options ...Option) Cluster {
	meta := named(name)
	return c.with(newPod(meta.Namespace, meta.Name, node, newTemplate(meta.Name, options)))
}

// Deployment adds one, with a ReplicaSet of the same name and a pod on each of the space-separated nodes.
func (c Cluster) Deployment(name, nodes string, options ...Option) Cluster {
	meta := named(name)
	template := newTemplate(meta.Name, options)
	deployment := &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: replicas(nodes), Template: template}}
	set := &appsv1.ReplicaSet{ObjectMeta: meta, Spec: appsv1.ReplicaSetSpec{Replicas: replicas(nodes), Template: template}}
	deployment.Status.ReadyReplicas, set.Status.ReadyReplicas = *replicas(nodes), *replicas(nodes)
	set.OwnerReferences = ownedBy("apps/v1", deployment)
	return c.with(deployment).withPods("apps/v1", set, nodes, template)
}

// StatefulSet is like Deployment.
func (c Cluster) StatefulSet(name, nodes string, options ...Option) Cluster {
	set := &appsv1.StatefulSet{ObjectMeta: named(name), Spec: appsv1.StatefulSetSpec{Replicas: replicas(nodes), Template: newTemplate(named(name).Name, options)}}
	return c.withPods("apps/v1", set, nodes, set.Spec.Template)
}

// ReplicationController is like Deployment.
func (c Cluster) ReplicationController(name, nodes string, options ...Option) Cluster {
	template := newTemplate(named(name).Name, options)
	controller := &corev1.ReplicationController{ObjectMeta: named(name), Spec: corev1.ReplicationControllerSpec{Replicas: replicas(nodes), Template: &template}}
	return c.withPods("v1", controller, nodes, template)
}

// DaemonSet is like Deployment.
func (c Cluster) DaemonSet(name, nodes string, options ...Option) Cluster {
	set := &appsv1.DaemonSet{ObjectMeta: named(name), Spec: appsv1.DaemonSetSpec{Template: newTemplate(named(name).Name, options)}}
	return c.withPods("apps/v1", set, nodes, set.Spec.Template)
}

// Job is like Deployment.
func (c Cluster) Job(name, nodes string, options ...Option) Cluster {
	job := &batchv1.Job{ObjectMeta: named(name), Spec: batchv1.JobSpec{Completions: replicas(nodes), Template: newTemplate(named(name).Name, options)}}
	return c.withPods("batch/v1", job, nodes, job.Spec.Template)
}

// Budget adds a disruption budget over the pods with the label app, with the rest of its spec as YAML.
func (c Cluster) Budget(name, app, spec string) Cluster {
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: named(name)}
	budget.Spec.Selector = &metav1.LabelSelector{MatchLabels: pairs("app=" + app)}
	must(yaml.UnmarshalStrict([]byte(spec), &budget.Spec))
	return c.with(budget)
}

// Service adds one that selects the pods of the workload with the same name.
func (c Cluster) Service(name string) Cluster {
	return c.with(&corev1.Service{ObjectMeta: named(name), Spec: corev1.ServiceSpec{Selector: pairs("app=" + named(name).Name)}})
}

// Claim adds a claim, bound to a volume of the same name whose spec is given as YAML.
func (c Cluster) Claim(name, volumeSpec string) Cluster {
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: named(name), Spec: corev1.PersistentVolumeClaimSpec{VolumeName: named(name).Name}}
	volume := &corev1.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: claim.Name}}
	volume.Spec.ClaimRef = &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name}
	must(yaml.UnmarshalStrict([]byte(volumeSpec), &volume.Spec))
	return c.with(claim, volume)
}

// Uses mounts a claim.
func Uses(claim string) Option {
	return Spec("volumes: [{name: data, persistentVolumeClaim: {claimName: " + claim + "}}]")
}

// Unready makes pods, named as namespace/name, unready.
func (c Cluster) Unready(pods ...string) Cluster {
	for _, pod := range pods {
		c = c.Edit("Pod "+pod, "status: {conditions: [{type: Ready, status: 'False'}]}")
	}
	return c
}
