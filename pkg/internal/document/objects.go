package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Object is one object of a file.
type Object struct {
	APIVersion, Kind string
	// JSON is valid only until the visitor returns.
	JSON []byte
	// Line is where it is in the file: the start of its YAML document, or near the end of its JSON.
	Line int
}

// GroupVersionKind is the object's type.
func (o Object) GroupVersionKind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.Kind)
}

// Visitor receives what a file holds.
type Visitor struct {
	Object func(Object) error
	// TypedList, if set, is told the item type of each list such as a PodList, even an empty one.
	TypedList func(schema.GroupVersionKind)
}

// ErrEmpty is returned for a file with no document in it.
var ErrEmpty = errors.New("holds no Kubernetes objects")

// Walk visits every object in a stream. An error names the file and the place.
func Walk(r io.Reader, name string, visitor Visitor) error {
	size := bufferSize
	if short, sized := r.(*strings.Reader); sized { // A cluster has thousands of Helm manifests.
		size = min(short.Len()+smallBuffer, size)
	}
	text, err := decode(r, size)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	w := &walker{visitor: visitor, input: &segments{text: text}}
	if err := w.walk(); err != nil {
		if placed, ok := errors.AsType[*lineError](err); ok {
			return fmt.Errorf("%s:%d: %w", name, placed.line, placed.cause)
		}
		return fmt.Errorf("%s:%d: %w", name, w.input.newlines+1, err)
	}
	if w.documents == 0 {
		return fmt.Errorf("%s: %w", name, ErrEmpty)
	}
	return nil
}

type lineError struct {
	line  int
	cause error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }

func atLine(line int, err error) error {
	if _, placed := errors.AsType[*lineError](err); placed || err == nil {
		return err
	}
	return &lineError{line, err}
}

type walker struct {
	visitor   Visitor
	input     *segments
	documents int
	// list is what is known so far of the document being read. Its items can come before its kind, and those
	// that have no kind of their own wait in untyped.
	list    Object
	untyped [][]byte
	// streamed says that the document's items have been visited already.
	streamed bool
	// line gives the place of the object being visited.
	line func() int
}

func (w *walker) walk() error {
	for {
		more, err := w.input.next()
		if err != nil || !more {
			return err
		}
		if w.input.looksLikeJSON() {
			err = w.walkJSON()
		} else {
			err = w.walkYAML()
		}
		if err != nil {
			return err
		}
	}
}

// lenient are the options under which the API server itself reads JSON.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// Unmarshal decodes JSON into a Kubernetes type: case-sensitively, and passing over unknown fields.
func Unmarshal[T any](data []byte, into T) error {
	err := json.Unmarshal(data, into, lenient)
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		// Its own text would quote the value, which can be a secret.
		return fmt.Errorf("%s has the wrong type or form", strings.ReplaceAll(strings.TrimPrefix(string(semantic.JSONPointer), "/"), "/", "."))
	}
	return err
}

// item visits a member of a list.
func (w *walker) item(data []byte) error {
	w.input.sinceObject = 0
	object, err := Identify(data)
	switch {
	case err != nil:
		return errors.New("not a Kubernetes object: expected a mapping with apiVersion and kind")
	case strings.HasSuffix(object.Kind, "List") && hasItems(data):
		nested := &walker{visitor: w.visitor, input: w.input, line: w.line}
		return nested.document(jsontext.NewDecoder(bytes.NewBuffer(data), lenient))
	case object.Kind == "" && w.list.Kind == "":
		w.untyped = append(w.untyped, bytes.Clone(data))
		return nil
	case object.Kind == "":
		object.APIVersion, object.Kind = w.list.APIVersion, strings.TrimSuffix(w.list.Kind, "List")
	}
	return w.visit(object)
}

func hasItems(data []byte) bool {
	var list struct {
		Items jsontext.Value `json:"items"`
	}
	return Unmarshal(data, &list) == nil && list.Items.Kind() == '['
}

func (w *walker) visit(object Object) error {
	if object.Kind == "" || object.APIVersion == "" {
		return errors.New("not a Kubernetes object: it lacks apiVersion or kind")
	}
	if tooDeep(object.JSON) {
		return fmt.Errorf("nested deeper than the limit of %d levels", MaxDepth)
	}
	object.Line = w.line()
	return w.visitor.Object(object)
}

func (o *Object) note(member string, value jsontext.Value) {
	if member != "apiVersion" && member != "kind" {
		return
	}
	text, _ := jsontext.AppendUnquote(nil, value) // Anything but a string leaves the field empty.
	if member == "kind" {
		o.Kind = string(text)
	} else {
		o.APIVersion = string(text)
	}
}

func tooDeep(data []byte) bool {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= MaxDepth {
		return false
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lenient)
	for decoder.StackDepth() <= MaxDepth {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}
