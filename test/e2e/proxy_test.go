package e2e

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

// proxy stands in front of a real API server, and notes every request.
type proxy struct {
	kubeconfig string
	mutex      sync.Mutex
	requests   []*http.Request
}

// interceptor handles a request, and may pass it on to the server.
type interceptor func(w http.ResponseWriter, r *http.Request, server http.Handler)

func passOn(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }

func forwardTo(t testing.TB, server *lab.Server) http.Handler {
	t.Helper()
	forward := httputil.NewSingleHostReverseProxy(must(url.Parse(server.Config.Host))(t))
	forward.Transport, forward.ErrorLog = must(rest.TransportFor(server.Config))(t), log.New(io.Discard, "", 0)
	return forward
}

func newProxy(t testing.TB, server *lab.Server, intercept interceptor) *proxy {
	t.Helper()
	forward := forwardTo(t, server)
	p := &proxy{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig")}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mutex.Lock()
		p.requests = append(p.requests, r.Clone(r.Context()))
		p.mutex.Unlock()
		intercept(w, r, forward)
	}))
	t.Cleanup(listener.Close)
	check(t, lab.WriteKubeconfig(p.kubeconfig, listener.URL, ""))
	return p
}

func (p *proxy) seen() []*http.Request {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.requests)
}

func (p *proxy) wantOnlyGET(t testing.TB) {
	t.Helper()
	if len(p.seen()) == 0 {
		t.Fatal("no request came through the proxy")
	}
	for _, request := range p.seen() {
		if request.Method != http.MethodGet {
			t.Errorf("sent %s %s", request.Method, request.URL)
		}
	}
}
