package cmd

import (
	"fmt"
	"io"
	"os"

	"k8s.io/cli-runtime/pkg/printers"
)

// progress keeps one line up to date on a terminal, and writes nothing anywhere else.
type progress struct {
	out   io.Writer
	shown bool
}

func newProgress(out io.Writer) *progress {
	if !printers.IsTerminal(out) || os.Getenv("TERM") == "dumb" {
		out = io.Discard
	}
	return &progress{out: out}
}

const clearLine = "\r\x1b[K"

func (p *progress) show(done, total int) {
	p.shown = true
	fmt.Fprintf(p.out, clearLine+"Reading the cluster: %d of %d", done, total)
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.out, clearLine)
	}
}
