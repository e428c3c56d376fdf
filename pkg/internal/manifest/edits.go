package manifest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var editLost = rule.Rule{
	ID:      "edit-lost",
	Summary: "A hand edit of a control-plane manifest is wiped",
	Why: "kubeadm upgrade writes each manifest anew from the kubeadm-config ConfigMap and from --patches. Whatever was typed into " +
		"/etc/kubernetes/manifests, such as audit or OIDC flags, is gone without a word. It is a warning where the new release refuses the " +
		"flag anyway, and a note where kubeadm-config holds a setting that the manifest does not have yet.",
	Fix: "Put the setting into kubeadm-config, or have diff --write-patches write a folder for kubeadm's --patches. " +
		"Patches are not stored in the cluster: if you already use some, pass them to diff with --patches.",
}

var controlPlanesDiffer = rule.Rule{
	ID:      "control-planes-differ",
	Summary: "The control planes do not have the same hand edits",
	Why:     "A request gets a different answer depending on which control plane it reaches, and no one configuration keeps both.",
	Fix:     "Decide which setting is right, and put it into kubeadm-config, which all control planes share.",
}

const editConfig = "kubectl -n kube-system edit configmap kubeadm-config"

func (s setting) String() string {
	switch s.kind {
	case flagSetting:
		return "--" + s.name
	case envSetting:
		return "the variable " + s.name
	case volumeSetting:
		return "the volume " + s.name
	case mountSetting:
		return "the mount of " + s.name
	case imageSetting:
		return "the image"
	default:
		return s.path.String()
	}
}

// spelled gives the setting with its value.
func (s setting) spelled() string {
	switch s.kind {
	case flagSetting:
		return s.String() + "=" + strings.Join(s.values(), " "+s.String()+"=")
	case envSetting, volumeSetting, mountSetting:
		return s.String()
	default:
		return s.String() + ": " + field.Text(s.value)
	}
}

// loss words what becomes of a setting, given the one that takes its place.
func loss(before, after setting) string {
	switch {
	case before.value == nil:
		return fmt.Sprintf("puts back %s, which was removed by hand", after.spelled())
	case after.value == nil:
		return fmt.Sprintf("drops %s, which was added by hand", before.spelled())
	case before.spelled() == after.spelled():
		return fmt.Sprintf("resets %s, which was changed by hand", before)
	default:
		return fmt.Sprintf("replaces %s, which was set by hand, with %s", before.spelled(), after.spelled())
	}
}

// standsForItself is false for a mount that is reported with its volume.
func standsForItself(s setting, among []setting) bool {
	return s.kind != mountSetting || !slices.ContainsFunc(among, func(other setting) bool { return other.kind == volumeSetting && other.name == s.name })
}

func (f *forecast) checkEdits() {
	lost := slices.DeleteFunc(slices.Clone(f.edits), func(edit setting) bool { return f.loser(edit) == nil })
	for _, edit := range lost {
		if !standsForItself(edit, lost) {
			continue
		}
		hop := f.loser(edit)
		written := f.rewrites[slices.IndexFunc(f.rewrites, func(r rewrite) bool { return r.release == hop })].pod
		message := fmt.Sprintf("kubeadm %s %s.", hop, loss(edit, settingsOf(written, f.component)[edit.path.String()]))
		severity, fix := report.Blocker, f.keeping(edit)
		if kept, why := f.keepable(edit); why != "" && kept.value == nil {
			severity, fix = report.Warning, "Make sure that nothing depends on it, and take it out of the manifest."
			message += " It cannot be kept: " + why + "."
		} else if why != "" {
			message, fix = message+" Only a part can be kept: "+why+".", f.keeping(kept)
		}
		f.findings.add(editLost.Say(severity, f.object(), "%s", message).On(f.node.name).At(edit.path.String()).Before(hop.String()).Fix("%s", fix))
	}
	for _, absent := range f.pending {
		if hop := f.loser(absent); hop != nil && standsForItself(absent, f.pending) {
			f.findings.add(editLost.Note(f.object(), "kubeadm-config sets %s, and the manifest does not follow it. kubeadm %s will apply it.", absent, hop).
				On(f.node.name).At(absent.path.String()).Before(hop.String()).Fix("If that is not wanted, take it out: %s", editConfig))
		}
	}
}

