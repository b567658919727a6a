package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/collection"
)

const (
	latest    = collection.Latest
	runHelp   = "RUN is a run's id, its folder, a collection's name, or \"latest\"."
	listBatch = 100
)

// withRun calls use with the run that an argument names, and the back end that has it.
func (a *app) withRun(ctx context.Context, m mode, arg string, use func(*backend, *run.Info) error) error {
	id, err := a.resolveRunArg(arg)
	if err != nil {
		return err
	}
	return a.withBackend(ctx, m, func(b *backend) error {
		if a.wantsRunning && collection.ValidName(id) {
			if id, err = b.runOfCollection(ctx, id, tenantops.ResolveRunning); err != nil {
				return err
			}
		}
		info, err := b.findRun(ctx, id, "runs", func(*run.Info) bool { return true })
		if err != nil {
			return err
		}
		return use(b, &info)
	})
}

// resolveRunArg returns the id that a RUN argument names, a collection's name, or latest.
// A path in a run's folder also chooses the store, and goes before a name that is spelt the same.
func (a *app) resolveRunArg(arg string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(arg))
	if name == latest || run.ValidID(name) && !exists(filepath.Join(arg, run.InfoKey)) {
		return name, nil
	}
	id, err := a.resolveRunFolder(arg)
	if (errors.Is(err, errNoSuchFolder) || errors.Is(err, errNoRunFolder)) && collection.ValidName(name) {
		return name, nil
	}
	return id, err
}

var (
	errNoSuchFolder = usagef("there is no such run or folder. %s `baleen runs` lists the ids.", runHelp)
	errNoRunFolder  = usagef("that is not a run's folder, as it has no %s. %s", run.InfoKey, runHelp)
)

func (a *app) resolveRunFolder(arg string) (string, error) {
	folder, err := filepath.Abs(arg)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil || arg == "" {
		return "", errNoSuchFolder
	}
	for !exists(filepath.Join(folder, run.InfoKey)) {
		if filepath.Dir(folder) == folder {
			return "", errNoRunFolder
		}
		folder = filepath.Dir(folder)
	}
	var stored run.Ref
	if data, err := os.ReadFile(filepath.Join(folder, run.InfoKey)); err == nil {
		_ = json.Unmarshal(data, &stored) // the store reports a damaged run
	}
	store, id := filepath.Dir(folder), filepath.Base(folder)
	switch {
	case run.ValidID(stored.ID) && stored.ID != id:
		return "", usagef("a run's folder must be named by its id: rename it to %s", stored.ID)
	case a.out != "" && !sameFolder(a.out, store):
		return "", usagef("the run's folder is not in --out")
	}
	a.out = cmp.Or(a.out, store)
	a.tenant = cmp.Or(a.tenant, stored.Tenant)
	return id, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFolder(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// findRun returns the run with an id, or a collection's current one. latest is the newest that matches; kind
// describes such runs in an error.
func (b *backend) findRun(ctx context.Context, id, kind string, matches func(*run.Info) bool) (run.Info, error) {
	if collection.ValidName(id) {
		current, err := b.runOfCollection(ctx, id, tenantops.Resolve)
		if err != nil {
			return run.Info{}, err
		}
		id = current
	}
	if id != latest {
		info, err := b.Status(ctx, id, 0)
		if apierr.Is(err, apierr.NotFound) {
			err = apierr.Errorf(apierr.NotFound, "there is no run %s %s", id, b.where())
		}
		return info, err
	}
	for info, err := range b.runs(ctx) {
		if err != nil {
			return run.Info{}, err
		}
		if matches(&info) {
			return b.Status(ctx, info.ID, 0)
		}
	}
	return run.Info{}, apierr.Errorf(apierr.NotFound, "there are no %s %s", kind, b.where())
}

func (b *backend) runOfCollection(ctx context.Context, name string, resolve tenantops.Resolver) (string, error) {
	id, err := resolve(ctx, b, name)
	if apierr.Is(err, apierr.NotFound) {
		err = apierr.Errorf(apierr.NotFound,
			"there is no such run or folder, and no such collection %s. %s `baleen runs` lists the ids.", b.where(), runHelp)
	}
	return id, err
}

// runs yields the tenant's runs, newest first.
func (b *backend) runs(ctx context.Context) iter.Seq2[run.Info, error] {
	return func(yield func(run.Info, error) bool) {
		before := ""
		for {
			runs, more, err := b.List(ctx, before, listBatch)
			if err != nil {
				yield(run.Info{}, err)
				return
			}
			for _, info := range runs {
				before = info.ID
				if !yield(info, nil) {
					return
				}
			}
			if !more || len(runs) == 0 {
				return
			}
		}
	}
}
