package removal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// The releases in this package are typed, from the changelogs of k8s.io/kubernetes. A long test holds them to
// the source of the releases on either side.

var featureRemoved = rule.Rule{
	ID:      "feature-removed",
	Summary: "The cluster relies on a feature that the upgrade removes",
	Why: "PodSecurityPolicy, in-tree volumes and cloud providers, the master label, seccomp annotations and others end at a certain release. " +
		"Only what ends between the running release and the target is raised. What is merely deprecated there is a note. " +
		"What the API cannot show, such as the kubelet's flags, is a manual step in the plan.",
	Fix: "Move to the replacement that the finding names, before that hop.",
}

const podSecurityPolicy = "PodSecurityPolicy"

type featureCheck struct {
	snapshot *cluster.Snapshot
	upgrade  release.Upgrade
	policies []report.Object

	findings []report.Finding
	needed   []cluster.Kind
}

// crosses reports whether the upgrade enters release 1.minor, and if so notes the kinds that the caller needs.
func (c *featureCheck) crosses(minor uint, needs ...cluster.Kind) bool {
	if c.upgrade.Entering(minor) == nil {
		return false
	}
	c.needed = append(c.needed, needs...)
	return true
}

func (c *featureCheck) report(minor uint, severity report.Severity, object report.Object, path, message, fix string) {
	c.findings = append(c.findings, featureRemoved.Say(severity, object, "1.%d %s.", minor, message).At(path).Before(c.upgrade.Entering(minor).String()).Fix("%s", fix))
}

func (c *featureCheck) check() []report.Finding {
	for _, check := range []func(){c.checkTemplates, c.checkVolumes, c.checkPolicies, c.checkCloudProviders, c.checkSettings, c.checkObjects, c.checkRuntimes} {
		check()
	}
	return append(c.findings, rule.Unread(c.snapshot, rule.Needing([]rule.Rule{featureRemoved, runtimeUnsupported}, c.needed...))...)
}

func (c *featureCheck) checkPolicies() {
	for _, policy := range c.policies {
		if c.crosses(25) {
			c.report(25, report.Blocker, policy, "", "removes PodSecurityPolicy: this one would stop restricting pods, and stop filling in their defaults",
				"Label the namespaces for Pod Security Admission, or use a policy engine, and then delete the policy.")
		}
	}
}

// providerEnds gives the releases that remove an in-tree cloud provider early. 1.29 switches off the rest.
var providerEnds = map[string]uint{"openstack": 26, "aws": 27, "azure": 30, "vsphere": 30, "gce": 31}

const providersOff = 29

func (c *featureCheck) checkCloudProviders() {
	for _, minor := range []uint{26, 27, providersOff, 30, 31} {
		c.crosses(minor, cluster.SystemPods)
	}
	for _, pod := range c.snapshot.MirrorPods.All() {
		for _, word := range slices.Concat(pod.Spec.Containers[0].Command, pod.Spec.Containers[0].Args) {
			provider, given := strings.CutPrefix(word, "--cloud-provider=")
			if end := providerEnds[provider]; given && end > 0 && strings.HasPrefix(pod.Name, "kube-") {
				verb := "removes"
				if end > providersOff && c.crosses(providersOff) {
					end, verb = providersOff, "switches off"
				}
				if c.crosses(end) {
					c.report(end, report.Blocker, cluster.Pods.Object(pod.Namespace, pod.Name), "", fmt.Sprintf("%s the in-tree cloud provider, and this runs with %s", verb, word),
						"Install the provider's cloud-controller-manager, and set --cloud-provider=external on the controller manager and the kubelets.")
				}
			}
		}
	}
}

// settings decodes a configuration that kubeadm keeps in a ConfigMap.
func (c *featureCheck) settings(kind cluster.Kind, key string) (settings field.Value) {
	if saved := c.snapshot.Config(kind); saved != nil && yaml.Unmarshal([]byte(saved.Data[key]), &settings) != nil {
		c.findings = append(c.findings, rule.NotChecked.Unknown(kind.Every(), "Its %s is not valid YAML.", key).Fix("Mend it."))
	}
	return settings
}

