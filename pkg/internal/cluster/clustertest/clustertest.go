// Package clustertest states small clusters for tests. Every method returns a new Cluster, so that a test can
// branch a case and its near miss from one start.
package clustertest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// Cluster is a set of objects.
type Cluster struct {
	objects []runtime.Object
	unread  []cluster.Kind
	version string
}

// New returns an empty 1.34 cluster.
func New() Cluster { return Cluster{version: "v1.34.3"} }

// Version sets the server's version.
func (c Cluster) Version(version string) Cluster {
	c.version = version
	return c
}

// Unread makes a kind fail to be read.
func (c Cluster) Unread(kind cluster.Kind) Cluster {
	c.unread = append(slices.Clip(c.unread), kind)
	return c
}

func (c Cluster) with(objects ...runtime.Object) Cluster {
	c.objects = append(slices.Clip(c.objects), objects...)
	return c
}

// Add adds objects written as YAML. One with the name of an earlier one replaces it.
func (c Cluster) Add(documents ...string) Cluster {
	for _, document := range documents {
		data, err := yaml.YAMLToJSON([]byte(document))
		must(err)
		object, _, err := scheme.Codecs.UniversalDeserializer().Decode(data, nil, nil)
		must(err)
		c = c.with(object)
	}
	return c
}

// Edit lays YAML over the object named as "Kind name" or "Kind namespace/name". Lists are replaced.
func (c Cluster) Edit(name, overlay string) Cluster {
	at := c.find(name)
	c.objects = slices.Clone(c.objects)
	c.objects[at] = c.objects[at].DeepCopyObject()
	must(yaml.UnmarshalStrict([]byte(overlay), c.objects[at]))
	return c
}

// Delete removes one object, and nothing that it owns.
func (c Cluster) Delete(name string) Cluster {
	at := c.find(name)
	c.objects = slices.Delete(slices.Clone(c.objects), at, at+1)
	return c
}

func (c Cluster) find(name string) int {
	for i, object := range slices.Backward(c.objects) {
		meta := object.(metav1.Object)
		if name == kindOf(object)+" "+strings.TrimPrefix(meta.GetNamespace()+"/"+meta.GetName(), "/") {
			return i
		}
	}
	panic("the test cluster has no " + name)
}

func kindOf(object runtime.Object) string {
	kinds, _, err := scheme.Scheme.ObjectKinds(object)
	must(err)
	return kinds[0].Kind
}

// Snapshot reads the cluster.
func (c Cluster) Snapshot() *cluster.Snapshot {
	builder := cluster.NewBuilder()
	for _, object := range c.objects {
		if !slices.ContainsFunc(c.unread, func(kind cluster.Kind) bool { return kind.Kind == kindOf(object) }) {
			builder.Add(object.DeepCopyObject())
		}
	}
	for _, kind := range c.unread {
		builder.Failed(kind, cluster.Gap{Reason: "forbidden", Fix: "Ask."})
	}
	snapshot := builder.Finish()
	snapshot.Version = version.MustParseSemantic(c.version)
	return snapshot
}

// Workers adds the nodes w1 to wN.
func (c Cluster) Workers(count int) Cluster {
	for i := range count {
		c = c.Node(fmt.Sprintf("w%d", i+1))
	}
	return c
}

// Node adds a ready node with 4 CPUs and 16 GiB, and with labels given as key=value.
func (c Cluster) Node(name string, labels ...string) Cluster {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{corev1.LabelHostname: name}}}
	maps.Copy(node.Labels, pairs(labels...))
	node.Status.Allocatable = corev1.ResourceList{"cpu": resource.MustParse("4"), "memory": resource.MustParse("16Gi"), "pods": resource.MustParse("110")}
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	node.Status.NodeInfo.KubeletVersion = c.version
	return c.with(node)
}

// ControlPlane adds tainted nodes with the mirror pods of all four components.
func (c Cluster) ControlPlane(names ...string) Cluster {
	for _, name := range names {
		c = c.Node(name, "node-role.kubernetes.io/control-plane=").
			Edit("Node "+name, "spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}")
		for _, component := range []string{cluster.Etcd, cluster.APIServer, cluster.ControllerManager, cluster.Scheduler} {
			pod := newPod("kube-system", component+"-"+name, name, newTemplate(component, nil))
			pod.Labels, pod.Annotations = pairs("component="+component, "tier=control-plane"), pairs(corev1.MirrorPodAnnotationKey+"=1")
			if pod.Spec.Containers[0].Image = "registry.k8s.io/" + component + ":" + c.version; component == cluster.Etcd {
				pod.Spec.Containers[0].Image = "registry.k8s.io/etcd:3.6.5-0"
			}
			c = c.with(pod)
		}
	}
	return c
}

func pairs(assignments ...string) map[string]string {
	all := map[string]string{}
	for _, assignment := range assignments {
		key, value, _ := strings.Cut(assignment, "=")
		all[key] = value
	}
	return all
}

func named(qualified string) metav1.ObjectMeta {
	namespace, name, _ := strings.Cut(qualified, "/")
	return metav1.ObjectMeta{Namespace: namespace, Name: name, UID: types.UID(qualified)}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
