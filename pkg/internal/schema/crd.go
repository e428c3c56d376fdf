package schema

import (
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// CRD is what a CustomResourceDefinition says of its kind.
type CRD struct {
	Group, Kind, Plural string
	ShortNames          []string
	Namespaced          bool
	// Types has every version, since an annotation may name one that is no longer among the Served.
	Types  Set
	Served []string
}

// ParseCRD reads one at apiextensions.k8s.io/v1.
func ParseCRD(data []byte) (CRD, error) {
	var object struct {
		Spec struct {
			Group string `json:"group"`
			Scope string `json:"scope"`
			Names struct {
				Kind       string   `json:"kind"`
				Plural     string   `json:"plural"`
				ShortNames []string `json:"shortNames"`
			} `json:"names"`
			KeepsUnknown bool `json:"preserveUnknownFields"`
			Versions     []struct {
				Name   string `json:"name"`
				Served bool   `json:"served"`
				Schema struct {
					Root *Type `json:"openAPIV3Schema"`
				} `json:"schema"`
			} `json:"versions"`
		} `json:"spec"`
	}
	err := document.Unmarshal(data, &object)
	spec := object.Spec
	crd := CRD{spec.Group, spec.Names.Kind, spec.Names.Plural, spec.Names.ShortNames, spec.Scope != "Cluster", Set{}, nil}
	for _, version := range spec.Versions {
		if version.Served {
			crd.Served = append(crd.Served, version.Name)
		}
		root := version.Schema.Root
		if root == nil || spec.KeepsUnknown {
			root = &Type{KeepsUnknown: true}
		} else if len(root.Properties) > 0 {
			root.Properties["metadata"], _ = BuiltIn()[runtimeschema.GroupVersionKind{Version: "v1", Kind: "Pod"}].Member("metadata")
		}
		crd.Types[runtimeschema.GroupVersionKind{Group: spec.Group, Version: version.Name, Kind: spec.Names.Kind}] = root
	}
	return crd, err
}
