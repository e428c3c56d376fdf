package drift

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
)

// shape is what is known of one place in an object.
type shape struct {
	*schema.Type
	native schema.GoType
	// unknown is set where the schema has no such field. inMap is set for a key of the user's choosing.
	unknown, inMap bool
}

func (s shape) member(name string) shape {
	member, known := s.Member(name)
	return shape{member, s.native.Member(name), s.unknown || !known, s.IsMap()}
}

func (s shape) item() shape {
	return shape{Type: s.Item(), native: s.native.Item(), unknown: s.unknown}
}

// says reports whether a value is any different from leaving the field out.
func (s shape) says(value field.Value) bool {
	switch v := value.(type) {
	case nil:
		return false
	case field.List:
		return len(v) > 0
	case field.Object:
		for name, member := range v {
			if s.member(name).says(member) {
				return true
			}
		}
		return s.native.IsPointer()
	default:
		return s.native.IsPointer() || s.inMap || v != "" && v != false && v != 0.0
	}
}

// difference is a place at which the live object is not what was applied.
type difference struct {
	path field.Path
	shape
	// live is nil where the field is missing. applied is nil where only managedFields shows that there was one.
	applied, live field.Value
}

// comparer finds what was applied and is not live. What is only live is a default, or someone else's.
type comparer struct {
	// converted is set where the two are of different API versions, so that a field of only one means nothing.
	converted bool
	// exact also finds additions to a list that an apply replaces whole.
	exact bool

	path  field.Path
	found []difference
}

func (c *comparer) note(s shape, applied, live field.Value) {
	if !c.converted || !s.unknown {
		c.found = append(c.found, difference{slices.Clone(c.path), s, applied, live})
	}
}

func (c *comparer) descend(step field.Step, s shape, applied, live field.Value) {
	c.path = append(c.path, step)
	c.compare(s, applied, live)
	c.path = c.path[:len(c.path)-1]
}

func (c *comparer) compare(s shape, applied, live field.Value) {
	appliedObject, isObject := applied.(field.Object)
	liveObject, liveIsObject := live.(field.Object)
	appliedList, isList := applied.(field.List)
	liveList, liveIsList := live.(field.List)
	switch {
	case isObject && liveIsObject, isObject && live == nil && s.IsMap() && !s.IsAtomicMap():
		for name, member := range appliedObject {
			c.descend(field.Step{Name: name}, s.member(name), member, liveObject[name])
		}
	case isList && liveIsList:
		c.compareLists(s, appliedList, liveList)
	case !isObject && !isList && applied == live:
	case live == nil && s.inMap && applied == "" && len(c.path) == 2 && c.path[0].Name != "metadata":
		// Empty bytes come back as null.
	case !s.says(applied) && (applied != false || live != true): // The server fills a zero with its default, which is never true.
	case live == nil || !equivalent(s, applied, live):
		c.note(s, applied, live)
	}
}

// equivalent knows the spellings that the server, or an operator with typed structs, turns into one another.
func equivalent(s shape, applied, live field.Value) bool {
	a, b := field.Text(applied), field.Text(live)
	if a == b || s.native.IsBytes() && strings.Join(strings.Fields(a), "") == b {
		return true
	}
	if s.native.IsString() || len(a) > 64 || strings.Contains(strings.ToLower(a), "e") && len(a) > 24 {
		return false
	}
	if first, err := time.Parse(time.RFC3339, a); err == nil {
		second, err := time.Parse(time.RFC3339, b)
		return err == nil && first.Unix() == second.Unix()
	}
	if first, err := time.ParseDuration(a); err == nil && !s.IsQuantity() {
		if second, err := time.ParseDuration(b); err == nil {
			return first == second
		}
	}
	first, err1 := parseQuantity(a)
	second, err2 := parseQuantity(b)
	if err1 != nil || err2 != nil {
		return false
	}
	exact := first.Cmp(second) == 0
	first.RoundUp(resource.Milli)
	return exact || first.Cmp(second) == 0
}

// parseQuantity refuses an exponent such as 1e999999999, which would take the parser minutes.
func parseQuantity(text string) (resource.Quantity, error) {
	if _, exponent, _ := strings.Cut(strings.ToLower(text), "e"); len(exponent) > 3 {
		return resource.Quantity{}, resource.ErrSuffix
	}
	return resource.ParseQuantity(text)
}

