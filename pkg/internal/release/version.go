package release

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
)

// Name gives "v1.34.3".
func Name(v *version.Version) string { return "v" + v.String() }

// Minor gives "1.34".
func Minor(v *version.Version) string { return fmt.Sprintf("%d.%d", v.Major(), v.Minor()) }

// Compare orders releases by their numbers alone. A vendor's suffix, such as -eks-1a2b, makes none older.
func Compare(a, b *version.Version) int {
	return cmp.Or(cmp.Compare(a.Major(), b.Major()), cmp.Compare(a.Minor(), b.Minor()), cmp.Compare(a.Patch(), b.Patch()))
}

// Range gives "1.20 to 1.38".
func Range() string {
	all := recordings()
	return Minor(all[0].version) + " to " + Minor(all[len(all)-1].version)
}

// Known reports whether there is data for the release's minor.
func Known(v *version.Version) bool {
	return slices.ContainsFunc(recordings(), func(r recording) bool { return r.version.Major() == v.Major() && r.version.Minor() == v.Minor() })
}

func unknown(v *version.Version) error {
	return fmt.Errorf("this build does not know Kubernetes %s: it knows %s", Minor(v), Range())
}

// Newest returns the newest known patch of release 1.minor.
func Newest(minor uint) (*version.Version, error) {
	var newest *version.Version
	candidates := Recorded()
	for _, name := range newestPatches() {
		candidates = append(candidates, version.MustParseSemantic(name))
	}
	for _, candidate := range candidates {
		if candidate.Minor() == minor && (newest == nil || newest.LessThan(candidate)) {
			newest = candidate
		}
	}
	if newest == nil || !Known(newest) {
		return nil, unknown(version.MajorMinor(1, minor))
	}
	return newest, nil
}

var versionPattern = regexp.MustCompile(`^v?\d{1,3}\.\d{1,3}(\.\d{1,4}([-+][0-9A-Za-z.+-]+)?)?$`)

// Parse reads 1.34, v1.34 or v1.34.3. A minor alone stands for its newest known patch.
func Parse(text string) (*version.Version, error) {
	parsed, err := version.Parse(text)
	switch {
	case err != nil || !versionPattern.MatchString(text):
		return nil, fmt.Errorf("%q is not a version such as 1.34 or v1.34.3; this build knows %s", text, Range())
	case !Known(parsed):
		return nil, unknown(parsed)
	case len(parsed.Components()) == 2:
		return Newest(parsed.Minor())
	default:
		return parsed, nil
	}
}
