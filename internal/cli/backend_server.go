package cli

import (
	"context"
	"net/http"

	"baleen/internal/client"
	"baleen/internal/run"
	"baleen/internal/service"
)

// onServer is the location of a frontier's runs. The frontier looks after them itself.
type onServer struct {
	*client.Client
	env *service.Env
}

func (onServer) where() string                             { return "on the server" }
func (onServer) inProcess() bool                           { return false }
func (onServer) prepare(context.Context) error             { return nil }
func (onServer) abandoned(context.Context, *run.Info) bool { return false }
func (onServer) expired(context.Context) []string          { return nil }
func (onServer) close()                                    {}

func (onServer) pagesAt(runID string) string { return "on the server, at /v1/runs/" + runID + "/pages" }

func (s onServer) collectionAt(name string) string { return s.pagesAt(name) }

func (s onServer) runArgument(runID string) string {
	return runID + " --server " + shellWord(s.env.Commands.Server) + tenantFlag(s.env)
}

func (onServer) resume(context.Context, *run.Info, http.Header) error {
	return usagef("a server takes up its runs by itself; `baleen status --wait` follows one")
}
