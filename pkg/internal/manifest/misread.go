package manifest

import (
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

var fileMisread = rule.Rule{
	ID:      "file-misread",
	Summary: "kubeadm or the kubelet would not read a file as this check did",
	Why: "This check reads files as people save them, and they do not: they refuse gzip, UTF-16 without a byte-order mark and some empty " +
		"documents, and see only the first document of any UTF-16 file. The prediction holds for the file once it is saved plainly.",
	Fix: "Save it as UTF-8, without empty documents.",
}

func checkMisread(options Options) findings {
	var found findings
	say := func(file, reader, what string) {
		if what != "" {
			found.add(fileMisread.Warning(report.Object{Kind: "File", Name: file}, "As it is saved, %s %s.", reader, what).In(file, 0).Fix("%s", fileMisread.Fix))
		}
	}
	for _, patch := range options.Patches {
		say(patch.Name, "kubeadm", patch.Misread)
	}
	if options.Config != nil {
		say("--kubeadm-config", "kubeadm", options.Config.Misread)
	}
	for _, files := range options.Files {
		for _, file := range files {
			if file.pod == nil {
				continue
			}
			// The kubelet takes the first document alone, and all that starts with a brace for JSON.
			converted, err := utilyaml.ToJSON(file.Raw)
			if object, _ := document.Identify(converted); err != nil || object.Kind != "Pod" {
				say(file.Name, "the kubelet", "finds no pod in it")
			}
		}
	}
	return found
}
