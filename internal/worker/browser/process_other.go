//go:build !linux

package browser

import "syscall"

// emptyNetwork does nothing: only Linux has network namespaces.
func emptyNetwork(*syscall.SysProcAttr, int, int) {}

// privateMemory is not known here, so only the limit on a script's heap applies.
func privateMemory(int) int64 { return 0 }
