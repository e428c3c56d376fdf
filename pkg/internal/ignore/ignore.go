// Package ignore matches findings against the patterns of --ignore and --ignore-file.
package ignore

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Pattern is RULE[:KIND/[NAMESPACE/]NAME], where each part is a glob.
type Pattern struct{ rule, kind, namespace, name string }

// shortNames are those of kubectl api-resources, for the kinds that findings are mostly about.
var shortNames = map[string]string{
	"cj": "cronjob", "cm": "configmap", "deploy": "deployment", "ds": "daemonset", "no": "node", "pdb": "poddisruptionbudget",
	"po": "pod", "rc": "replicationcontroller", "rs": "replicaset", "sts": "statefulset", "svc": "service",
}

// Parse reads one pattern. It refuses one that matches none of the rule ids, since that is a typo.
func Parse(text string, ruleIDs []string) (Pattern, error) {
	rule, object, narrowed := strings.Cut(strings.TrimSpace(text), ":")
	pattern := Pattern{rule: rule, kind: "*", namespace: "*", name: "*"}
	switch parts := strings.Split(strings.TrimSpace(object), "/"); {
	case !narrowed, object == "*":
	case slices.Contains(parts, "") || len(parts) < 2 || len(parts) > 3:
		return Pattern{}, fmt.Errorf("%q is not of the form RULE[:KIND/[NAMESPACE/]NAME]", text)
	case len(parts) == 2:
		pattern.kind, pattern.name = parts[0], parts[1]
	default:
		pattern.kind, pattern.namespace, pattern.name = parts[0], parts[1], parts[2]
	}
	if pattern.kind = strings.ToLower(pattern.kind); shortNames[pattern.kind] != "" {
		pattern.kind = shortNames[pattern.kind]
	}
	for _, glob := range []string{pattern.rule, pattern.kind, pattern.namespace, pattern.name} {
		if _, err := path.Match(glob, ""); errors.Is(err, path.ErrBadPattern) {
			return Pattern{}, fmt.Errorf("%q has a malformed glob, %q", text, glob)
		}
	}
	if !slices.ContainsFunc(ruleIDs, func(id string) bool { return matches(rule, id) }) {
		return Pattern{}, fmt.Errorf("no rule is named %q: kubectl upgrade-check explain lists them", rule)
	}
	return pattern, nil
}

// ReadFile reads one pattern a line. Blank lines, and everything from a #, are passed over.
func ReadFile(name string, ruleIDs []string) ([]Pattern, error) {
	text, err := document.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var patterns []Pattern
	for i, line := range strings.Split(strings.ReplaceAll(string(text), "\r", "\n"), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" || line == "---" {
			continue
		}
		pattern, err := Parse(line, ruleIDs)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
		patterns = append(patterns, pattern)
	}
	return patterns, nil
}

// Matches reports whether the finding is to be ignored.
func (p Pattern) Matches(finding report.Finding) bool {
	object := finding.Object
	if !matches(p.rule, finding.Rule) || !matches(p.namespace, object.Namespace) || !matches(p.name, object.Name) {
		return false
	}
	kind := strings.ToLower(object.Kind)
	return matches(p.kind, kind) || p.kind == kind+"s" || p.kind == kind+"es"
}

func matches(glob, text string) bool {
	matched, _ := path.Match(glob, text) // Parse has checked the glob.
	return matched
}
