package web_test

import (
	"net/http"
	"strings"
	"testing"

	"baleen/internal/testkit/apitest"
)

func TestACollectionIsAddedSearchedRefreshedAndRemovedInTheBrowser(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	post := func(path, form string) apitest.Reply {
		return s.Call("", "POST "+path, form, "Content-Type: application/x-www-form-urlencoded")
	}
	awaitRedirect := func(reply apitest.Reply) string {
		return s.Await("", strings.TrimPrefix(reply.Want(http.StatusSeeOther).Header.Get("Location"), "/runs/")).ID
	}
	post("/runs", "url="+site.URL+"&every=6h").Want(http.StatusBadRequest, "give it a name")
	post("/runs", "url="+site.URL+"&collection=whales&every=often").Want(http.StatusBadRequest, "cron line", `"often"`)
	first := awaitRedirect(post("/runs", "url="+site.URL+"&collection=Whales&every=6h"))
	post("/runs", "url="+site.URL+"&collection=whales").Want(http.StatusConflict, "has that name")
	second := awaitRedirect(post("/collections/whales/refresh", ""))

	s.Call("", "GET /", "").Want(http.StatusOK, `href="/collections/whales"`, "4 pages")
	s.Call("", "GET /collections/whales", "").Want(http.StatusOK, first, second, "6h", "next at")
	if to := s.Call("", "GET /runs/whales?skip=1", "").Header.Get("Location"); to != "/runs/"+second+"?skip=1" {
		t.Errorf("the collection's name leads to %q", to)
	}
	view(s, "/runs/"+second, `href="/collections/whales"`, "holds the current pages of a collection")
	view(s, "/runs/"+first, "Delete the run")
	s.Call("", "GET /runs/whales/search?q=krill", "").Want(http.StatusOK, "/runs/"+second+"/pages/")

	post("/collections/whales/remove", "confirm=yes").Want(http.StatusBadRequest, "type its name")
	post("/collections/whales/remove", "confirm=whales").Want(http.StatusSeeOther)
	s.Call("", "GET /collections/whales", "").Want(http.StatusNotFound)
}
