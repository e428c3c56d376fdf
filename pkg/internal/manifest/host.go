package manifest

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// host works out from a node's pods what kubeadm will find there, and says what it had to assume.
func (n *node) host(config *kubeadm.Config, target *release.Release) (host kubeadm.Host, assumed []string) {
	server := n.statics[cluster.APIServer].pod
	host = kubeadm.Host{Name: n.name, Proxies: n.proxies(config)}
	address, port, err := net.SplitHostPort(server.Annotations[cluster.EndpointAnnotation])
	if err != nil {
		given := flagsOf(container(server, cluster.APIServer))
		address, port = given.first("advertise-address"), cmp.Or(given.first("secure-port"), "6443")
		assumed = append(assumed, "the API server lacks kubeadm's endpoint annotation, so its flags give the address and port")
	}
	number, _ := strconv.ParseUint(port, 10, 16)
	host.Address, host.Port = address, int32(number)

	for _, volume := range server.Spec.Volumes {
		if volume.HostPath != nil && slices.Contains(release.CAFolders, volume.HostPath.Path) && volume.Name == strings.ReplaceAll(volume.HostPath.Path[1:], "/", "-") {
			host.CAFolders = append(host.CAFolders, volume.HostPath.Path)
		}
	}
	if slices.Contains(host.CAFolders, "/etc/pki") {
		// Later releases mount two folders below it, which the Red Hat family has and the Debian family lacks.
		verb := "lack"
		if !slices.Contains(host.CAFolders, "/usr/share/ca-certificates") {
			verb, host.CAFolders = "have", append(host.CAFolders, "/etc/pki/ca-trust", "/etc/pki/tls/certs")
		}
		if strings.Contains(target.Kubeadm.Manifests[cluster.APIServer], "/etc/pki/ca-trust") {
			assumed = append(assumed, "the hosts "+verb+" /etc/pki/ca-trust and /etc/pki/tls/certs")
		}
	}
	if manager := n.statics[cluster.ControllerManager]; manager != nil {
		host.ExternalCA = slices.Equal(flagsOf(container(manager.pod, cluster.ControllerManager))["cluster-signing-key-file"], []string{""})
	}
	var names []string
	for _, variable := range host.Proxies {
		names = append(names, variable.Name)
	}
	if len(names) > 0 {
		assumed = append(assumed, "the shell that runs kubeadm sets "+prose.List(names)+" as the pods have them now; any that it lacks are dropped")
	}
	return host, assumed
}

func isProxy(name string) bool { return strings.HasSuffix(strings.ToLower(name), "_proxy") }

// proxies returns the variables that kubeadm must have taken from the shell: it gives those to every component.
func (n *node) proxies(config *kubeadm.Config) []corev1.EnvVar {
	var candidates []corev1.EnvVar
	for _, component := range kubeadm.Components[1:] {
		if current := n.statics[component]; current != nil {
			candidates = append(candidates, container(current.pod, component).Env...)
		}
	}
	var proxies []corev1.EnvVar
	for _, candidate := range candidates {
		named := func(variable corev1.EnvVar) bool { return variable.Name == candidate.Name }
		fromShell, shared := false, true
		for _, component := range kubeadm.Components[1:] {
			if current := n.statics[component]; current != nil && !slices.ContainsFunc(config.Extras(component).Envs, named) {
				fromShell, shared = true, shared && slices.Contains(container(current.pod, component).Env, candidate)
			}
		}
		if isProxy(candidate.Name) && candidate.Value != "" && fromShell && shared && !slices.ContainsFunc(proxies, named) {
			proxies = append(proxies, candidate)
		}
	}
	return proxies
}
