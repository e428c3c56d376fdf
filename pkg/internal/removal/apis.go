package removal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/prose"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/shell"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var apiRemoved = rule.Rule{
	ID:      "api-removed",
	Summary: "Something still uses an API version that the upgrade removes",
	Why: "Stored objects are safe: the server converts them, which is why kubectl get shows the new version whatever was applied. What breaks is " +
		"whoever sends the old one. The finding says which it is: a client calling now, a deploy that will fail next time, or a harmless leftover, " +
		"which is a note. So is an API that the running release has already removed.",
	Fix: "Change the manifest, chart or client to the new version, and deploy it before that hop.",
}

var apiDeprecated = rule.Rule{
	ID:      "api-deprecated",
	Summary: "Something uses an API version that a later release will remove",
	Why:     "The target still serves it, with a warning.",
	Fix:     "Move to the new version before the release that the finding names.",
}

// apiCheck judges the uses of APIs for one upgrade.
type apiCheck struct {
	snapshot *cluster.Snapshot
	upgrade  release.Upgrade
	// running is 0 where only files are checked.
	running uint
}

func (c apiCheck) removes(api release.API) bool {
	return c.running < api.Removed && api.Removed <= c.upgrade.Target().Version.Minor()
}

// requested returns what the server has counted of an API. Where the kind has no other version, this very check
// and the garbage collector ask for it, so the count shows nothing.
func (c apiCheck) requested(api release.API) (cluster.Requests, bool) {
	if _, replaceable := api.Successor(c.running); c.snapshot.Server.Metrics != nil && replaceable {
		for _, requests := range c.snapshot.Server.Metrics.Deprecated {
			if requests.APIVersion == api.APIVersion && requests.Resource == api.Resource {
				return requests, true
			}
		}
	}
	return cluster.Requests{}, false
}

// draft starts a finding by how the API stands to the upgrade. It returns false if that is of no concern.
func (c apiCheck) draft(api release.API, object report.Object, severity report.Severity, class, evidence string) (rule.Draft, bool) {
	name := api.APIVersion + " " + api.Kind
	switch {
	case c.removes(api):
		draft := apiRemoved.Say(severity, object, "%s: 1.%d removes %s, and %s.", class, api.Removed, name, evidence)
		if hop := c.upgrade.Entering(api.Removed); hop != nil {
			draft = draft.Before(hop.String())
		}
		return draft.At("apiVersion"), true
	case api.Removed <= c.running:
		return apiRemoved.Note(object, "Already removed: 1.%d removed %s, and %s. The upgrade does not change that.", api.Removed, name, evidence).At("apiVersion"), true
	default:
		return apiDeprecated.Note(object, "%s is deprecated since 1.%d and is to go in 1.%d, and %s.", name, api.Deprecated, api.Removed, evidence).At("apiVersion"),
			api.Deprecated > 0 && api.Deprecated <= c.upgrade.Target().Version.Minor()
	}
}

// moveTo names the version to use, as one that both sides of the hop serve where there is one.
func (c apiCheck) moveTo(api release.API) string {
	before := max(c.running, api.Removed-1)
	if next, found := api.Successor(min(before, c.upgrade.Target().Version.Minor())); found && c.running > 0 && !next.ServedBy(c.running) {
		return fmt.Sprintf("%s, which is served from 1.%d", next.APIVersion, next.Since)
	} else if found {
		return next.APIVersion
	} else if next, found := api.Successor(api.Removed); found {
		return fmt.Sprintf("%s, which is served from 1.%d", next.APIVersion, next.Since)
	}
	return ""
}

const (
	deployFails = "A deploy will fail"
	callingNow  = "A client is calling now"
	leftover    = "A harmless leftover"
)

