package drift

import (
	"testing"

	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster/clustertest"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
)

// FuzzAnyObject also holds that an object never differs from itself.
func FuzzAnyObject(f *testing.F) {
	f.Add(`{"containers": [{"name": "a", "ports": [{"containerPort": 1}]}], "tolerations": [{"key": "a"}]}`, `{"containers": [1]}`, `{"f:spec": {"f:containers": {"k:{\"name\":\"b\"}": {}}}}`)
	f.Add(`{"hostUsers": false, "overhead": {"cpu": "1e9"}}`, `{"overhead": {"cpu": 1}}`, `{"f:spec": {"f:hostUsers": {}}}`)
	snapshot := clustertest.New().Snapshot()
	f.Fuzz(func(t *testing.T, applied, live, owned string) {
		for _, kind := range []runtimeschema.GroupVersionKind{{Version: "v1", Kind: "Pod"}, {Group: "example.com", Version: "v1", Kind: "Widget"}} {
			annotation := field.JSON(`{"apiVersion": "` + kind.GroupVersion().String() + `", "kind": "` + kind.Kind + `", "metadata": {"name": "a"}, "spec": ` + applied + `}`)
			data := []byte(`{"metadata": {"name": "a", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": ` + annotation +
				`}, "managedFields": [{"manager": "a", "operation": "Apply", "apiVersion": "v1", "fieldsV1": ` + owned + `}]}, "spec": ` + live + `}`)
			meta, err := document.Metadata(data)
			inspector, raw := NewInspector(Scope{}), cluster.Raw{GroupVersionKind: kind, Meta: meta, JSON: data}
			if err != nil || inspector.Inspect(raw) != nil {
				return
			}
			if _, err := inspector.Check(snapshot, 3); err != nil {
				t.Fatal(err)
			}
			if o, _ := newLiveObject(raw, nil); len(o.differences(o.content, kind, true)) > 0 {
				t.Errorf("%s differs from itself", live)
			}
		}
	})
}
