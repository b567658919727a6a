package objstore

const (
	// One Add may always have minWriters PUTs under way. A larger one takes more, up to maxWriters, so as to need
	// only wantedRounds times the server's latency.
	minWriters, maxWriters = 16, 256
	wantedRounds           = 4
	// maxExtraWriters bounds the connections that all Adds take beyond minWriters each.
	maxExtraWriters = 512
)

// takeWriters returns how many PUTs an Add of so many objects may have under way. It never waits, so a bucket
// that stalls cannot stop the others.
func (s *s3Store) takeWriters(objects int) (writers int, release func()) {
	wanted := min(objects/wantedRounds, maxWriters)
	writers = minWriters
	for writers < wanted {
		taken := s.extraWriters.TryAcquire(1)
		if !taken {
			break
		}
		writers++
	}
	return writers, func() { s.extraWriters.Release(int64(writers - minWriters)) }
}
