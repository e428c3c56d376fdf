package backup

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/helm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/redact"
)

// scrubber puts a token in the place of each secret value. Equal values get equal tokens, so that drift sees in
// the backup what it saw live. The key is never stored, so a token cannot be tested against a guess.
type scrubber struct{ key []byte }

func newScrubber() scrubber { return scrubber{[]byte(rand.Text())} }

func (s scrubber) token(value string) string {
	if value == "" {
		return ""
	}
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(value))
	return fmt.Sprintf("withheld-%x", mac.Sum(nil)[:8])
}

func holdsSecrets(raw cluster.Raw) bool {
	owner := strings.ToLower(raw.Meta.Labels["owner"] + raw.Meta.Labels["OWNER"])
	return raw.Group == "" && (raw.Kind == "Secret" || raw.Kind == "ConfigMap" && (owner == "helm" || owner == "tiller"))
}

// scrub returns an object as it may be stored.
func (s scrubber) scrub(raw cluster.Raw) ([]byte, error) {
	if !holdsSecrets(raw) && !bytes.Contains(raw.JSON, []byte(`"Secret"`)) && !bytes.Contains(raw.JSON, []byte(`"Secret\"`)) {
		return raw.JSON, nil
	}
	var object field.Object
	if err := document.Unmarshal(raw.JSON, &object); err != nil {
		return nil, fmt.Errorf("%s: %w", raw.Object(), err)
	}
	if !holdsSecrets(raw) {
		if !s.scrubEmbedded(object) {
			return raw.JSON, nil
		}
		return []byte(field.JSON(object)), nil
	}
	encoded, record := raw.Kind == "Secret", field.Lookup[string](object, "data", helm.RecordKey)
	if s.scrubSecret(object, encoded); helm.IsDeployed(raw.Meta) && record != "" {
		field.Lookup[field.Object](object, "data")[helm.RecordKey] = recode(record, encoded, func(payload string) string { return s.scrubRelease(raw, payload) })
	}
	return []byte(field.JSON(object)), nil
}

// scrubEmbedded finds the Secrets within another object, also in the JSON that its annotations hold.
func (s scrubber) scrubEmbedded(value field.Value) (found bool) {
	object := field.Lookup[field.Object](value)
	if redact.IsSecret(object) {
		s.scrubSecret(object, true)
		return true
	}
	for name, member := range object {
		var quoted field.Object
		if text := field.Lookup[string](member); strings.Contains(text, `"Secret"`) && document.Unmarshal([]byte(text), &quoted) == nil && s.scrubEmbedded(quoted) {
			object[name], found = field.JSON(quoted), true
		}
		found = s.scrubEmbedded(member) || found
	}
	for _, item := range field.Lookup[field.List](value) {
		found = s.scrubEmbedded(item) || found
	}
	return found
}

// recode changes a value that may be in base64.
func recode(value string, encoded bool, change func(string) string) string {
	if !encoded {
		return change(value)
	}
	if plain, err := base64.StdEncoding.DecodeString(value); err == nil {
		value = string(plain)
	}
	return base64.StdEncoding.EncodeToString([]byte(change(value)))
}

var (
	// harmlessMetadata is an allow list, since a misplaced "data" is as secret as any.
	harmlessMetadata = []string{
		"name", "generateName", "namespace", "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "labels", "managedFields", "ownerReferences", "finalizers", "annotations",
	}
	harmlessAnnotations = []string{helm.NameAnnotation, helm.NamespaceAnnotation, corev1.ServiceAccountNameKey, corev1.ServiceAccountUIDKey}
)

func (s scrubber) scrubSecret(object field.Object, encoded bool) {
	for name, member := range object {
		switch _, isObject := member.(field.Object); {
		case name == "apiVersion", name == "kind", name == "type", name == "immutable":
		case name == "metadata" && isObject:
			s.scrubMetadata(member.(field.Object), encoded)
		default:
			object[name] = s.tokens(member, encoded && name == "data")
		}
	}
}

func (s scrubber) scrubMetadata(metadata field.Object, encoded bool) {
	for name, member := range metadata {
		if !slices.Contains(harmlessMetadata, name) {
			metadata[name] = s.tokens(member, false)
		}
	}
	annotations := field.Lookup[field.Object](metadata, "annotations")
	for name, value := range annotations {
		var applied field.Object
		if name == corev1.LastAppliedConfigAnnotation && document.Unmarshal([]byte(field.Text(value)), &applied) == nil {
			s.scrubSecret(applied, encoded)
			annotations[name] = field.JSON(applied)
		} else if !slices.Contains(harmlessAnnotations, name) {
			annotations[name] = s.tokens(value, false)
		}
	}
}

func (s scrubber) tokens(value field.Value, encoded bool) field.Value {
	switch v := value.(type) {
	case nil:
		return nil
	case field.Object:
		for name, member := range v {
			v[name] = s.tokens(member, encoded)
		}
		return v
	default:
		return recode(field.Text(v), encoded, s.token)
	}
}

// scrubRelease keeps only the manifest, without the values of its Secrets. A broken record stays broken.
func (s scrubber) scrubRelease(record cluster.Raw, payload string) string {
	deployed := helm.Decode(record.Meta, []byte(payload))
	if deployed.Err != nil {
		return s.token(payload)
	}
	for i, object := range deployed.Objects {
		meta, _ := document.Metadata(object.JSON) // Decode has got as much from it as is needed.
		scrubbed, err := s.scrub(cluster.Raw{GroupVersionKind: object.GroupVersionKind(), Meta: meta, JSON: object.JSON})
		if err != nil {
			return s.token(payload)
		}
		deployed.Objects[i].JSON = withType(object.GroupVersionKind(), scrubbed)
	}
	return string(deployed.Encode())
}
