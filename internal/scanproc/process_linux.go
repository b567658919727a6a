package scanproc

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// pipeSize is the most that Linux grants an ordinary user by default.
const pipeSize = 1 << 20

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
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
