package removal

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// use is all that shows that one object is written at one API version that has an end.
type use struct {
	api    release.API
	object report.Object
	// exists is set for a stored object of a kind that has no other version.
	exists     bool
	annotation bool
	appliers   []string
	release    *helm.Release
	files      []document.Manifest
	writes     []write
}

// write is an entry of managedFields that is no apply. It stays until its fields are changed.
type write struct {
	manager string
	at      time.Time
}

type useKey struct {
	cluster.Identity
	apiVersion string
}

// Inspector gathers from each object's metadata the versions that it was written at. The version at which an
// object is read shows nothing, since the server converts it.
type Inspector struct {
	namespace string

	mutex    sync.Mutex
	uses     map[cluster.Identity][]*use
	releases map[[2]string]bool
}

// NewInspector takes the namespace to keep to, if any.
func NewInspector(namespace string) *Inspector {
	return &Inspector{namespace: namespace, uses: map[cluster.Identity][]*use{}, releases: map[[2]string]bool{}}
}

var kindsWithAnEnd = sync.OnceValue(func() map[string]bool {
	kinds := map[string]bool{}
	for _, api := range release.APIs() {
		kinds[api.Kind] = kinds[api.Kind] || api.Removed > 0
	}
	return kinds
})

func (i *Inspector) outside(namespace string) bool {
	return i.namespace != "" && namespace != "" && namespace != i.namespace
}

// upgradedWithCluster starts the names of the control plane's own clients, and of a provider's.
var upgradedWithCluster = []string{
	"kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubelet", "kubeadm", "k3s", "api-priority-and-fairness", "clusterrole-aggregation-controller", "eks",
}

// isProviders reports whether an object is an add-on that the provider's upgrade replaces.
func isProviders(meta *metav1.ObjectMeta) bool {
	return meta.Labels["eks.amazonaws.com/component"] != "" || meta.Labels["addonmanager.kubernetes.io/mode"] == "Reconcile"
}

// Glance implements cluster.Inspector.
func (i *Inspector) Glance(raw cluster.Raw) cluster.Interest {
	if !kindsWithAnEnd()[raw.Kind] || i.outside(raw.Meta.Namespace) || isProviders(raw.Meta) {
		return cluster.Uninterested
	}
	uses := usesOf(raw)
	i.mutex.Lock()
	defer i.mutex.Unlock()
	if delete(i.uses, raw.Identity()); len(uses) > 0 {
		i.uses[raw.Identity()] = uses
	}
	if namespace, name, marked := helm.ReleaseOf(raw.Meta); marked {
		i.releases[[2]string{namespace, name}] = true
	}
	return cluster.Uninterested
}

// Inspect implements cluster.Inspector.
func (*Inspector) Inspect(cluster.Raw) error { return nil }

// Unexplained implements cluster.Inspector.
func (*Inspector) Unexplained() []schema.GroupVersion { return nil }

func usesOf(raw cluster.Raw) []*use {
	var uses []*use
	at := func(apiVersion string) *use {
		api, _ := release.APIOf(schema.FromAPIVersionAndKind(apiVersion, raw.Kind))
		if api.Removed == 0 {
			return &use{}
		}
		if known := slices.IndexFunc(uses, func(u *use) bool { return u.api.APIVersion == apiVersion }); known >= 0 {
			return uses[known]
		}
		uses = append(uses, &use{api: api, object: raw.Object()})
		return uses[len(uses)-1]
	}
	if own, _ := release.APIOf(raw.GroupVersionKind); own.Removed > 0 && own.Replacement == "" {
		at(own.APIVersion).exists = true
	}
	applied, hasAnnotation := raw.LastApplied()
	if hasAnnotation {
		at(applied.APIVersion).annotation = true
	}
	_, _, ofHelm := helm.ReleaseOf(raw.Meta)
	for _, entry := range raw.Meta.ManagedFields {
		if api, _ := release.APIOf(schema.FromAPIVersionAndKind(entry.APIVersion, raw.Kind)); api.Removed == 0 {
			continue
		}
		// For these, the annotation or the release shows what they will send next.
		recorded := hasAnnotation && ownsAnnotation(entry) || hasAnnotation && strings.HasPrefix(entry.Manager, "kubectl") || ofHelm && entry.Manager == "helm"
		switch {
		case slices.ContainsFunc(upgradedWithCluster, func(prefix string) bool { return strings.HasPrefix(entry.Manager, prefix) }), hasMovedOn(entry, raw.Meta.ManagedFields):
		case entry.Operation == metav1.ManagedFieldsOperationApply:
			at(entry.APIVersion).appliers = append(at(entry.APIVersion).appliers, entry.Manager)
		case !recorded && entry.Manager != "before-first-apply":
			at(entry.APIVersion).writes = append(at(entry.APIVersion).writes, write{entry.Manager, timeOf(entry)})
		}
	}
	return uses
}

func timeOf(entry metav1.ManagedFieldsEntry) time.Time {
	if entry.Time == nil {
		return time.Time{}
	}
	return entry.Time.Time
}

func ownsAnnotation(entry metav1.ManagedFieldsEntry) bool {
	return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(corev1.LastAppliedConfigAnnotation))
}

// hasMovedOn reports whether the manager has since written at a version that lives longer.
func hasMovedOn(entry metav1.ManagedFieldsEntry, all []metav1.ManagedFieldsEntry) bool {
	return slices.ContainsFunc(all, func(other metav1.ManagedFieldsEntry) bool {
		newer := version.CompareKubeAwareVersionStrings(path.Base(other.APIVersion), path.Base(entry.APIVersion)) > 0
		return other.Manager == entry.Manager && newer && !timeOf(other).Before(timeOf(entry))
	})
}

// merged adds the evidence of Helm releases and files. If there are files, it keeps only their objects.
func (i *Inspector) merged(snapshot *cluster.Snapshot, files []document.Manifest, fileNamespace string) map[useKey]*use {
	all := map[useKey]*use{}
	for identity, uses := range i.uses {
		for _, u := range uses {
			all[useKey{identity, u.api.APIVersion}] = u
		}
	}
	at := func(kind schema.GroupVersionKind, namespace, name string) *use {
		api, _ := release.APIOf(kind)
		key := useKey{cluster.IdentityOf(kind, namespace, name), api.APIVersion}
		if api.Removed == 0 {
			return &use{}
		} else if all[key] == nil {
			all[key] = &use{api: api, object: report.Object{APIVersion: api.APIVersion, Kind: api.Kind, Namespace: key.Namespace, Name: name}}
		}
		return all[key]
	}
	for _, deployed := range snapshot.HelmReleases.All() {
		for _, object := range deployed.Objects {
			if !i.outside(cluster.IdentityOf(object.GroupVersionKind(), object.Namespace, "").Namespace) {
				at(object.GroupVersionKind(), object.Namespace, object.Name).release = deployed
			}
		}
	}
	for _, file := range files {
		u := at(file.GroupVersionKind(), cmp.Or(file.Meta.Namespace, fileNamespace), cmp.Or(file.Meta.Name, file.Meta.GenerateName))
		u.files = append(u.files, file)
	}
	maps.DeleteFunc(all, func(_ useKey, u *use) bool { return len(files) > 0 && len(u.files) == 0 })
	return all
}
