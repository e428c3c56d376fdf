package drift

import (
	"maps"
	"sync"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
)

// definitions gathers the CustomResourceDefinitions that stream past.
type definitions struct {
	guard     sync.Mutex
	crds      schema.Set
	resources []cluster.Resource
	// served has the versions at which each kind can be applied.
	served map[runtimeschema.GroupKind][]string
}

func isCRD(raw cluster.Raw) bool {
	return raw.Kind == "CustomResourceDefinition" && raw.Group == "apiextensions.k8s.io"
}

func (d *definitions) add(raw cluster.Raw) {
	if !isCRD(raw) {
		return
	}
	crd, err := schema.ParseCRD(raw.JSON)
	if err != nil {
		return // Its objects are then compared without a schema.
	}
	d.guard.Lock()
	defer d.guard.Unlock()
	if d.crds == nil {
		d.crds, d.served = schema.Set{}, map[runtimeschema.GroupKind][]string{}
	}
	d.served[runtimeschema.GroupKind{Group: crd.Group, Kind: crd.Kind}] = crd.Served
	maps.Copy(d.crds, crd.Types)
	d.resources = append(d.resources, cluster.Resource{APIVersion: crd.Group + "/v1", Kind: crd.Kind, Name: crd.Plural, ShortNames: crd.ShortNames, Namespaced: crd.Namespaced})
}
