package manifest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
)

// restartAnnotation changes the kubelet's hash where our patches would otherwise leave it the same, and stall.
const restartAnnotation = "upgrade-check/restart"

type draftPatch struct {
	name    string
	content field.Value
}

// operation is one step of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value string `json:"value,omitempty"`
}

// patchesFor returns what makes the first rewrite keep some edits. Flags get a JSON patch, since any other type
// would replace the whole command and freeze this release's flags.
func (f *forecast) patchesFor(edits []setting) []draftPatch {
	written := normal(f.rewrites[0].pod)
	var desired field.Value = field.From(written)
	var flagEdits []setting
	for _, edit := range edits {
		switch edit.kind {
		case flagSetting:
			flagEdits = append(flagEdits, edit)
		case imageSetting: // A patch would freeze the tag. Only imageRepository keeps this.
		case volumeSetting:
			for _, mount := range f.edits {
				if mount.kind == mountSetting && mount.name == edit.name {
					desired = mount.path.Set(desired, mount.value)
				}
			}
			fallthrough
		default:
			desired = edit.path.Set(desired, edit.value)
		}
	}
	// The tilde sorts these after the user's own patches. The JSON one is first, before a sidecar can shift indexes.
	var patches []draftPatch
	if operations := f.flagOperations(written, flagEdits); len(operations) > 0 {
		patches = append(patches, draftPatch{f.component + "~kept+json.yaml", operations})
	}
	var merge field.Object
	difference, err := strategicpatch.CreateTwoWayMergePatch([]byte(field.JSON(field.From(written))), []byte(field.JSON(desired)), corev1.Pod{})
	if err == nil && json.Unmarshal(difference, &merge) == nil && len(merge) > 0 { // The self-check reports a failure.
		f.keepOnlyContainerOrder(merge)
		patches = append(patches, draftPatch{f.component + "~kept+strategic.yaml", merge})
	}
	return patches
}

// keepOnlyContainerOrder drops the lists of this release's volumes and ports, which the next one need not have.
func (f *forecast) keepOnlyContainerOrder(value field.Value) {
	if object, isObject := value.(field.Object); isObject {
		maps.DeleteFunc(object, func(name string, member field.Value) bool {
			f.keepOnlyContainerOrder(member)
			return strings.HasPrefix(name, "$setElementOrder/") && (name != "$setElementOrder/containers" || len(member.(field.List)) == 1)
		})
	}
	for _, item := range field.Lookup[field.List](value) {
		f.keepOnlyContainerOrder(item)
	}
}

// flagOperations tests each flag before removing it by its index, so that a release in which it has moved refuses
// the patch instead of losing another flag.
func (f *forecast) flagOperations(written *corev1.Pod, edits []setting) []operation {
	main := container(written, f.component)
	command := fmt.Sprintf("/spec/containers/%d/command/", slices.IndexFunc(written.Spec.Containers, func(c corev1.Container) bool { return c.Name == main.Name }))
	var operations []operation
	for i, word := range slices.Backward(main.Command) {
		if name, _, isFlag := splitFlag(word); isFlag && slices.ContainsFunc(edits, func(edit setting) bool { return edit.name == name }) {
			operations = append(operations, operation{"test", fmt.Sprint(command, i), word}, operation{Op: "remove", Path: fmt.Sprint(command, i)})
		}
	}
	for _, edit := range edits {
		for _, value := range edit.values() {
			operations = append(operations, operation{"add", command + "-", kubeadm.Arg{Name: edit.name, Value: value}.String()})
		}
	}
	return operations
}

// keep returns the patch files that keep this component's edits, with remarks on what they cannot do.
func (f *forecast) keep() (files map[string]string, remarks []string, err error) {
	var edits []setting
	for _, edit := range f.edits {
		if kept, why := f.keepable(edit); f.loser(edit) == nil || why != "" && kept.value == nil {
			continue
		} else if edit.kind == imageSetting {
			remarks = append(remarks, fmt.Sprintf("No patch keeps the image repository of %s without freezing its version: set imageRepository.", f.component))
		} else {
			edits = append(edits, kept)
		}
	}
	if len(edits) == 0 {
		return nil, remarks, nil
	}
	drafts := f.patchesFor(edits)
	files, patches, err := f.withDrafts(drafts)
	if err != nil {
		return nil, nil, err
	}
	for i, hop := range f.rewrites {
		pod, err := f.render(hop.release, f.input.Config, patches)
		kept := err == nil && !slices.ContainsFunc(edits, func(edit setting) bool { return !settingsOf(pod, f.component).has(edit) })
		switch {
		case !kept && i == 0:
			return nil, nil, fmt.Errorf("no patch could be made that keeps the edits of %s on %s: put them into kubeadm-config", f.component, f.node.name)
		case !kept:
			return files, append(remarks, fmt.Sprintf("The patches for %s do not fit kubeadm %s: write them again before that hop.", f.component, hop.release)), nil
		case i == 0 && f.stallRisk(rewrite{hop.release, pod}) != noStall:
			marker := field.Of("metadata", "annotations", restartAnnotation).Set(nil, hop.release.String())
			if files, _, err = f.withDrafts(append(drafts, draftPatch{f.component + "~restart.yaml", marker})); err != nil {
				return nil, nil, err
			}
		}
	}
	return files, remarks, nil
}

// withDrafts names the drafts so that they follow every patch of the user's, and returns all patches in order.
func (f *forecast) withDrafts(drafts []draftPatch) (map[string]string, []kubeadm.Patch, error) {
	folder := ""
	for slices.ContainsFunc(f.input.Patches, func(own kubeadm.Patch) bool {
		return own.Target == f.component && comparePaths(own.Name, path.Join(folder, drafts[0].name)) >= 0
	}) && len(folder) < 64 {
		folder += cmp.Or(strings.Repeat("~", min(len(folder), 1)), "~kept")
	}
	files, patches := map[string]string{}, slices.Clone(f.input.Patches)
	for _, draft := range drafts {
		name, text := path.Join(folder, draft.name), field.YAML(draft.content)
		patch, err := kubeadm.NewPatch(name, []byte(text))
		if err != nil {
			return nil, nil, err
		}
		files[name], patches = text, append(patches, patch)
	}
	return files, patches, nil
}

// comparePaths orders as a walk of the folder does.
func comparePaths(a, b string) int {
	return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/"))
}

// Patches returns, by path, a --patches folder for each node: the user's own patches, and those that keep the
// node's hand edits.
func (r *Result) Patches() (files map[string]string, remarks []string, err error) {
	files = map[string]string{}
	for _, f := range r.forecasts {
		kept, said, err := f.keep()
		if err != nil {
			return nil, nil, err
		}
		for name, text := range kept {
			files[path.Join(f.node.name, name)] = text
		}
		for _, own := range f.input.Patches {
			if f.component == cluster.APIServer && own.Target != "" {
				files[path.Join(f.node.name, own.Name)] = string(own.Text)
			}
		}
		remarks = append(remarks, said...)
	}
	slices.Sort(remarks)
	return files, slices.Compact(remarks), nil
}
