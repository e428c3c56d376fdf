package e2e

import (
	"context"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/lab"
)

const colourField = "colour: {type: string}"

func widgets(fields string) string {
	return "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Namespaced, " +
		"names: {kind: Widget, plural: widgets, shortNames: [wd]}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: " +
		"{type: object, properties: {spec: {type: object, properties: {size: {type: integer}, " + fields + "}}}}}}]}}"
}

// defineWidgets waits until the definition is in effect. The condition Established comes before that.
func defineWidgets(t *testing.T, server *lab.Server, fields string) {
	t.Helper()
	apply(t, server, widgets(fields))
	awaitDiscovery(t, server, "example.com/v1")
	await(t, "the definition of widgets", func(context.Context) bool {
		stored, err := server.Kubectl("---\n{apiVersion: example.com/v1, kind: Widget, metadata: {name: probe}, spec: {colour: red}}",
			"create", "--filename=-", "--dry-run=server", "--validate=false", "--output=jsonpath={.spec.colour}")
		return err == nil && (stored == "red") == (fields == colourField)
	})
}

func awaitDiscovery(t *testing.T, server *lab.Server, groupVersion string) {
	t.Helper()
	awaitPublished(t, server, "/apis", groupVersion)
	awaitPublished(t, server, "/apis/"+groupVersion, "widgets")
}

func awaitPublished(t *testing.T, server *lab.Server, path, text string) {
	t.Helper()
	await(t, text+" in "+path, func(ctx context.Context) bool {
		reply, err := server.Client.Discovery().RESTClient().Get().AbsPath(path).DoRaw(ctx)
		return err == nil && strings.Contains(string(reply), text)
	})
}

func TestTheSchemaOfACustomKind(t *testing.T) {
	t.Parallel()
	cluster := lab.New(t, lab.Options{Bare: true})
	defineWidgets(t, cluster.Server, colourField)
	awaitPublished(t, cluster.Server, "/openapi/v3/apis/example.com/v1", "colour")
	widget := func(version, spec string) string {
		return fileWith(t, "widget.yaml", "---\n{apiVersion: example.com/"+version+", kind: Widget, metadata: {name: new}, spec: {"+spec+"}}")
	}
	fitting, overweight := widget("v1", "colour: red"), widget("v1", "weight: 2")
	noOpenAPI := where("/openapi", false, refusing("", http.StatusNotFound))
	noDefinition := where("/customresourcedefinitions", false, refusing("", http.StatusForbidden))

	for name, lacking := range map[string]interceptor{"before the OpenAPI has it": noOpenAPI, "for a user who may not read the definition": noDefinition} {
		t.Run(name, func(t *testing.T) {
			kubeconfig := newProxy(t, cluster.Server, lacking).kubeconfig
			wantFound(t, reportOf(t, kubeconfig, "diff", "-f", fitting))
			wantFound(t, reportOf(t, kubeconfig, "diff", "-f", overweight), "field-would-drop Widget default/new")
		})
	}
	t.Run("with neither it is no pass", func(t *testing.T) {
		neither := newProxy(t, cluster.Server, func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			noOpenAPI(w, r, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { noDefinition(w, r, server) }))
		})
		plugin(t, neither.kubeconfig, "diff", "-f", fitting).want(t, 3, "schema for example.com/v1 Widget is not known")
	})
	t.Run("while the OpenAPI still has a field that was taken out", func(t *testing.T) {
		outdated := must(cluster.Client.Discovery().RESTClient().Get().AbsPath("/openapi/v3/apis/example.com/v1").DoRaw(t.Context()))(t)
		lagging := newProxy(t, cluster.Server, where("/openapi", false, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _, _ = w.Write(outdated) }))
		defineWidgets(t, cluster.Server, "")
		wantFound(t, reportOf(t, lagging.kubeconfig, "diff", "-f", fitting), "field-would-drop Widget default/new")
	})
	t.Run("at a version that is not served", func(t *testing.T) {
		must(cluster.Kubectl("", "patch", "crd/widgets.example.com", "--type=json", "--patch",
			`[{"op": "add", "path": "/spec/versions/-", "value": {"name": "v1beta1", "served": false, "storage": false, "schema": {"openAPIV3Schema": {"type": "object"}}}}]`))(t)
		dump := fileWith(t, "dump.json", must(cluster.Kubectl("", "get", "crd", "--output=json"))(t))
		for _, version := range []string{"v1beta1", "v2"} {
			file, says := widget(version, ""), "does not serve example.com/"+version+" Widget"
			plugin(t, cluster.Kubeconfig, "diff", "-f", file, "--fail-on=warning").want(t, 1, says, "serves: v1.")
			plugin(t, os.DevNull, "diff", "-f", file, "--fail-on=warning", "--snapshot", dump).want(t, 1, says)
			if _, err := cluster.Kubectl("", "create", "--filename", file); err == nil {
				t.Errorf("the server takes a Widget at %s", version)
			}
		}
	})
}
