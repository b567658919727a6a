//go:build !linux

package subprocess

import (
	"os"
	"os/exec"
)

func launch(cmd *exec.Cmd) error { return cmd.Start() }

// enlargePipe does nothing: only Linux can resize a pipe.
func enlargePipe(*os.File) {}
