package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

func refusing(suffix string, status int) interceptor {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if strings.HasSuffix(r.URL.Path, suffix) {
			w.WriteHeader(status)
		} else {
			server.ServeHTTP(w, r)
		}
	}
}

func cutShort(w http.ResponseWriter, r *http.Request, server http.Handler) {
	whole := httptest.NewRecorder()
	r.Header.Del("Accept-Encoding")
	server.ServeHTTP(whole, r)
	w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
	w.WriteHeader(whole.Code)
	_, _ = w.Write(whole.Body.Bytes()[:whole.Body.Len()/2])
}

func loginPage(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, "<html><body>Sign in</body></html>")
}

func silence(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() }

// where applies a fault to the requests whose path and query hold a text: once to each, or always.
func where(text string, once bool, fault interceptor) interceptor {
	var seen sync.Map
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if !strings.Contains(r.URL.RequestURI(), text) {
			server.ServeHTTP(w, r)
		} else if _, again := seen.LoadOrStore(r.URL.Path+r.URL.Query().Get("labelSelector")+r.Header.Get("Accept"), true); once && again {
			server.ServeHTTP(w, r)
		} else {
			fault(w, r, server)
		}
	}
}

func TestAFailingServer(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{})
	addPool(t, cluster.Server, "web")
	apply(t, cluster.Server, deployment("web", 4, "100m"), budget("web", "maxUnavailable: 1"))
	must(cluster.Kubectl("", "scale", "deployment/web", "--replicas=5"))(t)
	settle(t, cluster)
	healthy := reportOf(t, cluster.Kubeconfig)
	wantFound(t, healthy)

	for name, fault := range map[string]interceptor{
		"too many requests":  where("/api", true, refusing("", http.StatusTooManyRequests)),
		"passing error":      where("/apis/apps", true, refusing("", http.StatusBadGateway)),
		"reply cut short":    where("/ap", true, cutShort),
		"expired page token": where("continue=", true, refusing("", http.StatusGone)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if diff := cmp.Diff(healthy, reportOf(t, newProxy(t, cluster.Server, fault).kubeconfig, "--chunk-size=3")); diff != "" {
				t.Error(diff)
			}
		})
	}
	for name, test := range map[string]struct {
		fault  interceptor
		status int
		says   string
	}{
		"lasting error on one type": {refusing("/poddisruptionbudgets", http.StatusInternalServerError), 3, "poddisruptionbudgets"},
		"lasting error on all":      {where("/v1", false, refusing("", http.StatusServiceUnavailable)), 2, "503"},
		"always cut short":          {where("/deployments", false, cutShort), 3, "cut short"},
		"tokens always expire":      {where("continue=", false, refusing("", http.StatusGone)), 3, "410"},
		"login page":                {loginPage, 2, "not from the Kubernetes API"},
		"login page half-way":       {where("/pods", false, loginPage), 3, "not a Kubernetes list"},
		"no answer":                 {silence, 2, "no answer"},
		"no answer for one type":    {where("/ingresses", false, silence), 3, "no answer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			faulty := newProxy(t, cluster.Server, test.fault)
			plugin(t, faulty.kubeconfig, "--chunk-size=3", "--request-timeout=5s", "-o", "wide").want(t, test.status, test.says)
			if requests := len(faulty.seen()); requests > 400 {
				t.Errorf("it took %d requests", requests)
			}
		})
	}
}

func TestObjectsThatChangeDuringTheRead(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{})
	addPool(t, cluster.Server, "web")
	addPool(t, cluster.Server, "old")
	apply(t, cluster.Server, deployment("old", 2, "100m"))
	settle(t, cluster)
	// The pods are listed at a moment when old still runs and web already does. Their owners are not.
	recorded := map[string]*httptest.ResponseRecorder{}
	record := func(paths ...string) {
		for _, path := range paths {
			recorded[path] = httptest.NewRecorder()
			forwardTo(t, cluster.Server).ServeHTTP(recorded[path], httptest.NewRequest(http.MethodGet, path, nil))
		}
	}
	apply(t, cluster.Server, deployment("web", 2, "100m"))
	settle(t, cluster)
	record("/api/v1/pods")
	must(cluster.Kubectl("", "delete", "deployment/old", "--cascade=foreground"))(t)
	record("/apis/apps/v1/namespaces/kube-public/replicasets", "/apis/apps/v1/namespaces/kube-public/deployments")
	racing := newProxy(t, cluster.Server, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if reply := recorded[strings.Replace(r.URL.Path, "/apis/apps/v1/", "/apis/apps/v1/namespaces/kube-public/", 1)]; reply != nil {
			_, _ = w.Write(reply.Body.Bytes())
		} else {
			server.ServeHTTP(w, r)
		}
	})
	if result := reportOf(t, racing.kubeconfig, "nodes"); len(result.Findings) > 0 {
		t.Errorf("got %+v", result.Findings)
	}
}

func TestADeadAggregatedAPIAndABrokenConversionWebhook(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{Bare: true})
	defineWidgets(t, cluster.Server, "")
	apply(t, cluster.Server, "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}}")
	closed := httptest.NewTLSServer(nil)
	closed.Close()
	must(cluster.Kubectl("", "patch", "crd/widgets.example.com", "--type=json", "--patch", `[
		{"op": "add", "path": "/spec/versions/-", "value": {"name": "v2", "served": true, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}},
		{"op": "add", "path": "/spec/conversion", "value": {"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "`+closed.URL+`"}}}}]`))(t)
	awaitDiscovery(t, cluster.Server, "example.com/v2")
	apply(t, cluster.Server, "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.dead.example.com}, spec: {group: dead.example.com, version: v1, "+
		"groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: true, service: {namespace: default, name: gone}}}")
	awaitPublished(t, cluster.Server, "/apis/apiregistration.k8s.io/v1/apiservices/v1.dead.example.com", "ServiceNotFound")
	awaitPublished(t, cluster.Server, "/apis", "dead.example.com/v1")
	wantFound(t, reportOf(t, cluster.Kubeconfig, "--request-timeout=5s"), "apiservice-unavailable APIService v1.dead.example.com", "not-checked APIService v1.dead.example.com", "not-checked Widget *")
}

func TestAClosedPipeAndAnInterruptEndItQuietly(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	check(t, err)
	check(t, reader.Close())
	var complaints strings.Builder
	command := pluginCommand(t, os.DevNull, "--demo", "-o", "wide")
	command.Stdout, command.Stderr = writer, &complaints
	if err := command.Run(); err == nil || complaints.Len() > 0 {
		t.Errorf("on a closed pipe: %v %s", err, &complaints)
	}

	reached := make(chan bool)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(reached)
		<-r.Context().Done()
	}))
	defer server.Close()
	command = pluginCommand(t, os.DevNull, "--server", server.URL)
	command.Stdout, command.Stderr = &complaints, &complaints
	check(t, command.Start())
	<-reached
	check(t, command.Process.Signal(os.Interrupt))
	if err := command.Wait(); err == nil || complaints.Len() > 0 {
		t.Errorf("on an interrupt: %v %s", err, &complaints)
	}
}
