package subprocess

import (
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
// Otherwise a Go child's runtime monitor wakes every 20 µs while it works, at a sixth of a scan's cost.
func launch(cmd *exec.Cmd) error {
	const slack, usual = 5 * time.Millisecond, 0
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Prctl(unix.PR_SET_TIMERSLACK, uintptr(slack), 0, 0, 0) // a refusal costs only speed
	defer func() { _ = unix.Prctl(unix.PR_SET_TIMERSLACK, usual, 0, 0, 0) }()
	return cmd.Start()
}

// enlargePipe lets most frames go in one write. A refusal costs only speed.
func enlargePipe(pipe *os.File) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
}
