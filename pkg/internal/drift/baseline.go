package drift

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
)

// earlier is an object as a backup has it.
type earlier struct {
	kind       runtimeschema.GroupVersionKind
	uid        types.UID
	generation int64
	content    []byte
	// writes are its managedFields, without the fields.
	writes []metav1.ManagedFieldsEntry
}

// appliable leaves out of JSON what decodeContent would.
var appliable = func() document.Pruning {
	metadata := document.Pruning{"annotations": document.Pruning{corev1.LastAppliedConfigAnnotation: nil}}
	for _, name := range serverMetadata {
		metadata[name] = nil
	}
	return document.Pruning{"apiVersion": nil, "kind": nil, "status": nil, "metadata": metadata}
}()

// Baseline is an Inspector that keeps a backup's objects, to compare the cluster with.
type Baseline struct {
	mutex   sync.Mutex
	objects map[cluster.Identity]earlier
}

// NewBaseline returns an empty one.
func NewBaseline() *Baseline { return &Baseline{objects: map[cluster.Identity]earlier{}} }

// Glance implements cluster.Inspector. What the control plane makes from a template or keeps up to date is
// passed over, since the loss would be the template's.
func (*Baseline) Glance(raw cluster.Raw) cluster.Interest {
	switch raw.GroupKind().String() {
	case "Event", "Endpoints", "Lease.coordination.k8s.io":
		return cluster.Uninterested
	case "Pod", "ReplicaSet.apps", "ControllerRevision.apps", "EndpointSlice.discovery.k8s.io":
		if metav1.GetControllerOfNoCopy(raw.Meta) != nil {
			return cluster.Uninterested
		}
	}
	return cluster.Interested
}

// Inspect implements cluster.Inspector.
func (b *Baseline) Inspect(raw cluster.Raw) error {
	kept := earlier{raw.GroupVersionKind, raw.Meta.UID, raw.Meta.Generation, bytes.Clone(appliable.Apply(nil, raw.JSON)), slices.Clone(raw.Meta.ManagedFields)}
	for i := range kept.writes {
		kept.writes[i].FieldsV1 = nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.objects[raw.Identity()] = kept
	return nil
}

// Unexplained implements cluster.Inspector.
func (*Baseline) Unexplained() []runtimeschema.GroupVersion { return nil }

func (e earlier) evidence() *evidence {
	content, _ := decodeContent(e.content, e.kind) // Its reader has checked it.
	return &evidence{name: "the backup", kind: e.kind, content: content, generation: e.generation, backup: true, wrote: func(w *owner) bool {
		return slices.ContainsFunc(e.writes, func(then metav1.ManagedFieldsEntry) bool {
			return then.Manager == w.Manager && then.Operation == w.Operation && then.Subresource == w.Subresource && then.Time.Equal(w.Time)
		})
	}}
}

// Comparison is an Inspector that keeps the objects which have less than in the baseline.
type Comparison struct {
	definitions
	baseline *Baseline

	mutex    sync.Mutex
	suspects map[cluster.Identity]cluster.Raw
}

// Compare starts a comparison with a baseline that is complete.
func (b *Baseline) Compare() *Comparison {
	return &Comparison{baseline: b, suspects: map[cluster.Identity]cluster.Raw{}}
}

// Glance implements cluster.Inspector. An object that was made anew owes the old one nothing.
func (c *Comparison) Glance(raw cluster.Raw) cluster.Interest {
	if before, existed := c.baseline.objects[raw.Identity()]; existed && before.uid == raw.Meta.UID && raw.Meta.DeletionTimestamp == nil || isCRD(raw) {
		return cluster.Interested
	}
	return cluster.Uninterested
}

// Inspect implements cluster.Inspector.
func (c *Comparison) Inspect(raw cluster.Raw) error {
	c.add(raw)
	before := c.baseline.objects[raw.Identity()]
	if before.content == nil || before.uid != raw.Meta.UID {
		return nil
	}
	differs := before.kind != raw.GroupVersionKind || !holdsVerbatim(raw.JSON, before.content)
	if differs {
		o, err := newLiveObject(raw, nil)
		if err != nil {
			return err
		}
		differs = o.custom && before.kind != o.GroupVersionKind || len(o.sinceBackup(before.evidence())) > 0
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if delete(c.suspects, raw.Identity()); differs {
		c.suspects[raw.Identity()] = detach(raw)
	}
	return nil
}

// sinceBackup leaves out the values that the backup withholds, and so cannot have right.
func (o *liveObject) sinceBackup(before *evidence) []difference {
	return slices.DeleteFunc(o.differences(before.content, before.kind, false), func(d difference) bool { return d.live != nil && o.hides(d.path) })
}

// Unexplained implements cluster.Inspector.
func (c *Comparison) Unexplained() []runtimeschema.GroupVersion {
	groups := map[runtimeschema.GroupVersion]bool{}
	for _, raw := range c.suspects {
		groups[raw.GroupVersion()] = true
	}
	return slices.Collect(maps.Keys(groups))
}

// Check reports the losses. An edit since the backup is no finding.
func (c *Comparison) Check(before, now *cluster.Snapshot, contextLines int) (Result, error) {
	result, server := Result{Findings: rule.Unlisted(now, "lost fields")}, newServing(now, c.crds)
	for _, finding := range rule.Unlisted(before, "lost fields") {
		finding.Message += " That was when the backup was made."
		result.Findings = append(result.Findings, finding)
	}
	for identity, raw := range c.suspects {
		o, err := newLiveObject(raw, server.own)
		if err != nil {
			return Result{}, err
		}
		var losses []verdict
		record := c.baseline.objects[identity].evidence()
		for _, d := range o.sinceBackup(record) {
			if v := o.judge(d, record, server); v.outcome == lost || v.outcome == undecided {
				losses = append(losses, v)
			}
		}
		result.add(o, losses, server, contextLines)
	}
	return result, nil
}