func (c *comparer) compareLists(s shape, applied, live field.List) {
	keys := s.Keys()
	if s.Type == nil || s.Items == nil {
		keys = guessKeys(applied)
	}
	switch {
	case len(applied) == 0:
	case len(keys) > 0:
		c.compareKeyed(s, keys, applied, live)
	case !isObjectList(applied):
		lacking := slices.ContainsFunc(applied, func(item field.Value) bool {
			return !slices.ContainsFunc(live, func(other field.Value) bool { return equivalent(s.item(), item, other) })
		})
		if lacking || c.exact && s.Type != nil && s.ListType != "set" && field.JSON(applied) != field.JSON(live) {
			c.note(s, applied, live)
		}
	case c.exact && len(applied) != len(live) && len(c.path) > 2:
		c.note(s, applied, live)
	default:
		c.compareUnkeyed(s, applied, live)
	}
}

func isObjectList(list field.List) bool {
	_, isObject := list[0].(field.Object)
	return isObject
}

// guessKeys stands in for a schema: items that all have different names are told apart by them.
func guessKeys(list field.List) []string {
	names := map[string]bool{"": true}
	for _, item := range list {
		name := field.Lookup[string](item, "name")
		if names[name] {
			return nil
		}
		names[name] = true
	}
	return []string{"name"}
}

// keysOf leaves out a key that the item leaves to its default.
func keysOf(item field.Value, names []string) []field.Key {
	var keys []field.Key
	for _, name := range names {
		if value := field.Text(field.Lookup[field.Object](item)[name]); value != "" {
			keys = append(keys, field.Key{Name: name, Value: value})
		}
	}
	return keys
}

func (c *comparer) compareKeyed(s shape, names []string, applied, live field.List) {
	for i, item := range applied {
		step := field.Step{Keys: keysOf(item, names)}
		// Where a key is repeated, such as a variable's name, the last one counts.
		if len(step.Keys) == 0 || slices.ContainsFunc(applied[i+1:], func(later field.Value) bool {
			return step.Selects(later) && len(keysOf(later, names)) == len(step.Keys)
		}) {
			continue
		}
		var closest []difference
		matched := false
		for _, candidate := range live {
			if step.Selects(candidate) {
				if found := c.trial(step, s.item(), item, candidate); !matched || len(found) < len(closest) {
					closest, matched = found, true
				}
			}
		}
		if !matched {
			closest = c.trial(step, s.item(), item, nil)
		}
		c.found = append(c.found, closest...)
	}
}

// trial returns the differences of one pairing, without keeping them.
func (c *comparer) trial(step field.Step, s shape, applied, live field.Value) []difference {
	mark := len(c.found)
	c.descend(step, s, applied, live)
	found := slices.Clone(c.found[mark:])
	c.found = c.found[:mark]
	return found
}

// compareUnkeyed pairs items by likeness and not by place, since a webhook may put its own first.
func (c *comparer) compareUnkeyed(s shape, applied, live field.List) {
	taken := make([]bool, len(live))
	var unmatched []int
	for i, item := range applied {
		at := -1
		for offset := range live { // Its own place is the likeliest.
			if j := (i + offset) % len(live); len(c.trial(field.Step{Index: i}, s.item(), item, live[j])) == 0 {
				if at = j; !taken[j] {
					break
				}
			}
		}
		if at >= 0 {
			taken[at] = true
		} else {
			unmatched = append(unmatched, i)
		}
	}
	for _, i := range unmatched {
		step, at := field.Step{Index: i}, -1
		closest := c.trial(step, s.item(), applied[i], nil)
		for j := range live {
			if taken[j] {
				continue
			}
			found := c.trial(step, s.item(), applied[i], live[j])
			// In a list that has shrunk, an item with another value is another item.
			alike := len(live) >= len(applied) || !slices.ContainsFunc(found, func(d difference) bool { return d.live != nil })
			if alike && (at < 0 || len(found) < len(closest)) {
				closest, at = found, j
			}
		}
		if c.found = append(c.found, closest...); at >= 0 {
			taken[at] = true
		}
	}
}
