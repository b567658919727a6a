package web

import (
	"net/http"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/exception"
)

type reviewView struct {
	Run *run.Info
	ops.Review
}

// review answers a POST, because it fetches pages: a link from another site must not set that off.
func (s *Site) review(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Status(r.Context(), r.PathValue("id"), 0)
	if err != nil {
		return err
	}
	request := ops.ReviewRequest{Cursor: r.PostFormValue("cursor")}
	if typed := r.PostFormValue("page"); typed != "" {
		request.Page, err = run.ParsePageID(typed)
		if err != nil {
			return apierr.Errorf(apierr.NotFound, "there is no such page")
		}
	}
	if len(info.LoginHeaders) > 0 {
		return apierr.Errorf(apierr.Invalid, "the run had login headers: give them again with `baleen review --header`")
	}
	review, err := s.ops.Review(r.Context(), info.ID, request)
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "review", frame{Title: "Review", View: reviewView{&info, review}})
}

func (s *Site) allow(w http.ResponseWriter, r *http.Request) error {
	if r.PostFormValue("passage") == "" {
		return apierr.Errorf(apierr.Invalid, "tick the passages to allow")
	}
	for _, id := range r.PostForm["passage"] {
		if _, err := s.ops.Allow(r.Context(), r.PathValue("id"), exception.ID(id)); err != nil {
			return err
		}
	}
	http.Redirect(w, r, "/exceptions", http.StatusSeeOther)
	return nil
}

func (s *Site) exceptions(w http.ResponseWriter, r *http.Request) error {
	list, err := s.ops.Exceptions(r.Context())
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "exceptions", frame{Title: "Exceptions", View: list})
}

func (s *Site) revoke(w http.ResponseWriter, r *http.Request) error {
	if err := s.ops.Revoke(r.Context(), exception.ID(r.PathValue("passageId"))); err != nil {
		return err
	}
	http.Redirect(w, r, "/exceptions", http.StatusSeeOther)
	return nil
}
