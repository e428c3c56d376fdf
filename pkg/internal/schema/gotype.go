package schema

import (
	"reflect"
	"strings"
	"sync"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// GoType tells what OpenAPI cannot: whether the server keeps a zero value. Its own zero value is an unknown type.
type GoType struct{ of reflect.Type }

// GoTypeOf returns the type of a built-in kind.
func GoTypeOf(kind runtimeschema.GroupVersionKind) GoType {
	return GoType{scheme.Scheme.AllKnownTypes()[kind]}
}

// IsPointer reports whether false, 0, "" and {} are values of their own, and not the same as nothing.
func (g GoType) IsPointer() bool { return g.of != nil && g.of.Kind() == reflect.Pointer }

// IsString reports whether the server stores the text as it is given.
func (g GoType) IsString() bool { return g.of != nil && g.plain().Kind() == reflect.String }

// IsBytes reports whether the value is base64.
func (g GoType) IsBytes() bool { return g.of == reflect.TypeFor[[]byte]() }

func (g GoType) plain() reflect.Type {
	if g.IsPointer() {
		return g.of.Elem()
	}
	return g.of
}

// Item returns the type of a list's items.
func (g GoType) Item() GoType {
	if g.of == nil || g.plain().Kind() != reflect.Slice {
		return GoType{}
	}
	return GoType{g.plain().Elem()}
}

// Member returns the type of a field, or of a map's values.
func (g GoType) Member(name string) GoType {
	switch {
	case g.of == nil:
		return g
	case g.plain().Kind() == reflect.Map:
		return GoType{g.plain().Elem()}
	case g.plain().Kind() != reflect.Struct:
		return GoType{}
	}
	fields, known := structFields.Load(g.plain())
	if !known {
		fields, _ = structFields.LoadOrStore(g.plain(), fieldsOf(g.plain(), map[string]GoType{}))
	}
	return fields.(map[string]GoType)[name]
}

var structFields sync.Map

func fieldsOf(structure reflect.Type, fields map[string]GoType) map[string]GoType {
	for member := range structure.Fields() {
		if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" {
			fields[name] = GoType{member.Type}
		} else if member.Anonymous && member.Type.Kind() == reflect.Struct {
			fieldsOf(member.Type, fields)
		}
	}
	return fields
}
