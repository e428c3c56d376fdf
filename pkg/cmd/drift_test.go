package cmd

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/printer"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

type driftedField struct {
	Object string `json:"object"`
	Field  string `json:"field"`
}

func (d driftedField) is(f report.Finding) bool {
	return caseName(f.Object) == d.Object && strings.Contains(f.Field, d.Field)
}

type driftCase struct {
	Server     string         `json:"server"`
	Dropped    []driftedField `json:"dropped"`
	Changed    []driftedField `json:"changed"`
	NeverValid []driftedField `json:"never_valid"`
	NeverPrint []string       `json:"never_print"`
}

func TestRecordedDrift(t *testing.T) {
	eachCase(t, "drift", func(t *testing.T, folder string, recorded driftCase) {
		args := append([]string{"drift"}, offline(folder, recorded.Server)...)
		findings := reportOf(t, args...).Findings
		for kind, fields := range map[string][]driftedField{"warning field-dropped": recorded.Dropped, "note field-changed": recorded.Changed, "note field-dropped": recorded.NeverValid} {
			for _, wanted := range fields {
				at := slices.IndexFunc(findings, func(f report.Finding) bool { return wanted.is(f) && string(f.Severity)+" "+f.Rule == kind })
				if at < 0 {
					t.Fatalf("no %s for %+v among %+v", kind, wanted, findings)
				}
				findings = slices.Delete(findings, at, at+1)
			}
		}
		if len(findings) > 0 {
			t.Errorf("also found %+v", findings)
		}
		for _, format := range printer.Formats {
			stdout, stderr, _ := execute(append(args, "-o", string(format))...)
			if at := slices.IndexFunc(recorded.NeverPrint, func(secret string) bool { return strings.Contains(stdout+stderr, secret) }); at >= 0 {
				t.Errorf("-o %s has %q", format, recorded.NeverPrint[at])
			}
		}
	})
}
