package drift

import (
	"bytes"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// holdsVerbatim reports whether an object has all of a manifest, spelt the same. Most do, and so need not be decoded.
func holdsVerbatim(live, applied []byte) bool { return holds(live, applied, 0) }

func holds(live, applied []byte, depth int) bool {
	switch {
	case bytes.Equal(live, applied):
		return true
	case len(live) == 0 || len(applied) == 0 || live[0] != applied[0] || depth > 64:
		return false
	case applied[0] == '{':
		return holdsMembers(live, applied, depth)
	case applied[0] != '[':
		return false
	}
	for wanted, present := document.Enter(applied), document.Enter(live); ; {
		if item, other := wanted.Item(), present.Item(); len(item) == 0 {
			return true
		} else if !holds(other, item, depth+1) {
			return false
		}
	}
}

func holdsMembers(live, applied []byte, depth int) bool {
	var few [16][2][]byte
	members, present, wanted := few[:0], document.Enter(live), document.Enter(applied)
	for name, value := present.Member(); len(value) > 0; name, value = present.Member() {
		members = append(members, [2][]byte{name, value})
	}
	at := 0 // Both are often sorted, so the search goes on from the last hit.
	for name, value := wanted.Member(); len(value) > 0; name, value = wanted.Member() {
		var other []byte
		for range members {
			if at = (at + 1) % len(members); bytes.Equal(members[at][0], name) {
				other = members[at][1]
				break
			}
		}
		ignored := string(value) == "null" || depth == 0 && isEnvelope(name)
		if !ignored && !holds(other, value, depth+1) {
			return false
		}
	}
	return true
}

// isEnvelope takes the quoted name of a top-level member, and reports whether applying it sets nothing.
func isEnvelope(name []byte) bool {
	return string(name) == `"apiVersion"` || string(name) == `"kind"` || string(name) == `"status"`
}
