package authz

import "time"

// A waiting seed takes some 800 bytes. Lists of up to fewSeeds are bounded well enough by the cap on runs.
const maxSeeds, fewSeeds = 200_000, 1000

// holdSeeds counts a long list of seeds against its tenant. Call release with the run's id, to give them back
// when it ends, or with "" if it was refused.
func (g *Service) holdSeeds(tenant string, seeds int) (release func(id string), err error) {
	if seeds <= fewSeeds {
		return func(string) {}, nil
	}
	seeds = min(seeds, maxSeeds)
	return func(id string) {
		go func() {
			defer g.seeds.Return(tenant, seeds)
			for id != "" && g.closing.Err() == nil {
				if info, err := g.cfg.Operations.For(tenant).Status(g.closing, id, time.Minute); err != nil || info.Ended() {
					return
				}
			}
		}()
	}, g.seeds.Take(tenant, seeds)
}
