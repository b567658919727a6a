package explain

import "baleen/internal/run"

// Failure says why a run has accepted nothing.
func Failure(info *run.Info) string {
	switch {
	case info.Counts.Quarantined > 0:
		return "nothing was accepted: " + Quarantined
	case info.Reason == "":
		return "nothing was accepted: no URL was found"
	default:
		return "nothing was accepted: " + Why(&run.Record{Reason: info.Reason, Rule: info.Rule})
	}
}
