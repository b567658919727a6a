//go:build unix && !linux

package scanproc

import "syscall"

// processAttributes cannot tie the child to its parent here. A scanner ends with its input.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
