package server_test

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"baleen/internal/server"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/service"
	"baleen/internal/testkit/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// statuses are what no token, a wrong one, a viewer, another tenant's admin and the admin get, asked in that order.
type statuses [5]int

// routeCase is a request for a route. In it, {id} and {pageId} are of an ended run of the default tenant, {name}
// is its collection, and {site} is a site's URL.
type routeCase struct {
	// request defaults to the route's pattern.
	request, body string
	headers       []string
	want          statuses
}

func (d routeCase) send(s *apitest.Server, token, pattern, id, page string, site *apitest.Site) apitest.Reply {
	fill := strings.NewReplacer("{id}", id, "{pageId}", page, "{name}", "docs", "{site}", site.URL).Replace
	return s.Call(token, fill(cmp.Or(d.request, pattern)), fill(d.body), d.headers...)
}

var reviewersOnly = statuses{401, 401, 403, 403, 403}

// routeCases has a row for every route.
var routeCases = map[string]routeCase{
	"POST /v1/runs":                    {body: `{"url":"{site}/page/1"}`, want: statuses{401, 401, 403, 202, 202}},
	"GET /v1/runs":                     {want: statuses{401, 401, 200, 200, 200}},
	"GET /v1/runs/{id}":                {want: statuses{401, 401, 200, 404, 200}},
	"POST /v1/runs/{id}/cancel":        {want: statuses{401, 401, 403, 404, 200}},
	"DELETE /v1/runs/{id}":             {want: statuses{401, 401, 403, 404, 204}},
	"GET /v1/runs/{id}/verify":         {want: statuses{401, 401, 200, 404, 200}},
	"GET /v1/runs/{id}/pages":          {want: statuses{401, 401, 200, 404, 200}},
	"GET /v1/runs/{id}/pages/{pageId}": {want: statuses{401, 401, 200, 404, 200}},
	"POST /v1/open":                    {body: `{"url":"{site}/page/1"}`, want: statuses{401, 401, 403, 200, 200}},
	"GET /v1/runs/{id}/find": {
		request: "GET /v1/runs/{id}/find?q=page",
		want:    statuses{401, 401, 200, 404, 200},
	},
	"GET /v1/page": {
		request: "GET /v1/page?runId={id}&url={pageId}",
		want:    statuses{401, 401, 200, 404, 200},
	},
	"POST /v1/cite": {
		body: `{"runId":"{id}","url":"{pageId}","quote":"page"}`,
		want: statuses{401, 401, 200, 404, 200},
	},
	"POST /mcp": {
		body: `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"web_status","arguments":{"runId":"{id}"}}}`,
		headers: []string{
			"Content-Type: application/json",
			"Accept: application/json, text/event-stream",
		},
		want: statuses{401, 401, 200, 200, 200},
	},
	"POST /v1/runs/{id}/review":           {want: reviewersOnly},
	"POST /v1/runs/{id}/exceptions":       {want: reviewersOnly},
	"GET /v1/exceptions":                  {want: reviewersOnly},
	"DELETE /v1/exceptions/{passageId}":   {want: reviewersOnly},
	"POST /runs/{id}/review":              {want: reviewersOnly},
	"POST /runs/{id}/exceptions":          {want: reviewersOnly},
	"GET /exceptions":                     {want: reviewersOnly},
	"POST /exceptions/{passageId}/revoke": {want: reviewersOnly},

	"GET /v1/find":             {request: "GET /v1/find?q=krill&in={id}", want: statuses{401, 401, 200, 404, 200}},
	"GET /v1/runs/{id}/export": {want: statuses{401, 401, 200, 404, 200}},

	"GET /v1/collections":                 {want: statuses{401, 401, 200, 200, 200}},
	"GET /v1/collections/{name}":          {want: statuses{401, 401, 200, 404, 200}},
	"PUT /v1/collections/{name}":          {body: `{"url":"{site}/page/1"}`, want: statuses{401, 401, 403, 200, 200}},
	"POST /v1/collections/{name}/refresh": {want: statuses{401, 401, 403, 404, 202}},
	"DELETE /v1/collections/{name}":       {want: statuses{401, 401, 403, 404, 204}},
	"POST /v1/webhooks/refresh":           {body: `{"collection":"docs"}`, want: statuses{401, 401, 401, 401, 401}},

	"GET /v1/audit":          {want: statuses{401, 401, 403, 200, 200}},
	"GET /v1/audit/verify":   {want: statuses{401, 401, 403, 200, 200}},
	"POST /v1/webhooks/runs": {body: `{"url":"{site}/page/1"}`, want: statuses{401, 401, 401, 401, 401}},
	"GET /v1/me":             {want: statuses{401, 401, 200, 200, 200}},
	"GET /v1/openapi.json":   {want: statuses{200, 200, 200, 200, 200}},
	"GET /auth/login":        {want: statuses{404, 404, 404, 404, 404}},
	"GET /auth/callback":     {request: "GET /auth/callback?state=a&code=b", want: statuses{404, 404, 404, 404, 404}},
	"POST /auth/token": {
		body:    "token=a-wrong-token",
		headers: []string{asForm},
		want:    statuses{401, 401, 401, 401, 401},
	},
	"POST /auth/logout": {want: statuses{303, 303, 303, 303, 303}},
	"GET /healthz":      {want: statuses{200, 200, 200, 200, 200}},
	"GET /readyz":       {want: statuses{200, 200, 200, 200, 200}},
	"GET /metrics":      {want: statuses{200, 200, 200, 200, 200}},

	"POST /v2/scrape":                  {body: `{"url":"{site}/page/1"}`, want: statuses{401, 401, 403, 200, 200}},
	"POST /v2/map":                     {body: `{"url":"{site}/page/1"}`, want: statuses{401, 401, 403, 200, 200}},
	"POST /v2/crawl":                   {body: `{"url":"{site}/page/1"}`, want: statuses{401, 401, 403, 200, 200}},
	"GET /v2/crawl/active":             {want: statuses{401, 401, 200, 200, 200}},
	"GET /v2/crawl/{id}":               {want: statuses{401, 401, 200, 404, 200}},
	"GET /v2/crawl/{id}/errors":        {want: statuses{401, 401, 200, 404, 200}},
	"DELETE /v2/crawl/{id}":            {want: statuses{401, 401, 403, 404, 200}},
	"POST /v2/batch/scrape":            {body: `{"urls":["{site}/page/1"]}`, want: statuses{401, 401, 403, 200, 200}},
	"GET /v2/batch/scrape/{id}":        {want: statuses{401, 401, 200, 404, 200}},
	"GET /v2/batch/scrape/{id}/errors": {want: statuses{401, 401, 200, 404, 200}},
	"DELETE /v2/batch/scrape/{id}":     {want: statuses{401, 401, 403, 404, 200}},
	"/v2/":                             {request: "POST /v2/extract", want: statuses{401, 401, 404, 404, 404}},

	"GET /{$}": {request: "GET /", want: statuses{401, 401, 200, 200, 200}},
	"POST /runs": {
		body:    "url={site}/page/1",
		headers: []string{asForm},
		want:    statuses{401, 401, 403, 303, 303},
	},
	"GET /runs/{id}":         {want: statuses{401, 401, 200, 404, 200}},
	"POST /runs/{id}/cancel": {want: statuses{401, 401, 403, 404, 303}},
	"POST /runs/{id}/again":  {want: statuses{401, 401, 403, 404, 303}},
	"POST /runs/{id}/delete": {want: statuses{401, 401, 403, 404, 303}},
	"GET /search":            {request: "GET /search?q=krill&in={id}", want: statuses{401, 401, 200, 404, 200}},
	"GET /runs/{id}/search": {
		request: "GET /runs/{id}/search?q=krill", want: statuses{401, 401, 200, 404, 200},
	},
	"GET /runs/{id}/pages/{pageId}":    {want: statuses{401, 401, 200, 404, 200}},
	"GET /collections/{name}":          {want: statuses{401, 401, 200, 404, 200}},
	"POST /collections/{name}/refresh": {want: statuses{401, 401, 403, 404, 303}},
	"POST /collections/{name}/remove": {
		body: "confirm=docs", headers: []string{asForm}, want: statuses{401, 401, 403, 404, 303},
	},
	"GET /assets/{name}": {request: "GET /assets/live.js", want: statuses{200, 200, 200, 200, 200}},
}

