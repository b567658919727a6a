package server

import (
	"slices"

	"baleen/internal/mcp"
	"baleen/internal/server/apiv1"
	"baleen/internal/server/middleware"
)

// routes returns all that a frontier serves. An interface joins by adding its routes here.
func (d *deps) routes() []middleware.Route {
	return slices.Concat(
		apiv1.NewV1(d.ops, d.env.API).Routes(),
		mcp.Routes(d.ops),
		d.firecrawlRoutes,
		d.site.Routes(),
		signInRoutes(d.authenticator, d.ops, d.site.RefuseSignIn),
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
