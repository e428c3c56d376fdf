//go:build !linux

package lab

import "os/exec"

// dieWithParent has no means outside Linux.
func dieWithParent(*exec.Cmd) {}
