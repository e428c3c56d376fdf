package manifest

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
)

var flagRemoved = rule.Rule{
	ID:      "flag-removed",
	Summary: "A component would be given a flag that it no longer has",
	Why: "kubeadm copies extraArgs and patches into the new manifest unchecked. The new binary exits with \"unknown flag\", and the upgrade " +
		"waits for it, fails and rolls back. An etcd whose tag is pinned meets the same from the other side: kubeadm's newer flags.",
	Fix: "Take the flag out of the kubeadm-config ConfigMap, or of the patch, before that hop. For a pinned etcd, raise or remove imageTag.",
}

var featureGateRemoved = rule.Rule{
	ID:      "feature-gate-removed",
	Summary: "A feature gate is gone, or is locked to the other value",
	Why:     "A gate is locked when its feature becomes stable, and is removed a few releases later. A component refuses to start with either, and so does kubeadm with one of its own.",
	Fix:     "Take the gate out of --feature-gates, or of featureGates, before that hop.",
}

var admissionPluginRemoved = rule.Rule{
	ID:      "admission-plugin-removed",
	Summary: "The API server would be given an admission plugin that it no longer has",
	Why:     "The API server refuses to start when an unknown plugin is named, even among those to disable.",
	Fix:     "Replace what the plugin enforced, and take it out of the flag before that hop.",
}

// refusal is one reason for which a binary would not start.
type refusal struct {
	rule *rule.Rule
	flag string
	// item is the gate or plugin within the flag's value, if not the whole flag is refused.
	item   string
	reason string
	// doubtful is set where the data is not of that very binary, and a neighbour accepts it.
	doubtful bool
}

func (r refusal) subject() string {
	if r.item == "" {
		return "--" + r.flag
	}
	return r.item + " in --" + r.flag
}

// program is a binary, as far as it is known.
type program struct {
	name              string
	certain, possible release.Component
}

func programOf(component string, of *release.Release, image string) (program, bool) {
	if component == cluster.Etcd {
		tag := kubeadm.EtcdVersion(cluster.ImageTag(image))
		if tag == nil {
			return program{}, false
		}
		accepted, known := release.EtcdFlags(tag)
		return program{"etcd " + release.Minor(tag), release.Component{Flags: accepted}, release.Component{Flags: accepted}}, known
	}
	p := program{name: component + " " + of.String()}
	p.certain, p.possible = of.Component(component)
	return p, true
}

var pluginFlags = []string{"enable-admission-plugins", "disable-admission-plugins", "admission-control"}

func (p program) refusals(given flags) []refusal {
	var refused []refusal
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !p.certain.Flags.Has(name) {
			refused = append(refused, refusal{&flagRemoved, name, "", "has no such flag", p.possible.Flags.Has(name)})
			continue
		}
		for _, item := range given.items(name) {
			if name == "feature-gates" && len(p.certain.Gates) > 0 {
				refused = append(refused, p.gateRefusal(item)...)
			} else if slices.Contains(pluginFlags, name) && !p.certain.AdmissionPlugins.Has(item) {
				refused = append(refused, refusal{&admissionPluginRemoved, name, item, "has no such admission plugin", false})
			}
		}
	}
	return refused
}

func (p program) gateRefusal(item string) []refusal {
	gate, value, _ := strings.Cut(strings.TrimPrefix(item, "kube:"), "=")
	gate = strings.TrimSpace(gate)
	enabled, _ := strconv.ParseBool(strings.TrimSpace(value))
	switch {
	case !p.certain.Gates.Has(gate) && gate != "AllAlpha" && gate != "AllBeta":
		return []refusal{{&featureGateRemoved, "feature-gates", item, "has no such feature gate", p.possible.Gates.Has(gate)}}
	case enabled && p.certain.LockedOff.Has(gate), !enabled && p.certain.LockedOn.Has(gate):
		return []refusal{{&featureGateRemoved, "feature-gates", item, fmt.Sprintf("has that gate locked to %t", !enabled), false}}
	default:
		return nil
	}
}

// firstRefusals calls report for each refusal, at the first hop that has it.
func firstRefusals(component string, hops []rewrite, given func(*corev1.Pod) flags, report func(refusal, program, *release.Release)) {
	seen := map[string]bool{}
	for _, hop := range hops {
		binary, known := programOf(component, hop.release, container(hop.pod, component).Image)
		if !known {
			continue
		}
		for _, refused := range binary.refusals(given(hop.pod)) {
			if !seen[refused.subject()] {
				// What the next minor brings can have been ported back to a patch that was not recorded.
				if next := hop.release.Neighbour(1); next != nil && component != cluster.Etcd && release.Compare(hop.release.Version, hop.release.Recorded) > 0 {
					later, _ := programOf(component, next, "")
					refused.doubtful = refused.doubtful || !later.refuses(refused)
				}
				seen[refused.subject()] = !refused.doubtful
				report(refused, binary, hop.release)
			}
		}
	}
}

