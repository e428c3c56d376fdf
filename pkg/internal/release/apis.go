package release

import (
	"encoding/json"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// API is the life of one version of one kind. Its numbers are minors of release 1.
type API struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Resource is empty for an API that no recorded release serves.
	Resource   string `json:"resource,omitempty"`
	ShortNames Words  `json:"shortNames,omitempty"`
	Namespaced bool   `json:"namespaced,omitempty"`
	// Since is the first recorded release that can serve it.
	Since      uint `json:"since,omitempty"`
	Deprecated uint `json:"deprecated,omitempty"`
	// Removed is the first release that cannot. Past the newest recorded one, it is what that one announces.
	Removed uint `json:"removed,omitempty"`
	// Replacement is the apiVersion that took its place, if one did.
	Replacement string `json:"replacement,omitempty"`
}

// GroupVersionKind is the API's type.
func (a API) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(a.APIVersion, a.Kind)
}

// ServedBy reports whether release 1.minor can serve it.
func (a API) ServedBy(minor uint) bool {
	return a.Resource != "" && a.Since <= minor && (a.Removed == 0 || minor < a.Removed)
}

// APIs lists every built-in API that a known release has or had.
var APIs = sync.OnceValue(func() []API {
	var apis []API
	if err := json.Unmarshal(read("apis.json"), &apis); err != nil {
		panic(fmt.Sprintf("the built-in table of APIs is unreadable: %v", err))
	}
	return apis
})

var apisByKind = sync.OnceValue(func() map[schema.GroupVersionKind]API {
	index := map[schema.GroupVersionKind]API{}
	for _, api := range APIs() {
		index[api.GroupVersionKind()] = api
	}
	return index
})

// APIOf looks a built-in API up.
func APIOf(kind schema.GroupVersionKind) (API, bool) {
	api, builtIn := apisByKind()[kind]
	return api, builtIn
}

// Successor follows an API's replacements to the first that is not deprecated in release 1.minor, or else to the
// last that it serves. It returns false if there is none.
func (a API) Successor(minor uint) (successor API, found bool) {
	for next, known := a, true; known && next.Replacement != ""; {
		if next, known = APIOf(schema.FromAPIVersionAndKind(next.Replacement, a.Kind)); known && next.ServedBy(minor) {
			if successor, found = next, true; next.Deprecated == 0 || minor < next.Deprecated {
				break
			}
		}
	}
	return successor, found
}

// SameKind reports whether two types are versions of one kind, also where it moved out of the group extensions.
func SameKind(a, b schema.GroupVersionKind) bool {
	return a.Kind == b.Kind && (a.Group == b.Group || a.Group == "extensions" || b.Group == "extensions")
}

// Schemas returns the OpenAPI definitions of all releases, merged.
func Schemas() []byte { return read("schemas.json") }
