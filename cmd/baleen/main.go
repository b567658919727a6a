// Command baleen crawls web sites, and keeps only the pages that passed a prompt-injection scan.
package main

import (
	"context"
	"os"

	"baleen/internal/cli"
	"baleen/internal/scannercmd"
)

func main() {
	// The scanner's processes are this binary, so they set up nothing that they do not need.
	if len(os.Args) > 1 && os.Args[1] == "scanner" {
		os.Exit(scannercmd.Run(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
}
