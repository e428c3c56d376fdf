// Package helm reads the record that Helm keeps of a release.
package helm

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// Where Helm stores and marks things.
const (
	DeployedSelector    = "owner=helm,status=deployed"
	RecordKey           = "release"
	NameAnnotation      = "meta.helm.sh/release-name"
	NamespaceAnnotation = "meta.helm.sh/release-namespace"
)

// Release is one revision, without its values or its chart.
type Release struct {
	Namespace, Name string
	// Storage is the namespace of the record, which Flux may keep apart from the release.
	Storage  string
	Revision int
	// Stored is when the record was last written, which is after its objects were. It is zero if not known.
	Stored  time.Time
	Objects []Object
	// Err says why the record could not be read.
	Err error
}

// Object is one object of a release's manifest.
type Object struct {
	document.Object
	// Namespace is the release's, unless the object names another. That holds even if its kind has none.
	Namespace, Name string
}

func (r *Release) String() string { return r.Namespace + "/" + r.Name }

type record struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Version   int    `json:"version"`
	Manifest  string `json:"manifest"`
}

// IsDeployed reports whether a Secret or ConfigMap is the record of a deployed revision.
func IsDeployed(meta *metav1.ObjectMeta) bool {
	return meta.Labels["owner"] == "helm" && meta.Labels["status"] == "deployed"
}

// ReleaseOf returns the release that an object is marked as part of. Helm has marked objects since 3.2.
func ReleaseOf(meta *metav1.ObjectMeta) (namespace, name string, marked bool) {
	return meta.Annotations[NamespaceAnnotation], meta.Annotations[NameAnnotation], meta.Annotations[NameAnnotation] != ""
}

// Decode reads a record from the metadata and the payload of the object that holds it.
func Decode(meta *metav1.ObjectMeta, payload []byte) *Release {
	r := &Release{Namespace: meta.Namespace, Storage: meta.Namespace, Name: meta.Labels["name"]}
	r.Revision, _ = strconv.Atoi(meta.Labels["version"]) // The record has it too.
	for _, entry := range meta.ManagedFields {
		if entry.Time != nil && entry.Time.After(r.Stored) {
			r.Stored = entry.Time.Time
		}
	}
	r.Err = r.decode(payload)
	return r
}

func (r *Release) decode(payload []byte) error {
	text, err := document.ReadAll(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(payload)))
	if err != nil {
		return fmt.Errorf("its record cannot be unpacked: %w", err)
	}
	var stored record
	if document.Unmarshal(text, &stored) != nil {
		return errors.New("its record is not Helm's JSON")
	}
	r.Namespace, r.Revision = cmp.Or(stored.Namespace, r.Namespace), stored.Version
	err = document.Walk(strings.NewReader(stored.Manifest), "its manifest", document.Visitor{Object: func(object document.Object) error {
		meta, err := document.Metadata(object.JSON)
		if object.JSON = bytes.Clone(object.JSON); meta.Namespace == "" {
			meta.Namespace = r.Namespace
		}
		if meta.Name != "" {
			r.Objects, err = append(r.Objects, Object{object, meta.Namespace, meta.Name}), nil
		}
		return err
	}})
	if errors.Is(err, document.ErrEmpty) {
		return nil
	}
	return err
}

// Encode returns a payload that Decode reads as this release.
func (r *Release) Encode() []byte {
	var manifest strings.Builder
	for _, object := range r.Objects {
		fmt.Fprintf(&manifest, "---\n%s\n", object.JSON)
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_ = json.NewEncoder(writer).Encode(record{r.Name, r.Namespace, r.Revision, manifest.String()}) // Strings encode, and to memory.
	_ = writer.Close()
	return base64.StdEncoding.AppendEncode(nil, packed.Bytes())
}
