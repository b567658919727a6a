package schedule

// site is one registrable domain within a run. No task of a site starts while one of a lower level is
// unfinished. Under a depth limit that gives each URL its shortest depth, however the workers race.
type site struct {
	unfinished map[int]int
	lowest     int
	parked     []*runQueue
	seeds      []*seed
}

// count adds n to the unfinished tasks of t's level. When the level is empty, the next one may start.
func (s *site) count(t *task, n int) {
	level := t.level()
	s.unfinished[level] += n
	if s.unfinished[level] > 0 {
		if level < s.lowest || len(s.unfinished) == 1 {
			s.lowest = level
		}
		return
	}
	delete(s.unfinished, level)
	for len(s.unfinished) > 0 && s.unfinished[s.lowest] == 0 {
		s.lowest++
	}
	for _, q := range s.parked {
		q.run.scheduler.activate(q)
	}
	s.parked = nil
}
