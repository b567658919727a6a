package cli

import (
	"cmp"
	"context"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"baleen/internal/client"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/export"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/service"
)

const defaultStore = "baleen-runs"

// backend is what a command works with.
type backend struct {
	location
	env *service.Env
}

// location is where the runs are: in a store that this process opens, or on a server.
// Beside the operations, it has what commands do differently for the two.
type location interface {
	tenantops.Operations
	tenantops.Reviewing
	// where names the location, for messages.
	where() string
	// pagesAt tells the user where a run's accepted pages are.
	pagesAt(runID string) string
	// collectionAt does the same for a collection.
	collectionAt(name string) string
	// runArgument returns what names a run in another command, with no need to repeat this one's flags.
	runArgument(runID string) string
	// inProcess says that this process does the fetching, so that a crawl stops with it.
	inProcess() bool
	// prepare refuses a location that cannot take a new run.
	prepare(ctx context.Context) error
	resume(ctx context.Context, info *run.Info, header http.Header) error
	// abandoned says whether an unfinished run is known to have lost its process.
	abandoned(ctx context.Context, info *run.Info) bool
	// expired returns the ids of the runs that are past their lifetime, and that no service will remove.
	expired(ctx context.Context) []string
	Export(ctx context.Context, runID string, q export.Query, w io.Writer) error
	VerifyAudit(ctx context.Context) (audit.Verification, error)
	close()
}

// mode says how much of a local back end a command needs.
type mode int

const (
	// reading starts nothing. It allows deleting too.
	reading mode = iota
	// fetching starts the three services in this process.
	fetching
	// fetchingInMemory does so too, and keeps nothing.
	fetchingInMemory
)

// backendFlags adds the flags that choose a back end.
func (a *app) backendFlags(cmd *cobra.Command) {
	a.outFlag(cmd)
	cmd.Flags().StringVar(&a.server, "server", "", "be a client of the frontier at this `URL` (BALEEN_SERVER)")
	cmd.Flags().StringVar(&a.tenant, "tenant", "", "work on the runs of the tenant with this `NAME` (BALEEN_TENANT)")
}

func (a *app) outFlag(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&a.out, "out", "o", "",
		"the folder `DIR` that holds the runs (BALEEN_STORE_DIR, or ./"+defaultStore+")")
	_ = cmd.MarkFlagDirname("out")
}

// settings reads the environment, and lays the flags over it. It leaves the store unset if nothing chooses one.
func (a *app) settings(isService bool) (*service.Env, error) {
	if a.out != "" && a.server != "" {
		return nil, usagef("a server keeps its own runs: give --server or a folder, not both")
	}
	env, err := service.NewEnv(a.environ, a.stderr, isService)
	if err != nil {
		return nil, err
	}
	env.Commands.Server = cmp.Or(a.server, env.Commands.Server)
	env.Commands.Tenant = cmp.Or(a.tenant, env.Commands.Tenant)
	if tenant := env.Commands.Tenant; tenant != "" && !run.ValidTenant(tenant) {
		return nil, usagef("--tenant or BALEEN_TENANT: %s", run.TenantRule)
	}
	if a.reviewing {
		env.API.Token = cmp.Or(env.API.ReviewerToken, env.API.Token)
	}
	if a.out != "" {
		env.Store.Dir = a.out
		env.Store.Endpoint, env.Store.Bucket = "", ""
		env.Commands.Server = ""
	}
	return env, nil
}

func useDefaultStore(env *service.Env) {
	if env.Store.Endpoint == "" {
		env.Store.Dir = cmp.Or(env.Store.Dir, defaultStore)
	}
}

// withBackend calls use with the back end that the flags and settings choose. ctx bounds only the start.
func (a *app) withBackend(ctx context.Context, m mode, use func(*backend) error) error {
	env, err := a.settings(false)
	if err != nil {
		return err
	}
	b, err := openBackend(ctx, env, m, 0)
	if err != nil {
		return err
	}
	defer b.close()
	return use(b)
}

// openBackend takes the size of a local search cache, which is of no use to a command that asks once.
func openBackend(ctx context.Context, env *service.Env, m mode, searchCache run.Size) (*backend, error) {
	tenant := cmp.Or(env.Commands.Tenant, run.DefaultTenant)
	if env.Commands.Server != "" {
		remote, err := client.New(env.Commands.Server, cmp.Or(env.API.Token, env.API.ViewerToken, env.API.ReviewerToken))
		if err != nil {
			return nil, err
		}
		return &backend{location: onServer{Client: remote.For(tenant), env: env}, env: env}, nil
	}
	store := &inStore{env: env}
	operations, err := store.open(ctx, m)
	if err != nil {
		return nil, err
	}
	store.Local = tenantops.New(operations, searchCache).For(tenant)
	return &backend{location: store, env: env}, nil
}

// tenantFlag returns the flag that chooses this command's tenant again, if it has one.
func tenantFlag(env *service.Env) string {
	if env.Commands.Tenant == "" {
		return ""
	}
	return " --tenant " + env.Commands.Tenant
}

func storeName(env *service.Env) string { return cmp.Or(env.Store.Dir, env.Store.Endpoint) }
