package server

import (
	"slices"

	"baleen/internal/api"
	"baleen/internal/firecrawl"
	"baleen/internal/mcp"
	"baleen/internal/web"
)

// routes returns all that a frontier serves. An interface joins by adding its rows here, or by api.Register on v1.
func (p *parts) routes() []api.Route {
	v1, site := api.NewV1(p.gate, p.env.API), web.New(p.gate, p.door)
	return slices.Concat(
		v1.Routes(),
		mcp.Routes(p.gate),
		firecrawl.Routes(p.gate, p.env.API),
		site.Routes(),
		api.SignInRoutes(p.door, p.gate, site.RefuseSignIn),
		p.probes(),
	)
}

func (p *parts) probes() (routes []api.Route) {
	for _, pattern := range []string{"GET /healthz", "GET /readyz", "GET /metrics"} {
		routes = append(routes, api.Route{Pattern: pattern, Access: api.Anyone, Rate: api.Probe, Handler: p.health})
	}
	return routes
}
