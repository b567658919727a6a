package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/cli/local"
	"baleen/internal/client"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/internal/service"
	"baleen/internal/service/storage"
	"baleen/pkg/objstore"
)

const defaultStore = "baleen-runs"

// operations is what a desk and a server's client have in common.
type operations interface {
	Submit(context.Context, ops.Submission) (run.Info, error)
	Open(ctx context.Context, tenant string, r ops.OpenRequest) (ops.Page, error)
	Status(ctx context.Context, ref run.Ref, wait time.Duration) (run.Info, error)
	List(ctx context.Context, tenant, before string, limit int) (runs []run.Info, more bool, err error)
	Cancel(context.Context, run.Ref) (run.Info, error)
	Delete(context.Context, run.Ref) error
	Verify(context.Context, run.Ref) (runstore.Verification, error)
	Records(context.Context, run.Ref, ops.Query) (ops.RecordPage, error)
	Page(context.Context, run.Ref, run.PageID) (ops.Page, error)
}

// backend is where a command's runs are.
type backend struct {
	operations
	env    *service.Env
	tenant string
	// Either client is set, or desk and store.
	client *client.Client
	desk   *ops.Service
	store  *runstore.Store
	// objects is set when a store is only read.
	objects objstore.Store
	close   func()
}

// need is what a command asks of a local back end.
type need int

const (
	// reading starts nothing. It allows deleting too.
	reading need = iota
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
	cmd.Flags().StringVarP(&a.out, "out", "o", "", "the folder `DIR` that holds the runs (BALEEN_STORE_DIR, or ./"+defaultStore+")")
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
	env.Commands.Server, env.Commands.Tenant = cmp.Or(a.server, env.Commands.Server), cmp.Or(a.tenant, env.Commands.Tenant)
	if tenant := env.Commands.Tenant; tenant != "" && !run.ValidTenant(tenant) {
		return nil, usagef("--tenant or BALEEN_TENANT: %s", run.TenantRule)
	}
	if a.out != "" {
		env.Store.Dir, env.Store.Endpoint, env.Store.Bucket, env.Commands.Server = a.out, "", "", ""
	}
	return env, nil
}

func useDefaultStore(env *service.Env) {
	if env.Store.Endpoint == "" {
		env.Store.Dir = cmp.Or(env.Store.Dir, defaultStore)
	}
}

// withBackend calls use with the back end that the flags and settings choose. ctx bounds only the start.
func (a *app) withBackend(ctx context.Context, n need, use func(*backend) error) error {
	env, err := a.settings(false)
	if err != nil {
		return err
	}
	b, err := openBackend(ctx, env, n)
	if err != nil {
		return err
	}
	defer b.close()
	return use(b)
}

func openBackend(ctx context.Context, env *service.Env, n need) (*backend, error) {
	b := &backend{env: env, tenant: cmp.Or(env.Commands.Tenant, run.DefaultTenant), close: func() {}}
	if env.Commands.Server != "" {
		remote, err := client.New(env.Commands.Server, cmp.Or(env.API.Token, env.API.ViewerToken))
		b.operations, b.client = remote, remote
		return b, err
	}
	useDefaultStore(env)
	if n == reading {
		objects, err := storage.OpenToRead(ctx, env)
		if err != nil {
			return nil, err
		}
		b.objects, b.store, b.close = objects, runstore.New(objects), func() { _ = objects.Close() }
		b.desk = ops.New(b.store, nil, "")
		b.operations = b.desk
		return b, nil
	}
	start := local.Start
	if n == fetchingInMemory {
		start = local.StartInMemory
	}
	fleet, err := start(ctx, env)
	if err != nil {
		return nil, err
	}
	b.desk, b.store, b.close = fleet.Lead(), fleet.Store, fleet.Close
	b.operations = b.desk
	return b, nil
}

func storeName(env *service.Env) string { return cmp.Or(env.Store.Dir, env.Store.Endpoint) }

// where names the back end, for messages.
func (b *backend) where() string {
	if b.store == nil {
		return "on the server"
	}
	return "in " + storeName(b.env)
}

// abandoned says whether an unfinished run in a folder has lost its process. Of other runs it cannot tell.
func (b *backend) abandoned(ctx context.Context, info *run.Info) bool {
	if info.Ended() || b.objects == nil || b.env.Store.Dir == "" {
		return false
	}
	unlock, err := b.objects.Bucket(objstore.Name{Tenant: info.Tenant, Run: info.ID}).Lock()
	if err != nil {
		return false
	}
	defer unlock()
	now, err := b.store.Info(ctx, info.Ref) // it may just have ended
	return err == nil && !now.Ended()
}
