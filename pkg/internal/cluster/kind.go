package cluster

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Kind is a set of objects that is read, or fails to be read, as a whole.
type Kind struct {
	schema.GroupVersionKind
	Resource string
	// Namespace and Name narrow the set, which takes far less permission than a list of all.
	Namespace, Name string
	// Labels and Fields are selectors that narrow it too.
	Labels, Fields string
}

func newKind(group, name, resource string) Kind {
	return Kind{GroupVersionKind: schema.GroupVersionKind{Group: group, Version: "v1", Kind: name}, Resource: resource}
}

func (k Kind) only(namespace, name string) Kind {
	k.Namespace, k.Name = namespace, name
	return k
}

func (k Kind) where(labels, fields string) Kind {
	k.Labels, k.Fields = labels, fields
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

	CronJobs    = newKind("batch", "CronJob", "cronjobs")
	APIServices = newKind("apiregistration.k8s.io", "APIService", "apiservices")

	HelmSecrets    = newKind("", "Secret", "secrets").where(helm.DeployedSelector, "")
	HelmConfigMaps = configMaps.where(helm.DeployedSelector, "")
	// CgroupEvents are those in which a kubelet, from 1.31, says at its start that it runs on cgroup v1.
	CgroupEvents    = newKind("", "Event", "events").only("default", "").where("", "reason="+cgroupV1Reason)
	KubeProxyConfig = configMaps.only("kube-system", "kube-proxy")
	KubeletConfig   = configMaps.only("kube-system", "kubelet-config")
	configMaps      = newKind("", "ConfigMap", "configmaps")

	SystemPods    = Pods.only("kube-system", "")
	KubeadmConfig = configMaps.only("kube-system", "kubeadm-config")
)

const cgroupV1Reason = "CgroupV1"

// WorkloadKinds are the controllers whose behaviour is known.
var WorkloadKinds = []Kind{Deployments, ReplicaSets, ReplicationControllers, StatefulSets, DaemonSets, Jobs}

// String gives the name that kubectl get takes.
func (k Kind) String() string {
	if k.Name != "" {
		return k.Resource + " " + k.Namespace + "/" + k.Name
	}
	if k.Labels != "" {
		return k.Resource + " labelled " + k.Labels
	}
	if k.Namespace != "" {
		return k.Resource + " in " + k.Namespace
	}
	return schema.GroupResource{Group: k.Group, Resource: k.Resource}.String()
}

// Versioned returns the kind under the name that kubeadm gave it before 1.24.
func (k Kind) Versioned(server *version.Version) Kind {
	if k == KubeletConfig && server.Minor() < 24 {
		k.Name += fmt.Sprintf("-1.%d", server.Minor())
	}
	return k
}

// IsWhole reports whether the set is all objects of its type.
func (k Kind) IsWhole() bool { return k.Namespace == "" && k.Labels == "" && k.Fields == "" }

// Holds reports whether an object of the kind's type is in the set, as far as its metadata shows.
func (k Kind) Holds(meta *metav1.ObjectMeta) bool {
	return (k.Namespace == "" || k.Namespace == meta.Namespace) && (k.Name == "" || k.Name == meta.Name) && (k.Labels == "" || helm.IsDeployed(meta))
}

// Object names one object of the kind.
func (k Kind) Object(namespace, name string) report.Object {
	return report.Object{APIVersion: k.GroupVersion().String(), Kind: k.Kind, Namespace: namespace, Name: name}
}

// Every names the whole set, for a finding about all of it.
func (k Kind) Every() report.Object {
	return k.Object(k.Namespace, cmp.Or(k.Name, "*"))
}
