//go:build unix

package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// nobody is the user and group that root starts a browser as, since Chromium's sandbox does not work for root.
const nobody = 65534

func launch(cmd *exec.Cmd, in, out *os.File, namespace bool) error {
	cmd.ExtraFiles = []*os.File{in, out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	uid, gid := os.Geteuid(), os.Getegid()
	if uid == 0 {
		uid, gid = nobody, nobody
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(cmd.Dir, uid, gid); err != nil {
			return fmt.Errorf("handing the profile to an unprivileged user: %w", err)
		}
	}
	if namespace {
		emptyNetwork(cmd.SysProcAttr, uid, gid)
	}
	return cmd.Start()
}

func kill(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
