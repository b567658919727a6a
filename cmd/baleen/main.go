// Command baleen crawls web sites, and keeps only the pages that passed a prompt-injection scan.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"baleen/internal/cli"
	"baleen/internal/cli/checkspan"
	"baleen/internal/scanner"
	"baleen/internal/service"
	"baleen/internal/worker/document/readers"
)

// repeatWindow is how long a repeated signal counts as the first: timeout(1) signals a process, then its group.
const repeatWindow = 100 * time.Millisecond

func main() {
	// Scanners and converters are this binary, and check-span sits in hooks: none needs anything set up.
	switch args := os.Args[1:]; {
	case len(args) > 0 && args[0] == "scanner":
		os.Exit(scanner.Run(args[1:], os.Stdin, os.Stdout, os.Stderr))
	case len(args) == 1 && args[0] == "converter":
		os.Exit(readers.Run(os.Stdin, os.Stdout, os.Stderr))
	case len(args) > 0 && args[0] == "check-span":
		os.Exit(checkspan.Run(args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
	default:
		service.TuneGC()
		os.Exit(cli.Run(untilInterrupt(), args, os.Environ(), os.Stdin, os.Stdout, os.Stderr))
	}
}

// untilInterrupt returns a context that Ctrl-C or SIGTERM ends. A second signal ends the process.
func untilInterrupt() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel()
		first := time.Now()
		for range signals {
			if time.Since(first) > repeatWindow {
				os.Exit(cli.ExitInterrupted)
			}
		}
	}()
	return ctx
}
