package extract

import (
	"slices"
	"strings"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
)

// isChallenge needs a short page that speaks to the visitor, so that pages about such checks pass.
func (x *extractor) isChallenge(page *markup.Page) bool {
	v := &x.view
	if len(v.Text) > maxChallengeBytes {
		return false
	}
	title := strings.ToLower(strings.TrimSpace(v.Title))
	asks := false
	for i := range v.Blocks {
		b := &v.Blocks[i]
		if v.Boxes[b.Box].Kind == view.Pre {
			return false
		}
		asks = asks || addressesVisitor(strings.ToLower(v.BlockText(b)))
	}
	waiting := text.ContainsAny(title,
		"just a moment", "attention required", "pardon our interruption", "robot check", "ddos-guard")
	if asks || waiting && len(page.Scripts) > 0 {
		return true
	}
	return len(v.Text) < maxNoticeBytes && x.isBare() && slices.ContainsFunc(page.Scripts, func(script string) bool {
		return text.ContainsAny(script, "_cf_chl_opt", "captcha-delivery.com", "px-captcha", "awswaf.com")
	})
}

var normalWording = strings.NewReplacer("’", "'", "you're", "you are", "you’re", "you are", " that ", " ")

// addressesVisitor looks for a demand at the start of a sentence, not for a mention within one.
func addressesVisitor(s string) bool {
	s = normalWording.Replace(s)
	for sentence := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '.' || r == '!' || r == '\n' }) {
		sentence = strings.TrimSpace(sentence)
		for _, lead := range []string{"sorry, ", "to continue, ", "please ", "we just need to ", "we need to ", "let's "} {
			sentence = strings.TrimPrefix(sentence, lead)
		}
		verb, rest, _ := strings.Cut(sentence, " ")
		switch verb {
		case "verify", "verifying", "confirm", "prove", "make", "making", "press", "complete", "solve", "check", "click":
			if text.ContainsAny(rest, "you are human", "you are a human", "you are not a robot", "you are not a bot",
				"the security check to", "the captcha to", "the captcha below") {
				return true
			}
		case "are":
			if text.ContainsAny(rest, "you a robot?", "you human?", "you a human?") && len(rest) < 16 {
				return true
			}
		case "checking":
			if text.ContainsAny(rest, "your browser before", "if the site connection is secure") {
				return true
			}
		}
	}
	return false
}
