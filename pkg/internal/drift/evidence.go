package drift

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"
)

// evidence is one record of what an object should be.
type evidence struct {
	// name says where the record is, for a sentence.
	name    string
	kind    runtimeschema.GroupVersionKind
	content field.Object
	// wrote picks the owners whose last write the record is of.
	wrote func(*owner) bool
	// generation is the object's when the record was made, as far as that is known.
	generation int64

	// At most one of these is set. They decide the repair.
	release *helm.Release
	manager string
	backup  bool
}

// Managers that own what an apply found already there.
var creators = []string{"kubectl-create", "before-first-apply"}

func (o *liveObject) annotationEvidence() *evidence {
	applied, found := o.LastApplied()
	if !found {
		return nil
	}
	content, err := decodeContent(applied.JSON, o.GroupVersionKind)
	if err != nil {
		return nil // It is no manifest, so kubectl does not use it either.
	}
	return &evidence{name: "the last-applied annotation", kind: applied.GroupVersionKind(), content: content, generation: 1, wrote: func(w *owner) bool {
		return w.ownsAnnotation(corev1.LastAppliedConfigAnnotation) || w.Manager == "kubectl-client-side-apply" || slices.Contains(creators, w.Manager) ||
			w.Manager == "kubectl" && appliesServerSide(w.ManagedFieldsEntry) // It keeps the annotation current without owning it.
	}}
}

func (o *liveObject) helmEvidence(deployed *helm.Release, applied helm.Object) *evidence {
	content, err := decodeContent(applied.JSON, o.GroupVersionKind)
	if err != nil {
		return nil
	}
	return &evidence{
		name: fmt.Sprintf("revision %d of the Helm release %s", deployed.Revision, deployed), kind: applied.GroupVersionKind(), content: content, generation: 1, release: deployed,
		wrote: func(w *owner) bool {
			// A write after the record is that of a later revision, which failed or is under way.
			later := w.Time != nil && !deployed.Stored.IsZero() && w.Time.After(deployed.Stored)
			return !later && (w.Manager == "helm" || w.ownsAnnotation(helm.NameAnnotation))
		},
	}
}
