package kubeadm

import (
	"cmp"
	"math"
	"net/url"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// endpoint is where the kubelet probes a component. A zero field stays as recorded, except for the host.
type endpoint struct {
	host   string
	port   int32
	scheme corev1.URIScheme
}

func (in Input) probeEndpoint(component string) endpoint {
	args := in.Config.Extras(component).Args
	switch component {
	case cluster.APIServer:
		return endpoint{host: in.Host.Address, port: in.Host.Port}
	case cluster.Etcd:
		urls, _ := args.last("listen-metrics-urls")
		first, _, _ := strings.Cut(urls, ",")
		metrics, err := url.Parse(first)
		if err != nil {
			metrics = &url.URL{}
		}
		port, _ := strconv.ParseUint(metrics.Port(), 10, 16) // Without one, the recorded port stays.
		chosen := endpoint{host: cmp.Or(metrics.Hostname(), in.Host.loopback()), port: int32(port)}
		if metrics.Scheme == "https" {
			chosen.scheme = corev1.URISchemeHTTPS
		}
		return chosen
	}
	switch address, given := args.last("bind-address"); {
	case !given:
		return endpoint{host: "127.0.0.1"}
	case address == "0.0.0.0" || address == "::":
		return endpoint{}
	default:
		return endpoint{host: address}
	}
}

func (in Input) aimProbes(component string, container *corev1.Container) {
	target := in.probeEndpoint(component)
	for _, probe := range []*corev1.Probe{container.LivenessProbe, container.ReadinessProbe, container.StartupProbe} {
		if probe == nil {
			continue
		}
		get := probe.HTTPGet
		get.Host, get.Scheme = target.host, cmp.Or(target.scheme, get.Scheme)
		if get.Port.Type == intstr.Int {
			get.Port.IntVal = cmp.Or(target.port, get.Port.IntVal)
		}
	}
	for i, port := range container.Ports {
		container.Ports[i].ContainerPort = cmp.Or(target.port, port.ContainerPort)
	}
	timeout, startup := in.Config.APIServer.TimeoutForControlPlane, container.StartupProbe
	if timeout != nil && !in.Config.ListsArgs() && in.Release.Kubeadm.TimeoutSetsProbe {
		startup.FailureThreshold = int32(math.Ceil(timeout.Seconds() / float64(startup.PeriodSeconds)))
	}
}
