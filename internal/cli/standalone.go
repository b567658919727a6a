package cli

import (
	"github.com/spf13/cobra"

	"baleen/internal/cli/checkspan"
	"baleen/internal/scanner"
)

func (a *app) scannerCommand() *cobra.Command {
	return standaloneCommand("scanner", "Scan a text for prompt injection with the bundled scanner",
		func(args []string) int { return scanner.Run(args, a.stdin, a.stdout, a.stderr) })
}

func (a *app) checkSpanCommand() *cobra.Command {
	return standaloneCommand("check-span", "Check a text for credentials and host paths before it leaves",
		func(args []string) int { return checkspan.Run(args, a.environ, a.stdin, a.stdout, a.stderr) })
}

// standaloneCommand lists a command that has its own flags, help and exit codes.
func standaloneCommand(name, short string, run func(args []string) int) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, DisableFlagParsing: true,
		RunE: func(_ *cobra.Command, args []string) error { return exitCode(run(args)) },
	}
	cmd.SetHelpFunc(func(*cobra.Command, []string) { run([]string{"--help"}) })
	return cmd
}
