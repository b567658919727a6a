//go:build unix && !linux

package subprocess

import "syscall"

// processAttributes cannot tie the child to its parent here. A child ends with its input.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
