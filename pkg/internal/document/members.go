package document

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// What follows finds the parts of JSON without checking or decoding them, which is several times quicker. On
// invalid JSON it ends, and may find nonsense.

func skipSpace(data []byte) []byte {
	for len(data) > 0 && data[0] <= ' ' {
		data = data[1:]
	}
	return data
}

// stringLength takes data that starts with a quote. It returns 0 if the string does not end.
func stringLength(data []byte) int {
	for end := 1; ; {
		next := bytes.IndexByte(data[end:], '"')
		if next < 0 {
			return 0
		}
		end += next + 1
		escapes := 0
		for data[end-2-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return end
		}
	}
}

// cutValue splits off the first value. It is empty if there is none.
func cutValue(data []byte) (value, rest []byte) {
	data, depth := skipSpace(data), 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			length := stringLength(data[i:])
			if length == 0 {
				return nil, nil
			}
			i += length - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return data[:i], data[i:]
			}
		case ',', ':', ' ', '\n', '\r', '\t':
			if depth == 0 {
				return data[:i], data[i:]
			}
			continue
		default:
			continue
		}
		if depth == 0 {
			return data[:i+1], data[i+1:]
		}
	}
	return nil, nil
}

// Cursor steps through the members of an object, or the items of an array.
type Cursor struct{ rest []byte }

// Enter takes an object or an array.
func Enter(data []byte) Cursor { return Cursor{skipSpace(data)} }

// Item returns the next value, or nothing at the end.
func (c *Cursor) Item() (value []byte) {
	if len(c.rest) == 0 || c.rest[0] == '}' || c.rest[0] == ']' {
		return nil
	}
	value, c.rest = cutValue(c.rest[1:]) // That passes over the bracket, comma or colon.
	c.rest = skipSpace(c.rest)
	return value
}

// Peek returns the first byte of the next value, or 0 at the end.
func (c *Cursor) Peek() byte {
	if len(c.rest) == 0 || c.rest[0] == '}' || c.rest[0] == ']' {
		return 0
	}
	if next := skipSpace(c.rest[1:]); len(next) > 0 && next[0] != '}' && next[0] != ']' {
		return next[0]
	}
	c.Step() // It was empty.
	return 0
}

// Step goes into the next value, which must be an object or an array. At the end of that, it goes out again.
func (c *Cursor) Step() {
	if len(c.rest) > 0 {
		c.rest = skipSpace(c.rest[1:])
	}
}

// Member returns the next name, still quoted, and its value. The value is empty at the end.
func (c *Cursor) Member() (name, value []byte) { return c.Item(), c.Item() }

// errNotJSON stands in for the decoder's own errors, which quote the text.
var errNotJSON = errors.New("not a JSON object")

// Members visits an object's members, undecoded, for as long as visit returns true.
func Members(data []byte, visit func(name string, value []byte) bool) error {
	cursor := Enter(data)
	if !bytes.HasPrefix(cursor.rest, []byte("{")) {
		return errNotJSON
	}
	for name, value := cursor.Member(); len(value) > 0; name, value = cursor.Member() {
		if !visit(Unquote(name), value) {
			return nil
		}
	}
	if !bytes.HasPrefix(cursor.rest, []byte("}")) {
		return errNotJSON
	}
	return nil
}

// Unquote returns nothing for anything but a string.
func Unquote(value []byte) string {
	if len(value) > 1 && value[0] == '"' && bytes.IndexByte(value, '\\') < 0 {
		return string(value[1 : len(value)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, value)
	return string(text)
}

// Metadata decodes an object no further than its metadata. On an error, it returns what it had got.
func Metadata(data []byte) (*metav1.ObjectMeta, error) {
	meta := &metav1.ObjectMeta{}
	var failure error
	err := Members(data, func(name string, value []byte) bool {
		if name != "metadata" {
			return true
		}
		if err := Unmarshal(value, meta); err != nil {
			// A manifest may have a number for a label, and still a name.
			failure, meta.Name, meta.Namespace = fmt.Errorf("metadata: %w", err), Unquote(Member(value, "name")), Unquote(Member(value, "namespace"))
		}
		return false
	})
	return meta, errors.Join(err, failure)
}

// Member follows a path of members, and returns the last one undecoded, or nothing.
func Member(object []byte, path ...string) []byte {
	for _, name := range path {
		object = seek(object, name)
	}
	value, _ := cutValue(object)
	return value
}

// seek returns what follows a member's name, without looking for the end of its value.
func seek(object []byte, wanted string) []byte {
	cursor := Enter(object)
	if !bytes.HasPrefix(cursor.rest, []byte("{")) {
		return nil
	}
	for name := cursor.Item(); len(name) > 1 && len(cursor.rest) > 0; name = cursor.Item() {
		if string(name[1:len(name)-1]) == wanted || bytes.IndexByte(name, '\\') >= 0 && Unquote(name) == wanted {
			return cursor.rest[1:]
		}
		cursor.Item()
	}
	return nil
}

// Name returns an object's name, or nothing.
func Name(data []byte) string { return Unquote(Member(data, "metadata", "name")) }

// Identify reads no further into an object than its type.
func Identify(data []byte) (object Object, err error) {
	object.JSON = data
	err = Members(data, func(member string, value []byte) bool {
		object.note(member, value)
		return object.APIVersion == "" || object.Kind == ""
	})
	return object, err
}
