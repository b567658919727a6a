//go:build !linux

package scanproc

import (
	"net"
	"os"
	"os/exec"
)

func launch(cmd *exec.Cmd) error { return cmd.Start() }

// enlargePipe does nothing: only Linux can resize a pipe.
func enlargePipe(*os.File) {}

// writeParts writes parts, and uses up the slice.
func writeParts(pipe *os.File, parts [][]byte) error {
	_, err := (*net.Buffers)(&parts).WriteTo(pipe)
	return err
}
