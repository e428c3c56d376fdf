package release

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"
)

//go:embed data
var data embed.FS

// read and load panic on a fault, since the files are built in and tests read them all.
func read(name string) []byte {
	text, err := data.ReadFile("data/" + name)
	if err != nil {
		panic(err)
	}
	return text
}

func load[T any](name string) T {
	var value T
	if err := yaml.UnmarshalStrict(read(name+".yaml"), &value); err != nil {
		panic(fmt.Sprintf("the built-in %s is unreadable: %v", name, err))
	}
	return value
}

// recording is a release that has a file of facts.
type recording struct {
	version *version.Version
	facts   func() *Facts
}

var recordings = sync.OnceValue(func() []recording {
	paths, _ := fs.Glob(data, "data/v1.*.yaml") // The pattern is valid.
	var all []recording
	for _, path := range paths {
		name := strings.TrimSuffix(strings.TrimPrefix(path, "data/"), ".yaml")
		all = append(all, recording{version.MustParseSemantic(name), sync.OnceValue(func() *Facts { return load[*Facts](name) })})
	}
	slices.SortFunc(all, func(a, b recording) int { return Compare(a.version, b.version) })
	return all
})

// Recorded lists the releases whose binaries the data comes from, oldest first.
func Recorded() []*version.Version {
	var versions []*version.Version
	for _, r := range recordings() {
		versions = append(versions, r.version)
	}
	return versions
}

// newestPatches holds the newest patch of each minor that the changelogs show.
var newestPatches = sync.OnceValue(func() Words { return load[Words]("patches") })

var etcdFlags = sync.OnceValue(func() map[string]Words { return load[map[string]Words]("etcd") })

// EtcdFlags returns the flags of an etcd version, and false if its minor is not known.
func EtcdFlags(etcd *version.Version) (Words, bool) {
	flags, known := etcdFlags()[Minor(etcd)]
	return flags, known
}
