package run

// Outcomes returns every outcome, in the order in which they are shown.
func Outcomes() []Outcome {
	return []Outcome{Accepted, Quarantined, Duplicate, Blocked, Failed, Skipped}
}
