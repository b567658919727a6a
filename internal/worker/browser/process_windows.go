package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// launch names the pipes by their handles, as Windows has no numbered descriptors to inherit.
func launch(cmd *exec.Cmd, in, out *os.File, _ bool) error {
	handles := []syscall.Handle{syscall.Handle(in.Fd()), syscall.Handle(out.Fd())}
	for _, handle := range handles {
		err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT)
		if err != nil {
			return fmt.Errorf("passing on a pipe: %w", err)
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, AdditionalInheritedHandles: handles,
	}
	return cmd.Start()
}

// kill reaches only the browser's first process. The others are in its job, and end with it.
func kill(leader *os.Process) { _ = leader.Kill() }
