package kubeadm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

const (
	authorizationMode = "authorization-mode"
	// DualStackGate is the one gate of kubeadm's own that it hands on to the components.
	DualStackGate = "IPv6DualStack"
)

var authorizationModes = []string{"AlwaysAllow", "AlwaysDeny", "ABAC", "Webhook", "RBAC", "Node"}

// flags is a command line in the making.
type flags []Arg

func (f *flags) drop(names ...string) {
	*f = slices.DeleteFunc(*f, func(arg Arg) bool { return slices.Contains(names, arg.Name) })
}

func (f *flags) set(name, value string) {
	f.drop(name)
	*f = append(*f, Arg{name, value})
}

func (f flags) sort() {
	slices.SortFunc(f, func(a, b Arg) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Value, b.Value)) })
}

func (in Input) command(component string, recorded []string) []string {
	var defaults flags
	for _, word := range recorded[1:] {
		name, value, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		defaults = append(defaults, Arg{name, value})
	}
	extra := flags(slices.Clone(in.Config.Extras(component).Args.List))
	switch component {
	case cluster.APIServer:
		in.pointAtEtcd(&defaults)
		in.authorize(&defaults, &extra)
	case cluster.ControllerManager:
		if in.Config.Networking.PodSubnet == "" {
			defaults.drop("allocate-node-cidrs", "cluster-cidr", "service-cluster-ip-range")
		}
		if in.Host.ExternalCA {
			defaults.set("cluster-signing-cert-file", "")
			defaults.set("cluster-signing-key-file", "")
		}
	case cluster.Etcd:
		if !in.Release.ChecksEtcdCorruption() {
			defaults.drop("experimental-initial-corrupt-check")
		} else if in.Release.Version.Minor() < 24 {
			defaults.set("experimental-initial-corrupt-check", "true")
		}
	}
	if enabled, given := in.Config.FeatureGates[DualStackGate]; given && in.Release.Kubeadm.DualStack.Has(component) {
		defaults.set("feature-gates", DualStackGate+"="+strconv.FormatBool(enabled))
	}
	for _, arg := range extra {
		defaults.drop(arg.Name)
	}
	defaults.sort()
	all := slices.Concat(defaults, extra)
	if !in.Release.KeepsArgOrder() {
		all.sort()
	}
	command := []string{recorded[0]}
	for _, arg := range all {
		command = append(command, arg.String())
	}
	return command
}

func (in Input) pointAtEtcd(defaults *flags) {
	external := in.Config.Etcd.External
	if external == nil {
		if urls, given := in.Config.Etcd.Local.Args.last("advertise-client-urls"); given {
			defaults.set("etcd-servers", urls)
		}
		return
	}
	defaults.drop("etcd-cafile", "etcd-certfile", "etcd-keyfile")
	defaults.set("etcd-servers", strings.Join(external.Endpoints, ","))
	if external.CAFile != "" {
		defaults.set("etcd-cafile", external.CAFile)
	}
	if external.CertFile != "" && external.KeyFile != "" {
		defaults.set("etcd-certfile", external.CertFile)
		defaults.set("etcd-keyfile", external.KeyFile)
	}
}

func (in Input) authorize(defaults, extra *flags) {
	given, facts := in.Config.APIServer.Args, in.Release.Kubeadm
	if _, structured := given.last("authorization-config"); structured && facts.ConfigDropsModes {
		defaults.drop(authorizationMode)
	}
	if modes, chosen := given.last(authorizationMode); chosen && facts.FiltersModes {
		extra.drop(authorizationMode)
		known := slices.DeleteFunc(strings.Split(modes, ","), func(mode string) bool { return !slices.Contains(authorizationModes, mode) })
		if len(known) > 0 {
			extra.set(authorizationMode, strings.Join(known, ","))
		}
	}
}
