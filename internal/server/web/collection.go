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
	// Mistake is why the form that removes it came back.
	Mistake string
}

func (s *Site) collection(w http.ResponseWriter, r *http.Request) error {
	return s.showCollection(w, r, http.StatusOK, "")
}

func (s *Site) showCollection(w http.ResponseWriter, r *http.Request, status int, mistake string) error {
	c, err := s.ops.Collection(r.Context(), r.PathValue("name"))
	if err != nil {
		return err
	}
	view, ids := collectionView{Collection: &c, Mistake: mistake}, c.Runs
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
	return s.render(w, r, status, "collection", frame{Title: c.Name, Live: r.Method == http.MethodGet, View: view})
}

// addCollection saves the crawl of the home view's form, and starts it. It replaces no collection.
func (s *Site) addCollection(ctx context.Context, name, every string, request run.Request) (run.Info, error) {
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
	return showRun(w, r, info, err)
}

func (s *Site) removeCollection(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("name")
	if strings.TrimSpace(r.PostFormValue("confirm")) != name {
		return s.showCollection(w, r, http.StatusBadRequest, "to remove the collection, type its name")
	}
	err := s.ops.RemoveCollection(r.Context(), name)
	if err == nil {
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
	return err
}
