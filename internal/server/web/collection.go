package web

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/collection"
)

type collectionView struct {
	Collection *collection.Collection
	// Runs are the newest of its runs, newest first.
	Runs []run.Info
}

func (s *Site) collection(w http.ResponseWriter, r *http.Request) error {
	c, err := s.ops.Collection(r.Context(), r.PathValue("name"))
	if err != nil {
		return err
	}
	view, ids := collectionView{Collection: &c}, c.Runs
	if c.Refreshing != "" {
		ids = append(ids, c.Refreshing)
	}
	for _, id := range slices.Backward(ids[max(len(ids)-runsShown, 0):]) {
		info, err := s.ops.Status(r.Context(), id, 0)
		if apierr.Is(err, apierr.NotFound) { // just deleted, or not yet created
			continue
		}
		if err != nil {
			return err
		}
		view.Runs = append(view.Runs, info)
	}
	return s.render(w, r, http.StatusOK, "collection", frame{Title: c.Name, Live: true, View: view})
}

// addCollection saves the crawl of the home view's form, and starts it. It replaces no collection.
func (s *Site) addCollection(ctx context.Context, name, every string, request run.Request) (run.Info, error) {
	if name == "" {
		return run.Info{}, apierr.Errorf(apierr.Invalid, "a schedule needs a collection: give it a name")
	}
	name = strings.ToLower(name)
	_, err := s.ops.Collection(ctx, name)
	if err == nil {
		return run.Info{}, apierr.Errorf(apierr.Conflict, "a collection has that name already")
	}
	if !apierr.Is(err, apierr.NotFound) {
		return run.Info{}, err
	}
	settings := collection.Settings{Request: request, Every: collection.Schedule(every)}
	if _, err := s.ops.Define(ctx, ops.Definition{Name: name, Settings: settings}); err != nil {
		return run.Info{}, err
	}
	return s.ops.Refresh(ctx, name, "")
}

func (s *Site) refresh(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Refresh(r.Context(), r.PathValue("name"), "")
	if err == nil {
		http.Redirect(w, r, "/runs/"+info.ID, http.StatusSeeOther)
	}
	return err
}

func (s *Site) removeCollection(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	if strings.TrimSpace(r.PostFormValue("confirm")) != name {
		return apierr.Errorf(apierr.Invalid, "to remove the collection, type its name")
	}
	err := s.ops.RemoveCollection(r.Context(), name)
	if err == nil {
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
	return err
}
