package cluster

import (
	"cmp"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Kind is a set of objects that is read, or fails to be read, as a whole.
type Kind struct {
	schema.GroupVersionKind
	Resource string
	// Namespace and Name narrow the set, which takes far less permission than a list of all.
	Namespace, Name string
}

func newKind(group, name, resource string) Kind {
	return Kind{GroupVersionKind: schema.GroupVersionKind{Group: group, Version: "v1", Kind: name}, Resource: resource}
}

func (k Kind) only(namespace, name string) Kind {
	k.Namespace, k.Name = namespace, name
	return k
}

// The kinds that a Snapshot can hold.
var (
	Nodes                  = newKind("", "Node", "nodes")
	Namespaces             = newKind("", "Namespace", "namespaces")
	Pods                   = newKind("", "Pod", "pods")
	Services               = newKind("", "Service", "services")
	ServiceAccounts        = newKind("", "ServiceAccount", "serviceaccounts")
	Claims                 = newKind("", "PersistentVolumeClaim", "persistentvolumeclaims")
	Volumes                = newKind("", "PersistentVolume", "persistentvolumes")
	Quotas                 = newKind("", "ResourceQuota", "resourcequotas")
	LimitRanges            = newKind("", "LimitRange", "limitranges")
	ReplicationControllers = newKind("", "ReplicationController", "replicationcontrollers")
	Deployments            = newKind("apps", "Deployment", "deployments")
	ReplicaSets            = newKind("apps", "ReplicaSet", "replicasets")
	StatefulSets           = newKind("apps", "StatefulSet", "statefulsets")
	DaemonSets             = newKind("apps", "DaemonSet", "daemonsets")
	Jobs                   = newKind("batch", "Job", "jobs")
	Budgets                = newKind("policy", "PodDisruptionBudget", "poddisruptionbudgets")
	StorageClasses         = newKind("storage.k8s.io", "StorageClass", "storageclasses")
	CSINodes               = newKind("storage.k8s.io", "CSINode", "csinodes")
	PriorityClasses        = newKind("scheduling.k8s.io", "PriorityClass", "priorityclasses")
	RuntimeClasses         = newKind("node.k8s.io", "RuntimeClass", "runtimeclasses")
	ValidatingWebhooks     = newKind("admissionregistration.k8s.io", "ValidatingWebhookConfiguration", "validatingwebhookconfigurations")
	MutatingWebhooks       = newKind("admissionregistration.k8s.io", "MutatingWebhookConfiguration", "mutatingwebhookconfigurations")

	SystemPods    = Pods.only("kube-system", "")
	KubeadmConfig = newKind("", "ConfigMap", "configmaps").only("kube-system", "kubeadm-config")
)

// WorkloadKinds are the controllers whose behaviour is known.
var WorkloadKinds = []Kind{Deployments, ReplicaSets, ReplicationControllers, StatefulSets, DaemonSets, Jobs}

// String gives the name that kubectl get takes.
func (k Kind) String() string {
	if k.Name != "" {
		return k.Resource + " " + k.Namespace + "/" + k.Name
	}
	if k.Namespace != "" {
		return k.Resource + " in " + k.Namespace
	}
	return schema.GroupResource{Group: k.Group, Resource: k.Resource}.String()
}

// Holds reports whether an object of the kind's type is in the set.
func (k Kind) Holds(namespace, name string) bool {
	return (k.Namespace == "" || k.Namespace == namespace) && (k.Name == "" || k.Name == name)
}

// Object names one object of the kind.
func (k Kind) Object(namespace, name string) report.Object {
	return report.Object{APIVersion: k.GroupVersion().String(), Kind: k.Kind, Namespace: namespace, Name: name}
}

// Every names the whole set, for a finding about all of it.
func (k Kind) Every() report.Object {
	return k.Object(k.Namespace, cmp.Or(k.Name, "*"))
}
