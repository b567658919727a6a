// Package cli is the baleen command: a thin layer over a desk in this process, or over a server's API.
package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/desk"
	"baleen/internal/local"
	"baleen/internal/run"
	"baleen/internal/wiring"
)

// Run carries out a command line, and returns its exit code.
func Run(ctx context.Context, args, environ []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var (
		out     string
		asJSON  bool
		depth   int
		request run.Request
	)
	withDesk := func(use func(*desk.Desk) error) error {
		env, err := wiring.NewEnv(environ, stderr, false)
		if err != nil {
			return err
		}
		if out != "" || env.Store.Endpoint == "" {
			env.Store.Dir = cmp.Or(out, env.Store.Dir, "baleen-runs")
		}
		fleet, err := local.Start(ctx, env)
		if err != nil {
			return err
		}
		defer fleet.Close()
		return use(fleet.Lead())
	}
	crawl := &cobra.Command{Use: "crawl URL...", RunE: func(cmd *cobra.Command, urls []string) error {
		if request.URLs = urls; cmd.Flags().Changed("depth") {
			request.Depth = &depth
		}
		return withDesk(func(d *desk.Desk) error {
			info, err := d.Submit(ctx, desk.Submission{Ref: run.Ref{Tenant: run.DefaultTenant}, Request: request})
			for err == nil && !info.Ended() {
				info, err = d.Status(ctx, info.Ref, 5*time.Second)
			}
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(stdout).Encode(info)
			}
			_, err = fmt.Fprintf(stdout, "%s %s %+v\n", info.ID, info.Status, info.Counts)
			return err
		})
	}}
	crawl.Flags().IntVar(&depth, "depth", 0, "")
	crawl.Flags().IntVar(&request.MaxPages, "max-pages", 0, "")
	crawl.Flags().StringArrayVar((*[]string)(&request.Include), "include", nil, "")
	crawl.Flags().StringArrayVar((*[]string)(&request.Exclude), "exclude", nil, "")
	open := &cobra.Command{Use: "open URL", Args: cobra.ExactArgs(1), RunE: func(_ *cobra.Command, urls []string) error {
		return withDesk(func(d *desk.Desk) error {
			page, err := d.Open(ctx, run.DefaultTenant, desk.OpenRequest{URL: urls[0], Options: request.PageOptions})
			if err != nil {
				return err
			}
			if page.Outcome != run.Accepted {
				return fmt.Errorf("%s: %s %s", page.Outcome, page.Reason, page.Rule)
			}
			_, err = io.WriteString(stdout, page.Markdown)
			return err
		})
	}}
	root := &cobra.Command{Use: "baleen", SilenceUsage: true}
	root.PersistentFlags().StringVar(&out, "out", "", "")
	root.PersistentFlags().BoolVar(&asJSON, "json", false, "")
	root.PersistentFlags().BoolVar(&request.FullPage, "full-page", false, "")
	root.AddCommand(crawl, open)
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	if root.Execute() != nil {
		return 1
	}
	return 0
}
