package shell

import (
	"os/exec"
	"testing"
)

func TestTheShellGetsEachWordBack(t *testing.T) {
	for _, word := range []string{"plain-1.2", "", "a b", "it's", "$(echo x)", "`echo x`", "a;b|c&d", "*", "~", `\"`, "#x", "{a,b}", "!!"} {
		printed, err := exec.Command("sh", "-c", "printf '[%s]' "+Quote(word)).Output()
		if err != nil || string(printed) != "["+word+"]" {
			t.Errorf("%q came back as %q, %v", word, printed, err)
		}
	}
	if got := Quote("it's\n$(x)"); got != `$'it\x27s\x0a$(x)'` {
		t.Errorf("a word with a line end became %s", got)
	}
	if got := Join("-n", "shop", "pdb/cart"); got != "-n shop pdb/cart" {
		t.Errorf("plain words became %q", got)
	}
}