func (p program) refuses(r refusal) bool { return len(p.refusals(flags{r.flag: {r.item}})) > 0 }

func (f *forecast) checkFlags() {
	own := func(pod *corev1.Pod) flags { return flagsOf(container(pod, f.component)) }
	firstRefusals(f.component, f.rewrites, own, func(refused refusal, binary program, hop *release.Release) {
		given := func(arg kubeadm.Arg) bool { return strings.ReplaceAll(arg.Name, "_", "-") == refused.flag }
		unpatched, _ := f.render(hop, f.input.Config, nil) // Only a patch can fail.
		fix := fmt.Sprintf("Take %s out of the patches for %s.", refused.subject(), f.component)
		if slices.ContainsFunc(f.input.Config.Extras(f.component).Args.List, given) {
			fix = fmt.Sprintf("Take %s out of %s.extraArgs: %s", refused.subject(), kubeadm.Sections[f.component], editConfig)
		} else if _, builtIn := own(unpatched)[refused.flag]; builtIn {
			fix = fmt.Sprintf("kubeadm %s writes that flag itself. Raise or remove etcd.local.imageTag: %s", hop, editConfig)
		}
		f.findings.add(f.refusalDraft(refused, binary, hop).Fix("%s", fix))
	})
	for _, r := range f.rewrites {
		if _, known := programOf(f.component, r.release, container(r.pod, f.component).Image); !known {
			f.findings.add(rule.NotChecked.Unknown(f.object(), "The flags of the image %s are not known, so etcd's were not checked.",
				container(r.pod, f.component).Image).On(f.node.name).Fix("Compare them with that etcd's --help, or remove etcd.local.imageTag."))
			break
		}
	}
}

func (f *forecast) refusalDraft(refused refusal, binary program, hop *release.Release) rule.Draft {
	draft := refused.rule.Blocker(f.object(), "%s would not start: it is given %s, and %s.", binary.name, refused.subject(), refused.reason)
	if refused.doubtful {
		draft = refused.rule.Unknown(f.object(), "%s may not start: it is given %s, which only some of the releases around it accept, and it was not recorded itself.",
			binary.name, refused.subject())
	}
	path := field.Of("spec", "containers").Named(f.component).Member("command").Named("--" + refused.flag)
	if refused.item != "" {
		path = path.Named(strings.Split(refused.item, "=")[0])
	}
	return draft.On(f.node.name).At(path.String()).Before(hop.String())
}

// checkUnmanagedFlags assumes that whatever manages the pod carries its flags over. One that the running
// release lacks too is a vendor's own.
func (f *forecast) checkUnmanagedFlags(hops []*release.Release) {
	var same []rewrite
	for _, hop := range hops {
		same = append(same, rewrite{hop, f.pod})
	}
	running, _ := programOf(f.component, f.node.releaseOf(f.component, f.node.running), "")
	firstRefusals(f.component, same, func(pod *corev1.Pod) flags { return flagsOf(container(pod, f.component)) }, func(refused refusal, binary program, hop *release.Release) {
		if !running.refuses(refused) {
			f.findings.add(f.refusalDraft(refused, binary, hop).Fix("If it comes from your own settings, take %s out of them before upgrading to %s.", refused.subject(), hop))
		}
	})
}

// keepable returns what is left of an edited flag without all that a binary on the way refuses, and the first refusal.
func (f *forecast) keepable(edit setting) (kept setting, why string) {
	if edit.kind != flagSetting || edit.value == nil {
		return edit, ""
	}
	given := flags{edit.name: edit.values()}
	items := given.items(edit.name)
	firstRefusals(f.component, f.rewrites, func(*corev1.Pod) flags { return given }, func(refused refusal, binary program, _ *release.Release) {
		if !refused.doubtful {
			items = slices.DeleteFunc(items, func(item string) bool { return refused.item == "" || item == refused.item })
			if why == "" {
				why = fmt.Sprintf("%s refuses %s", binary.name, refused.subject())
			}
		}
	})
	if why != "" && len(items) == 0 {
		edit.value = nil
	} else if why != "" {
		edit.value = []string{strings.Join(items, ",")}
	}
	return edit, why
}
