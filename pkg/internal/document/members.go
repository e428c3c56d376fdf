package document

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Members visits an object's members, undecoded, for as long as visit returns true.
func Members(data []byte, visit func(name string, value []byte) bool) error {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(bytes.NewBuffer(data), lenient)
	if start, err := decoder.ReadToken(); err != nil || start.Kind() != '{' {
		return errNotJSON
	}
	for decoder.PeekKind() != '}' {
		token, err := decoder.ReadToken()
		if err != nil {
			return errNotJSON
		}
		name := token.String()
		value, err := decoder.ReadValue()
		if err != nil {
			return errNotJSON
		}
		if !visit(name, value) {
			break
		}
	}
	return nil
}

// errNotJSON stands in for the decoder's own errors, which quote the text.
var errNotJSON = errors.New("not a JSON object")

// Metadata decodes an object no further than its metadata. On an error, it returns what it had got.
func Metadata(data []byte) (*metav1.ObjectMeta, error) {
	meta := &metav1.ObjectMeta{}
	var failure error
	err := Members(data, func(name string, value []byte) bool {
		if name != "metadata" {
			return true
		}
		if err := Unmarshal(value, meta); err != nil {
			failure = fmt.Errorf("metadata: %w", err)
			_ = Unmarshal(value, &struct { // A manifest may have a number for a label, and still a name.
				Name      *string `json:"name"`
				Namespace *string `json:"namespace"`
			}{&meta.Name, &meta.Namespace})
		}
		return false
	})
	return meta, errors.Join(err, failure)
}

// Name returns an object's name, or nothing.
func Name(data []byte) (name string) {
	decoder := decoders.Get().(*jsontext.Decoder)
	defer decoders.Put(decoder)
	decoder.Reset(bytes.NewBuffer(data), lenient)
	for _, wanted := range []string{"metadata", "name"} {
		if start, err := decoder.ReadToken(); err != nil || start.Kind() != '{' {
			return ""
		}
		for {
			if member, err := decoder.ReadToken(); err != nil || member.Kind() != '"' {
				return ""
			} else if member.String() == wanted {
				break
			} else if decoder.SkipValue() != nil {
				return ""
			}
		}
	}
	if value, err := decoder.ReadToken(); err == nil && value.Kind() == '"' {
		return value.String()
	}
	return ""
}

// Identify reads no further into an object than its type.
func Identify(data []byte) (object Object, err error) {
	object.JSON = data
	err = Members(data, func(member string, value []byte) bool {
		object.note(member, value)
		return object.APIVersion == "" || object.Kind == ""
	})
	return object, err
}
