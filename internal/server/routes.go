package server

import (
	"slices"

	"baleen/internal/api"
	"baleen/internal/mcp"
)

// routes returns all that a frontier serves. An interface joins by adding its rows here, or by api.Register on v1.
func (p *parts) routes() []api.Route {
	v1 := api.NewV1(p.gate, p.env.API)
	return slices.Concat(
		v1.Routes(),
		mcp.Routes(p.gate),
		api.SignInRoutes(p.door, p.gate, api.WriteProblem),
		p.probes(),
	)
}

func (p *parts) probes() (routes []api.Route) {
	for _, pattern := range []string{"GET /healthz", "GET /readyz", "GET /metrics"} {
		routes = append(routes, api.Route{Pattern: pattern, Access: api.Anyone, Rate: api.Probe, Handler: p.health})
	}
	return routes
}