// keeping says how to keep an edit: by configuration where that can hold it, and otherwise by a patch.
func (f *forecast) keeping(edit setting) string {
	advice := "diff --write-patches DIR writes the patch for you."
	if len(f.input.Patches) == 0 {
		advice = "If a patch put it there, pass that folder with --patches. Otherwise " + advice
	}
	if entry := f.configEntry(edit); entry != "" {
		return fmt.Sprintf("Add to %s (%s), under %s\n%s", kubeadm.ConfigKey, editConfig, entry, advice)
	}
	var lines []string
	for _, patch := range f.patchesFor([]setting{edit}) {
		lines = append(lines, fmt.Sprintf("Pass kubeadm --patches a folder with %s: %s", patch.name, field.JSON(patch.content)))
	}
	return strings.Join(append(lines, advice), "\n")
}

// configEntry returns the place and the text that kubeadm-config needs, in the form of the version that it has.
func (f *forecast) configEntry(edit setting) string {
	section, listed := kubeadm.Sections[f.component], f.input.Config.ListsArgs()
	var entries []string
	switch {
	case edit.value == nil:
	case edit.kind == flagSetting && listed:
		for _, value := range edit.values() {
			entries = append(entries, fmt.Sprintf("- {name: %s, value: %s}", edit.name, field.JSON(value)))
		}
		return section + ".extraArgs:\n  " + strings.Join(entries, "\n  ")
	case edit.kind == flagSetting && len(edit.values()) == 1:
		return fmt.Sprintf("%s.extraArgs:\n  %s: %s", section, edit.name, field.JSON(edit.values()[0]))
	case edit.kind == envSetting && listed:
		return fmt.Sprintf("%s.extraEnvs:\n  - %s", section, field.JSON(edit.value))
	case edit.kind == imageSetting && f.component == cluster.Etcd:
		return section + ":\n  imageRepository: " + field.JSON(path.Dir(field.Text(edit.value)))
	case edit.kind == imageSetting:
		return "its top level:\n  imageRepository: " + field.JSON(path.Dir(field.Text(edit.value)))
	case edit.kind == volumeSetting && f.component != cluster.Etcd:
		if mount, simple := f.simpleMount(edit); simple {
			return fmt.Sprintf("%s.extraVolumes:\n  - %s", section, field.JSON(mount))
		}
	}
	return ""
}

// simpleMount returns a hostPath volume that is mounted once and whole, which is all that extraVolumes can say.
func (f *forecast) simpleMount(volume setting) (mount kubeadm.Mount, simple bool) {
	mount = kubeadm.Mount{Name: volume.name, HostPath: field.Lookup[string](volume.value, "hostPath", "path")}
	for _, v := range f.pod.Spec.Volumes {
		if v.Name == volume.name && v.HostPath != nil && v.HostPath.Type != nil {
			mount.PathType = *v.HostPath.Type
		}
	}
	uses := 0
	for _, m := range container(f.pod, f.component).VolumeMounts {
		if m.Name == volume.name {
			mount.MountPath, mount.ReadOnly, uses = m.MountPath, m.ReadOnly, uses+1
			simple = m.SubPath == "" && m.MountPropagation == nil
		}
	}
	return mount, simple && uses == 1 && mount.HostPath != ""
}

// checkAgreement compares the edits of one component across nodes.
func checkAgreement(forecasts []*forecast) findings {
	holders, order := map[string][]string{}, []setting(nil)
	for _, f := range forecasts {
		own := strings.NewReplacer(f.input.Host.Address, "ADDRESS", f.node.name, "NODE")
		for _, edit := range f.edits {
			key := edit.path.String() + "=" + own.Replace(field.JSON(edit.value))
			if holders[key] = append(holders[key], f.node.name); len(holders[key]) == 1 && standsForItself(edit, f.edits) {
				edit.value = key
				order = append(order, edit)
			}
		}
	}
	var found findings
	reported := map[string]bool{}
	for _, edit := range order {
		nodes := holders[field.Text(edit.value)]
		if len(nodes) == len(forecasts) || reported[edit.path.String()] {
			continue
		}
		reported[edit.path.String()] = true
		found.add(controlPlanesDiffer.Warning(forecasts[0].object(), "The hand edit of %s on %s is not the same on the other %s.",
			edit, prose.List(nodes), prose.Count(len(forecasts)-len(nodes), "control plane")).At(edit.path.String()).
			Fix("Decide which is right, and put it into %s: %s", kubeadm.ConfigKey, editConfig))
	}
	return found
}