func (c apiCheck) judge(u *use) (report.Finding, bool) {
	var evidence, fixes []string
	moveTo := c.moveTo(u.api)
	add := func(says, fix string) { evidence, fixes = append(evidence, says), append(fixes, fix) }
	for _, file := range u.files {
		add(file.Place()+" has it", "in that file")
	}
	if u.release != nil {
		add(fmt.Sprintf("revision %d of the Helm release %s has it", u.release.Revision, u.release), "in the chart, then run helm upgrade while the old version is served")
	}
	if u.annotation {
		add("the last kubectl apply used it", "in the manifest, and apply that")
	}
	if len(u.appliers) > 0 {
		add(prose.List(u.appliers)+" last applied it server-side at that version", "in the manifest, and apply that")
	}
	severity, class := report.Blocker, deployFails
	_, requested := c.requested(u.api)
	for _, w := range u.writes {
		evidence = append(evidence, fmt.Sprintf("%s wrote it at that version on %s", w.manager, w.at.UTC().Format(time.DateOnly)))
	}
	fix := fmt.Sprintf("Change the apiVersion to %s %s.", moveTo, strings.Join(slices.Compact(fixes), "; and "))
	switch {
	case len(fixes) > 0:
	case u.exists:
		class, evidence, fix = "It will be out of reach", append(evidence, "this object exists"), ""
	case requested && slices.ContainsFunc(u.writes, func(w write) bool { return !strings.HasPrefix(w.manager, "kubectl") }):
		class, fix = callingNow, fmt.Sprintf("Upgrade %s to a release that uses %s.", u.writes[0].manager, moveTo)
	default:
		severity, class = report.Note, leftover
		fix = fmt.Sprintf("Nothing: the stored object is converted. If %s is run again, it must use %s.", u.writes[0].manager, moveTo)
	}
	if requested {
		evidence = append(evidence, "the API server has had requests for it since it started")
	}
	if moveTo == "" {
		fix = "No version replaces it. Do without it, and delete it and its manifest before that hop:\n" + deletion(u)
	}
	draft, matters := c.draft(u.api, u.object, severity, class, prose.List(evidence))
	if len(u.files) > 0 {
		draft = draft.In(u.files[0].File, u.files[0].Line)
	}
	// A policy that merely exists is for feature-removed to report.
	return draft.Fix("%s", fix), matters && (len(fixes) > 0 || u.api.Kind != podSecurityPolicy)
}

func deletion(u *use) string {
	words := []string{"kubectl", "delete", strings.ToLower(u.api.Kind) + "." + u.api.GroupVersionKind().Group + "/" + u.object.Name}
	if u.object.Namespace != "" {
		words = append(words, "--namespace="+u.object.Namespace)
	}
	return shell.Join(words...)
}

// callers reports the requests that no object accounts for.
func (c apiCheck) callers(uses map[useKey]*use) []report.Finding {
	written := map[[2]string]bool{}
	for _, u := range uses {
		written[[2]string{u.api.APIVersion, u.api.Kind}] = true
	}
	var findings []report.Finding
	for _, api := range release.APIs() {
		requests, requested := c.requested(api)
		reads := slices.Contains(requests.Verbs, "LIST") || slices.Contains(requests.Verbs, "WATCH")
		writes := slices.ContainsFunc(requests.Verbs, func(verb string) bool { return verb != "GET" && verb != "LIST" && verb != "WATCH" })
		severity, class, evidence := report.Blocker, callingNow, "the API server has had requests for it since it started"
		switch {
		case !requested, !reads && written[[2]string{api.APIVersion, api.Kind}]:
			continue
		case !reads && writes && api.Resource != "" && !strings.HasSuffix(api.Kind, "Review"):
			severity, class, evidence = report.Note, leftover, "objects were written at it since the API server started, but none is any more"
		case api.GroupVersionKind().Group == "extensions":
			severity, class, evidence = report.Note, leftover, "it is being watched, as the garbage collector does"
		case len(requests.Verbs) > 0:
			evidence += " (" + strings.Join(requests.Verbs, ", ") + ")"
		}
		if draft, matters := c.draft(api, report.Object{APIVersion: api.APIVersion, Kind: api.Kind, Name: "*"}, severity, class, evidence); matters {
			findings = append(findings, draft.Fix("The metric names no caller: look in the audit log for the annotation k8s.io/removed-release, and move that client to %s. "+
				"The metric is cleared only when the API server restarts.", cmp.Or(c.moveTo(api), "another API")))
		}
	}
	return findings
}

// unread reports only what could have hidden the use of an API that this upgrade removes.
func (c apiCheck) unread(releases map[[2]string]bool) []report.Finding {
	const sought = "removed APIs"
	server := c.snapshot.Server
	removed := slices.DeleteFunc(slices.Clone(release.APIs()), func(api release.API) bool {
		return !c.removes(api) || len(server.Served) > 0 && api.ServedBy(c.running) && !slices.Contains(server.Served, api.APIVersion)
	})
	if len(removed) == 0 {
		return nil
	}
	findings := slices.DeleteFunc(rule.Unlisted(c.snapshot, sought), func(f report.Finding) bool {
		return f.Object.Kind != "List" && !slices.ContainsFunc(removed, func(api release.API) bool {
			return api.Kind == f.Object.Kind || f.Object.Kind == "APIService" && strings.HasSuffix(f.Object.Name, "."+api.GroupVersionKind().Group)
		})
	})
	if gap := server.MetricsGap; gap != nil {
		findings = append(findings, rule.NotChecked.Unknown(report.Object{Kind: "Metrics", Name: "apiserver"},
			"Clients that call removed APIs show only in the API server's metrics, which could not be read: %s.", gap.Reason).Fix("%s", gap.Fix))
	}
	for _, deployed := range c.snapshot.HelmReleases.All() {
		releases[[2]string{deployed.Namespace, deployed.Name}] = true
	}
	for name := range releases {
		if finding, unread := rule.UnreadRelease(c.snapshot, name[0], name[1], sought); unread {
			findings = append(findings, finding)
		}
	}
	return findings
}
