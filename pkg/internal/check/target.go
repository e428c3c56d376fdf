package check

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

// Target is where the user wants to go.
type Target struct {
	// To is nil for the next minor.
	To *version.Version
	// AnyPatch is set where only To's minor was given.
	AnyPatch bool
	Via      []*version.Version
}

// Aim works out the upgrade that the checks are about. It must succeed before any check that needs a target.
func (r *Run) Aim(target Target) error {
	servers := r.snapshot.APIServerVersions()
	if len(servers) == 0 {
		return errors.New("the snapshot does not show the cluster's version: pass --snapshot-version")
	}
	oldest, newest := servers[0], servers[len(servers)-1]
	underWay, to := newest.Minor() > oldest.Minor(), target.To
	switch {
	case underWay && (to == nil || target.AnyPatch && to.Minor() == newest.Minor()):
		to = newest
		r.Remark("The target is %s, which a control plane already runs. --to chooses another.", release.Name(to))
	case to == nil && !release.Known(oldest):
		to = oldest // NewUpgrade words the refusal.
	case to == nil:
		var err error
		if to, err = release.Newest(oldest.Minor() + 1); err != nil {
			return fmt.Errorf("the cluster runs %s, and %w", release.Name(oldest), err)
		}
		r.Remark("The target is the newest known patch of the next minor. --to chooses another.")
	case target.AnyPatch && to.Minor() == newest.Minor() && (release.Compare(to, newest) < 0 || len(r.snapshot.ControlPlanes()) == 0):
		to = newest // It is newer than any that this build knows, or a provider has chosen it.
	case to.Minor() < newest.Minor():
		oldest = newest
	}
	upgrade, err := release.NewUpgrade(oldest, to, append(slices.Clone(target.Via), newest)...)
	if err != nil {
		return err
	}
	for _, pin := range target.Via {
		if hop := upgrade.Entering(pin.Minor()); hop == nil || release.Compare(hop.Version, pin) != 0 {
			return fmt.Errorf("--via %s is not on the way from %s to %s, or another flag pins that minor", release.Name(pin), upgrade.From, upgrade.Target())
		}
	}
	if upgrade.Target().Provisional() {
		r.Remark("What is known of %s is provisional: it comes from %s.", release.Minor(to), release.Name(upgrade.Target().Recorded))
	}
	r.upgrade, r.report.From, r.report.To = upgrade, upgrade.From.String(), upgrade.Target().String()
	return nil
}

// AimWithoutCluster takes in every release up to the target, for files that may be meant for any.
func (r *Run) AimWithoutCluster(target Target, cause error) (err error) {
	r.withoutCluster = "the files were checked without a cluster: " + cause.Error()
	known := release.Recorded()
	if target.To == nil {
		target.To = known[len(known)-1]
		r.Remark("The target is the newest release that this build knows. --to chooses another.")
	}
	if r.upgrade, err = release.NewUpgrade(known[0].WithPatch(0), target.To); err == nil {
		r.report.To = r.upgrade.Target().String()
	}
	return err
}
