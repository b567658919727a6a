package frontier

import (
	"bytes"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/extract"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

// enforcePolicy repeats the worker's checks, since a worker may be compromised, and strips from a result all
// that its decision does not allow. It says whether the result was sound.
func enforcePolicy(res *message.Result, job *message.Job, policy verdict.Policy) (sound bool) {
	r := &res.Record
	passed := (r.Decision == verdict.Safe || r.Decision == verdict.Warn) && r.PolicyVersion == policy.Version()
	switch {
	case res.Lost:
		sound = true
	case r.HasPage():
		sound = passed && r.MarkdownHash == run.Hash(res.Markdown) && r.Title == extract.NormalizeTitle(r.Title) &&
			withheldIsSound(res, policy)
		final, _ := weburl.Parse(r.FinalURL) // no canonical URL is on the site of the zero URL
		r.Metadata = r.Checked(final)
	default:
		sound = r.Reason != ""
		r.Refuse(reason.New(r.Reason, r.Rule))
	}
	sound = sound && usesOnlyItsExceptions(res, job)
	if !sound {
		*r = run.Refusal(reason.New(reason.PolicyViolation, "unsound-result"))
	}
	if !sound || !passed || r.Outcome == run.Quarantined {
		res.Links, res.MovedTo = nil, ""
	}
	res.Sitemaps = nil
	return sound
}

// withheldIsSound reports whether a page has a placeholder for each passage that its record counts as withheld.
func withheldIsSound(res *message.Result, policy verdict.Policy) bool {
	r := &res.Record
	if r.Decision != verdict.Warn || policy.WarnHandling != verdict.WarnWithhold {
		return r.Withheld == 0
	}
	placeholders := bytes.Count(res.Markdown, []byte(extract.Placeholder))
	if r.Title == extract.Placeholder {
		placeholders++
	}
	return 0 <= r.Withheld && r.Withheld <= placeholders
}
