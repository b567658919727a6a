package explain

import "baleen/internal/run"

// Failure says why a run has accepted nothing or only stale copies, or cannot be read.
func Failure(info *run.Info) string {
	cause := Why(&run.Record{Reason: info.Reason, Rule: info.Rule})
	switch {
	case info.Status == run.Damaged:
		return info.Damage
	case info.Counts.Stale > 0:
		return "only stale copies were accepted: " + cause
	case info.Counts.Quarantined > 0:
		return "nothing was accepted: " + Quarantined
	case info.Reason == "":
		return "nothing was accepted: no URL was found"
	default:
		return "nothing was accepted: " + cause
	}
}