func TestEveryRouteLetsInOnlyWhomItShould(t *testing.T) {
	settings := apitest.Tokens("BALEEN_INBOUND_WEBHOOK_SECRET=" + inboundSecret)
	site, s := apitest.NewSite(t), apitest.Start(t, settings...)
	env, err := service.NewEnv(settings, io.Discard, true)
	must(t, err)
	mounted, err := server.Patterns(t.Context(), env, s.Store)
	must(t, err)
	slices.Sort(mounted)
	if rows := slices.Sorted(maps.Keys(routeCases)); !slices.Equal(mounted, rows) {
		t.Fatalf("each route needs its row in routeCases:\nroutes %q\nrows   %q", mounted, rows)
	}

	for _, pattern := range mounted {
		id := s.Crawl(apitest.Admin, site.URL+"/page/1").ID
		page := apitest.Decode[body.PageList](s.Call(apitest.Admin, "GET /v1/runs/"+id+"/pages", "")).Pages[0].ID.String()
		row := routeCases[pattern]
		if strings.Contains(pattern, "/collections/") {
			collect(s, apitest.Admin, `{"url":"`+site.URL+`/page/1"}`)
		}
		call := func(token, id string) apitest.Reply { return row.send(s, token, pattern, id, page, site) }
		for i, token := range []string{"", "a-wrong-token", apitest.Viewer, apitest.Acme, apitest.Admin} {
			reply := call(token, id)
			if reply.Status != row.want[i] {
				t.Errorf("%s with token %q: status %d, want %d: %.300s", pattern, token, reply.Status, row.want[i], reply.Body)
			}
			for _, name := range []string{
				"X-Request-Id", "Content-Security-Policy", "X-Content-Type-Options", "X-Frame-Options",
			} {
				if reply.Header.Get(name) == "" {
					t.Errorf("%s with token %q: no %s", pattern, token, name)
				}
			}
			if token == apitest.Viewer || token == apitest.Admin {
				continue
			}
			// A stranger gets the same for a run that exists as for one that does not, and is shown no id that it did not send.
			const absent = "20200101-000000-00000000"
			if strings.Contains(cmp.Or(row.request, pattern)+row.body, "{id}") {
				if other := call(token, absent); bare(other, absent) != bare(reply, id) || other.Status != reply.Status {
					t.Errorf("%s with token %q tells that the run exists:\n%s%s", pattern, token, reply.Body, other.Body)
				}
			} else if strings.Contains(reply.Body, id) {
				t.Errorf("%s with token %q shows another tenant's run", pattern, token)
			}
		}
	}
}

func bare(r apitest.Reply, id string) string {
	return strings.NewReplacer(r.Header.Get("X-Request-Id"), "", id, "").Replace(r.Body)
}

func TestATenantCannotRecrawlOrActForAnother(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	id := s.Crawl(apitest.Acme, site.URL+"/page/1").ID
	since := `{"since":"` + id + `"}`
	s.Call(apitest.Admin, "POST /v1/runs", since).Want(404)
	s.Call(apitest.Acme, "POST /v1/runs", since).Want(202, `"tenant":"acme"`)
	s.Call(apitest.Acme, "POST /v1/runs", `{"url":"`+site.URL+`","tenant":"default"}`).Want(400, "tenant")

	s.Call(apitest.Acme, "GET /v1/runs", "", "X-Tenant: default").Want(403)
	s.Call(apitest.Viewer, "GET /v1/runs/"+id, "", "X-Tenant: acme").Want(403)
	s.Call(apitest.Admin, "GET /v1/runs/"+id, "", "X-Tenant: acme").Want(200)
	s.Call(apitest.Admin, "GET /v1/runs", "", "X-Tenant: ../acme").Want(400)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
