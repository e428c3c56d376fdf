// Package field addresses the parts of decoded JSON, whose shape only its schema knows.
package field

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Path leads from the top of an object to one of its parts.
type Path []Step

// Step is a member of an object if Name is set, a list item by its keys if Keys is, and otherwise one by Index.
type Step struct {
	Name  string
	Keys  []Key
	Index int
}

// Key is one member that identifies a list item, with its value as text.
type Key struct{ Name, Value string }

// Of returns the path through some members.
func Of(names ...string) Path { return Path(nil).Member(names...) }

// Member extends the path by members. Like every method, it leaves the path itself alone.
func (p Path) Member(names ...string) Path {
	p = slices.Clip(p)
	for _, name := range names {
		p = append(p, Step{Name: name})
	}
	return p
}

// Item extends the path to the list item with these keys.
func (p Path) Item(keys ...Key) Path { return append(slices.Clip(p), Step{Keys: keys}) }

// Named extends the path to the list item with this name.
func (p Path) Named(name string) Path { return p.Item(Key{"name", name}) }

// At extends the path to the list item at an index.
func (p Path) At(index int) Path { return append(slices.Clip(p), Step{Index: index}) }

// Names gives the members alone, as in "spec.containers.env".
func (p Path) Names() string {
	var names []string
	for _, step := range p {
		if step.Name != "" {
			names = append(names, step.Name)
		}
	}
	return strings.Join(names, ".")
}

var (
	plainName = regexp.MustCompile(`^[A-Za-z_$][\w$-]*$`)
	plainKey  = regexp.MustCompile(`^[\w./:@-]+$`)
)

// String gives spec.containers[name=app].env, or data["tls.key"].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.Name != "" && !plainName.MatchString(step.Name):
			text.WriteString("[" + strconv.Quote(step.Name) + "]")
		case step.Name != "" && i == 0:
			text.WriteString(step.Name)
		case step.Name != "":
			text.WriteString("." + step.Name)
		case len(step.Keys) == 0:
			text.WriteString("[" + strconv.Itoa(step.Index) + "]")
		default:
			var keys []string
			for _, key := range step.Keys {
				if !plainKey.MatchString(key.Value) {
					key.Value = strconv.Quote(key.Value)
				}
				keys = append(keys, key.Name+"="+key.Value)
			}
			text.WriteString("[" + strings.Join(keys, ",") + "]")
		}
	}
	return text.String()
}
