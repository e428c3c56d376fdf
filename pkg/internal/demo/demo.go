// Package demo embeds a small cluster that was recorded from a real control plane. make demo records it again.
package demo

import (
	"bytes"
	_ "embed"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/source"
)

var (
	//go:embed cluster.json.gz
	recording []byte
	//go:embed version.txt
	serverVersion string
)

// Source returns the recorded cluster.
func Source() source.Source {
	return source.Dump{Path: "the demo", Input: bytes.NewReader(recording), Complete: true, Version: version.MustParseSemantic(strings.TrimSpace(serverVersion))}
}
