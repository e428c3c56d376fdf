package drift

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
)

// owner is one entry of managedFields. Its fields are a tree whose keys are f:NAME, k:KEYS or v:VALUE.
type owner struct {
	metav1.ManagedFieldsEntry
	fields field.Object
}

func (o *liveObject) allOwners() []*owner {
	if o.owners == nil {
		meta, _ := document.Metadata(o.JSON) // It was decoded before, though perhaps without these fields.
		o.owners = []*owner{}
		for _, entry := range meta.ManagedFields {
			decoded := &owner{ManagedFieldsEntry: entry}
			if entry.Subresource != "status" && entry.FieldsV1 != nil && document.Unmarshal(entry.FieldsV1.GetRawBytes(), &decoded.fields) == nil {
				o.owners = append(o.owners, decoded)
			}
		}
	}
	return o.owners
}

func appliesServerSide(entry metav1.ManagedFieldsEntry) bool {
	return entry.Operation == metav1.ManagedFieldsOperationApply && entry.Subresource == ""
}

func (w *owner) ownsAnnotation(name string) bool {
	return field.Lookup[field.Object](w.fields, "f:metadata", "f:annotations")["f:"+name] != nil
}

// builtInManagers are the control plane's own.
var builtInManagers = []string{"kube-", "kubelet", "k3s", "clusterrole-aggregation-controller", "api-priority-and-fairness", "cloud-controller-manager"}

// isController also takes anything but kubectl that scales for an autoscaler.
func (w *owner) isController() bool {
	return slices.ContainsFunc(builtInManagers, func(prefix string) bool { return strings.HasPrefix(w.Manager, prefix) }) ||
		w.Subresource == "scale" && !strings.HasPrefix(w.Manager, "kubectl")
}

// holding is how an owner has a field.
type holding int

const (
	notHeld holding = iota
	heldItself
	// heldWithin is for a part of a list or map that is owned as a whole.
	heldWithin
)

// holds follows a path through the owner's tree. It needs the applied content for the keys of list items.
func (w *owner) holds(path field.Path, s shape, content field.Value) holding {
	node := w.fields
	for i, step := range path {
		var next field.Value
		switch {
		case len(node) == 0 && i > 0 && (s.IsAtomicMap() || step.Name == "" && len(s.Keys()) == 0):
			return heldWithin
		case step.Name != "":
			if next, s = node["f:"+step.Name], s.member(step.Name); next == nil && i == 0 && step.Name == "data" {
				next = node["f:stringData"]
			}
			content = field.Lookup[field.Object](content)[step.Name]
		default:
			content, _ = field.Path{step}.Get(content)
			next, s = itemNode(node, content), s.item()
		}
		if next == nil {
			return notHeld
		}
		node = field.Lookup[field.Object](next)
	}
	return heldItself
}

// itemStep reads a key such as k:{"name":"app"}.
func itemStep(key string) (step field.Step, isItem bool) {
	var members field.Object
	if text, keyed := strings.CutPrefix(key, "k:"); !keyed || document.Unmarshal([]byte(text), &members) != nil {
		return step, false
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		step.Keys = append(step.Keys, field.Key{Name: name, Value: field.Text(members[name])})
	}
	return step, len(step.Keys) > 0
}

// itemNode finds an item's node, also where the item leaves a key to its default.
func itemNode(node field.Object, item field.Value) (found field.Value) {
	members := field.Lookup[field.Object](item)
	for _, key := range slices.Sorted(maps.Keys(node)) {
		step, isItem := itemStep(key)
		if isItem && step.Selects(item) {
			return node[key]
		}
		step.Keys = slices.DeleteFunc(step.Keys, func(key field.Key) bool { return members[key.Name] == nil })
		if found == nil && len(step.Keys) > 0 && step.Selects(item) {
			found = node[key]
		}
	}
	return found
}

// leftovers returns the fields that an owner has and the object lacks, but for those that it may have sent empty:
// server-side apply also owns every false, [] and null.
func (o *liveObject) leftovers(w *owner) []difference {
	c := comparer{converted: w.APIVersion != o.GroupVersion().String()}
	if c.converted && o.shape.Type == nil {
		return nil
	}
	top := maps.Clone(w.fields)
	maps.DeleteFunc(top, func(key string, _ field.Value) bool {
		return key == "f:status" || key == "f:apiVersion" || key == "f:kind" || key == "f:metadata"
	})
	if written := top["f:stringData"]; isSecret(o.GroupVersionKind) && written != nil {
		delete(top, "f:stringData")
		c.leftovers(o, field.Object{"f:data": written}, o.shape, o.content)
	}
	c.leftovers(o, top, o.shape, o.content)
	return c.found
}

func (c *comparer) leftovers(o *liveObject, node field.Object, s shape, live field.Value) {
	for _, key := range slices.Sorted(maps.Keys(node)) {
		step, isItem := itemStep(key)
		inner := s.item()
		if name, isMember := strings.CutPrefix(key, "f:"); isMember && name != "" {
			step, inner = field.Step{Name: name}, s.member(name)
		} else if !isItem {
			continue
		}
		c.path = append(c.path, step)
		below := field.Lookup[field.Object](node[key])
		if value, present := (field.Path{step}).Get(live); present || inner.IsMap() && len(below) > 0 {
			c.leftovers(o, below, inner, value)
		} else if isItem || o.wasNotEmpty(below, inner) {
			c.note(inner, nil, nil)
		}
		c.path = c.path[:len(c.path)-1]
	}
}

func (o *liveObject) wasNotEmpty(node field.Object, s shape) bool {
	delete(node, ".")
	switch past := s.Past(); {
	case s.unknown: // The server refuses to apply a field that it does not know, so it once knew this one.
		return true
	case len(node) == 0 && o.custom:
		return false
	case len(node) == 0:
		// For a field that some release drops, a loss is far likelier than a null.
		return s.inMap || past.Recent() && s.native.IsPointer() || past.Gate != "" && s.Item() != nil
	case o.custom || s.native.IsPointer():
		return true
	}
	for key, below := range node {
		if name, isMember := strings.CutPrefix(key, "f:"); !isMember || o.wasNotEmpty(field.Lookup[field.Object](below), s.member(name)) {
			return true
		}
	}
	return false
}
