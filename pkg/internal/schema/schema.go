// Package schema knows the shape of API objects: from a server's OpenAPI, from a CustomResourceDefinition, or
// built in, merged from every release with each field's history.
package schema

import (
	"bytes"
	"maps"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// Type is the part of an OpenAPI schema that says which fields there are, and how lists are merged. Every method
// takes nil, for a type of which nothing is known.
type Type struct {
	Ref        string           `json:"$ref,omitempty"`
	AllOf      []*Type          `json:"allOf,omitempty"`
	Properties map[string]*Type `json:"properties,omitempty"`
	Items      *Type            `json:"items,omitempty"`
	Values     *MapValues       `json:"additionalProperties,omitempty"`
	Default    jsontext.Value   `json:"default,omitempty"`

	ListType     string   `json:"x-kubernetes-list-type,omitempty"`
	ListKeys     []string `json:"x-kubernetes-list-map-keys,omitempty"`
	MergeKey     string   `json:"x-kubernetes-patch-merge-key,omitempty"`
	MapType      string   `json:"x-kubernetes-map-type,omitempty"`
	KeepsUnknown bool     `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
	Embedded     bool     `json:"x-kubernetes-embedded-resource,omitempty"`
	Kinds        []Kind   `json:"x-kubernetes-group-version-kind,omitempty"`

	History
}

// History is what only the built-in schemas have. Its numbers are minors of release 1.
type History struct {
	// Since and Until are the releases that added the field to its type, and removed it.
	Since uint `json:"since,omitempty"`
	Until uint `json:"until,omitempty"`
	// Gate is the feature gate without which it is dropped, and Enabled the release that turned that on, if one has.
	Gate    string `json:"gate,omitempty"`
	Enabled uint   `json:"enabled,omitempty"`
	// Defaulted is set for a field with a history that the server fills in when it is absent.
	Defaulted bool `json:"defaulted,omitempty"`
}

// Kind is a kind that a type is the whole of.
type Kind struct {
	Group   string `json:"group"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// MapValues is the type of a map's values. OpenAPI also allows a bare true.
type MapValues struct{ Type }

// UnmarshalJSON implements json.Unmarshaler.
func (v *MapValues) UnmarshalJSON(data []byte) error {
	if v.KeepsUnknown = !bytes.HasPrefix(data, []byte("{")); v.KeepsUnknown {
		return nil
	}
	return document.Unmarshal(data, &v.Type)
}

// Member returns the type of a member, and false if the type is known not to have it.
func (t *Type) Member(name string) (*Type, bool) {
	switch {
	case t == nil:
		return nil, true
	case t.Properties[name] != nil:
		return t.Properties[name], true
	case t.Values != nil:
		return &t.Values.Type, true
	default:
		return nil, t.KeepsUnknown || t.Embedded || len(t.Properties) == 0
	}
}

// Item returns the type of a list's items.
func (t *Type) Item() *Type {
	if t == nil {
		return nil
	}
	return t.Items
}

// Keys returns the members that identify a list's items, if any do.
func (t *Type) Keys() []string {
	switch {
	case t == nil || t.ListType == "atomic":
		return nil
	case len(t.ListKeys) > 0 || t.MergeKey == "":
		return t.ListKeys
	default:
		return []string{t.MergeKey}
	}
}

// IsMap reports whether the members are keys of the user's choosing.
func (t *Type) IsMap() bool { return t != nil && t.Values != nil }

// IsAtomicMap reports whether an object is owned and replaced as a whole.
func (t *Type) IsAtomicMap() bool { return t != nil && t.MapType == "atomic" }

// IsQuantity reports whether the server respells the value.
func (t *Type) IsQuantity() bool { return t != nil && strings.HasSuffix(t.Ref, "resource.Quantity") }

// Past returns the field's history.
func (t *Type) Past() History {
	if t == nil {
		return History{}
	}
	return t.History
}

// KnownTo reports whether release 1.minor has the field.
func (h History) KnownTo(minor uint) bool {
	return h.Since <= minor && (h.Until == 0 || minor < h.Until)
}

// GatedIn reports whether release 1.minor drops the field unless its gate was turned on.
func (h History) GatedIn(minor uint) bool {
	return h.Gate != "" && (h.Enabled == 0 || minor < h.Enabled)
}

// Recent reports whether some known release would drop the field.
func (h History) Recent() bool { return h.Since > 0 || h.Until > 0 || h.Gate != "" }

// Definitions are named types, which may refer to each other.
type Definitions map[string]*Type

// ParseOpenAPI reads a document of version 2 or 3.
func ParseOpenAPI(data []byte) (Definitions, error) {
	var parsed struct {
		Definitions Definitions `json:"definitions"`
		Components  struct {
			Schemas Definitions `json:"schemas"`
		} `json:"components"`
	}
	all, err := Definitions{}, document.Unmarshal(data, &parsed)
	maps.Copy(all, parsed.Definitions)
	maps.Copy(all, parsed.Components.Schemas)
	return all, err
}

// Target returns the name of the definition that a type refers to, if it does.
func (t *Type) Target() string {
	if len(t.AllOf) == 1 && t.AllOf[0] != nil {
		return t.AllOf[0].Target()
	}
	return t.Ref[strings.LastIndex(t.Ref, "/")+1:]
}

// Set holds the type of each kind.
type Set map[runtimeschema.GroupVersionKind]*Type

// Link resolves the references, in place.
func (d Definitions) Link() Set {
	set := Set{}
	for _, definition := range d {
		if d.link(definition); definition != nil {
			for _, kind := range definition.Kinds {
				set[runtimeschema.GroupVersionKind(kind)] = definition
			}
		}
	}
	return set
}

func (d Definitions) link(t *Type) {
	if t == nil {
		return
	}
	if target := d[t.Target()]; target != nil {
		t.Ref, t.AllOf, t.Properties, t.Values, t.KeepsUnknown = t.Target(), nil, target.Properties, target.Values, target.KeepsUnknown
		if t.MapType == "" {
			t.MapType = target.MapType
		}
		return
	}
	for _, property := range t.Properties {
		d.link(property)
	}
	if d.link(t.Items); t.Values != nil {
		d.link(&t.Values.Type)
	}
}

// BuiltIn holds every field that any known release has had.
var BuiltIn = sync.OnceValue(func() Set {
	definitions, err := ParseOpenAPI(release.Schemas())
	if err != nil {
		panic("the built-in schemas are unreadable: " + err.Error())
	}
	// Their OpenAPI leaves these open, but they are schemas wherever they are objects.
	const props = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps"
	definitions[props+"OrArray"], definitions[props+"OrBool"] = definitions[props], definitions[props]
	return definitions.Link()
})
