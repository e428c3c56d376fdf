package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	apiversion "k8s.io/apimachinery/pkg/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
)

func askVersion(ctx context.Context, c *client) (*version.Version, cluster.ServerVersion, error) {
	var info apiversion.Info
	if err := getJSON(ctx, c, "/version", &info); err != nil {
		return nil, cluster.ServerVersion{}, err
	}
	parsed, err := version.ParseSemantic(info.GitVersion)
	if err != nil {
		return nil, cluster.ServerVersion{}, fmt.Errorf("/version gives %q, which is no Kubernetes version", info.GitVersion)
	}
	answer := cluster.ServerVersion{Binary: info.GitVersion}
	if emulated, err := strconv.ParseUint(info.EmulationMinor, 10, 16); err == nil && uint(emulated) < parsed.Minor() {
		answer.Emulated = uint(emulated)
	}
	return parsed, answer, nil
}

// sampleVersions asks on new connections, since a balancer keeps an open one on one server. That can prove a
// mix, and never its absence, so a failure only ends the sampling.
func (r *reading) sampleVersions(ctx context.Context) {
	const samples = 8
	for range samples {
		fresh, closeConnections, err := r.client.fresh()
		if err != nil {
			return
		}
		_, answer, err := askVersion(ctx, fresh)
		if closeConnections(); err != nil {
			return
		}
		if !slices.Contains(r.told.Versions, answer) {
			r.told.Versions = append(r.told.Versions, answer)
		}
	}
}

var metricLabel = regexp.MustCompile(`(\w+)="([^"]*)"`)

func (r *reading) readMetrics(ctx context.Context) {
	err := r.client.get(ctx, call{path: "/metrics", accept: "text/plain"}, func(body io.Reader) (err error) {
		r.told.Metrics, err = parseMetrics(body)
		return err
	})
	if err != nil {
		r.told.Metrics, r.told.MetricsGap = nil, new(gapOf("/metrics", err))
	}
}

func parseMetrics(body io.Reader) (*cluster.Metrics, error) {
	const longestLine = 1 << 20
	metrics, verbs := &cluster.Metrics{Gates: map[string]bool{}}, map[[2]string][]string{}
	var deprecated [][2]string
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		name, rest, _ := bytes.Cut(lines.Bytes(), []byte("{"))
		if !slices.Contains([]string{"kubernetes_feature_enabled", "apiserver_requested_deprecated_apis", "apiserver_request_total"}, string(name)) {
			continue
		}
		labels := map[string]string{}
		for _, label := range metricLabel.FindAllStringSubmatch(string(rest), -1) {
			labels[label[1]] = label[2]
		}
		api := [2]string{runtimeschema.GroupVersion{Group: labels["group"], Version: labels["version"]}.String(), labels["resource"]}
		switch set := bytes.HasSuffix(rest, []byte("} 1")); {
		case string(name) == "kubernetes_feature_enabled":
			metrics.Gates[labels["name"]] = set
		case string(name) == "apiserver_request_total":
			verbs[api] = append(verbs[api], labels["verb"])
		case set && !slices.Contains(deprecated, api):
			deprecated = append(deprecated, api)
		}
	}
	if lines.Err() == nil && len(verbs) == 0 {
		return nil, errors.New("the reply is not an API server's metrics")
	}
	for _, api := range deprecated {
		metrics.Deprecated = append(metrics.Deprecated, cluster.Requests{APIVersion: api[0], Resource: api[1], Verbs: slices.Compact(slices.Sorted(slices.Values(verbs[api])))})
	}
	return metrics, cutShort(lines.Err())
}

// readDefinition gives up quietly: the OpenAPI then stands in, which lags behind a definition that is new or edited.
func (r *reading) readDefinition(ctx context.Context, resource cluster.Resource) error {
	definitions := &survey{reading: r, resource: cluster.Resource{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: "customresourcedefinitions"}}
	name := resource.Name + "." + resource.GroupVersionKind().Group
	if err := definitions.get(ctx, objectName{name: name}); err != nil {
		return r.hopeless(ctx, "the definition of "+name, err)
	}
	return nil
}

// readOpenAPI gives up quietly: the built-in schemas then stand in, as they do for a dump.
func (r *reading) readOpenAPI(ctx context.Context, groups []runtimeschema.GroupVersion) {
	r.told.OpenAPI = schema.Definitions{}
	read := func(path string) error {
		return r.client.get(ctx, call{path: path, accept: acceptJSON}, func(body io.Reader) error {
			data, err := readReply(body)
			if err != nil {
				return err
			}
			definitions, err := schema.ParseOpenAPI(data)
			if err == nil {
				maps.Copy(r.told.OpenAPI, definitions)
			}
			return err
		})
	}
	const perGroupMinor = 24
	if len(groups) > 0 && r.server.Minor() < perGroupMinor {
		_ = read("/openapi/v2")
		return
	}
	for _, group := range groups {
		if err := read("/openapi/v3" + groupPath(group)); err != nil && !apierrors.IsNotFound(err) {
			return
		}
	}
}
