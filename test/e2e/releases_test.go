//go:build long

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

func TestAnOlderServerErasesAFieldAndOurFixRestoresIt(t *testing.T) {
	t.Parallel()
	newer := lab.New(t, lab.Options{Release: "1.30.3", Bare: true})
	older := must(newer.AddServer("1.29.4"))(t)
	apply(t, newer.Server, withPodSpec("cart", "securityContext: {appArmorProfile: {type: RuntimeDefault}}"))
	wantFound(t, reportOf(t, newer.Kubeconfig, "drift"))

	// A balancer keeps each connection on one server, and the first is the newer one's.
	servers, connections := []http.Handler{forwardTo(t, newer.Server), forwardTo(t, older)}, &connectionCounter{}
	balanced := newProxy(t, newer.Server, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		if r.URL.Path == "/version" {
			servers[connections.of(r)%2].ServeHTTP(w, r)
		} else {
			servers[0].ServeHTTP(w, r)
		}
	})
	wantFound(t, reportOf(t, balanced.kubeconfig, "drift"), "mixed-control-plane Deployment default/cart", "mixed-control-plane Pod kube-system/kube-apiserver")

	must(older.Kubectl("", "label", "deployment/cart", "team=shop"))(t)
	older.Shutdown()
	result := reportOf(t, newer.Kubeconfig, "drift")
	wantFound(t, result, "field-dropped Deployment default/cart")
	if loss := result.Findings[0]; loss.Field != "spec.template.spec.securityContext.appArmorProfile" || !strings.Contains(loss.Message, "1.30 added") {
		t.Errorf("got %+v", loss)
	}
	runFix(t, newer.Server, result.Findings[0])
	wantFound(t, reportOf(t, newer.Kubeconfig, "drift"))
}

// gatedManifests each have fields that some release drops.
var gatedManifests = []string{
	withPodSpec("users", "hostUsers: false"),
	withPodSpec("groups", "securityContext: {supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive, appArmorProfile: {type: RuntimeDefault}}"),
	withPodSpec("sized", "resources: {limits: {cpu: '1'}}, os: {name: linux}, schedulingGates: [{name: a}]"),
	withPodSpec("sidecar", "initContainers: [{name: side, image: side, restartPolicy: Always, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}]"),
	withPodSpec("spread", "topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, minDomains: 2, nodeTaintsPolicy: Honor, labelSelector: {}}]"),
	"{apiVersion: v1, kind: Service, metadata: {name: near}, spec: {ports: [{port: 80}], trafficDistribution: PreferClose, internalTrafficPolicy: Local}}",
	"{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: old}, spec: {minReplicas: 2, maxReplicas: 3, scaleTargetRef: {kind: Deployment, name: a, apiVersion: apps/v1}}}",
	"{apiVersion: batch/v1, kind: Job, metadata: {name: run}, spec: {suspend: true, managedBy: example.com/queue, podReplacementPolicy: Failed, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}",
}

func TestWhatWeForeseeIsWhatIsDropped(t *testing.T) {
	manifests := fileWith(t, "gated.yaml", "---\n"+strings.Join(gatedManifests, "\n---\n"))
	for _, release := range []string{"1.20.3", "1.22.4", "1.25.3", "1.29.4", "1.31.4", "1.32.3", "1.34.3"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			cluster := lab.New(t, lab.Options{Release: release, Bare: true})
			fields := func(result report.Report, rule string) (all []string) {
				for _, finding := range result.Findings {
					if finding.Rule == rule || finding.Severity == report.Unknown {
						all = append(all, finding.Object.Name+" "+finding.Field)
					}
				}
				return all
			}
			watched := newProxy(t, cluster.Server, passOn)
			foreseen := fields(reportOf(t, watched.kubeconfig, "diff", "-f", manifests), "field-would-drop")
			watched.wantOnlyGET(t)
			noMetrics := newProxy(t, cluster.Server, refusing("/metrics", http.StatusForbidden))
			fromData := fields(reportOf(t, noMetrics.kubeconfig, "diff", "-f", manifests), "field-would-drop")
			asked := fields(reportOf(t, cluster.Kubeconfig, "diff", "-f", manifests, "--dry-run=server"), "field-would-drop")
			must(cluster.Kubectl("", "apply", "--validate=false", "--filename", manifests))(t)
			dropped := fields(reportOf(t, cluster.Kubeconfig, "drift"), "field-dropped")
			if !slices.Equal(foreseen, asked) || !slices.Equal(fromData, asked) || !slices.Equal(dropped, asked) {
				t.Errorf("foreseen %q\nwithout metrics %q\nin the dry run %q\nfound afterwards %q", foreseen, fromData, asked, dropped)
			}
			stored := must(cluster.Client.AppsV1().Deployments("default").Get(t.Context(), "users", metav1.GetOptions{}))(t)
			if lost := stored.Spec.Template.Spec.HostUsers == nil; lost != (release < "1.33") || lost != slices.Contains(foreseen, "users spec.template.spec.hostUsers") {
				t.Errorf("hostUsers lost: %t; foreseen: %q", lost, foreseen)
			}
		})
	}
}

