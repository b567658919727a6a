package subprocess

import (
	"os"
	"syscall"
)

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// killGroup reaches only the process itself: Windows cannot kill a group.
func killGroup(leader *os.Process) { _ = leader.Kill() }
