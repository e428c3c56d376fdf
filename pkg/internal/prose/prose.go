// Package prose words counts and lists for messages.
package prose

import (
	"fmt"
	"strings"
)

// Count gives "1 pod" or "3 pods".
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List gives "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Few lists at most limit items and counts the rest: "a, b and 7 more".
func Few(items []string, limit int) string {
	if len(items) <= limit {
		return List(items)
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}
