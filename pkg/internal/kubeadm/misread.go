package kubeadm

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	utilyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// splitDocuments returns each YAML document as JSON. Like kubeadm, it looks for separators among the bytes as they
// are, and so finds none in UTF-16.
func splitDocuments(data []byte, isPatch bool) ([][]byte, error) {
	var documents [][]byte
	reader := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(data)))
	for {
		part, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return documents, nil
		} else if isPatch {
			part = bytes.TrimSpace(part)
		}
		if err == nil {
			part, err = document.ToJSON(part)
		}
		if err != nil {
			return documents, err
		}
		documents = append(documents, part)
	}
}

func isEmpty(json []byte) bool { return string(json) == "null" }

// misreading says what kubeadm makes of a file that we read as the clean text, or nothing if it reads the same.
func misreading(raw, clean []byte, isPatch bool) string {
	ours, _ := splitDocuments(clean, isPatch) // The caller has read it.
	theirs, err := splitDocuments(raw, isPatch)
	switch {
	case err != nil:
		return "refuses it, since it is not plain UTF-8 YAML"
	case !isPatch && slices.ContainsFunc(theirs, isEmpty):
		return "refuses it, since one of its documents is empty"
	case len(bytes.TrimSpace(raw)) == 0:
		return "passes it over, since it is empty"
	case len(slices.DeleteFunc(theirs, isEmpty)) < len(slices.DeleteFunc(ours, isEmpty)):
		return "reads only its first document, since it is UTF-16 or has no line feeds"
	default:
		return ""
	}
}
