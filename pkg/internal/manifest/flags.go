package manifest

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// flags holds the values of each flag on a command line, in order.
type flags map[string][]string

func flagsOf(c *corev1.Container) flags {
	parsed, words := flags{}, slices.Concat(c.Command, c.Args)
	if at := slices.Index(words, "-c"); at >= 0 && at+1 < len(words) { // Some installers start it through a shell.
		words = strings.Fields(words[at+1])
	}
	for i, word := range words {
		name, value, isFlag := splitFlag(word)
		if !isFlag {
			continue
		}
		if !strings.Contains(word, "=") && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			value = words[i+1]
		}
		parsed[name] = append(parsed[name], value)
	}
	return parsed
}

func splitFlag(word string) (name, value string, isFlag bool) {
	name, value, hasValue := strings.Cut(strings.TrimLeft(word, "-"), "=")
	if !hasValue {
		value = "true"
	}
	return strings.ReplaceAll(name, "_", "-"), value, strings.HasPrefix(word, "-") && name != ""
}

// first returns a flag's first value, or nothing.
func (f flags) first(name string) string {
	if len(f[name]) == 0 {
		return ""
	}
	return f[name][0]
}

// items splits a flag's comma-separated values.
func (f flags) items(name string) []string {
	var items []string
	for item := range strings.SplitSeq(strings.Join(f[name], ","), ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
