package cluster

import (
	"slices"
	"unsafe"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Raw is an object as the server gave it.
type Raw struct {
	schema.GroupVersionKind
	// Meta may lack the fields of a managedFields entry that does not own the last-applied annotation.
	Meta *metav1.ObjectMeta
	// JSON has every field, since no typed struct has touched it. It is nil where only the metadata was read.
	// The items of a list lack their apiVersion and kind.
	JSON []byte
	// Typed, if set, is what was read of it into a typed struct. That can show that a field is there, and never
	// that it is not.
	Typed runtime.Object
	// MaybeMixed is set unless API servers of several minors would have the object read again.
	MaybeMixed bool
}

// Object names it.
func (r Raw) Object() report.Object {
	return report.Object{APIVersion: r.GroupVersion().String(), Kind: r.Kind, Namespace: r.Meta.Namespace, Name: r.Meta.Name}
}

// Identity is the same for an object in all of its versions.
type Identity struct {
	schema.GroupKind
	Namespace, Name string
}

// IdentityOf also puts a kind that moved out of the group extensions into its new group.
func IdentityOf(kind schema.GroupVersionKind, namespace, name string) Identity {
	if api, builtIn := release.APIOf(kind); builtIn {
		if kind.Group == "extensions" {
			kind = schema.FromAPIVersionAndKind(api.Replacement, kind.Kind)
		}
		if !api.Namespaced && api.Resource != "" {
			namespace = ""
		}
	}
	return Identity{kind.GroupKind(), namespace, name}
}

// Identity identifies it.
func (r Raw) Identity() Identity {
	return IdentityOf(r.GroupVersionKind, r.Meta.Namespace, r.Meta.Name)
}

// LastApplied returns the manifest in the object's annotation, unless that was copied from another object.
func (r Raw) LastApplied() (document.Object, bool) {
	text := r.Meta.Annotations[corev1.LastAppliedConfigAnnotation]
	if text == "" {
		return document.Object{}, false
	}
	applied, err := document.Identify(unsafe.Slice(unsafe.StringData(text), len(text))) //nolint:gosec // It is only read, and copies of it would be a tenth of all garbage.
	return applied, err == nil && document.Name(applied.JSON) == r.Meta.Name && release.SameKind(applied.GroupVersionKind(), r.GroupVersionKind)
}

// Interest says how much an Inspector wants of an object.
type Interest int

// The degrees of interest.
const (
	Uninterested Interest = iota
	// IfAtHand asks for the whole object where it costs no request, or where API servers of several minors run.
	IfAtHand
	Interested
)

// Inspector looks at objects one at a time, as they stream past. Its methods are called concurrently, and may see
// an object twice. What they are given is theirs only until they return.
type Inspector interface {
	// Glance sees the metadata of every object.
	Glance(Raw) Interest
	// Inspect sees the whole of those that it asked for. An error ends the read.
	Inspect(Raw) error
	// Unexplained lists, once all objects were seen, the API versions whose schemas would help.
	Unexplained() []schema.GroupVersion
}

// Inspectors lets several share one read.
type Inspectors []Inspector

// Glance returns the highest interest, and a function that hands the whole object to those who want it.
func (all Inspectors) Glance(glimpse Raw) (highest Interest, inspect func(Raw) error) {
	var wanting Inspectors
	for _, inspector := range all {
		if interest := inspector.Glance(glimpse); interest > Uninterested {
			highest, wanting = max(highest, interest), append(wanting, inspector)
		}
	}
	return highest, wanting.inspect
}

func (all Inspectors) inspect(raw Raw) error {
	for _, inspector := range all {
		if err := inspector.Inspect(raw); err != nil {
			return err
		}
	}
	return nil
}

// Unexplained gathers what each one lists.
func (all Inspectors) Unexplained() []schema.GroupVersion {
	var wanted []schema.GroupVersion
	for _, inspector := range all {
		for _, group := range inspector.Unexplained() {
			if !slices.Contains(wanted, group) {
				wanted = append(wanted, group)
			}
		}
	}
	return wanted
}
