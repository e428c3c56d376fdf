package source

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// decoder is one worker of a collector.
type decoder struct {
	*collector
	pods   *podReader
	pruned []byte
}

func (d *decoder) decode(object document.Object) error {
	raw := cluster.Raw{GroupVersionKind: object.GroupVersionKind(), JSON: object.JSON, MaybeMixed: true}
	kinds := d.wanted[raw.GroupKind()]
	blame := func(err error) error { return fmt.Errorf("%s: %w", raw.Object(), err) }
	kept := slices.IndexFunc(kinds, cluster.Kind.IsWhole)
	if kept < 0 {
		var err error
		d.pruned = jsonOutline.Apply(d.pruned[:0], object.JSON)
		if raw.Meta, err = document.Metadata(d.pruned); err != nil {
			return blame(err)
		}
		kept = slices.IndexFunc(kinds, func(kind cluster.Kind) bool { return kind.Holds(raw.Meta) })
	}
	if kept < 0 && raw.Meta.Name == "" {
		return nil // A kubeconfig or a kustomization may lie beside the objects.
	} else if kept < 0 {
		return d.show(raw, kinds)
	}
	var shown error
	err := d.keep(kinds[kept], object.JSON, func(typed runtime.Object) error {
		if raw.Meta = metaOf(typed); raw.Meta.Name == "" {
			return errors.New("it has no name")
		}
		typed.GetObjectKind().SetGroupVersionKind(raw.GroupVersionKind)
		shown = d.show(raw, kinds)
		return nil
	})
	if err != nil {
		raw.Meta, _ = document.Metadata(object.JSON) // It only has to name the object.
		return blame(err)
	}
	return shown
}

// keep adds an object to the snapshot, once look has seen it.
func (d *decoder) keep(kind cluster.Kind, data []byte, look func(runtime.Object) error) error {
	if d.pruned = prunedJSON(kind, data, d.pruned); kind == cluster.Pods {
		return d.pods.add(item{data: d.pruned}, func(pod *corev1.Pod) error { return look(pod) })
	}
	typed := newObject(kind)
	if err := document.Unmarshal(d.pruned, typed); err != nil {
		return err
	}
	if err := look(typed); err != nil {
		return err
	}
	d.builder.Add(typed)
	return nil
}
