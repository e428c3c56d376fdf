package kubeadm

import (
	"cmp"
	"fmt"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// Host is what kubeadm learns from the node that it runs on.
type Host struct {
	Name    string
	Address string
	Port    int32
	// CAFolders are those of release.CAFolders that exist.
	CAFolders []string
	// Proxies are the *_proxy variables of the shell.
	Proxies []corev1.EnvVar
	// ExternalCA is set where the node has no ca.key.
	ExternalCA bool
}

func (h Host) loopback() string {
	if strings.Contains(h.Address, ":") {
		return "::1"
	}
	return "127.0.0.1"
}

// Input is all that decides a manifest.
type Input struct {
	Release *release.Release
	Config  *Config
	Host    Host
	Patches []Patch
}

// Registries of Kubernetes' own images.
const (
	OldRegistry = "k8s.gcr.io"
	Registry    = "registry.k8s.io"
)

// CriticalPriority is the value of the class system-node-critical.
const CriticalPriority = 2000001000

// Render returns the static pod of one of Components. Only a patch can make it fail.
func (in Input) Render(component string) (*corev1.Pod, error) {
	pod := in.reference(component)
	container := &pod.Spec.Containers[0]
	container.Image = in.image(component, container.Image)
	container.Command = in.command(component, container.Command)
	container.Env = in.env(component)
	in.aimProbes(component, container)
	if component != cluster.Etcd {
		in.mount(component, pod)
	}
	if pod.Spec.Priority = nil; in.Release.SetsPriority() {
		pod.Spec.Priority = ptr.To[int32](CriticalPriority)
	}
	return applyPatches(pod, component, in.Patches)
}

// reference returns the recorded pod, with this node's and this cluster's values in place of the reference ones.
func (in Input) reference(component string) *corev1.Pod {
	facts, config := in.Release.Kubeadm, in.Config
	text := facts.Manifests[component]
	if tag := EtcdVersion(in.EtcdTag()); component == cluster.Etcd && facts.OlderEtcd != "" && (tag == nil || tag.LessThan(version.MajorMinor(3, 6))) {
		text = facts.OlderEtcd
	}
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte(text), pod); err != nil {
		panic(fmt.Sprintf("the built-in %s of %s is unreadable: %v", component, in.Release, err))
	}
	certificates := path.Clean(config.CertificatesDir)
	replacer := strings.NewReplacer(
		release.ReferenceAddress+":", net.JoinHostPort(in.Host.Address, ""), release.ReferenceAddress, in.Host.Address,
		"//127.0.0.1:", "//"+net.JoinHostPort(in.Host.loopback(), ""), strconv.Itoa(release.ReferencePort), fmt.Sprint(in.Host.Port),
		release.ReferenceNode, in.Host.Name, release.ReferenceCertificates+"/", certificates+"/", release.ReferenceCertificates, config.CertificatesDir,
		release.ReferenceEtcdData, config.Etcd.Local.DataDir, release.ReferenceDomain, config.Networking.DNSDomain, release.ReferenceCluster, config.ClusterName,
		release.ReferencePodSubnet, config.Networking.PodSubnet, release.ReferenceServiceSubnet, config.Networking.ServiceSubnet)
	for key, value := range pod.Annotations {
		pod.Annotations[key] = replacer.Replace(value)
	}
	container := &pod.Spec.Containers[0]
	for i, word := range container.Command {
		container.Command[i] = replacer.Replace(word)
	}
	// kubeadm appends to the folder as it is written here, without cleaning it.
	folders := strings.NewReplacer(release.ReferenceCertificates, config.CertificatesDir, release.ReferenceEtcdData, config.Etcd.Local.DataDir)
	for i, mount := range container.VolumeMounts {
		container.VolumeMounts[i].MountPath = folders.Replace(mount.MountPath)
	}
	for _, volume := range pod.Spec.Volumes {
		volume.HostPath.Path = folders.Replace(volume.HostPath.Path)
	}
	return pod
}

// EtcdVersion reads an image tag such as 3.5.21-0. It returns nil for one that is no version.
func EtcdVersion(tag string) *version.Version {
	parsed, err := version.ParseSemantic(tag)
	if err != nil {
		return nil
	}
	return parsed
}

// EtcdTag is the tag of the etcd image that would be installed.
func (in Input) EtcdTag() string { return cmp.Or(in.Config.Etcd.Local.ImageTag, in.Release.EtcdTag()) }

// SkipsEtcd reports whether an upgrade leaves alone an etcd with this tag, as being newer than its own.
func (in Input) SkipsEtcd(currentTag string) bool {
	current, wanted := EtcdVersion(currentTag), EtcdVersion(in.EtcdTag())
	return current != nil && wanted != nil && wanted.LessThan(current)
}

func (in Input) image(component, recorded string) string {
	repository := cmp.Or(in.Config.ImageRepository, path.Dir(recorded))
	if repository == OldRegistry && in.Release.MovesRegistry() {
		repository = Registry
	}
	if component == cluster.Etcd {
		return cmp.Or(in.Config.Etcd.Local.ImageRepository, repository) + "/etcd:" + in.EtcdTag()
	}
	return repository + "/" + component + ":" + strings.ReplaceAll(in.Release.String(), "+", "_")
}

func (in Input) env(component string) []corev1.EnvVar {
	proxies := in.Host.Proxies
	if component == cluster.Etcd {
		proxies = nil
	}
	var merged []corev1.EnvVar
	for _, variable := range slices.Concat(proxies, in.Config.Extras(component).Envs) {
		merged = append(slices.DeleteFunc(merged, func(earlier corev1.EnvVar) bool { return earlier.Name == variable.Name }), variable)
	}
	slices.SortFunc(merged, func(a, b corev1.EnvVar) int { return cmp.Compare(a.Name, b.Name) })
	return merged
}

// Text returns the file that the release's kubeadm writes for a pod.
func Text(pod *corev1.Pod, writer *release.Release) string {
	object := field.From(pod)
	if strings.Contains(writer.Kubeadm.Manifests[cluster.Etcd], "creationTimestamp: null") {
		field.Lookup[field.Object](object, "metadata")["creationTimestamp"] = nil
	}
	return field.YAML(object)
}
