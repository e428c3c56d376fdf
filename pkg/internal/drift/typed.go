package drift

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// typedHolds is holdsVerbatim for an object in its typed struct. It reads the manifest once and encodes next to nothing.
func typedHolds(live runtime.Object, applied []byte) bool {
	manifest := document.Enter(applied)
	return holdsFields(reflect.ValueOf(live).Elem(), &manifest, 0)
}

// holdsNext compares the manifest's next value, and steps past it.
func holdsNext(live reflect.Value, manifest *document.Cursor, depth int) bool {
	if live = reflect.Indirect(live); !live.IsValid() {
		return false
	}
	var holdsAll func(reflect.Value, *document.Cursor, int) bool
	switch kind, next := live.Kind(), manifest.Peek(); {
	case kind == reflect.String && next == '"':
		return document.Unquote(manifest.Item()) == live.String()
	case live.CanInt():
		return string(manifest.Item()) == strconv.FormatInt(live.Int(), 10)
	case kind == reflect.Struct && next == '{' && layoutOf(live.Type()) != nil:
		holdsAll = holdsFields
	case kind == reflect.Map && next == '{' && !live.IsNil():
		holdsAll = holdsEntries
	case kind == reflect.Slice && next == '[' && !live.IsNil() && live.Type().Elem().Kind() != reflect.Uint8:
		holdsAll = holdsItems
	default:
		encoded, err := json.Marshal(live.Interface())
		return err == nil && holds(encoded, manifest.Item(), depth)
	}
	manifest.Step()
	defer manifest.Step()
	return holdsAll(live, manifest, depth)
}

func holdsFields(live reflect.Value, manifest *document.Cursor, depth int) bool {
	fields := layoutOf(live.Type())
	return eachMember(manifest, depth, func(name []byte) bool {
		field, known := fields[string(name)]
		if !known {
			return false
		}
		value := live.FieldByIndex(field.index)
		return !field.omits(value) && holdsNext(value, manifest, depth+1)
	})
}

func holdsEntries(live reflect.Value, manifest *document.Cursor, depth int) bool {
	key := reflect.New(live.Type().Key()).Elem()
	return eachMember(manifest, depth, func(name []byte) bool {
		key.SetString(document.Unquote(name))
		return holdsNext(live.MapIndex(key), manifest, depth+1)
	})
}

func holdsItems(live reflect.Value, manifest *document.Cursor, depth int) bool {
	for i := 0; manifest.Peek() != 0; i++ {
		if i == live.Len() || !holdsNext(live.Index(i), manifest, depth+1) {
			return false
		}
	}
	return true
}

// eachMember hands the quoted names to a function that steps past their values.
func eachMember(manifest *document.Cursor, depth int, held func(name []byte) bool) bool {
	for name := manifest.Item(); len(name) > 0; name = manifest.Item() {
		if manifest.Peek() == 'n' || depth == 0 && isEnvelope(name) {
			manifest.Item()
		} else if !held(name) {
			return false
		}
	}
	return true
}

// layout has the fields of a struct by their quoted names in JSON.
type layout map[string]structField

type structField struct {
	index               []int
	omitEmpty, omitZero bool
}

// omits reports whether the value would be missing from JSON. It could then have been lost.
func (f structField) omits(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Struct:
		return f.omitZero && value.IsZero()
	case reflect.Map, reflect.Slice:
		return f.omitEmpty && value.Len() == 0
	default:
		return (f.omitEmpty || f.omitZero) && value.IsZero()
	}
}

var layouts sync.Map

// layoutOf is nil for a struct that encodes itself.
func layoutOf(t reflect.Type) layout {
	fields, known := layouts.Load(t)
	if !known {
		fields, _ = layouts.LoadOrStore(t, newLayout(t, nil))
	}
	return fields.(layout)
}

func newLayout(t reflect.Type, within []int) layout {
	if reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()) {
		return nil
	}
	fields := layout{}
	for field := range t.Fields() {
		tag, index := strings.Split(field.Tag.Get("json"), ","), slices.Concat(within, field.Index)
		if tag[0] != "" {
			fields[strconv.Quote(tag[0])] = structField{index, slices.Contains(tag[1:], "omitempty"), slices.Contains(tag[1:], "omitzero")}
		} else if field.Anonymous && field.Type.Kind() == reflect.Struct {
			maps.Copy(fields, newLayout(field.Type, index))
		}
	}
	return fields
}
