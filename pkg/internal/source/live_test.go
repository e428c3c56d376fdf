package source

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// readFrom reads budgets from a server of that version, which answers everything else with the handler.
func readFrom(t *testing.T, version string, handler http.HandlerFunc) (*cluster.Snapshot, error) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/prefix/version" {
			fmt.Fprintf(w, `{"gitVersion": %q}`, version)
		} else {
			handler(w, r)
		}
	}))
	defer server.Close()
	live, err := NewLive(&rest.Config{Host: server.URL + "/prefix"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return live.Read(t.Context(), Request{Kinds: []cluster.Kind{cluster.Budgets}})
}

func TestRequestsSuitTheServer(t *testing.T) {
	for version, want := range map[string]string{
		"v1.20.3":          "/prefix/apis/policy/v1beta1/poddisruptionbudgets?limit=500",
		"v1.32.9-eks-1a2b": "/prefix/apis/policy/v1/poddisruptionbudgets?limit=500",
		"v1.33.0+k3s1":     "/prefix/apis/policy/v1/poddisruptionbudgets",
	} {
		snapshot, err := readFrom(t, version, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.String() != want {
				t.Errorf("%s was asked for %s, want %s", version, r.URL, want)
			}
			fmt.Fprint(w, `{"items": [{"metadata": {"namespace": "a", "name": "b"}}]}`)
		})
		if err != nil || len(snapshot.Budgets.All()) != 1 {
			t.Errorf("%s: %v", version, err)
		}
	}
	if _, err := readFrom(t, "v1.19.16", http.NotFound); err == nil || !strings.Contains(err.Error(), "1.20 and later") {
		t.Errorf("1.19 gave %v", err)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	var contacted atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { contacted.Store(true) }))
	defer other.Close()
	snapshot, err := readFrom(t, "v1.34.3", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, other.URL, http.StatusFound) })
	if err != nil || snapshot.Has(cluster.Budgets) || contacted.Load() {
		t.Errorf("error %v, other server contacted: %t", err, contacted.Load())
	}
}

func TestAReplyThatIsNoListIsNotAnEmptyOne(t *testing.T) {
	snapshot, err := readFrom(t, "v1.34.3", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"login": "required"}`) })
	if err != nil || snapshot.Has(cluster.Budgets) {
		t.Errorf("error %v, or the budgets count as read", err)
	}
}
