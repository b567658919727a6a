package server

import (
	"slices"

	"baleen/internal/mcp"
	"baleen/internal/server/apiv1"
	"baleen/internal/server/firecrawl"
	"baleen/internal/server/middleware"
	"baleen/internal/server/web"
)

// routes returns all that a frontier serves. An interface joins by adding its rows here, or by api.Register on v1.
func (p *parts) routes() []middleware.Route {
	v1, site := apiv1.NewV1(p.gate, p.env.API), web.New(p.gate, p.door)
	return slices.Concat(
		v1.Routes(),
		mcp.Routes(p.gate),
		firecrawl.Routes(p.gate),
		site.Routes(),
		signInRoutes(p.door, p.gate, site.RefuseSignIn),
		p.probes(),
	)
}

func (p *parts) probes() (routes []middleware.Route) {
	for _, pattern := range []string{"GET /healthz", "GET /readyz", "GET /metrics"} {
		routes = append(routes, middleware.Route{Pattern: pattern, Access: middleware.Anyone, Rate: middleware.Probe, Handler: p.health})
	}
	return routes
}
