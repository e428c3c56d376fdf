package redact

import (
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
)

// IsSecret reports whether a part of an object is a Secret's manifest, as bundles for other clusters hold.
func IsSecret(value field.Value) bool {
	object := field.Lookup[field.Object](value)
	return object["kind"] == "Secret" && (object["data"] != nil || object["stringData"] != nil)
}

// QuotesSecret reports whether a text is a Secret's manifest, as an annotation copied from one is.
func QuotesSecret(text string) bool {
	if !strings.HasPrefix(text, "{") || !strings.Contains(text, `"Secret"`) {
		return false
	}
	object, _ := document.Identify([]byte(text))
	return object.Kind == "Secret"
}

// Embedded returns a copy in which the Secrets within a value have Mask for each of their values.
func Embedded(value field.Value) field.Value { return masked(value, false) }

func masked(value field.Value, secret bool) field.Value {
	switch v := value.(type) {
	case field.Object:
		copied := field.Object{}
		for name, member := range v {
			copied[name] = masked(member, secret || IsSecret(v) && (name == "data" || name == "stringData"))
		}
		return copied
	case field.List:
		copied := make(field.List, len(v))
		for i, item := range v {
			copied[i] = masked(item, secret)
		}
		return copied
	case string:
		secret = secret || QuotesSecret(v)
	}
	if secret {
		return Mask
	}
	return value
}
