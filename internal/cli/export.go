package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"baleen/internal/ops/export"
	"baleen/internal/run"
)

func (a *app) exportCommand() *cobra.Command {
	var q export.Query
	cmd := &cobra.Command{
		Use:   "export RUN",
		Short: "Print a run's accepted pages as chunks, as JSON lines, or as one Markdown file",
		Long:  "Print a run's accepted pages as chunks, as JSON lines, or as one Markdown file.\n" + runHelp,
		Example: `  baleen export latest --max-tokens 300 > chunks.jsonl
  baleen export latest --since 20270102-173547-a1b2c3d4 > changes.jsonl
  baleen export latest --format llms-full --links text > llms-full.txt`,
		Args: takes(1, 1), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("max-tokens") && q.MaxTokens < export.MinTokens {
				return usagef("--max-tokens must be %d or more", export.MinTokens)
			}
			if q.Since != "" {
				q.Since, err = a.resolveRunArg(q.Since)
				if err != nil {
					return err
				}
			}
			return a.withRun(cmd.Context(), reading, args[0], func(b *backend, info *run.Info) error {
				if err := b.Export(cmd.Context(), info.ID, q, a.stdout); err != nil {
					return err
				}
				switch {
				case !info.Ended():
					a.notef("Run %s is still going, so more pages may come.", info.ID)
				case q.Format != export.LLMSFull:
					a.notef("Exported run %s. Next time, --since %[1]s gives only the changes.", info.ID)
				}
				return nil
			})
		},
	}
	choiceFlag(cmd, &q.Format, "format", "print this `FORMAT`: chunks (the default), pages or llms-full",
		export.Formats()...)
	cmd.Flags().IntVar(&q.MaxTokens, "max-tokens", 0,
		fmt.Sprintf("keep a chunk's text to `N` tokens, by a high estimate (default %d)", export.DefaultTokens))
	cmd.Flags().StringVar(&q.Since, "since", "", "print only what to add and to delete since the export of this `RUN`")
	linksFlag(cmd, &q.Links)
	a.backendFlags(cmd)
	return cmd
}
