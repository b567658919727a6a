package s3test

import "syscall"

// dieWithParent ends the server even when the test binary is killed or times out.
func dieWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
