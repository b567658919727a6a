package browser

import (
	"fmt"
	"os"
	"syscall"
)

// emptyNetwork gives a process a network namespace with no interface that is up. The user namespace lets any user
// make one.
func emptyNetwork(attr *syscall.SysProcAttr, uid, gid int) {
	attr.Cloneflags = syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
	attr.GidMappingsEnableSetgroups = attr.Credential != nil // so that root's groups can be dropped
}

// privateMemory returns the resident bytes that a process shares with no file, or 0 if it has gone.
func privateMemory(pid int) int64 {
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	var size, resident, shared int64
	_, _ = fmt.Sscan(string(statm), &size, &resident, &shared)
	return (resident - shared) * int64(os.Getpagesize())
}
