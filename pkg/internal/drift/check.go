// Package drift compares what was applied with what the live objects have.
package drift

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Rules are those of this package, in the order of the manual.
var Rules = []rule.Rule{fieldDropped, fieldChanged, fieldWouldDrop, mixedControlPlane}

// Needs lists the kinds that are read beside the stream of objects.
var Needs = []cluster.Kind{cluster.SystemPods, cluster.HelmSecrets, cluster.HelmConfigMaps}

// Result is what a check found.
type Result struct {
	Findings []report.Finding
	Diffs    []report.ObjectDiff
}

// Scope narrows a check. Its zero value is the whole cluster.
type Scope struct {
	Type, Name, Namespace string
	// OnlyNamespaced leaves out the objects that are in no namespace.
	OnlyNamespaced bool
}

// Inspector looks at each object as it streams past, and keeps only those that differ from what was applied, or
// whose Helm release may be yet to come.
type Inspector struct {
	scope Scope
	definitions

	mutex    sync.Mutex
	suspects map[cluster.Identity]cluster.Raw
	// differing holds the API versions of the suspects that are known to differ.
	differing map[runtimeschema.GroupVersion]bool
	newFields map[cluster.Identity]newFields
	named     []runtimeschema.GroupVersionKind
}

// NewInspector returns one that has seen nothing.
func NewInspector(scope Scope) *Inspector {
	return &Inspector{scope: scope, suspects: map[cluster.Identity]cluster.Raw{}, differing: map[runtimeschema.GroupVersion]bool{}, newFields: map[cluster.Identity]newFields{}}
}

func (i *Inspector) outside(raw cluster.Raw) bool {
	return i.scope.Name != "" && raw.Meta.Name != i.scope.Name ||
		i.scope.Namespace != "" && raw.Meta.Namespace != i.scope.Namespace && (raw.Meta.Namespace != "" || i.scope.OnlyNamespaced)
}

// mayDiffer reports whether there is a record of the object that it is not already seen to match.
func mayDiffer(raw cluster.Raw) bool {
	if slices.ContainsFunc(raw.Meta.ManagedFields, appliesServerSide) {
		return true
	}
	// A controller copies annotations to what it makes.
	if _, _, marked := helm.ReleaseOf(raw.Meta); marked && metav1.GetControllerOfNoCopy(raw.Meta) == nil {
		return true
	}
	applied, annotated := raw.LastApplied()
	return annotated && (raw.Typed == nil || !typedHolds(raw.Typed, applied.JSON))
}

// Glance implements cluster.Inspector.
func (i *Inspector) Glance(raw cluster.Raw) cluster.Interest {
	switch {
	case !i.outside(raw) && (i.scope.Name != "" || mayDiffer(raw)):
		return cluster.Interested
	case isCRD(raw), !i.outside(raw) && mayUseNewFields(raw):
		return cluster.IfAtHand
	default:
		return cluster.Uninterested
	}
}

// Inspect implements cluster.Inspector.
func (i *Inspector) Inspect(raw cluster.Raw) error {
	if i.add(raw); i.outside(raw) {
		return nil
	}
	differs, used, err := firstLook(raw)
	if err != nil {
		return fmt.Errorf("%s: %w", raw.Object(), err)
	}
	_, _, ofHelm := helm.ReleaseOf(raw.Meta)

	i.mutex.Lock()
	defer i.mutex.Unlock()
	identity := raw.Identity()
	if delete(i.suspects, identity); (differs || ofHelm) && raw.Meta.DeletionTimestamp == nil {
		i.suspects[identity] = detach(raw)
	}
	if differs || ofHelm && schema.BuiltIn()[raw.GroupVersionKind] == nil {
		i.differing[raw.GroupVersion()] = true
	}
	if delete(i.newFields, identity); len(used.paths) > 0 {
		i.newFields[identity] = used
	}
	if i.scope.Name != "" {
		i.named = append(i.named, raw.GroupVersionKind)
	}
	return nil
}

