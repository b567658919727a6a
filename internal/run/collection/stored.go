package collection

import "slices"

// FormatVersion is the version of a stored collection.
const FormatVersion = 1

// Stored is a collection with what only frontiers see.
type Stored struct {
	FormatVersion int `json:"formatVersion"`
	Collection
	// Login is a sealed login.Login.
	Login []byte `json:"login,omitempty"`
	// Webhook is a sealed target, which package webhook reads.
	Webhook []byte `json:"webhook,omitempty"`
	// RunByKey has the run that each idempotency key led to, by the key's hash.
	RunByKey map[string]string `json:"runByKey,omitempty"`
}

// maxKeys bounds RunByKey. A key past it is not remembered, and its repeat at worst refreshes again.
const maxKeys = 1000

// Remember notes that an idempotency key led to the refresh under way.
func (s *Stored) Remember(key string) {
	if key == "" || len(s.RunByKey) >= maxKeys {
		return
	}
	if s.RunByKey == nil {
		s.RunByKey = map[string]string{}
	}
	s.RunByKey[key] = s.Refreshing
}

// Forget notes that some runs were deleted.
func (s *Stored) Forget(runIDs ...string) {
	s.Runs = slices.DeleteFunc(s.Runs, func(id string) bool { return slices.Contains(runIDs, id) })
	for key, id := range s.RunByKey {
		if slices.Contains(runIDs, id) {
			delete(s.RunByKey, key)
		}
	}
}
