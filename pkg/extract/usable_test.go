package extract_test

import (
	"testing"

	"baleen/pkg/extract"
	"baleen/pkg/reason"
)

func TestPagesThatOnlyStandInAreNamed(t *testing.T) {
	for html, want := range map[string]reason.Code{
		`<div id=root></div><script src=app.js></script>`:                                               reason.NeedsJavaScript,
		`<noscript>You need to enable JavaScript to run this app.</noscript><script src=a.js></script>`: reason.NeedsJavaScript,
		`<nav><a href=/>Home</a></nav><div>Loading...</div><script>go()</script>`:                       reason.NeedsJavaScript,
		`<title>Just a moment...</title><script>go()</script>`:                                          reason.BotChallenge,
		`<h1>example.com</h1><p>Verify you are human by completing the action below.`:                   reason.BotChallenge,
		`<p>Please confirm that you're not a robot.`:                                                    reason.BotChallenge,
		`<p>Redirecting…<script src=go.js></script>`:                                                    reason.NeedsJavaScript,
		`<p>Sie werden weitergeleitet.<script>location.href = base + lang</script>`:                     reason.NeedsJavaScript,
		`<body onload="document.forms[0].submit()"><p>You will be redirected.`:                          reason.NeedsJavaScript,
		`<title>Blank</title>`: reason.EmptyContent,
		`<p hidden>words`:      reason.EmptyContent,

		`<p>Our shop has moved to Dock Road.<script src=a.js></script>`:                                          "",
		`<p>Hi<script>if (old) location = "/new"</script>`:                                                       "",
		`<p>Hi<script src=a.js></script>`:                                                                        "",
		`<h1>Search</h1><p>Please activate JavaScript to enable search.<p>Type some words.<script>go()</script>`: "",
		`<title>CAPTCHA</title><h1>CAPTCHA</h1><p>A captcha asks you to verify you are human.`:                   "",
		`<h1>How checks work</h1><p>Verify you are human.` + paragraphs(8):                                       "",
	} {
		if got := must(t, page(htmlType, html), extract.Options{}).Unusable; got != want {
			t.Errorf("%.90s: got %q, want %q", html, got, want)
		}
	}
}
