package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// packager is how a node installs programs.
type packager int

const (
	byHand packager = iota
	apt
	dnf
)

var (
	debianFamily = regexp.MustCompile(`(?i)ubuntu|debian|raspbian|armbian`)
	redHatFamily = regexp.MustCompile(`(?i)red hat|rhel|centos|rocky|alma|fedora|oracle|amazon linux|euler`)
)

func (p *planner) packagerOf(node string) packager {
	switch image := p.snapshot.Nodes.Get("", node).Status.NodeInfo.OSImage; {
	case strings.Contains(image, "CoreOS"):
		return byHand
	case debianFamily.MatchString(image):
		return apt
	case redHatFamily.MatchString(image):
		return dnf
	default:
		return byHand
	}
}

func (k packager) repository(to *version.Version) []string {
	file := map[packager]string{apt: "/etc/apt/sources.list.d/kubernetes.list", dnf: "/etc/yum.repos.d/kubernetes.repo"}[k]
	if file == "" || to.Minor() < firstPackaged {
		return nil
	}
	return []string{fmt.Sprintf(`sudo sed -i -E 's#/stable:/v1\.[0-9]+/#/stable:/v%s/#' %s`, release.Minor(to), file)}
}

func (k packager) install(to *version.Version, packages ...string) string {
	pinned := func(separator string) string {
		var all []string
		for _, name := range packages {
			all = append(all, name+separator+strings.ReplaceAll(to.String(), "-", "~")+"-*")
		}
		return shell.Join(all...)
	}
	switch names := strings.Join(packages, " "); k {
	case apt:
		return fmt.Sprintf("sudo apt-mark unhold %s && sudo apt-get update && sudo apt-get install -y %s && sudo apt-mark hold %[1]s", names, pinned("="))
	case dnf:
		return "sudo dnf install -y --setopt=disable_excludes=kubernetes " + pinned("-")
	default:
		return fmt.Sprintf("# Install %s %s in this operating system's own way.", strings.Join(packages, " and "), release.Name(to))
	}
}

// kubectl keeps a name from being taken for a flag.
func kubectl(verb string, nodes []string, flags ...string) string {
	if slices.ContainsFunc(nodes, func(name string) bool { return strings.HasPrefix(name, "-") }) {
		return shell.Join(slices.Concat([]string{"kubectl", verb}, flags, []string{"--"}, nodes)...)
	}
	return shell.Join(slices.Concat([]string{"kubectl", verb}, nodes, flags)...)
}

// commands lists a step's commands, with comments that say where each runs.
func (p *planner) commands(g goal, step report.Step, onlyKubelet bool) []string {
	const here = "# From here:"
	drains := []string{here}
	if len(step.Nodes) > 1 { // Otherwise one node's pods would move to the next.
		drains = append(drains, kubectl("cordon", step.Nodes))
	}
	for _, node := range step.Nodes {
		drains = append(drains, kubectl("drain", []string{node}, "--ignore-daemonsets", "--delete-emptydir-data", "--force"))
	}
	uncordon := kubectl("uncordon", step.Nodes)
	if p.config == nil {
		return append(drains, fmt.Sprintf("# Upgrade or replace %s, to %s, with your provider's or distribution's tool.", shell.Join(step.Nodes...), release.Minor(g.version)), uncordon)
	}
	var before, after []string
	for _, k := range []packager{apt, dnf, byHand} {
		nodes := slices.DeleteFunc(slices.Clone(step.Nodes), func(node string) bool { return p.packagerOf(node) != k })
		if len(nodes) == 0 {
			continue
		}
		on := []string{"# On " + shell.Join(nodes...) + ":"}
		if after = append(after, on...); onlyKubelet {
			after = append(after, k.repository(g.version)...)
		} else {
			before = slices.Concat(before, on, k.repository(g.version), []string{k.install(g.version, "kubeadm")}, p.kubeadm(g, step.Action))
		}
		after = append(after, k.install(g.version, "kubelet", "kubectl"), "sudo systemctl daemon-reload && sudo systemctl restart kubelet")
	}
	return slices.Concat(before, drains, after, []string{here, uncordon})
}

func (p *planner) kubeadm(g goal, action report.Action) []string {
	var flags string
	if p.options.Patches != "" {
		flags = " --patches " + shell.Quote(p.options.Patches)
		if g.version.Minor() < 22 {
			flags = strings.Replace(flags, "--", "--experimental-", 1)
		}
	}
	if action != report.UpgradeApply {
		return []string{"sudo kubeadm upgrade node" + flags}
	}
	if g.version.PreRelease() != "" {
		flags += " --allow-release-candidate-upgrades"
	}
	name := shell.Quote(release.Name(g.version))
	return []string{"sudo kubeadm upgrade plan " + name, "sudo kubeadm upgrade apply " + name + flags}
}
