package drift

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
)

// mutableSpec lists, for the kinds whose spec is otherwise fixed at creation, what may change. It is typed from
// the Validate...Update functions under pkg/apis in k8s.io/kubernetes v1.37.
var mutableSpec = map[string][]string{
	"Pod":                   {"spec.containers.image", "spec.initContainers.image", "spec.activeDeadlineSeconds", "spec.tolerations", "spec.schedulingGates"},
	"Job.batch":             {"spec.parallelism", "spec.activeDeadlineSeconds", "spec.backoffLimit", "spec.maxFailedIndexes", "spec.ttlSecondsAfterFinished", "spec.suspend", "spec.podReplacementPolicy", "spec.template.metadata"},
	"StatefulSet.apps":      {"spec.replicas", "spec.ordinals", "spec.template", "spec.updateStrategy", "spec.revisionHistoryLimit", "spec.persistentVolumeClaimRetentionPolicy", "spec.minReadySeconds"},
	"PersistentVolumeClaim": {"spec.resources", "spec.volumeAttributesClassName"},
}

func (o *liveObject) immutable(path field.Path) bool {
	names, kind := path.Names()+".", o.GroupKind().String()
	if mutable, fixed := mutableSpec[kind]; fixed {
		return path[0].Name == "spec" && !slices.ContainsFunc(mutable, func(prefix string) bool { return strings.HasPrefix(names, prefix+".") })
	}
	return o.Group == "apps" && strings.HasPrefix(names, "spec.selector.") || kind == "Service" && names == "spec.loadBalancerClass." ||
		o.Group == "" && o.content["immutable"] == true && path[0].Name != "metadata"
}

// kubectl returns a command that acts on this object.
func (o *liveObject) kubectl(words ...string) string {
	words = append(words, strings.TrimSuffix(strings.ToLower(o.Kind)+"."+o.Group, ".")+"/"+o.Meta.Name)
	if o.Meta.Namespace != "" {
		words = append(words, "--namespace="+o.Meta.Namespace)
	}
	return shell.Join(append([]string{"kubectl"}, words...)...)
}

// repair gives a sentence, and then on a line of its own the command.
func (o *liveObject) repair(v verdict, server *serving) string {
	advice, command := o.reapply(v)
	switch past := v.Past(); {
	case server.drops(o, v.difference) == "":
	case past.Until > 0 && past.Until <= server.minor:
		return "No later release has the field. Find what replaces it, and take it out of the manifest."
	case o.custom:
		advice = "First put the field back into the CustomResourceDefinition, which restores every object that was not written since. " + advice
	default:
		advice = "This server would drop it again: first upgrade, or open the feature gate. " + advice
	}
	return strings.TrimSpace(advice + "\n" + command)
}

func (o *liveObject) reapply(v verdict) (advice, command string) {
	const recreating = "The field cannot be changed, so the object must be deleted and made anew. Make sure that it can be, then:"
	fixed, from := o.immutable(v.path), v.from
	switch {
	case from.backup:
		return "Apply its manifest again. If there is none, the backup has the object as it was:", o.kubectl("edit")
	case from.release != nil:
		command = shell.Join("helm", "rollback", "--namespace="+from.release.Storage, "--", from.release.Name, strconv.Itoa(from.release.Revision))
		if fixed {
			return recreating, o.kubectl("delete") + " && " + command
		} else if o.custom {
			return "Have Helm replace it, since Helm 3 does not patch a custom resource back (in Helm 4, pass --server-side=true instead of --force):",
				strings.Replace(command, "rollback", "rollback --force", 1)
		}
		return "Have Helm apply the deployed revision again:", command
	case from.manager != "":
		command = shell.Join("kubectl", "apply", "--server-side", "--field-manager="+from.manager, "--filename=MANIFEST")
		if fixed {
			return recreating, o.kubectl("delete") + " && " + command
		}
		return "Apply its manifest again, or have " + from.manager + " do so:", command
	case from.kind != o.GroupVersionKind && !o.custom:
		return "Apply its manifest again, at " + o.GroupVersion().String() + ".", ""
	case fixed:
		return recreating, o.kubectl("apply", "view-last-applied") + " | kubectl replace --force --save-config --filename=-"
	default:
		return "Apply the recorded manifest again:", o.kubectl("apply", "view-last-applied") + " | kubectl apply --filename=-"
	}
}
