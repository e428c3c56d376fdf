//go:build long

package printer

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The page's own policy would stop a script, so it is taken out: the escaping must hold by itself.
func TestABrowserShowsHostileTextAsText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.html")
	page := regexp.MustCompile(`<meta http-equiv.*>`).ReplaceAllString(render(t, hostileReport(), HTML, FullView), "")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	output, err := exec.CommandContext(t.Context(), "chromium", append(args, "--user-data-dir="+t.TempDir(), "file://"+path)...).Output()
	if dom := string(output); err != nil || !strings.Contains(dom, "<title>blocked: ") || strings.Contains(dom, "<script") || strings.Contains(dom, "<img") ||
		!strings.Contains(dom, `<li class="blocked"><b>&lt;script&gt;`) || !strings.Contains(dom, `<td class="added">`) {
		t.Errorf("%v\n%s", err, dom)
	}
}
