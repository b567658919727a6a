//go:build unix

package worker

import (
	"math"
	"syscall"
)

// openFileLimit returns how many files and sockets the process may have open.
func openFileLimit() int {
	limit := syscall.Rlimit{Cur: math.MaxInt32}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // fails only for a bad argument
	return int(min(limit.Cur, math.MaxInt32))
}
