package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/sandbox"
)

// kubeadmProbe asks one kubeadm questions. It keeps the first error, so that they read as a list.
type kubeadmProbe struct {
	ctx     context.Context
	release string
	err     error
}

func (p *kubeadmProbe) try(apiVersion, settings string) (map[string]string, error) {
	config := fmt.Sprintf("apiVersion: kubeadm.k8s.io/%s\nkind: ClusterConfiguration\nclusterName: %s\ncertificatesDir: %s\n"+
		"networking: {dnsDomain: %s, podSubnet: %s, serviceSubnet: %s}\n", apiVersion, release.ReferenceCluster, release.ReferenceCertificates,
		release.ReferenceDomain, release.ReferencePodSubnet, release.ReferenceServiceSubnet)
	if !strings.HasPrefix(settings, "etcd:") {
		config += "etcd: {local: {dataDir: " + release.ReferenceEtcdData + "}}\n"
	}
	return sandbox.Render(p.ctx, sandbox.Rendering{
		Release: p.release, Config: config + settings, CAFolders: release.CAFolders,
		Node: release.ReferenceNode, Address: release.ReferenceAddress, Port: release.ReferencePort,
	})
}

func (p *kubeadmProbe) render(apiVersion, settings string) map[string]string {
	manifests, err := p.try(apiVersion, settings)
	p.err = errors.Join(p.err, err)
	return manifests
}

// apiServerWith renders the API server with one extra flag.
func (p *kubeadmProbe) apiServerWith(apiVersion, name, value string) string {
	args := fmt.Sprintf("[{name: %s, value: %q}]", name, value)
	if apiVersion < "v1beta4" {
		args = fmt.Sprintf("{%s: %q}", name, value)
	}
	return p.render(apiVersion, "apiServer: {extraArgs: "+args+"}")["kube-apiserver"]
}

var (
	gateTable = regexp.MustCompile(`(?s)var InitFeatureGates = FeatureList\{(.*?)\n\}`)
	gateEntry = regexp.MustCompile(`(?m)^\t(\w+):`)
)

func probeKubeadm(ctx context.Context, v *version.Version, source fs.FS) (release.Kubeadm, error) {
	p := &kubeadmProbe{ctx: ctx, release: v.String()}
	var facts release.Kubeadm
	var refusals error
	for _, apiVersion := range []string{"v1beta2", "v1beta3", "v1beta4"} {
		if manifests, err := p.try(apiVersion, ""); err == nil {
			facts.Reads, facts.Writes, facts.Manifests = append(facts.Reads, apiVersion), apiVersion, manifests
		} else {
			refusals = errors.Join(refusals, err)
		}
	}
	if facts.Writes == "" {
		return facts, refusals
	}
	facts.KeepsArgOrder = strings.Contains(p.apiServerWith(facts.Writes, "audit-log-maxage", "1"), "--audit-log-maxage=1\n    image:")
	facts.FiltersModes = !strings.Contains(p.apiServerWith(facts.Writes, "authorization-mode", "RBAC,Unheard"), "Unheard")
	facts.ConfigDropsModes = !strings.Contains(p.apiServerWith(facts.Writes, "authorization-config", "/file"), "--authorization-mode")
	if oldest := facts.Reads[0]; oldest < "v1beta4" {
		facts.TimeoutSetsProbe = strings.Contains(p.render(oldest, "apiServer: {timeoutForControlPlane: 770s}")["kube-scheduler"], "failureThreshold: 77")
	}
	pinned := p.render(facts.Writes, "etcd: {local: {imageTag: 3.5.24-0, dataDir: "+release.ReferenceEtcdData+"}}")["etcd"]
	if beforeImage := func(text string) string { return strings.Split(text, "image:")[0] }; beforeImage(pinned) != beforeImage(facts.Manifests["etcd"]) {
		facts.OlderEtcd = pinned
	}

	features, err := fs.ReadFile(source, "cmd/kubeadm/app/features/features.go")
	table := gateTable.FindSubmatch(features)
	if table == nil {
		return facts, errors.Join(err, errors.New("kubeadm's table of feature gates is not where it was"))
	}
	facts.Gates = matches(gateEntry, string(table[1]))
	if facts.Gates.Has("IPv6DualStack") {
		for component, text := range p.render(facts.Writes, "featureGates: {IPv6DualStack: true}") {
			if strings.Contains(text, "IPv6DualStack") {
				facts.DualStack = release.NewWords(append(facts.DualStack, component)...)
			}
		}
	}
	return facts, p.err
}

// matches returns the first group of every match.
func matches(pattern *regexp.Regexp, text string) release.Words {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return release.NewWords(found...)
}
