package manifest

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// pullsAlways reports whether admission overwrites the pull policy of every pod, mirror pods included.
func pullsAlways(snapshot *cluster.Snapshot) bool {
	return slices.ContainsFunc(snapshot.MirrorPods.All(), func(pod *corev1.Pod) bool {
		return slices.Contains(flagsOf(container(pod, cluster.APIServer)).items("enable-admission-plugins"), "AlwaysPullImages")
	})
}

var (
	addedAnnotation = regexp.MustCompile(`^(kubernetes\.io/(config\.\w+|psp|limit-ranger)|(container\.)?seccomp\.security\.alpha\.kubernetes\.io/.*)$`)
	limitRanged     = regexp.MustCompile(`([\w./, -]+) (request|limit) for container ([\w-]+)`)
)

// unmirror takes out what the kubelet and the API server added.
func unmirror(mirror *corev1.Pod, pullsAlways bool) *corev1.Pod {
	mirror = mirror.DeepCopy()
	pod := &corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Spec: mirror.Spec, ObjectMeta: metav1.ObjectMeta{
		Name: strings.TrimSuffix(mirror.Name, "-"+mirror.Spec.NodeName), Namespace: mirror.Namespace, Labels: mirror.Labels, Annotations: mirror.Annotations,
	}}
	for _, set := range limitRanged.FindAllStringSubmatch(pod.Annotations["kubernetes.io/limit-ranger"], -1) {
		resources := container(pod, set[3]).Resources
		for name := range strings.SplitSeq(set[1], ",") {
			delete(map[string]corev1.ResourceList{"request": resources.Requests, "limit": resources.Limits}[set[2]], corev1.ResourceName(strings.TrimSpace(name)))
		}
	}
	for key := range pod.Annotations {
		if addedAnnotation.MatchString(key) {
			delete(pod.Annotations, key)
		}
	}
	delete(pod.Labels, corev1.LabelTopologyZone)
	delete(pod.Labels, corev1.LabelTopologyRegion)
	for c := range cluster.Containers(&pod.Spec) {
		if pullsAlways {
			c.ImagePullPolicy = ""
		}
	}
	pod.Spec.NodeName = ""
	dropAdmitted(pod)
	settleDefaults(pod)
	return pod
}

// Rebuild returns, by file name, a node's manifests as far as its mirror pods show them.
func Rebuild(snapshot *cluster.Snapshot, name string) map[string][]byte {
	recorded := release.Recorded()
	newest, _ := release.For(recorded[len(recorded)-1]) // It is recorded.
	n, files := nodeOf(snapshot, name, nil, newest), map[string][]byte{}
	for component, current := range n.statics {
		files[component+".yaml"] = []byte(current.text(n.running))
	}
	for _, pod := range snapshot.PodsOn(name) { // Such as the one that holds the control plane's virtual address.
		if mirror := snapshot.MirrorPods.Get(pod.Namespace, pod.Name); mirror != nil && !slices.ContainsFunc(kubeadm.Components, func(component string) bool {
			return snapshot.StaticPod(name, component) == pod
		}) {
			other := &static{pod: unmirror(mirror, false)}
			files[other.pod.Name+".yaml"] = []byte(other.text(n.running))
		}
	}
	return files
}
