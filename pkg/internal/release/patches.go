package release

import (
	"maps"
	"regexp"
	"slices"
)

// What changed within a minor. These few facts are typed, from the cmd/kubeadm source and the changelog of
// k8s.io/kubernetes at the releases named. A test holds them to the recorded ones.

// since maps a minor to the first patch with a change. Later minors have it from the start, and earlier ones never.
type since map[uint]uint

func (s since) covers(r *Release) bool {
	if patch, listed := s[r.Version.Minor()]; listed {
		return r.Version.Patch() >= patch
	}
	return r.Version.Minor() > slices.Max(slices.Collect(maps.Keys(s)))
}

// ChecksEtcdCorruption reports whether kubeadm turns on etcd's initial corruption check.
func (r *Release) ChecksEtcdCorruption() bool { return since{22: 10, 23: 7}.covers(r) }

// SetsPriority reports whether kubeadm spells out spec.priority.
func (r *Release) SetsPriority() bool { return since{25: 12, 26: 7}.covers(r) }

// ComparesDecoded reports whether kubeadm compares the old and new manifest as pods, and not as bytes.
func (r *Release) ComparesDecoded() bool { return since{24: 15, 25: 11, 26: 6, 27: 3}.covers(r) }

// KeepsArgOrder reports whether kubeadm puts extraArgs last, as written, instead of sorting them in.
func (r *Release) KeepsArgOrder() bool { return since{32: 12, 33: 8, 34: 4, 35: 1}.covers(r) }

// MovesRegistry reports whether kubeadm upgrade turns a stored k8s.gcr.io into registry.k8s.io.
func (r *Release) MovesRegistry() bool {
	return r.Version.Minor() <= 25 && since{22: 17, 23: 15, 24: 9}.covers(r)
}

// WritesDefaults reports whether kubeadm spells out default values in its manifests.
func (r *Release) WritesDefaults() bool { return r.Version.Minor() == 28 && r.Version.Patch() <= 2 }

// etcdBumps lists, for a minor, the patches at which kubeadm's etcd tag is known to be another than the recorded
// one. Between two entries it may have had further values.
var etcdBumps = map[uint]map[uint]string{
	22: {17: "3.5.6-0"},
	23: {14: "3.5.5-0", 17: "3.5.6-0"},
	24: {8: "3.5.5-0", 17: "3.5.6-0"},
	25: {4: "3.5.5-0", 15: "3.5.9-0"},
	26: {10: "3.5.9-0", 13: "3.5.10-0"},
	27: {7: "3.5.9-0", 10: "3.5.10-0", 16: "3.5.12-0"},
	28: {6: "3.5.10-0", 15: "3.5.15-0"},
	29: {15: "3.5.16-0"},
	30: {14: "3.5.15-0"},
	31: {14: "3.5.24-0"},
	32: {10: "3.5.24-0"},
	33: {6: "3.5.24-0"},
}

// EtcdTag returns the tag of the etcd image that kubeadm installs.
func (r *Release) EtcdTag() string {
	tags := map[uint]string{r.Recorded.Patch(): r.recordedEtcdTag()}
	maps.Copy(tags, etcdBumps[r.Version.Minor()])
	patches := slices.Sorted(maps.Keys(tags))
	at, exact := slices.BinarySearch(patches, r.Version.Patch())
	if !exact {
		at = max(at-1, 0)
	}
	return tags[patches[at]]
}

// InstallsEtcd reports whether some known patch of this minor, or of the one before, installs the tag.
func (r *Release) InstallsEtcd(tag string) bool {
	return slices.ContainsFunc([]*Release{r, r.Neighbour(-1)}, func(by *Release) bool {
		return by != nil && (by.recordedEtcdTag() == tag || slices.Contains(slices.Collect(maps.Values(etcdBumps[by.Version.Minor()])), tag))
	})
}

var etcdImage = regexp.MustCompile(`image: \S+/etcd:(\S+)`)

func (r *Release) recordedEtcdTag() string {
	return etcdImage.FindStringSubmatch(r.Kubeadm.Manifests["etcd"])[1]
}