func (c *featureCheck) checkSettings() {
	if c.crosses(21, cluster.KubeadmConfig) && field.Lookup[string](c.settings(cluster.KubeadmConfig, "ClusterConfiguration"), "dns", "type") == "kube-dns" {
		c.report(21, report.Blocker, cluster.KubeadmConfig.Every(), "dns.type", "has a kubeadm that refuses kube-dns", "Move to CoreDNS, and remove dns.type.")
	}
	proxyMode := func() string { return field.Lookup[string](c.settings(cluster.KubeProxyConfig, "config.conf"), "mode") }
	if c.crosses(26, cluster.KubeProxyConfig) && proxyMode() == "userspace" {
		c.report(26, report.Blocker, cluster.KubeProxyConfig.Every(), "mode", "removes kube-proxy's userspace mode", "Set mode to iptables, and restart kube-proxy.")
	}
	if c.crosses(35) && proxyMode() == "ipvs" {
		c.report(35, report.Note, cluster.KubeProxyConfig.Every(), "mode", "deprecates kube-proxy's ipvs mode", "Plan a move to nftables.")
	}
	if c.crosses(37) && field.Lookup[field.Object](c.settings(cluster.KubeletConfig, "kubelet"))["eventRecordQPS"] == 0.0 {
		c.report(37, report.Note, cluster.KubeletConfig.Every(), "eventRecordQPS", "takes eventRecordQPS: 0 to mean no limit", "Set the limit that you want.")
	}
}

func (c *featureCheck) checkObjects() {
	if c.crosses(29, cluster.CronJobs) {
		for _, job := range c.snapshot.CronJobs.All() {
			if strings.Contains(job.Schedule, "TZ=") {
				c.report(29, report.Warning, cluster.CronJobs.Object(job.Namespace, job.Name), "spec.schedule",
					"refuses to create a CronJob with a time zone in its schedule, so this one could not be deployed anew", "Move the zone to spec.timeZone.")
			}
		}
	}
	if c.crosses(36) {
		for _, service := range c.snapshot.Services.All() {
			if len(service.ExternalIPs) > 0 {
				c.report(36, report.Note, service.Object(), "spec.externalIPs", "deprecates externalIPs", "Plan a move to a load balancer or a gateway.")
			}
		}
	}
}

// checkFileFeatures looks at the pod templates and volumes of the user's manifests, as if they were a cluster.
func checkFileFeatures(files Files, upgrade release.Upgrade) []report.Finding {
	builder, places := cluster.NewBuilder(), map[report.Object]document.Manifest{}
	for _, m := range files.Manifests {
		for _, kind := range slices.Concat(templateKinds, []cluster.Kind{cluster.Volumes, cluster.StorageClasses, cluster.Services}) {
			typed, _ := scheme.Scheme.New(kind.GroupVersionKind) // They are all built in.
			if release.SameKind(kind.GroupVersionKind, m.GroupVersionKind()) && document.Unmarshal(m.JSON, typed) == nil {
				meta := typed.(metav1.Object)
				meta.SetNamespace(cluster.IdentityOf(kind.GroupVersionKind, cmp.Or(m.Meta.Namespace, files.Namespace), "").Namespace)
				places[kind.Object(meta.GetNamespace(), meta.GetName())] = m
				builder.Add(typed)
			}
		}
	}
	builder.Failed(cluster.CSINodes, cluster.Gap{})
	c := featureCheck{snapshot: builder.Finish(), upgrade: upgrade}
	c.checkTemplates()
	c.checkVolumes()
	c.checkObjects()
	for i, finding := range c.findings {
		c.findings[i].File, c.findings[i].Line = places[finding.Object].File, places[finding.Object].Line
	}
	return c.findings
}
