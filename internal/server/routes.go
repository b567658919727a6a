package server

import (
	"slices"

	"baleen/internal/mcp"
	"baleen/internal/server/apiv1"
	"baleen/internal/server/middleware"
	"baleen/internal/server/web"
)

// routes returns all that a frontier serves. An interface joins by adding its routes here.
func (d *deps) routes() []middleware.Route {
	site := web.New(d.ops, d.authenticator)
	return slices.Concat(
		apiv1.NewV1(d.ops, d.env.API).Routes(),
		mcp.Routes(d.ops),
		d.firecrawlRoutes,
		site.Routes(),
		signInRoutes(d.authenticator, d.ops, site.RefuseSignIn),
		d.probes(),
	)
}

func (d *deps) probes() (routes []middleware.Route) {
	for _, pattern := range []string{"GET /healthz", "GET /readyz", "GET /metrics"} {
		routes = append(routes, middleware.Route{
			Pattern: pattern, Access: middleware.Anyone, Rate: middleware.Probe, Handler: d.health,
		})
	}
	return routes
}
