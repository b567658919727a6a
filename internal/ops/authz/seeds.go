package authz

import "time"

// A waiting seed takes some 800 bytes. Lists of up to fewSeeds are bounded well enough by the cap on runs.
const maxSeeds, fewSeeds = 200_000, 1000

// reserveSeeds counts a long list of seeds against its tenant. Call release with the run's id, to give them back
// when it ends, or with "" if it was refused.
func (s *Service) reserveSeeds(tenant string, seeds int) (release func(id string), err error) {
	if seeds <= fewSeeds {
		return func(string) {}, nil
	}
	seeds = min(seeds, maxSeeds)
	if err := s.seeds.Take(tenant, seeds); err != nil {
		return nil, err
	}
	return func(id string) {
		go func() {
			defer s.seeds.Return(tenant, seeds)
			for id != "" && s.closing.Err() == nil {
				info, err := s.cfg.Operations.For(tenant).Status(s.closing, id, time.Minute)
				if err != nil || info.Ended() {
					return
				}
			}
		}()
	}, nil
}
