package release

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
)

// Release is one version, with the facts of the nearest recorded patch of its minor.
type Release struct {
	Version *version.Version
	// Recorded is the release that the facts were taken from.
	Recorded *version.Version
	*Facts
}

// For looks a version up. It fails for an unknown minor.
func For(v *version.Version) (*Release, error) {
	distance := func(r recording) uint { return max(r.version.Patch(), v.Patch()) - min(r.version.Patch(), v.Patch()) }
	var nearest *recording
	for i, r := range recordings() {
		if r.version.Major() == v.Major() && r.version.Minor() == v.Minor() && (nearest == nil || distance(r) <= distance(*nearest)) {
			nearest = &recordings()[i]
		}
	}
	if nearest == nil {
		return nil, unknown(v)
	}
	return &Release{Version: v, Recorded: nearest.version, Facts: nearest.facts()}, nil
}

// String gives "v1.34.3".
func (r *Release) String() string { return Name(r.Version) }

// Exact reports whether the facts are of this very patch.
func (r *Release) Exact() bool { return Compare(r.Version, r.Recorded) == 0 }

// Provisional reports whether the facts are of a release candidate.
func (r *Release) Provisional() bool { return r.Recorded.PreRelease() != "" }

// Neighbour returns the recorded release that many minors later, or nil.
func (r *Release) Neighbour(minors int) *Release {
	for _, v := range Recorded() {
		if int(v.Minor())-int(r.Version.Minor()) == minors {
			found, _ := For(v) // It is recorded.
			return found
		}
	}
	return nil
}

// Lookalikes returns the releases whose kubeadm may have written the manifests of a node that runs this one.
// kubeadm's patch need not be the control plane's, and an unrecorded patch can lack what the minor gained, or
// have what was ported back to it.
func (r *Release) Lookalikes() []*Release {
	all := []*Release{r}
	newest, _ := Newest(r.Version.Minor()) // The minor is known.
	for _, v := range []*version.Version{r.Version.WithPatch(0), r.Recorded, newest} {
		all = append(all, &Release{Version: v, Recorded: r.Recorded, Facts: r.Facts})
	}
	switch order := Compare(r.Version, r.Recorded); {
	case order < 0:
		all = append(all, r.Neighbour(-1))
	case order > 0:
		all = append(all, r.Neighbour(1))
	}
	return slices.DeleteFunc(all, func(other *Release) bool { return other == nil })
}

// Component returns what a program accepts. If its binary could not be had, certain holds what both neighbouring
// minors accept, and possible what either does. Otherwise the two are the same.
func (r *Release) Component(name string) (certain, possible Component) {
	if own, recorded := r.Components[name]; recorded {
		return own, own
	}
	before, after := r.Neighbour(-1).Components[name], r.Neighbour(1).Components[name]
	// Gates come from one registry, so the API server's stand in.
	certain = r.Components["kube-apiserver"]
	possible = certain
	certain.Flags = slices.DeleteFunc(slices.Clone(before.Flags), func(flag string) bool { return !after.Flags.Has(flag) })
	possible.Flags, possible.Gates = NewWords(slices.Concat(before.Flags, after.Flags)...), NewWords(slices.Concat(certain.Gates, after.Gates)...)
	return certain, possible
}
