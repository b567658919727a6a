package cli

import (
	"github.com/spf13/cobra"

	"baleen/internal/run"
)

func (a *app) resumeCommand() *cobra.Command {
	var headers []string
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Go on with a run whose process was killed",
		Long:  "Go on with a run whose process was killed. A run that had --header needs it again.\n" + runHelp,
		Args:  takes(1, 1), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			interrupt := cmd.Context()
			a.wantsRunning = true
			header, err := a.readHeaders(interrupt, headers)
			if err != nil {
				return err
			}
			starting, stop := a.deferInterrupt(interrupt)
			defer stop()
			return a.withRun(starting, fetching, args[0], func(b *backend, info *run.Info) error {
				switch {
				case info.Status == run.Cancelled, info.Limit != "":
					a.notef("Run %s has ended. To crawl again and reuse its pages: baleen crawl --since %[1]s", info.ID)
				case info.Ended():
					a.notef("Run %s has ended, so there is nothing to resume.", info.ID)
				default:
					if err := b.resume(starting, info, header); err != nil {
						return err
					}
					a.notef("Run %s: resuming %s", info.ID, subject(info))
				}
				return a.followToEnd(interrupt, b, *info)
			})
		},
	}
	headerFlag(cmd, &headers)
	a.jsonFlag(cmd, "the final run.json")
	a.backendFlags(cmd)
	return cmd
}
