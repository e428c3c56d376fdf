package lab

import (
	"os/exec"
	"syscall"
)

// dieWithParent keeps a test that times out or is interrupted from leaving servers behind.
func dieWithParent(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
