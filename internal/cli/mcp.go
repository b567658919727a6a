package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/apierr"
	"baleen/internal/mcp"
	"baleen/internal/ops"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/service"
	"baleen/pkg/secrets"
)

// cancelTimeout bounds the cancelling of crawls when the host has gone.
const cancelTimeout = 15 * time.Second

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve an MCP host on standard input and output",
		Long: `Serve an MCP host on standard input and output. The services start in this process at the first tool call,
and crawls that are still going when the host leaves are cancelled. With a server, they go on there.`,
		Example: `  claude mcp add baleen -- baleen mcp --out ~/baleen-runs`,
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.serveMCP(cmd.Context()) },
	}
	a.backendFlags(cmd)
	return cmd
}

func (a *app) serveMCP(ctx context.Context) error {
	env, err := a.settings(false)
	if err != nil {
		return err
	}
	s := &mcpSession{app: a, env: env}
	defer s.close()
	if env.Commands.Server != "" {
		if _, err := s.start(ctx); err != nil { // a mistyped address shows at once
			return err
		}
	}
	// A host that dies closes the output too. Writing to it must not end the process before its runs.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if a.stderr.live {
		a.notef("Waiting for an MCP host on standard input. Ctrl-C stops it.")
	}
	cfg := mcp.Config{Backend: s.start, Explain: s.explainError}
	if err := mcp.Serve(ctx, cfg, a.stdin, a.stdout); ctx.Err() == nil {
		return err
	}
	return nil
}

// mcpSession is the back end of one host.
type mcpSession struct {
	*backend
	app *app
	env *service.Env

	mu     sync.Mutex
	crawls []string
}

// start opens the back end if it is not open. After a failure, the next call tries again.
func (s *mcpSession) start(ctx context.Context) (tenantops.Operations, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backend == nil {
		b, err := openBackend(ctx, s.env, fetching, s.env.API.SearchCache)
		if err != nil {
			return nil, err
		}
		s.backend = b
		s.app.removeExpired(ctx, b)
	}
	return s, nil
}

func (s *mcpSession) Submit(ctx context.Context, submission ops.Submission) (run.Info, error) {
	info, err := s.backend.Submit(ctx, submission)
	if err == nil && s.inProcess() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.crawls = append(s.crawls, info.ID)
	}
	return info, err
}

// explainError keeps this machine's paths from the model. The host's log gets them.
func (s *mcpSession) explainError(ctx context.Context, err error) *apierr.Error {
	public := apierr.Error{Kind: apierr.Internal}
	if known, ok := errors.AsType[*apierr.Error](err); ok {
		public = *known
	} else if ctx.Err() == nil {
		s.app.notef("baleen: %s", secrets.Scrub(err.Error(), secrets.Host{}))
	}
	public.Message = secrets.Scrub(err.Error(), s.env.Host)
	return &public
}

func (s *mcpSession) close() {
	if s.backend == nil {
		return
	}
	defer s.backend.close()
	ctx, cancel := context.WithTimeout(context.Background(), cancelTimeout)
	defer cancel()
	var cancelling sync.WaitGroup
	for _, runID := range s.crawls {
		cancelling.Go(func() {
			if _, err := s.Cancel(ctx, runID); err != nil && !apierr.Is(err, apierr.NotFound) {
				s.app.notef("baleen: run %s could not be cancelled: %v", runID, err)
			}
		})
	}
	cancelling.Wait()
}
