package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/internal/service/rawdir"
)

const timeLayout = "2006-01-02 15:04"

func (a *app) runsCommand() *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use: "runs", Short: "List the runs, newest first", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withBackend(cmd.Context(), reading, func(b *backend) error { return a.listRuns(cmd.Context(), b, limit) })
		},
	}
	cmd.Flags().UintVar(&limit, "limit", 50, "list at most `N` runs; 0 lists all")
	a.jsonFlag(cmd, "an array with each run.json")
	a.backendFlags(cmd)
	return cmd
}

func (a *app) listRuns(ctx context.Context, b *backend, limit uint) error {
	runs := []run.Info{}
	for info, err := range b.runs(ctx) {
		if err != nil {
			return err
		}
		if limit > 0 && uint(len(runs)) == limit {
			defer a.notef("There are older runs. --limit 0 lists all.")
			break
		}
		runs = append(runs, info)
	}
	if a.json {
		return a.printJSON(runs)
	}
	if len(runs) == 0 {
		a.notef("There are no runs %s.", b.where())
		return nil
	}
	table := newTable(a.stdout)
	fmt.Fprintln(table, "RUN\tSTATUS\tSTARTED\tACCEPTED\tBLOCKED\tFAILED\tURL")
	for _, info := range runs {
		status, c := string(info.Status), &info.Counts
		if b.abandoned(ctx, &info) {
			status += " (no process)"
		}
		if info.Damage != "" && info.Status != run.Damaged {
			status += " (damaged)"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%d\t%d\t%s\n", info.ID, status,
			info.CreatedAt.Local().Format(timeLayout), c.Accepted, c.Blocked, c.Failed, subject(&info))
	}
	return table.Flush()
}

// runAction is what a command does with the run that its argument names.
type runAction func(context.Context, *backend, *run.Info) error

// runCommand returns a command whose one argument is a run.
func (a *app) runCommand(name, short string, m mode, do runAction) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " RUN", Short: short, Long: short + ".\n" + runHelp,
		Args: takes(1, 1), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withRun(cmd.Context(), m, args[0], func(b *backend, info *run.Info) error {
				return do(cmd.Context(), b, info)
			})
		},
	}
	a.backendFlags(cmd)
	return cmd
}

func (a *app) statusCommand() *cobra.Command {
	var wait bool
	action := func(ctx context.Context, b *backend, info *run.Info) error {
		if !wait {
			return a.printRun(ctx, b, info)
		}
		if err := a.follow(ctx, b, info); err != nil {
			return err
		}
		if err := a.printRun(ctx, b, info); err != nil {
			return err
		}
		return exitForRun(info)
	}
	cmd := a.runCommand("status", "Show how far a run is, and what came of its URLs", reading, action)
	cmd.Flags().BoolVar(&wait, "wait", false,
		"follow the run to its end, and exit as its crawl does; Ctrl-C leaves the run going")
	cmd.PreRun = func(*cobra.Command, []string) { a.wantsRunning = wait }
	a.jsonFlag(cmd, "run.json")
	return cmd
}

func (a *app) cancelCommand() *cobra.Command {
	action := func(ctx context.Context, b *backend, info *run.Info) (err error) {
		if info.Ended() {
			a.notef("Run %s had already ended.", info.ID)
			return a.printRun(ctx, b, info)
		}
		*info, err = b.Cancel(ctx, info.ID)
		if err != nil {
			return err
		}
		if !info.Ended() {
			a.notef("The run has been told to stop, and has not ended yet.")
		}
		return a.printRun(ctx, b, info)
	}
	cmd := a.runCommand("cancel", "Stop a run, and keep what it has stored", fetching, action)
	cmd.PreRun = func(*cobra.Command, []string) { a.wantsRunning = true }
	a.jsonFlag(cmd, "run.json")
	return cmd
}

func (a *app) verifyCommand() *cobra.Command {
	action := func(ctx context.Context, b *backend, info *run.Info) error {
		result, err := b.Verify(ctx, info.ID)
		if err != nil {
			return err
		}
		records, objects := counted(result.Records, "record"), counted(result.Objects, "object")
		return a.printCheck(result, result.Faults, fmt.Sprintf("%s and %s of run %s", records, objects, info.ID))
	}
	cmd := a.runCommand("verify", "Check every object of a run against its manifest", reading, action)
	a.jsonFlag(cmd, "the counts and the faults as JSON")
	return cmd
}

// printCheck reports the faults that were found in what was checked. Any fault fails the command.
func (a *app) printCheck(result any, faults []runstore.Fault, checked string) (err error) {
	if a.json {
		err = a.printJSON(result)
	} else {
		table, found := newTable(a.stdout), "No faults"
		for _, fault := range faults {
			fmt.Fprintf(table, "%s\t%s\n", fault.Key, fault.Problem)
			found = counted(len(faults), "fault")
		}
		fmt.Fprintf(table, "%s in %s\n", found, checked)
		err = table.Flush()
	}
	if err == nil && len(faults) > 0 {
		return exitInternal
	}
	return err
}

func (a *app) deleteCommand() *cobra.Command {
	action := func(ctx context.Context, b *backend, info *run.Info) error {
		if err := b.remove(ctx, info.ID); err != nil {
			return err
		}
		_, err := fmt.Fprintf(a.stdout, "Deleted run %s.\n", info.ID)
		return err
	}
	return a.runCommand("delete", "Remove a run that has ended, with all its pages", reading, action)
}

// remove deletes a run, and what raw retention has of it on this machine.
func (b *backend) remove(ctx context.Context, runID string) error {
	raw, err := rawdir.Open(b.env)
	if err == nil {
		err = b.Delete(ctx, runID)
	}
	if err != nil || raw == nil {
		return err
	}
	return raw.RemoveRun(runID)
}

// removeExpired deletes the runs that are past their lifetime, in a store that no frontier watches.
func (a *app) removeExpired(ctx context.Context, b *backend) {
	for _, runID := range b.expired(ctx) {
		if err := b.remove(ctx, runID); err != nil {
			a.notef("Run %s is past its lifetime, but could not be removed: %v", runID, err)
		} else {
			a.notef("Removed run %s, which was past its lifetime.", runID)
		}
	}
}
