// Package firecrawl serves Firecrawl's v2 API, so that its clients work by changing their base URL.
package firecrawl

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"
	"sync"

	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/jsonkv"
	"baleen/internal/ops/webhook"
	"baleen/internal/run/runstore"
	"baleen/internal/server/middleware"
	"baleen/pkg/objstore"
)

// maxReplyBytes bounds the text that a reply gathers. A single page that is larger comes alone.
const maxReplyBytes = 8 << 20

type service struct {
	ops    *authz.Service
	outbox *webhook.Outbox
	log    *zap.Logger
	// webhookSecret signs events, if it is set.
	webhookSecret string

	subscriptions jsonkv.Store[subscription]
	histories     jsonkv.Store[history]
	trackedCrawls jsonkv.Store[trackedCrawl]
}

// New returns the /v2 routes, and the work of sending their jobs' events and sweeping. Do that on the leader alone, as
// two would send each event twice.
func New(
	operations *authz.Service, outbox *webhook.Outbox, store *runstore.Store, webhookSecret string, log *zap.Logger,
) (routes []middleware.Route, work func(context.Context)) {
	s := &service{
		ops: operations, outbox: outbox, log: log, webhookSecret: webhookSecret,
		subscriptions: jsonkv.New[subscription](store.System(), objstore.Private+"firecrawl-webhooks/"),
		histories:     jsonkv.New[history](store.System(), "tracked-pages/"),
		trackedCrawls: jsonkv.New[trackedCrawl](store.System(), "tracked-crawls/"),
	}
	return s.routes(), s.work
}

func (s *service) work(ctx context.Context) {
	var sweeping sync.WaitGroup
	sweeping.Go(func() { s.sweepDaily(ctx) })
	s.sendEvents(ctx)
	sweeping.Wait()
}

// A handler returns the body of a reply with status 200, which is the only success that the SDKs know.
type handler func(*http.Request) (any, error)

func (s *service) routes() []middleware.Route {
	route := func(pattern string, who middleware.Access, h http.Handler) middleware.Route {
		return middleware.Route{Pattern: pattern, Access: who, Handler: h, Refuse: refuse}
	}
	routes := []middleware.Route{
		route("POST /v2/scrape", middleware.Admins, s.serve(s.scrape)),
		route("POST /v2/map", middleware.Admins, s.serve(s.mapSite)),
		route("POST "+string(crawl), middleware.Admins, s.serve(s.startCrawl)),
		route("POST "+string(batch), middleware.Admins, s.serve(s.startBatch)),
		route("GET /v2/crawl/active", middleware.Viewers, s.serve(s.active)),
		route("/v2/", middleware.Viewers, s.serve(unsupported)),
	}
	for _, k := range []kind{crawl, batch} {
		routes = append(routes,
			// A WebSocket brings no Authorization header. The status itself still needs a viewer.
			route("GET "+string(k)+"/{id}", middleware.Anyone, closeWebSockets(s.serve(k.with(s.status)))),
			route("GET "+string(k)+"/{id}/errors", middleware.Viewers, s.serve(k.with(s.failures))),
			route("DELETE "+string(k)+"/{id}", middleware.Admins, s.serve(k.with(s.cancel))),
		)
	}
	return routes
}

func unsupported(*http.Request) (any, error) {
	return nil, apierr.Errorf(apierr.NotFound,
		"Baleen does not have this part of Firecrawl's API; it has scrape, crawl, batch/scrape and map")
}

// failure is the body of an error reply.
type failure struct {
	Success   bool   `json:"success"`
	Code      string `json:"code"`
	Message   string `json:"error"`
	RequestID string `json:"requestId"`

	status int
}

func (f *failure) Error() string { return f.Message }

func (s *service) serve(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := handle(r)
		if f, ok := errors.AsType[*failure](err); ok {
			f.RequestID = identity.From(r.Context()).RequestID
			write(w, f.status, f)
		} else if err != nil {
			refuse(w, r, middleware.Explain(r.Context(), s.ops, err))
		} else {
			write(w, http.StatusOK, body)
		}
	})
}

func refuse(w http.ResponseWriter, r *http.Request, p *middleware.Problem) {
	maps.Copy(w.Header(), p.GetHeaders())
	f := failure{Code: strings.ToUpper(string(p.Code)), Message: p.Message, RequestID: p.RequestID, status: p.GetStatus()}
	switch {
	case p.Reason != "":
		f.Code = string(p.Reason)
	case p.Code == apierr.Unauthorized:
		f.Message = "give one of this server's tokens as the API key"
	case r.URL.Query().Has("cursor") && (f.status >= http.StatusInternalServerError || p.Code == apierr.TooMany):
		// On a later page the SDKs try again after a 502, and take any other error for the end of the list.
		f.status = http.StatusBadGateway
	}
	write(w, f.status, f)
}

func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body) // the caller has gone
}
