package e2e

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

func inJSON(w http.ResponseWriter, r *http.Request, server http.Handler) {
	r.Header.Set("Accept", "application/json")
	server.ServeHTTP(w, r)
}

// withUnknownField gives the field immutable, number 4, a number that no release has.
func withUnknownField(w http.ResponseWriter, r *http.Request, server http.Handler) {
	whole := httptest.NewRecorder()
	r.Header.Del("Accept-Encoding")
	server.ServeHTTP(whole, r)
	_, _ = w.Write(bytes.ReplaceAll(whole.Body.Bytes(), []byte("last\x20\x00"), []byte("last\x78\x00")))
}

func TestConfigMapsAreListedAgainOnlyIfOurTypeLosesAField(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{Bare: true})
	apply(t, cluster.Server, "{apiVersion: v1, kind: ConfigMap, metadata: {name: edited}, immutable: false, data: {a: first, z: last}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: intact}, data: {a: <first>}, binaryData: {b: YQ==}}")
	must(cluster.Kubectl("", "patch", "configmap/edited", "--patch", `{"data": {"a": "second"}}`))(t)
	for name, test := range map[string]struct {
		reply interceptor
		lists int
	}{"protobuf": {passOn, 1}, "JSON": {inJSON, 1}, "a later release": {withUnknownField, 2}} {
		t.Run(name, func(t *testing.T) {
			watched := newProxy(t, cluster.Server, where("/api/v1/configmaps", false, test.reply))
			if got := reportOf(t, watched.kubeconfig, "drift").Findings; len(got) != 1 || got[0].Object.Name != "edited" || got[0].Field != "data.a" || got[0].Live != "second" {
				t.Errorf("got %+v", got)
			}
			lists := 0
			for _, request := range watched.seen() {
				if request.URL.RequestURI() == "/api/v1/configmaps" {
					lists++
				}
			}
			if lists != test.lists {
				t.Errorf("they were listed %d times, want %d", lists, test.lists)
			}
		})
	}
}
