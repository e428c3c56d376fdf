package manifest

import (
	"maps"
	"slices"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
)

var configVersionUnsupported = rule.Rule{
	ID:      "config-version-unsupported",
	Summary: "The next kubeadm cannot read the stored configuration",
	Why: "Each kubeadm reads only a few versions of ClusterConfiguration, and refuses to upgrade from any other. An upgrade stores the " +
		"configuration anew, so an old version means that something put it back.",
	Fix: "Convert it with the running release's kubeadm config migrate, and store the result in the kubeadm-config ConfigMap.",
}

var issuerOrder = rule.Rule{
	ID:      "issuer-order",
	Summary: "Another service-account issuer will sign tokens",
	Why: "The first --service-account-issuer signs, and the others are only accepted. Older kubeadm sorts repeated flags by value, and newer keeps " +
		"the order of extraArgs. New tokens then name another issuer, and what trusts only the old one, such as a cloud's workload identity, refuses them.",
	Fix: "Put the issuer that signs today first in apiServer.extraArgs.",
}

func checkConfig(config *kubeadm.Config, hops []*release.Release) findings {
	var found findings
	object := cluster.KubeadmConfig.Every()
	if reads := hops[0].Kubeadm.Reads; !reads.Has(config.Version) {
		found.add(configVersionUnsupported.Blocker(object, "The %s is %s, and kubeadm %s reads only %s.", kubeadm.ConfigKey, config.Version, hops[0], prose.List(reads)).
			At("apiVersion").Before(hops[0].String()).Fix("Save it as old.yaml, and with the running release's kubeadm:\n" +
			"kubeadm config migrate --old-config old.yaml --new-config new.yaml && sudo kubeadm init phase upload-config kubeadm --config new.yaml"))
	}
	for _, gate := range slices.Sorted(maps.Keys(config.FeatureGates)) {
		path := field.Of("featureGates", gate).String()
		if at := slices.IndexFunc(hops, func(hop *release.Release) bool { return !hop.Kubeadm.Gates.Has(gate) }); at >= 0 {
			found.add(featureGateRemoved.Blocker(object, "kubeadm %s refuses the configuration: it has no feature gate %s.", hops[at], gate).
				At(path).Before(hops[at].String()).Fix("Take it out of featureGates: %s", editConfig))
		}
	}
	return found
}

func (f *forecast) checkIssuers() {
	const name = "service-account-issuer"
	signer := flagsOf(container(f.pod, f.component)).first(name)
	for _, r := range f.rewrites {
		if issuers := flagsOf(container(r.pod, f.component))[name]; slices.Index(issuers, signer) > 0 {
			fix := "Put that one first among the entries of apiServer.extraArgs: " + editConfig
			if !r.release.KeepsArgOrder() {
				fix = "That kubeadm sorts them by value. Keep only the signing one in apiServer.extraArgs, and append the others with a JSON patch."
			}
			f.findings.add(issuerOrder.Warning(f.object(), "kubeadm %s reorders --%s, so that tokens are signed as %s and no longer as %s.", r.release, name, issuers[0], signer).
				On(f.node.name).At(field.Of("spec", "containers").Named(f.component).Member("command").Named("--"+name).String()).Before(r.release.String()).Fix("%s", fix))
			return
		}
	}
}
