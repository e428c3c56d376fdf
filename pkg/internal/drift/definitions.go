package drift

import (
	"maps"
	"sync"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
)

// definitions gathers the CustomResourceDefinitions that stream past.
type definitions struct {
	guard     sync.Mutex
	crds      schema.Set
	resources []cluster.Resource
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
		d.crds = schema.Set{}
	}
	maps.Copy(d.crds, crd.Types)
	d.resources = append(d.resources, cluster.Resource{APIVersion: crd.Group + "/v1", Kind: crd.Kind, Name: crd.Plural, ShortNames: crd.ShortNames, Namespaced: crd.Namespaced})
}