// firstLook does without the schemas of custom resources. That shows only more differences, so none means none.
func firstLook(raw cluster.Raw) (differs bool, used newFields, err error) {
	applied, annotated := raw.LastApplied()
	serverSide := slices.ContainsFunc(raw.Meta.ManagedFields, appliesServerSide)
	verbatim := !annotated || holdsVerbatim(raw.JSON, applied.JSON)
	if verbatim && !serverSide && (!raw.MaybeMixed || !mayUseNewFields(raw) || !mentionsNewField(raw, applied, annotated)) {
		return false, used, nil
	}
	o, err := newLiveObject(raw, nil)
	if err != nil {
		return false, used, err
	}
	annotation := o.annotationEvidence()
	differs = !verbatim && annotation != nil && (o.custom && annotation.kind != o.GroupVersionKind || len(o.differences(annotation.content, annotation.kind, false)) > 0)
	if serverSide {
		o.shape.unknown = o.custom
		differs = differs || slices.ContainsFunc(o.allOwners(), func(w *owner) bool { return appliesServerSide(w.ManagedFieldsEntry) && len(o.leftovers(w)) > 0 })
	}
	return differs, o.newFields(annotation), nil
}

// Unexplained implements cluster.Inspector.
func (i *Inspector) Unexplained() []runtimeschema.GroupVersion {
	return slices.SortedFunc(maps.Keys(i.differing), func(a, b runtimeschema.GroupVersion) int { return cmp.Compare(a.String(), b.String()) })
}

// Check judges what was kept. It fails if the scope names a type or an object that does not exist.
func (i *Inspector) Check(snapshot *cluster.Snapshot, contextLines int) (Result, error) {
	covered, err := i.covered(snapshot)
	if err != nil {
		return Result{}, err
	}
	result := Result{Findings: rule.Unlisted(snapshot, "lost fields")}
	server, releases := newServing(snapshot, i.crds), newReleaseIndex(snapshot)
	for _, raw := range i.suspects {
		if !covered(raw.GroupVersionKind) {
			continue
		}
		o, err := newLiveObject(raw, server.own)
		if err != nil {
			return Result{}, err
		}
		result.add(o, o.verdicts([]*evidence{o.annotationEvidence(), releases.evidenceFor(o)}, server), server, contextLines)
	}
	result.Findings = append(result.Findings, releases.unread()...)
	maps.DeleteFunc(i.newFields, func(_ cluster.Identity, used newFields) bool {
		return !covered(runtimeschema.FromAPIVersionAndKind(used.object.APIVersion, used.object.Kind))
	})
	result.Findings = append(result.Findings, checkMixed(snapshot, i.newFields)...)
	return result, nil
}

func (i *Inspector) covered(snapshot *cluster.Snapshot) (func(runtimeschema.GroupVersionKind) bool, error) {
	resources := slices.Concat(snapshot.Server.Resources, i.resources)
	covered := func(kind runtimeschema.GroupVersionKind) bool {
		return i.scope.Type == "" || slices.ContainsFunc(resources, func(r cluster.Resource) bool {
			return r.GroupVersionKind().GroupKind() == kind.GroupKind() && r.Matches(i.scope.Type)
		})
	}
	switch {
	case i.scope.Type == "" || len(snapshot.Server.Unlisted) > 0:
	case !slices.ContainsFunc(resources, func(r cluster.Resource) bool { return r.Matches(i.scope.Type) }):
		return nil, fmt.Errorf("the cluster has no type %q that can be applied", i.scope.Type)
	case i.scope.Name != "" && !slices.ContainsFunc(i.named, covered):
		return nil, fmt.Errorf("%s/%s was not found", i.scope.Type, i.scope.Name)
	}
	return covered, nil
}

// verdicts keeps the gravest for each field, since an object can have several records.
func (o *liveObject) verdicts(records []*evidence, server *serving) []verdict {
	records = slices.DeleteFunc(records, func(record *evidence) bool { return record == nil })
	var all []verdict
	for _, record := range records {
		for _, d := range o.differences(record.content, record.kind, false) {
			all = append(all, o.judge(d, record, server))
		}
	}
	for _, w := range o.allOwners() {
		if !appliesServerSide(w.ManagedFieldsEntry) || slices.ContainsFunc(records, func(record *evidence) bool { return record.wrote(w) }) {
			continue
		}
		for _, d := range o.leftovers(w) {
			all = append(all, verdict{d, lost, w.Manager + " still owns it", &evidence{name: "managedFields", manager: cmp.Or(w.Manager, "kubectl")}})
		}
	}
	slices.SortStableFunc(all, func(a, b verdict) int {
		return cmp.Or(cmp.Compare(a.path.String(), b.path.String()), cmp.Compare(b.outcome, a.outcome))
	})
	all = slices.CompactFunc(all, func(a, b verdict) bool { return a.path.String() == b.path.String() })
	return slices.DeleteFunc(all, func(v verdict) bool { return v.outcome == harmless })
}
