package release

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
)

// Upgrade is the way from one release to another.
type Upgrade struct {
	From *Release
	// Hops are the releases that it installs, one for each minor. Within one minor, it is the target alone.
	Hops []*Release
}

// NewUpgrade goes by the newest known patch of each minor on the way, unless one of via pins it.
func NewUpgrade(from, to *version.Version, via ...*version.Version) (Upgrade, error) {
	start, err := For(from)
	if err != nil {
		return Upgrade{}, fmt.Errorf("the cluster runs %s, and %w", Name(from), err)
	}
	if Compare(to, from) < 0 {
		return Upgrade{}, fmt.Errorf("%s is older than the running %s, and a downgrade is not supported; this build knows %s", Name(to), Name(from), Range())
	}
	upgrade := Upgrade{From: start}
	for minor := min(from.Minor()+1, to.Minor()); minor <= to.Minor(); minor++ {
		stop, err := Newest(minor)
		if err != nil {
			return Upgrade{}, err
		}
		if pinned := slices.IndexFunc(via, func(v *version.Version) bool { return v.Minor() == minor }); minor == to.Minor() {
			stop = to
		} else if pinned >= 0 {
			stop = via[pinned]
		}
		hop, err := For(stop)
		if err != nil {
			return Upgrade{}, err
		}
		upgrade.Hops = append(upgrade.Hops, hop)
	}
	return upgrade, nil
}

// Target is the last hop.
func (u Upgrade) Target() *Release { return u.Hops[len(u.Hops)-1] }

// After returns the hops that are still ahead of something that runs a release. If the upgrade goes nowhere, it
// is kubeadm run again at the same version, which is ahead of everything.
func (u Upgrade) After(running *Release) []*Release {
	if Compare(u.From.Version, u.Target().Version) == 0 {
		return u.Hops
	}
	return slices.DeleteFunc(slices.Clone(u.Hops), func(hop *Release) bool { return Compare(hop.Version, running.Version) <= 0 })
}

// Entering returns the hop that brings release 1.minor, or nil if the upgrade does not cross into it.
func (u Upgrade) Entering(minor uint) *Release {
	for _, hop := range u.Hops {
		if hop.Version.Minor() == minor && u.From.Version.Minor() < minor {
			return hop
		}
	}
	return nil
}
