package manifest

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/kubeadm"
)

type settingKind int

const (
	otherSetting settingKind = iota
	flagSetting
	envSetting
	volumeSetting
	mountSetting
	imageSetting
)

// setting is the unit in which manifests are compared: a flag, a variable, a volume, or any other field.
type setting struct {
	kind settingKind
	name string
	path field.Path
	// value is nil where the manifest lacks the setting. That of a flag is its values, as a []string.
	value field.Value
}

// equal takes repeats of a flag in any order, since releases sort them differently.
func (s setting) equal(other setting) bool {
	ours, isFlag := s.value.([]string)
	if theirs, _ := other.value.([]string); isFlag {
		return slices.Equal(slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(theirs)))
	}
	return field.JSON(s.value) == field.JSON(other.value)
}

func (s setting) values() []string {
	values, _ := s.value.([]string)
	return values
}

// settings holds a manifest's settings by path.
type settings map[string]setting

func (s settings) add(kind settingKind, name string, path field.Path, value field.Value) {
	s[path.String()] = setting{kind, name, path, value}
}

func settingsOf(pod *corev1.Pod, component string) settings {
	pod = normal(pod)
	main, all := container(pod, component), settings{}
	at := field.Of("spec", "containers").Named(main.Name)
	for name, values := range flagsOf(main) {
		all.add(flagSetting, name, at.Member("command").Named("--"+name), values)
	}
	// The tag is the upgrade's to change, and kubeadm itself moves from the old registry.
	repository, _, _ := strings.Cut(main.Image, "@")
	repository = strings.TrimSuffix(repository, ":"+cluster.ImageTag(repository))
	all.add(imageSetting, "", at.Member("image"), strings.Replace(repository, kubeadm.OldRegistry+"/", kubeadm.Registry+"/", 1))
	main.Command, main.Args, main.Image = nil, nil, ""
	all.flatten(nil, field.From(pod), main.Name)
	return all
}

func (s settings) flatten(path field.Path, value field.Value, main string) {
	kinds := map[string]settingKind{"spec.containers.env": envSetting, "spec.volumes": volumeSetting, "spec.containers.volumeMounts": mountSetting}
	list, _ := value.(field.List)
	switch object, isObject := value.(field.Object); {
	case isObject:
		for name, member := range object {
			s.flatten(path.Member(name), member, main)
		}
	case path.Names() == "spec.containers" || kinds[path.Names()] != otherSetting:
		for _, item := range list {
			switch kind, name := kinds[path.Names()], field.Lookup[string](item, "name"); {
			case kind == otherSetting && name == main:
				s.flatten(path.Named(name), item, main)
			case kind == mountSetting:
				s.add(kind, name, path.Item(field.Key{Name: "mountPath", Value: field.Lookup[string](item, "mountPath")}), item)
			default:
				s.add(kind, name, path.Named(name), item)
			}
		}
	default:
		s.add(otherSetting, "", path, value)
	}
}

// differing returns, by path, the settings in which s differs from every one of the others. Those that s lacks
// have no value.
func (s settings) differing(others ...settings) []setting {
	all := settings{}
	for _, other := range others {
		maps.Copy(all, other)
	}
	maps.Copy(all, s)
	var different []setting
	for _, key := range slices.Sorted(maps.Keys(all)) {
		own := all[key]
		if own.value = s[key].value; !slices.ContainsFunc(others, func(other settings) bool { return own.equal(other[key]) }) {
			different = append(different, own)
		}
	}
	return different
}

// has reports whether the manifest agrees with a setting.
func (s settings) has(wanted setting) bool { return wanted.equal(s[wanted.path.String()]) }
