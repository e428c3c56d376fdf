package drift

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
)

// liveObject is an object of the cluster, decoded as far as anyone can apply it.
type liveObject struct {
	cluster.Raw
	content field.Object
	shape   shape
	// custom is set for a kind that is not built in.
	custom bool
	owners []*owner
}

func isSecret(kind runtimeschema.GroupVersionKind) bool {
	return kind.Group == "" && kind.Kind == "Secret"
}

// detach copies an object, to keep it after the stream has moved on.
func detach(raw cluster.Raw) cluster.Raw {
	raw.Meta, raw.JSON = raw.Meta.DeepCopy(), bytes.Clone(raw.JSON)
	for i := range raw.Meta.ManagedFields {
		raw.Meta.ManagedFields[i].FieldsV1 = nil // The JSON has them.
	}
	return raw
}

// newLiveObject takes the type of a custom kind from others, which may be nil.
func newLiveObject(raw cluster.Raw, others schema.Set) (*liveObject, error) {
	builtIn := schema.BuiltIn()[raw.GroupVersionKind]
	o := &liveObject{Raw: raw, custom: builtIn == nil}
	o.shape = shape{Type: cmp.Or(builtIn, others[raw.GroupVersionKind]), native: schema.GoTypeOf(raw.GroupVersionKind)}
	var err error
	o.content, err = decodeContent(raw.JSON, raw.GroupVersionKind)
	return o, err
}

// serverMetadata is what the server sets or ignores, whatever a manifest says.
var serverMetadata = []string{
	"name", "generateName", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
	"deletionGracePeriodSeconds", "selfLink", "clusterName", "managedFields", "ownerReferences",
}

// decodeContent leaves out what an apply has no say in, and the annotation that records the apply.
func decodeContent(data []byte, kind runtimeschema.GroupVersionKind) (field.Object, error) {
	content := field.Object{}
	var failure error
	decode := func(into field.Object, name string, data []byte) bool {
		var value field.Value
		failure = document.Unmarshal(data, &value)
		into[name] = value
		return failure == nil
	}
	err := document.Members(data, func(name string, value []byte) bool {
		if name != "metadata" {
			return name == "apiVersion" || name == "kind" || name == "status" || decode(content, name, value)
		}
		metadata := field.Object{}
		_ = document.Members(value, func(name string, value []byte) bool { // Anything but an object holds nothing.
			if name != "annotations" {
				return slices.Contains(serverMetadata, name) || decode(metadata, name, value)
			}
			annotations := field.Object{}
			_ = document.Members(value, func(name string, value []byte) bool {
				return name == corev1.LastAppliedConfigAnnotation || decode(annotations, name, value)
			})
			if len(annotations) > 0 {
				metadata[name] = annotations
			}
			return true
		})
		content[name] = metadata
		return failure == nil
	})
	if written := field.Lookup[field.Object](content, "stringData"); isSecret(kind) && len(written) > 0 {
		stored := field.Object{}
		maps.Copy(stored, field.Lookup[field.Object](content, "data"))
		for key, value := range written {
			stored[key] = base64.StdEncoding.EncodeToString([]byte(field.Text(value)))
		}
		content["data"] = stored
		delete(content, "stringData")
	}
	return content, cmp.Or(err, failure)
}

// differences compares a manifest's content with the object, in the order of their paths.
func (o *liveObject) differences(applied field.Object, kind runtimeschema.GroupVersionKind, exact bool) []difference {
	c := comparer{converted: kind != o.GroupVersionKind, exact: exact}
	if c.converted && o.shape.Type == nil {
		applied = field.Object{"metadata": applied["metadata"]} // Nothing shows what the conversion did to the rest.
	}
	c.compare(o.shape, applied, o.content)
	slices.SortFunc(c.found, func(a, b difference) int { return cmp.Compare(a.path.String(), b.path.String()) })
	return c.found
}
