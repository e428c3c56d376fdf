package removal

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var templateKinds = slices.Concat([]cluster.Kind{cluster.Pods, cluster.CronJobs}, cluster.WorkloadKinds)

// templates yields what future pods are made from: each top-level workload, and the pods that have none.
func (c *featureCheck) templates() iter.Seq2[report.Object, cluster.Template] {
	return func(yield func(report.Object, cluster.Template) bool) {
		for _, kind := range cluster.WorkloadKinds {
			for _, w := range c.snapshot.Workloads(kind).All() {
				// A Job is not run again, so its pods speak for it below.
				if w.Parent == nil && w.Template.Spec != nil && w.TopObject() == w.Object() && (w.Job == nil || w.Job.Succeeded+w.Job.Failed == 0) && !yield(w.Object(), w.Template) {
					return
				}
			}
		}
		for _, job := range c.snapshot.CronJobs.All() {
			if !yield(cluster.CronJobs.Object(job.Namespace, job.Name), job.Template) {
				return
			}
		}
		for _, pod := range c.snapshot.Pods.All() {
			if pod.Controller == nil && !pod.Finished() && !pod.Mirror() && !yield(pod.Object(), pod.Template) {
				return
			}
		}
	}
}

const (
	masterRole       = "node-role.kubernetes.io/master"
	controlPlaneRole = "node-role.kubernetes.io/control-plane"
)

func (c *featureCheck) checkTemplates() {
	for minor, check := range map[uint][]func(report.Object, cluster.Template){
		24: {c.checkMasterRole, c.checkDockerSocket}, 25: {c.checkOldRegistry}, 27: {c.checkSeccomp}, 30: {c.checkAppArmor},
	} {
		if c.crosses(minor, templateKinds...) {
			for object, template := range c.templates() {
				for _, one := range check {
					one(object, template)
				}
			}
		}
	}
}

// hasMasters reports whether kubeadm will relabel any node. For files, which have no nodes, it may.
func (c *featureCheck) hasMasters() bool {
	return len(c.snapshot.Nodes.All()) == 0 || slices.ContainsFunc(c.snapshot.ControlPlanes(), func(name string) bool { return c.snapshot.StaticPod(name, cluster.APIServer) != nil })
}

// requires reports whether a pod can only run on nodes that have a label.
func requires(spec *corev1.PodSpec, label string) bool {
	if _, selected := spec.NodeSelector[label]; selected {
		return true
	}
	if spec.Affinity == nil || spec.Affinity.NodeAffinity == nil || spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return false
	}
	terms := spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	return len(terms) > 0 && !slices.ContainsFunc(terms, func(term corev1.NodeSelectorTerm) bool {
		return !slices.ContainsFunc(term.MatchExpressions, func(e corev1.NodeSelectorRequirement) bool {
			return e.Key == label && (e.Operator == corev1.NodeSelectorOpExists || e.Operator == corev1.NodeSelectorOpIn)
		})
	})
}

func tolerates(spec *corev1.PodSpec, key string) bool {
	return slices.ContainsFunc(spec.Tolerations, func(t corev1.Toleration) bool {
		return (t.Key == key || t.Key == "" && t.Operator == corev1.TolerationOpExists) && (t.Effect == "" || t.Effect == corev1.TaintEffectNoSchedule)
	})
}

func (c *featureCheck) checkMasterRole(object report.Object, template cluster.Template) {
	switch spec := template.Spec; {
	case requires(spec, masterRole) && c.hasMasters():
		c.report(24, report.Blocker, object, "nodeSelector", "has kubeadm take the label "+masterRole+" off the nodes, and its pods can run nowhere else",
			"Select "+controlPlaneRole+", and tolerate the taint of that name.")
	case tolerates(spec, masterRole) && !tolerates(spec, controlPlaneRole) && c.hasMasters():
		severity := report.Note // It only loses some nodes that it could have run on.
		if requires(spec, controlPlaneRole) || object.Kind == cluster.DaemonSets.Kind {
			severity = report.Warning
		}
		c.report(24, severity, object, "tolerations", "has kubeadm taint the control planes with "+controlPlaneRole+", and its pods tolerate only the master taint",
			"Add a toleration for "+controlPlaneRole+":NoSchedule.")
	}
}

func (c *featureCheck) checkDockerSocket(object report.Object, template cluster.Template) {
	for _, volume := range template.Spec.Volumes {
		if volume.HostPath != nil && strings.HasSuffix(volume.HostPath.Path, "/docker.sock") {
			c.report(24, report.Warning, object, field.Of("volumes").Named(volume.Name).String(),
				"removes dockershim, and its pods mount "+volume.HostPath.Path+", which will be gone or show no pods", "Use the container runtime's own socket, or do without.")
		}
	}
}

func (c *featureCheck) checkOldRegistry(object report.Object, template cluster.Template) {
	if object.Namespace == "kube-system" && (object.Name == "kube-proxy" || object.Name == "coredns") {
		return // kubeadm moves these.
	}
	for container := range cluster.Containers(template.Spec) {
		if strings.HasPrefix(container.Image, cluster.FrozenRegistry) {
			c.report(25, report.Note, object, field.Of("containers").Named(container.Name).Member("image").String(),
				"leaves k8s.gcr.io, which gets no new images, and it pulls "+container.Image, "Pull the same image from registry.k8s.io.")
		}
	}
}

func (c *featureCheck) checkSeccomp(object report.Object, template cluster.Template) {
	spec := template.Spec
	for container := range cluster.Containers(spec) {
		key := corev1.SeccompContainerAnnotationKeyPrefix + container.Name
		if template.Annotations[key] == "" {
			key = corev1.SeccompPodAnnotationKey
		}
		hasField := spec.SecurityContext != nil && spec.SecurityContext.SeccompProfile != nil && key == corev1.SeccompPodAnnotationKey ||
			container.SecurityContext != nil && container.SecurityContext.SeccompProfile != nil
		if profile := template.Annotations[key]; profile != "" && profile != "unconfined" && !hasField {
			c.report(27, report.Warning, object, field.Of("annotations", key).String(),
				fmt.Sprintf("ignores seccomp annotations, so its pods would lose the profile %s", profile), "Set securityContext.seccompProfile.")
			return
		}
	}
}

func (c *featureCheck) checkAppArmor(object report.Object, template cluster.Template) {
	for container := range cluster.Containers(template.Spec) {
		if key := corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix + container.Name; template.Annotations[key] != "" {
			c.report(30, report.Note, object, field.Of("annotations", key).String(), "deprecates AppArmor annotations",
				"Once every API server runs 1.30, set securityContext.appArmorProfile.")
		}
	}
}
