package crawl

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
)

func TestAWorkerRemovesTheRawPagesOfEachDeletedRunAndNoOthers(t *testing.T) {
	t.Parallel()
	raw := filepath.Join(t.TempDir(), "private-audit")
	kept := func(id string) bool {
		_, err := os.Stat(filepath.Join(raw, id))
		return err == nil
	}
	awaitRemoval := func(id, how string) {
		proc.Await(t, "the raw pages to go after "+how, func() bool { return !kept(id) })
	}
	s := newSite(t, routes{"/": page("Home")})
	ofAnotherStore := newUser(t, "BALEEN_RAW_DIR="+raw).crawl(s.URL).ID
	o := newOperator(t, fleet.Config{Env: []string{"BALEEN_RAW_DIR=" + raw}})
	crawl := func(lifetime string) string {
		id := o.finish(o.submit(object{"url": s.URL, "lifetime": lifetime})).ID
		equal(t, "raw pages are kept", kept(id), true)
		return id
	}
	api := o.Client(o.Frontiers[0])
	stays, byAPI, whileDown, byCommand := crawl("1d"), crawl("1d"), crawl("1d"), crawl("1d")

	must(t, api.Delete(t.Context(), byAPI))
	awaitRemoval(byAPI, "a deletion by the API")

	expiring := o.submit(object{"url": s.URL, "lifetime": "1ms"})
	_, _ = api.Status(t.Context(), expiring, time.Hour) // it fails if the run has expired already
	o.Frontiers[0].Kill()
	o.Frontiers[0].Restart() // a new leader looks for expired runs at once
	awaitRemoval(expiring, "expiry")

	o.Workers[0].Kill()
	must(t, api.Delete(t.Context(), whileDown))
	equal(t, "the exit code of delete", newUser(t, "BALEEN_STORE_DIR="+o.StoreDir).run("delete", byCommand).code, 0)
	o.Workers[0].Restart()
	awaitRemoval(whileDown, "a deletion while the worker was down")
	awaitRemoval(byCommand, "a deletion in the store")
	equal(t, "other runs' pages stay", kept(stays) && kept(ofAnotherStore), true)
}
