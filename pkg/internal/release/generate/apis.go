package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	runtimeschema "k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	apiversion "k8s.io/apimachinery/pkg/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

const swaggerFile = "api/openapi-spec/swagger.json"

type apiTable map[runtimeschema.GroupVersionKind]*release.API

func (t apiTable) entry(kind runtimeschema.GroupVersionKind) *release.API {
	if t[kind] == nil {
		t[kind] = &release.API{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}
	}
	return t[kind]
}

// writeAPIs takes what a release can serve from its OpenAPI document, and the dates from its types. The types'
// forecasts often slip, so they count only for what is not yet seen to be gone.
func writeAPIs(all []*version.Version) error {
	table, lastServed := apiTable{}, map[runtimeschema.GroupVersionKind]uint{}
	for _, v := range all {
		source, err := sourceOf(v)
		if err != nil {
			return err
		}
		if err := errors.Join(table.readPaths(source, v, lastServed), table.readShortNames(source), table.readLifecycles(v)); err != nil {
			return err
		}
	}
	// A real 1.20 serves this behind its gate, though its OpenAPI document leaves it out.
	table.entry(runtimeschema.FromAPIVersionAndKind("storage.k8s.io/v1alpha1", "CSIStorageCapacity")).Since = 20
	oldest, newest := all[0].Minor(), all[len(all)-1].Minor()
	for kind, api := range table {
		switch last, served := lastServed[kind]; {
		case !served && (api.Removed == 0 || api.Removed > oldest || notResource.MatchString(kind.Kind)):
			delete(table, kind)
		case served && last < newest:
			api.Removed = last + 1
		case served && api.Removed > 0:
			api.Removed = max(api.Removed, newest+1)
		}
		if api.Removed > 0 && api.Deprecated >= api.Removed {
			api.Deprecated = 0
		}
	}
	var lines []string
	for kind, api := range table {
		api.Replacement = table.replacement(kind)
		line, err := json.Marshal(api)
		if err != nil {
			return err
		}
		lines = append(lines, string(line))
	}
	return writeLines("apis.json", "[", lines, "]")
}

var notResource = regexp.MustCompile(`(List|Options|Rollback|^Scale)$`)

// replacement prefers what the types name, and otherwise takes the next version of the kind that outlives it.
func (t apiTable) replacement(kind runtimeschema.GroupVersionKind) string {
	api := t[kind]
	if api.Removed == 0 {
		return ""
	} else if api.Replacement != "" && t[runtimeschema.FromAPIVersionAndKind(api.Replacement, kind.Kind)] != nil {
		return api.Replacement
	}
	later := slices.DeleteFunc(slices.Collect(maps.Keys(t)), func(other runtimeschema.GroupVersionKind) bool {
		return other.GroupKind() != kind.GroupKind() || apiversion.CompareKubeAwareVersionStrings(other.Version, kind.Version) <= 0 ||
			t[other].Removed > 0 && t[other].Removed <= api.Removed
	})
	if len(later) == 0 {
		return ""
	}
	return slices.MinFunc(later, func(a, b runtimeschema.GroupVersionKind) int {
		return apiversion.CompareKubeAwareVersionStrings(a.Version, b.Version)
	}).GroupVersion().String()
}

var collectionPath = regexp.MustCompile(`^/(?:api|apis/[^/]+)/[^/]+(/namespaces/\{namespace\})?/(\w+)$`)

func (t apiTable) readPaths(source fs.FS, v *version.Version, lastServed map[runtimeschema.GroupVersionKind]uint) error {
	type operation struct {
		Kind *schema.Kind `json:"x-kubernetes-group-version-kind"`
	}
	var swagger struct {
		Paths map[string]struct{ Get, Post operation }
	}
	if err := readJSON(source, swaggerFile, &swagger); err != nil {
		return err
	}
	for route, operations := range swagger.Paths {
		if parts, named := collectionPath.FindStringSubmatch(route), cmp.Or(operations.Post.Kind, operations.Get.Kind); parts != nil && named != nil {
			kind := runtimeschema.GroupVersionKind(*named)
			api := t.entry(kind)
			api.Resource, api.Namespaced, api.Since, lastServed[kind] = parts[2], api.Namespaced || parts[1] != "", cmp.Or(api.Since, v.Minor()), v.Minor()
		}
	}
	return nil
}

