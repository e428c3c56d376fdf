package source

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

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