func helmInstall(t *testing.T, server *lab.Server, name string, manifests ...string) {
	t.Helper()
	chart := filepath.Dir(fileWith(t, "Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}"))
	check(t, os.Mkdir(chart+"/templates", 0o700))
	for i, manifest := range manifests {
		check(t, os.WriteFile(fmt.Sprintf("%s/templates/%d.yaml", chart, i), []byte("# A comment, so that it is not taken for JSON.\n"+manifest), 0o600))
	}
	command := exec.CommandContext(t.Context(), must(tools.Path("helm"))(t), "upgrade", "--install", name, chart)
	command.Env = []string{"KUBECONFIG=" + server.Kubeconfig, "HOME=" + t.TempDir()}
	execute(t, command).want(t, 0)
}

func TestHelmLosesAFieldAndOurFixRestoresIt(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{Release: "1.32.3", Bare: true})
	helmInstall(t, cluster.Server, "shop", withPodSpec("cart", "hostUsers: false"))
	newer := must(cluster.AddServer("1.33.4"))(t)
	cluster.Shutdown()
	result := reportOf(t, newer.Kubeconfig, "drift")
	wantFound(t, result, "field-dropped Deployment default/cart")
	noSecrets := newProxy(t, newer, refusing("/secrets", http.StatusForbidden))
	wantFound(t, reportOf(t, noSecrets.kubeconfig, "drift"), "not-checked Release default/shop", "not-checked Secret *")
	runFix(t, newer, result.Findings[0], filepath.Dir(must(tools.Path("helm"))(t)))
	wantFound(t, reportOf(t, newer.Kubeconfig, "drift"))
}

func TestRemovedAPIsAreFoundAndThenRefused(t *testing.T) {
	t.Parallel()
	budgetAt := func(version, name string) string {
		return strings.Replace(budget(name, "maxUnavailable: 1"), "policy/v1", "policy/"+version, 1)
	}
	cluster := lab.New(t, lab.Options{Release: "1.24.3", Bare: true})
	deploy := func(version string) {
		apply(t, cluster.Server, budgetAt(version, "client"))
		must(cluster.Kubectl("---\n"+budgetAt(version, "server"), "apply", "--server-side", "--filename=-"))(t)
		helmInstall(t, cluster.Server, "shop", budgetAt(version, "helm"))
	}
	wantFound(t, reportOf(t, cluster.Kubeconfig, "apis"))
	deploy("v1beta1")
	must(cluster.Kubectl("---\n"+budgetAt("v1beta1", "created"), "create", "--filename=-"))(t)
	watched := newProxy(t, cluster.Server, passOn)
	result := reportOf(t, watched.kubeconfig, "apis", "--to", "1.25")
	const removed = "api-removed PodDisruptionBudget "
	wantFound(t, result, removed+"default/client", removed+"default/helm", removed+"default/server")
	if !slices.ContainsFunc(result.Findings, func(f report.Finding) bool {
		return f.Object.Name == "created" && strings.Contains(f.Message, "leftover")
	}) {
		t.Errorf("no leftover among %+v", result.Findings)
	}
	for _, request := range watched.seen() {
		if path := request.URL.Path; strings.Contains(path, "v1beta1/") && !strings.HasSuffix(path, "/podsecuritypolicies") {
			t.Errorf("asked for the deprecated %s", path)
		}
	}
	deploy("v1")
	wantFound(t, reportOf(t, cluster.Kubeconfig, "apis"))
	must(cluster.Kubectl("", "get", "--raw=/apis/batch/v1beta1/cronjobs"))(t)
	wantFound(t, reportOf(t, cluster.Kubeconfig, "apis"), "api-removed CronJob *")

	newer := must(cluster.AddServer("1.25.3"))(t)
	for _, flag := range []string{"--server-side=false", "--server-side"} {
		if _, err := newer.Kubectl("---\n"+budgetAt("v1beta1", "client"), "apply", flag, "--filename=-"); err == nil || !strings.Contains(err.Error(), "no matches for kind") {
			t.Errorf("1.25 said: %v", err)
		}
	}
}

// connectionCounter numbers connections in the order in which they are seen.
type connectionCounter struct {
	mutex sync.Mutex
	seen  []string
}

func (c *connectionCounter) of(r *http.Request) int {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !slices.Contains(c.seen, r.RemoteAddr) {
		c.seen = append(c.seen, r.RemoteAddr)
	}
	return slices.Index(c.seen, r.RemoteAddr)
}
