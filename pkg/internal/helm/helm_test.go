package helm

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

func packed(text []byte) []byte {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, _ = writer.Write(text)
	_ = writer.Close()
	return base64.StdEncoding.AppendEncode(nil, buffer.Bytes())
}

func TestARecordThatUnpacksWithoutEndIsRefused(t *testing.T) {
	if err := Decode(&metav1.ObjectMeta{}, packed(make([]byte, document.MaxSize+1))).Err; err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzEncodeKeepsEveryObject(f *testing.F) {
	f.Add([]byte(`{"version": 2, "manifest": "---\n# off\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, labels: {n: 1}}\n"}`))
	f.Fuzz(func(t *testing.T, record []byte) {
		meta := &metav1.ObjectMeta{Namespace: "shop"}
		if first := Decode(meta, packed(record)); first.Err == nil {
			if second := Decode(meta, first.Encode()); second.Err != nil || len(second.Objects) != len(first.Objects) || second.Revision != first.Revision {
				t.Errorf("%+v became %+v", first, second)
			}
		}
	})
}

func TestObjectsAreInTheReleasesNamespaceAndNotTheRecords(t *testing.T) {
	r := Decode(&metav1.ObjectMeta{Namespace: "flux-system"}, packed([]byte(`{"namespace": "shop", "manifest": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}"}`)))
	if r.Namespace != "shop" || r.Storage != "flux-system" || r.Objects[0].Namespace != "shop" {
		t.Errorf("got %+v", r)
	}
}