func readJSON[T any](source fs.FS, name string, into *T) error {
	data, err := fs.ReadFile(source, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (t apiTable) readShortNames(source fs.FS) error {
	var groups discoveryv2.APIGroupDiscoveryList
	var core struct {
		Resources []struct {
			Name       string
			ShortNames []string
		}
	}
	err := errors.Join(readJSON(source, "api/discovery/aggregated_v2.json", &groups), readJSON(source, "api/discovery/api__v1.json", &core))
	if errors.Is(err, fs.ErrNotExist) { // Older releases ship no discovery documents.
		return nil
	}
	names := map[runtimeschema.GroupResource][]string{}
	for _, resource := range core.Resources {
		names[runtimeschema.GroupResource{Resource: resource.Name}] = resource.ShortNames
	}
	for _, group := range groups.Items {
		for _, served := range group.Versions {
			for _, resource := range served.Resources {
				names[runtimeschema.GroupResource{Group: group.Name, Resource: resource.Resource}] = resource.ShortNames
			}
		}
	}
	for kind, api := range t {
		api.ShortNames = release.NewWords(append(api.ShortNames, names[runtimeschema.GroupResource{Group: kind.Group, Resource: api.Resource}]...)...)
	}
	return err
}

var (
	groupName          = regexp.MustCompile(`GroupName = "([\w.]*)"`)
	lifecycleDate      = regexp.MustCompile(`func \(in \*(\w+)\) APILifecycle(Deprecated|Removed)\(\).*\n\treturn 1, (\d+)`)
	lifecycleSuccessor = regexp.MustCompile(`func \(in \*(\w+)\) APILifecycleReplacement\(\).*\n.*Group: "([\w.]*)", Version: "(\w+)"`)
)

// stagingModule returns a module that is published from a release's staging folder.
func stagingModule(name string, v *version.Version) (fs.FS, error) {
	module, err := tools.Download("k8s.io/"+name, "v0"+strings.TrimPrefix(v.String(), "1"))
	return os.DirFS(module.Dir), err
}

func (t apiTable) readLifecycles(v *version.Version) error {
	for name, folders := range map[string]string{"api": "*/*", "apiextensions-apiserver": "pkg/apis/*/*", "kube-aggregator": "pkg/apis/*/*"} {
		source, err := stagingModule(name, v)
		if err != nil {
			return err
		}
		files, _ := fs.Glob(source, folders+"/zz_generated.prerelease-lifecycle.go") // The pattern is valid.
		for _, file := range files {
			text, err1 := fs.ReadFile(source, file)
			register, err2 := fs.ReadFile(source, path.Join(path.Dir(file), "register.go"))
			if err := errors.Join(err1, err2); err != nil {
				return err
			}
			group := runtimeschema.GroupVersion{Group: strings.Join(matches(groupName, string(register)), ""), Version: path.Base(path.Dir(file))}
			for _, match := range lifecycleDate.FindAllStringSubmatch(string(text), -1) {
				minor, _ := strconv.ParseUint(match[3], 10, 16) // It is digits.
				api := t.entry(group.WithKind(match[1]))
				*map[string]*uint{"Deprecated": &api.Deprecated, "Removed": &api.Removed}[match[2]] = uint(minor)
			}
			for _, match := range lifecycleSuccessor.FindAllStringSubmatch(string(text), -1) {
				t.entry(group.WithKind(match[1])).Replacement = runtimeschema.GroupVersion{Group: match[2], Version: match[3]}.String()
			}
		}
	}
	return nil
}

// writeLines writes JSON with an entry on each line, sorted, so that a new release makes a readable diff.
func writeLines(name, open string, lines []string, end string) error {
	slices.Sort(lines)
	return os.WriteFile(path.Join(dataFolder, name), []byte(open+"\n"+strings.Join(lines, ",\n")+"\n"+end+"\n"), 0o600)
}
