package field

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"sigs.k8s.io/yaml"
)

// Value is decoded JSON: an Object, a List, a string, a number, a bool or nil.
type Value = any

// Object is a decoded JSON object.
type Object = map[string]Value

// List is a decoded JSON array.
type List = []Value

// Get returns the value at the path.
func (p Path) Get(root Value) (Value, bool) {
	for _, step := range p {
		found := false
		if object, isObject := root.(Object); isObject && step.Name != "" {
			root, found = object[step.Name]
		} else if list, isList := root.(List); isList && step.Name == "" {
			if at := step.find(list); at >= 0 {
				root, found = list[at], true
			}
		}
		if !found {
			return nil, false
		}
	}
	return root, true
}

// Lookup returns what is found through some members, or the zero value if nothing of that type is.
func Lookup[T Object | List | string | float64 | bool](root Value, names ...string) T {
	for _, name := range names {
		object, _ := root.(Object)
		root = object[name]
	}
	typed, _ := root.(T)
	return typed
}

// Selects reports whether a list item has the step's keys.
func (s Step) Selects(item Value) bool {
	object, _ := item.(Object)
	return !slices.ContainsFunc(s.Keys, func(key Key) bool { return Text(object[key.Name]) != key.Value })
}

func (s Step) find(list List) int {
	if len(s.Keys) > 0 {
		return slices.IndexFunc(list, s.Selects)
	}
	if s.Index < len(list) {
		return s.Index
	}
	return -1
}

// Set returns a copy of root with the value at the path, or without the path if the value is nil. What is missing
// on the way is made. The copy shares every part that it does not change.
func (p Path) Set(root, value Value) Value {
	if len(p) == 0 {
		return value
	}
	if _, present := p.Get(root); value == nil && !present {
		return root
	}
	if name := p[0].Name; name != "" {
		object := Object{}
		maps.Copy(object, Lookup[Object](root))
		if object[name] = p[1:].Set(object[name], value); object[name] == nil {
			delete(object, name)
		}
		return object
	}
	list := slices.Clone(Lookup[List](root))
	at := p[0].find(list)
	if at < 0 {
		item := Object{}
		for _, key := range p[0].Keys {
			item[key.Name] = key.Value
		}
		at, list = len(list), append(list, item)
	}
	if list[at] = p[1:].Set(list[at], value); list[at] == nil {
		return slices.Delete(list, at, at+1)
	}
	return list
}

// Text gives a string as it is, nothing for nil, and anything else as JSON.
func Text(value Value) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	default:
		return JSON(value)
	}
}

// JSON gives one line, with sorted keys.
func JSON(value Value) string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("decoded JSON does not encode: %v", err))
	}
	return string(bytes.TrimSuffix(encoded.Bytes(), []byte("\n")))
}

// YAML gives a document as kubectl would print it.
func YAML(value Value) string {
	text, err := yaml.Marshal(value)
	if err != nil {
		return JSON(value) + "\n" // Some control characters are legal in JSON alone.
	}
	return string(text)
}

// From converts an API type.
func From[T any](typed *T) Object {
	var object Object
	encoded, err := json.Marshal(typed)
	if err == nil {
		err = json.Unmarshal(encoded, &object)
	}
	if err != nil {
		panic(fmt.Sprintf("a %T does not convert: %v", typed, err))
	}
	return object
}
