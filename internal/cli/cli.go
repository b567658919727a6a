// Package cli is the baleen command: a thin layer over the operations in this process, or over a server's API.
package cli

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"baleen/internal/config"
)

// app is one invocation of the command.
type app struct {
	environ []string
	stdin   io.Reader
	// stdout shows control characters as symbols if it is a terminal. stderr always does.
	stdout io.Writer
	stderr *console

	// The flags that several commands share.
	out, server, tenant string
	json                bool

	// reviewing says that the command needs a server's reviewer role.
	reviewing bool

	// wantsRunning says that a collection's name stands for its refresh under way, if it has one.
	wantsRunning bool

	// parsed says that the command line was understood, so that a later error is no usage error by itself.
	parsed bool
}

// Run carries out a command line, and returns its exit code. The end of ctx is the user's interrupt.
// The running binary must answer `scanner serve`.
func Run(ctx context.Context, args, environ []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{environ: environ, stdin: stdin, stdout: stdout, stderr: newConsole(stderr, environ)}
	if columns(stdout) > 0 {
		a.stdout = escapeControls(stdout)
	}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !a.parsed {
		err = usagef("%v\nSee `%s --help`.", err, cmd.CommandPath())
	}
	return a.report(ctx, err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "baleen",
		Short: "Baleen crawls web sites for AI agents, and keeps only the pages that passed a prompt-injection scan.",
		Example: `  baleen crawl docs.example.com --max-pages 200
  baleen open example.com/guide
  baleen inspect latest --outcome blocked`,
		Version: config.Version, SilenceUsage: true, SilenceErrors: true,
		Args: knownCommand, RunE: showHelp,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			err := refuseEmptyFlags(cmd.Flags())
			a.parsed = err == nil
			return err
		},
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			cmd.Flags().SortFlags = false
			root.AddCommand(cmd)
		}
	}
	group("Fetch",
		a.crawlCommand(),
		a.mapCommand(),
		a.openCommand(),
		a.resumeCommand(),
		a.collectionCommand(),
	)
	group("Runs",
		a.runsCommand(),
		a.statusCommand(),
		a.inspectCommand(),
		a.findCommand(),
		a.citeCommand(),
		a.exportCommand(),
		a.verifyCommand(),
		a.cancelCommand(),
		a.deleteCommand(),
	)
	group("Review",
		a.reviewCommand(),
		a.allowCommand(),
	)
	group("Serve",
		a.serveCommand(),
		a.mcpCommand(),
		a.configCommand(),
		a.auditCommand(),
	)
	group("Check",
		a.checkURLCommand(),
		a.checkSpanCommand(),
		a.scannerCommand(),
	)
	root.AddCommand(a.versionCommand())
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.SetVersionTemplate("baleen {{.Version}}\n")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		// The rest of a mistyped "-header=..." may be a secret.
		complaint, _, _ := strings.Cut(err.Error(), " in -")
		return usagef("%s", complaint)
	})
	return root
}

func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }

// knownCommand refuses what is no subcommand. It repeats only a plain word, as anything else may hold a secret.
func knownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if !regexp.MustCompile(`^[A-Za-z-]{1,16}$`).MatchString(args[0]) {
		return usagef("name a command first, as in `baleen crawl URL`")
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usagef("unknown command %q", args[0])
}

// takes checks the number of arguments, and on a mistake shows the command's form instead of the arguments.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return usagef("usage: %s", cmd.UseLine())
		}
		return nil
	}
}

// refuseEmptyFlags catches an unset shell variable, which would otherwise silently mean the default.
func refuseEmptyFlags(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if len(values) == 0 || slices.Contains(values, "") {
			err = usagef("--%s needs a value", flag.Name)
		}
	})
	return err
}

// notef tells the user something that is not the command's result.
func (a *app) notef(format string, args ...any) { fmt.Fprintf(a.stderr, format+"\n", args...) }
