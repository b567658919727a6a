package scanproc

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// pipeSize is the most that Linux grants an ordinary user by default.
const pipeSize = 1 << 20

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// launch starts a process whose timers may be a few milliseconds late, which it inherits from our thread.
// Otherwise the Go runtime's monitor wakes every 20 µs while it scans, at a sixth of the scan's cost.
func launch(cmd *exec.Cmd) error {
	const slack, usual = 5 * time.Millisecond, 0
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0) // a refusal costs only speed
	defer func() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, usual, 0, 0, 0) }()
	return cmd.Start()
}

// enlargePipe lets most texts go in one write. A refusal costs only speed.
func enlargePipe(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
}

// writeParts writes parts in as few system calls as the pipe allows, and uses up the slice.
func writeParts(pipe *os.File, parts [][]byte) error {
	conn, err := pipe.SyscallConn()
	if err != nil {
		return err
	}
	var writeErr error
	err = conn.Write(func(fd uintptr) (done bool) {
		for len(parts) > 0 {
			n, err := unix.Writev(int(fd), parts)
			switch {
			case err == nil:
				parts = skip(parts, n)
			case errors.Is(err, unix.EAGAIN):
				return false
			case !errors.Is(err, unix.EINTR):
				writeErr = err
				return true
			}
		}
		return true
	})
	return errors.Join(err, writeErr)
}

func skip(parts [][]byte, n int) [][]byte {
	for len(parts) > 0 && n >= len(parts[0]) {
		n -= len(parts[0])
		parts = parts[1:]
	}
	if len(parts) > 0 {
		parts[0] = parts[0][n:]
	}
	return parts
}
