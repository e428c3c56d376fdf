package source

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/selection"
)

// typedJSON encodes an object without its two bulky records, which are in no manifest.
func typedJSON(object runtime.Object) []byte {
	meta := metaOf(object)
	whole := *meta
	defer func() { *meta = whole }()
	meta.ManagedFields, meta.Annotations = nil, maps.Clone(meta.Annotations)
	if meta.Annotations != nil {
		meta.Annotations[corev1.LastAppliedConfigAnnotation] = ""
	}
	data, _ := json.Marshal(object) // Without data, nothing is ruled out.
	return data
}

// mostNarrowed keeps a selector within any limit on a URL's length.
const mostNarrowed = 100

// narrowing returns a label selector that takes in all of some objects and, it is hoped, few others. It is empty
// if they have no label in common.
func narrowing(objects map[objectName]map[string]string) string {
	values := map[string][]string{}
	for _, own := range objects {
		for key, value := range own {
			values[key] = append(values[key], value)
		}
	}
	best, mostValues := "", 0
	for _, key := range slices.Sorted(maps.Keys(values)) {
		distinct := slices.Compact(slices.Sorted(slices.Values(values[key])))
		requirement, err := labels.NewRequirement(key, selection.In, distinct)
		if err == nil && len(values[key]) == len(objects) && len(distinct) > mostValues {
			best, mostValues = requirement.String(), len(distinct)
		}
	}
	return best
}
