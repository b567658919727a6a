//go:build slow

package chart

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7"

	"baleen/internal/run/collection"
	"baleen/internal/testkit/proc"
)

// The paths of the pages that agents may read.
var (
	collectionPage = regexp.MustCompile(`^/(baleen-default-|pages/default/)collections/docs/accepted/`)
	runPage        = regexp.MustCompile(`^/(baleen-default-|pages/default/)\d{8}-\d{6}-\w{8}/accepted/`)
)

// smallWithCollection is small, with the collection docs of a site that has one page.
func smallWithCollection(t *testing.T) []string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Whales</title><p>They sieve krill from the water.</p>")
	}))
	t.Cleanup(site.Close)
	return slices.Concat(small, []string{
		"collections.docs.url=" + site.URL, "collections.docs.every=0 3 * * *", "collections.docs.maxPages=1000000",
	})
}

// checkCollection waits for the collection in the chart's values, and tries the agents' keys on it.
func (c *cluster) checkCollection() {
	var docs collection.Collection
	proc.Await(c.t, "the collection", func() bool {
		_, reply := c.call(http.MethodGet, c.pods["frontier"][0].url()+"/v1/collections/docs", c.secret("viewer-token"), "")
		return json.Unmarshal([]byte(reply), &docs) == nil && docs.Current.Run != ""
	})
	own := strings.TrimPrefix(docs.Location, "s3:/") + "/"
	neighbour := strings.Replace(own, "default", "default-2", 1)
	// checkAgents finds these, and must be refused.
	paths := c.addObjects(neighbour+"accepted/foreign.md", own+"other.md")
	pages := slices.DeleteFunc(paths, func(path string) bool { return !collectionPage.MatchString(path) })
	if len(pages) != 1 || len(docs.Runs) != 1 {
		c.t.Fatalf("the collection has the pages %q, from the runs %q", pages, docs.Runs)
	}
	if status, page := c.asAgent(http.MethodGet, pages[0]); !strings.Contains(page, "sieve krill") {
		c.t.Errorf("reading %s: %d %.200s", pages[0], status, page)
	}
	for _, target := range []string{own + "accepted/../other.md", listing(neighbour + "accepted/")} {
		if status, _ := c.asAgent(http.MethodGet, target); status != http.StatusForbidden {
			c.t.Errorf("GET %s: %d", target, status)
		}
	}
	bucket, prefix := splitPath(own)
	if bucket == "pages" { // agents may not list the single bucket
		return
	}
	var listed []string
	options := minio.ListObjectsOptions{Prefix: prefix + "accepted/"}
	for object := range c.s3("agents").ListObjectsIter(c.t.Context(), bucket, options) {
		must(c.t, object.Err)
		listed = append(listed, "/"+bucket+"/"+object.Key)
	}
	if !slices.Equal(listed, pages) {
		c.t.Errorf("agents list %q, want %q", listed, pages)
	}
}
