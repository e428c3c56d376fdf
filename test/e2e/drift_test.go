package e2e

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

func withPodSpec(name, spec string) string {
	return fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {selector: {matchLabels: {app: %[1]s}}, "+
		"template: {metadata: {labels: {app: %[1]s}}, spec: {%s, containers: [{name: app, image: app}]}}}}", name, spec)
}

// runFix runs the last line of a finding's fix in a shell.
func runFix(t *testing.T, server *lab.Server, finding report.Finding, path ...string) {
	t.Helper()
	kubectl := must(server.KubectlCommand(t.Context()))(t)
	command := exec.CommandContext(t.Context(), "/bin/sh", "-c", finding.Fix[strings.LastIndex(finding.Fix, "\n")+1:])
	command.Env = append([]string{"PATH=" + strings.Join(append(path, filepath.Dir(kubectl.Path)), ":")}, kubectl.Env...)
	execute(t, command).want(t, 0)
}

// randomObjects are valid, and are spelt in the ways that the server does not store as given.
func randomObjects(random *rand.Rand, name string) []string {
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	some := func(choices ...string) string {
		var chosen strings.Builder
		for _, choice := range choices {
			if random.IntN(2) == 0 {
				chosen.WriteString(choice + ", ")
			}
		}
		return chosen.String()
	}
	container := func(name string) string {
		return "{" + some("args: "+one("[]", "[a, a]", "null"), "stdin: "+one("true", "false"), "imagePullPolicy: "+one("''", "Always"),
			"env: "+one("[]", "[{name: A, value: ''}]", "[{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
			"ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53"+one("", ", hostPort: 0")+"}]",
			"resources: "+one("{}", "{limits: {}}", "{requests: {cpu: "+one("0.25", "1000m", "'0.0001'", "0")+", memory: "+one("0.1Gi", "1000", "1e6")+"}}"),
			"securityContext: "+one("{}", "null", "{privileged: false, capabilities: {drop: []}}", "{runAsUser: 0}"),
			"readinessProbe: {"+one("tcpSocket: {port: 80}", "httpGet: {port: http, path: ''}")+", timeoutSeconds: "+one("0", "5")+"}",
			"volumeMounts: [{name: tmp, mountPath: /tmp, readOnly: "+one("true", "false")+", subPath: ''}]") + "name: " + name + ", image: app}"
	}
	template := "template: {metadata: {" + some("creationTimestamp: null", "annotations: "+one("{}", "{a: ''}")) + "labels: {app: a}}, spec: {" + some(
		"hostNetwork: false", "automountServiceAccountToken: false", "terminationGracePeriodSeconds: 0", "nodeSelector: "+one("{}", "{a: b}"), "hostUsers: false",
		"tolerations: "+one("[]", "[{operator: Exists}, {key: a, value: ''}]"), "affinity: "+one("{}", "{podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, namespaceSelector: {}}]}}"),
		"initContainers: "+one("[]", "[{name: first, image: app, stdin: false}]"), "imagePullSecrets: "+one("[]", "[{name: a}]")) +
		"volumes: [{name: tmp, " + one("emptyDir: {}", "emptyDir: {sizeLimit: 1.5Gi, medium: ''}", "configMap: {name: a, optional: false}") + "}], containers: [" + container("app") + "]}}"
	head := func(apiVersion, kind string) string {
		return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {%sname: %s}, ", apiVersion, kind, some("labels: "+one("{}", "{a: ''}"), "creationTimestamp: null"), name)
	}
	return []string{
		head("apps/v1", "Deployment") + "status: {replicas: 1}, spec: {" + some("replicas: 0", "paused: false", "strategy: "+one("{}", "{rollingUpdate: {maxSurge: 0}}")) + "selector: {matchLabels: {app: a}}, " + template + "}}",
		head("apps/v1", "StatefulSet") + "spec: {" + some("minReadySeconds: 0", "volumeClaimTemplates: [{metadata: {name: data}, status: {}, spec: {storageClassName: '', accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]") +
			"selector: {matchLabels: {app: a}}, " + template + "}}",
		head("v1", "Service") + "spec: {" + some("clusterIP: ''", "externalIPs: []", "sessionAffinity: ''", "internalTrafficPolicy: Local") + "ports: [{name: a, port: 53, protocol: UDP}, {name: b, port: 53, targetPort: " + one("0", "dns") + "}]}}",
		head("v1", "Secret") + some("data: {a: YQ==, empty: ''}", "immutable: false") + "stringData: {a: b, none: ''}}",
		head("v1", "ConfigMap") + "data: " + one("null", "{}", "{a: '', b: '0'}") + "}",
		head("rbac.authorization.k8s.io/v1", "ClusterRole") + "rules: " + one("[]", "[{apiGroups: [''], resources: [pods], verbs: [get], resourceNames: []}]") + "}",
		head("example.com/v1", "Widget") + "spec: {" + some("size: 0", "colour: "+one("''", "red")) + "}}",
	}
}

func TestRandomValidObjectsShowNoDrift(t *testing.T) {
	t.Parallel()
	cluster, random := lab.New(t, lab.Options{Bare: true}), rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It must repeat.
	defineWidgets(t, cluster.Server, colourField)
	for _, serverSide := range []bool{false, true} {
		var manifests []string
		for i := range 25 {
			manifests = append(manifests, randomObjects(random, fmt.Sprintf("%t-%d", serverSide, i))...)
		}
		file := fileWith(t, "objects.yaml", "---\n"+strings.Join(manifests, "\n---\n"))
		must(cluster.Kubectl("", "apply", fmt.Sprint("--server-side=", serverSide), "--filename", file))(t)
		for _, diff := range reportOf(t, cluster.Kubeconfig, "diff", "-f", file).Objects {
			if diff.Diff != "" {
				t.Errorf("what was just applied differs:\n%s", diff.Diff)
			}
		}
	}
	if result := reportOf(t, cluster.Kubeconfig, "drift"); len(result.Findings) > 0 {
		t.Errorf("got %+v", result.Findings)
	}
}

func TestDiffOfOwnManifests(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{Bare: true, APIServerFlags: []string{"--feature-gates=UserNamespacesSupport=false,ProcMountType=false"}})
	defineWidgets(t, cluster.Server, colourField)
	apply(t, cluster.Server, withPodSpec("cart", "nodeSelector: {pool: a}, hostname: old"), "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: first-secret}}")
	file := fileWith(t, "shop.yaml", "---\n"+strings.Join([]string{
		withPodSpec("cart", "nodeSelector: {pool: b}, hostUsers: false"), "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: second-secret}}",
		"{apiVersion: example.com/v1, kind: Widget, metadata: {name: new}, spec: {size: 1, weight: 2}}",
	}, "\n---\n"))
	watched := newProxy(t, cluster.Server, passOn)
	printed := plugin(t, watched.kubeconfig, "diff", "-f", file, "--fail-on=warning").want(t, 1,
		"-        pool: a", "+        pool: b", "-      hostname: old", "Widget default/new: new", "(another value)", "gate UserNamespacesSupport is off", "spec.weight").stdout
	if watched.wantOnlyGET(t); strings.Contains(printed, "-secret") || strings.Contains(printed, "c2Vjb25k") || strings.Contains(printed, "dnsPolicy") {
		t.Errorf("a value or a default is shown:\n%s", printed)
	}
	wantFound(t, reportOf(t, watched.kubeconfig, "diff", "-f", file, "--dry-run=server"), "field-would-drop Deployment default/cart", "field-would-drop Widget default/new")
	for _, request := range watched.seen() {
		if request.Method != http.MethodGet && request.URL.Query().Get("dryRun") != "All" {
			t.Errorf("sent %s %s", request.Method, request.URL)
		}
	}
	plugin(t, cluster.Kubeconfig, "drift", "wd/new").want(t, 2, "not found")
}
