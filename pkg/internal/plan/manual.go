package plan

// The changes that the API cannot show, by minor. They are typed from that minor's changelog.

// manualEverywhere holds for any cluster.
var manualEverywhere = map[uint][]string{
	22: {"Service spec.topologyKeys is gone. drift reports any that were applied."},
	24: {"New ServiceAccounts get no token Secret. Find the scripts that read one."},
	29: {"ServiceAccount token Secrets that were unused for a year are invalidated."},
	35: {"The kubelet refuses cgroup v1. On each node, stat -fc %T /sys/fs/cgroup must print cgroup2fs."},
	36: {"New IP addresses with leading zeros, and CIDRs with host bits, are refused. Search your manifests for them."},
	37: {"On SELinux hosts, pods that share a volume under different labels no longer start. The controller manager's metric selinux_warning_controller_selinux_volume_conflict lists them."},
}

// manualOnOwnNodes holds where the operator runs the kubelets and the control plane.
var manualOnOwnNodes = map[uint][]string{
	23: {"If the scheduler has a --config file, it can no longer be v1beta1."},
	24: {"Take --network-plugin, the --cni-* flags and the other dockershim flags out of /var/lib/kubelet/kubeadm-flags.env and /etc/default/kubelet."},
	26: {"Take the logging flags other than -v and --vmodule off each kubelet."},
	27: {"Take --container-runtime off each kubelet."},
	28: {"If the scheduler has a --config file, it can no longer be v1beta2."},
	29: {"If the scheduler has a --config file, it must be v1."},
	34: {"Take --cloud-config off each kubelet.", "Static pods that refer to a Secret, ConfigMap or ServiceAccount are refused. Look through /etc/kubernetes/manifests."},
	35: {"Take --pod-infra-container-image out of /var/lib/kubelet/kubeadm-flags.env and /etc/default/kubelet."},
	37: {"Take cAdvisor's flags off each kubelet."},
	38: {"The kubelet refuses static pods that fail validation.", "OIDC signing keys of more than 4096 bits are refused."},
}

// leastExternalEtcd is MinExternalEtcdVersion in kubeadm's constants, at the minors that raise it.
var leastExternalEtcd = map[uint]string{28: "3.4.13", 31: "3.5.11", 34: "3.5.24"}

// firstPackaged is the oldest minor in the project's package repositories.
const firstPackaged = 24

func (p *planner) manualSteps(minor uint) []string {
	steps := append([]string{}, manualEverywhere[minor]...)
	if p.config == nil {
		return steps
	}
	steps = append(steps, manualOnOwnNodes[minor]...)
	if least, raised := leastExternalEtcd[minor]; raised && p.config.Etcd.External != nil {
		steps = append(steps, "The external etcd must be "+least+" or later.")
	}
	if minor < firstPackaged {
		steps = append(steps, "The Kubernetes package repositories start at 1.24. Install this release from your own mirror, or from its binaries.")
	}
	return steps
}
