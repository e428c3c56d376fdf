package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Server is what an API server tells beside its objects. Backups store it, so its JSON names stay.
type Server struct {
	// Versions are the different answers to /version, the first being that of the server which was read.
	Versions []ServerVersion `json:"versions,omitempty"`
	// Resources has one version of each listable type.
	Resources []Resource `json:"resources,omitempty"`
	// Served lists every apiVersion in discovery. It is empty for a dump.
	Served []string `json:"served,omitempty"`
	// Unlisted are the types, or whole groups, that the stream of objects lacks.
	Unlisted []Unlisted `json:"unlisted,omitempty"`
	// Metrics is nil if they were not read. MetricsGap is nil if that is no failure.
	Metrics    *Metrics           `json:"metrics,omitempty"`
	MetricsGap *Gap               `json:"metricsGap,omitempty"`
	OpenAPI    schema.Definitions `json:"openAPI,omitempty"`
}

// ServerVersion is one answer to /version.
type ServerVersion struct {
	Binary string `json:"binary"`
	// Emulated is the older minor that it behaves as, or 0.
	Emulated uint `json:"emulated,omitempty"`
}

// Resource is a type that can be listed.
type Resource struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Name       string   `json:"name"`
	ShortNames []string `json:"shortNames,omitempty"`
	Namespaced bool     `json:"namespaced,omitempty"`
}

// GroupVersionKind is the type of its objects.
func (r Resource) GroupVersionKind() runtimeschema.GroupVersionKind {
	return runtimeschema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// String gives the name that kubectl get takes.
func (r Resource) String() string {
	return runtimeschema.GroupResource{Group: r.GroupVersionKind().Group, Resource: r.Name}.String()
}

// Matches reports whether a word names the type, as deploy, deployments.apps or Deployment do.
func (r Resource) Matches(word string) bool {
	kind := r.GroupVersionKind()
	name, group, qualified := strings.Cut(strings.ToLower(word), ".")
	return (!qualified || group == kind.Group || group == kind.Version+"."+kind.Group) &&
		(name == r.Name || name == strings.ToLower(r.Kind) || slices.Contains(r.ShortNames, name))
}

// Unlisted is something that could not be read.
type Unlisted struct {
	Object report.Object `json:"object"`
	// What is its name in a sentence.
	What string `json:"what"`
	Gap  Gap    `json:"gap"`
}

// Metrics are the parts of /metrics that the checks use.
type Metrics struct {
	// Deprecated lists the deprecated APIs that were requested since the server started.
	Deprecated []Requests `json:"deprecated,omitempty"`
	// Gates is empty before 1.26.
	Gates map[string]bool `json:"gates,omitempty"`
}

// Requests are those for one API.
type Requests struct {
	APIVersion string   `json:"apiVersion"`
	Resource   string   `json:"resource"`
	Verbs      []string `json:"verbs,omitempty"`
}

// Running is a control-plane program that was seen.
type Running struct {
	Component string
	// Where is its node, or says how it was seen.
	Where   string
	Version *version.Version
	// Minor is the release that it behaves as.
	Minor uint
}

// ControlPlane lists the API servers, controller managers and schedulers that were seen.
func (s *Snapshot) ControlPlane() []Running {
	var seen []Running
	for _, pod := range s.MirrorPods.All() {
		for _, component := range []string{APIServer, ControllerManager, Scheduler} {
			trimmed, tagged := s.StaticPod(pod.Spec.NodeName, component), s.ComponentVersion(pod.Spec.NodeName, component)
			if tagged != nil && trimmed.Name == pod.Name {
				seen = append(seen, Running{component, pod.Spec.NodeName, tagged, emulatedBy(pod, tagged.Minor())})
			}
		}
	}
	for _, answer := range s.Server.Versions {
		if binary, err := version.Parse(answer.Binary); err == nil {
			running := Running{APIServer, "/version", binary, binary.Minor()}
			if answer.Emulated > 0 {
				running.Minor = answer.Emulated
			}
			if !slices.ContainsFunc(seen, func(r Running) bool {
				return r.Component == APIServer && r.Minor == running.Minor && release.Compare(r.Version, binary) == 0
			}) {
				seen = append(seen, running)
			}
		}
	}
	return seen
}

func emulatedBy(pod *corev1.Pod, minor uint) uint {
	for _, word := range slices.Concat(pod.Spec.Containers[0].Command, pod.Spec.Containers[0].Args) {
		if value, given := strings.CutPrefix(word, "--emulated-version="); given {
			if emulated, err := version.Parse(strings.TrimPrefix(value, "kube=")); err == nil {
				return emulated.Minor()
			}
		}
	}
	return minor
}

// APIServerMinors returns the releases that the API servers behave as, oldest first.
func (s *Snapshot) APIServerMinors() []uint {
	var minors []uint
	for _, running := range s.ControlPlane() {
		if running.Component == APIServer {
			minors = append(minors, running.Minor)
		}
	}
	slices.Sort(minors)
	return slices.Compact(minors)
}

// ServingMinor is the release that the API server which was read behaves as, or 0 if that is not known.
func (s *Snapshot) ServingMinor() uint {
	switch minors := s.APIServerMinors(); {
	case len(s.Server.Versions) > 0 && s.Server.Versions[0].Emulated > 0:
		return s.Server.Versions[0].Emulated
	case len(minors) == 1:
		return minors[0]
	case s.Version != nil:
		return s.Version.Minor()
	default:
		return 0
	}
}
