package secrets_test

import (
	"bytes"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"baleen/pkg/secrets"
)

func redact(text string) (string, int) {
	out, n := secrets.Redact([]byte(text))
	return string(out), n
}

func TestAKeyOfRealShapeIsReplacedAndOnlyItsSpan(t *testing.T) {
	m := newKeyMaker()
	for range 100 {
		for _, s := range m.all() {
			for _, frame := range []string{"@", "Use @.", "`@`", `KEY="@"`, "密钥@です", "| @ |", "[a](https://h.test/?k=@&b=1)", "?k%3D@", `"a\n@"`, "\x1b[01;31m@\x1b[m", "\x1b[K@"} {
				got, n := redact(strings.Replace(frame, "@", s.key, 1))
				if want := strings.Replace(frame, "@", s.rule.Placeholder(), 1); got != want || n != 1 {
					t.Fatalf("%q in %q: got %q (%d)", s.key, frame, got, n)
				}
			}
		}
	}
}

func TestMarkdownEscapesDoNotHideAKey(t *testing.T) {
	for _, s := range newKeyMaker().all() {
		for _, escaped := range []string{"_", "-"} {
			if got, _ := redact(strings.ReplaceAll(s.key, escaped, `\`+escaped)); got != s.rule.Placeholder() {
				t.Errorf("%s with %s escaped: got %q", s.rule, escaped, got)
			}
		}
	}
}

func TestOrdinaryTextIsUnchanged(t *testing.T) {
	m := newKeyMaker()
	for _, text := range []string{
		"/blog/disk-usage-analysis-for-very-large-clusters-2024", "task-" + m.from(alnum, 30), "laughs_" + m.from(alnum, 36),
		"/news/sk-hynix-ships-hbm3e-and-lpddr5x-12hi-modules",
		"/sk-telecom-opens-data-centre-" + m.from("0123456789abcdef", 24),
		"sk-ecdsa-sha2-nistp256-cert-v01@openssh.com", "commit " + m.from("0123456789abcdef", 40),
		"AKIA" + "IOSFODNN7EXAMPLE", "AKIA" + "I44QH8DHBEXAMPLE", "ghp_" + "16C7e42F292c6912E7710c838347Ae178B4a",
		"ASIA" + "PACIFICOPERATION", "AKIA" + m.from(capitals, 17), "ghp_" + m.from(alnum, 35), "sk-" + m.from(alnum, 19),
		"sk_test_" + m.from(alnum, 24), "network_live_" + m.from(alnum, 24), "xoxb-your-bot-token-goes-here",
		"1.2.3", "api.example.com", m.jwt(`{"typ":"JWT","kid":"1"}`), "eyJ" + m.from(alnum, 30) + ".a.b",
		"password=" + m.from(alnum, 20), "cat .env /home/someone/file",
		"It starts with " + delimiter("BEGIN", "") + " and ends with " + delimiter("END", ""),
		delimiter("BEGIN", "RSA ") + "\n...\n" + delimiter("END", "RSA "),
		"-----BEGIN PUBLIC KEY-----\n" + m.from(alnum, 64) + "\n-----END PUBLIC KEY-----",
	} {
		if got, n := redact(text); got != text || n != 0 {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAFillerWordDoesNotExcuseARealKey(t *testing.T) {
	key := newKeyMaker().from(alnum, 40)
	for _, text := range []string{
		"sk-" + key + "-example", "sk-test-" + key, "sk-proj-ab-cd-" + key, "sk-a-long-slug-and-sk-" + key, "xghp_" + key,
	} {
		if got, _ := redact(text); strings.Contains(got, key) {
			t.Errorf("%q was kept", text)
		}
	}
}

func TestRedactionKeepsMarkdownStructure(t *testing.T) {
	m := newKeyMaker()
	line := func() string { return m.from(alnum, 64) }
	begin, end := delimiter("BEGIN", "RSA "), delimiter("END", "RSA ")
	tags := func(markdown string) (list string) {
		var page bytes.Buffer
		if err := goldmark.New(goldmark.WithExtensions(extension.Table)).Convert([]byte(markdown), &page); err != nil {
			t.Fatal(err)
		}
		for _, tag := range strings.Split(page.String(), "<")[1:] {
			list += tag[:strings.IndexAny(tag, " >")] + " "
		}
		return list
	}
	for _, text := range []string{
		"```\n" + m.pem("", "\n") + "\n```\nafter",
		"> ```\n> " + m.pem("EC ", "\n> ") + "\n> ```",
		"```\n" + begin + "\nProc-Type: 4,ENCRYPTED\n\n" + line() + "\n```\n\nProse.\n\n```\n" + end + "\n```",
		"| a | b |\n|---|---|\n| 1 | " + begin + " |\n| 2 | " + line() + " |\n| 3 | " + line() + " |\n| 4 | " + end + " |",
		"[" + m.github() + "](https://h.test/" + m.github() + ") and !" + m.github() + "(x)",
		"_sk-" + line() + "_ **" + m.github() + "**",
	} {
		got, n := redact(text)
		if n == 0 || tags(got) != tags(text) {
			t.Errorf("%q became %q", text, got)
		}
		for _, word := range strings.Fields(got) {
			if len(word) >= 64 && !strings.Contains(word, "REDACTED") {
				t.Errorf("key material is left in %q", got)
			}
		}
	}
}

func TestCleanTextIsReturnedWithoutAllocation(t *testing.T) {
	text := []byte(prose(20))
	if n := testing.AllocsPerRun(5, func() {
		if out, _ := secrets.Redact(text); &out[0] != &text[0] {
			t.Error("text was copied")
		}
	}); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func encodeAll(s string) (out string) {
	for _, c := range []byte(s) {
		out += fmt.Sprintf("%%%02x", c)
	}
	return out
}

func TestACredentialIsFoundInAnyPartOfAURL(t *testing.T) {
	m := newKeyMaker()
	for _, s := range m.all() {
		for _, key := range []string{
			s.key, url.QueryEscape(s.key), encodeAll(s.key), url.QueryEscape(encodeAll(s.key)), s.key[:5] + "\t" + s.key[5:],
		} {
			for _, frame := range []string{
				"https://@.h.test/", "https://u:@" + "\x00h.test", "https://h.test/a/@", "https://h.test/?p=100%&k=@",
				"https://h.test/#@",
			} {
				if raw := strings.NewReplacer("@", key, "\x00", "@").Replace(frame); !secrets.InURL(raw) {
					t.Errorf("missed %q", raw)
				}
			}
		}
	}
	if raw := "https://akia" + strings.ToLower(m.from(capitals, 16)) + ".h.test/"; !secrets.InURL(raw) {
		t.Errorf("missed %q", raw)
	}
	for _, raw := range []string{
		"", "https://h.test/disk-space-and-how-to-free-it?q=a%20b&c=100%", "https://asiapacific2024summit.test/%zz%",
	} {
		if secrets.InURL(raw) {
			t.Errorf("refused %q", raw)
		}
	}
}

func TestScrubLeavesNoCredentialAndNoHostPath(t *testing.T) {
	key := newKeyMaker().github()
	for line, want := range map[string]string{
		"token " + key + " refused":                      "token REDACTED-github-token refused",
		`Get "https://h.test/?k=` + encodeAll(key) + `"`: `Get "REDACTED-url"`,
		"dial nats://svc:p@ss@10.0.0.1:4222: refused":    "dial nats://REDACTED@10.0.0.1:4222: refused",
		"open /home/dev/.config/a: denied":               "open REDACTED-path: denied",
		`{"file":"/srv/work/app/runs/1.json"}`:           `{"file":"./runs/1.json"}`,
		`{"stack":"f\n\t/home/dev/a.go:3"}`:              `{"stack":"f\n\tREDACTED-path:3"}`,
		"GET /v1/runs https://h.test/home/dev/a@b 100%":  "GET /v1/runs https://h.test/home/dev/a@b 100%",
	} {
		if got := secrets.Scrub(line, testHost()); got != want {
			t.Errorf("%q became %q, want %q", line, got, want)
		}
	}
}

// checkAnyText asserts that a plan lies in order inside its text, and that a key after any text is found.
func checkAnyText(t *testing.T, text string) {
	key := newKeyMaker().github()
	if got, _ := redact(text + " " + key); strings.Contains(got, key) {
		t.Fatalf("a key after %q was kept", text)
	}
	if got := secrets.Scrub(text+" "+key, testHost()); strings.Contains(got, key) {
		t.Fatalf("a key after %q was logged", text)
	}
	done := 0
	for _, e := range (secrets.Guard{Host: testHost(), Restricted: true}).Check([]byte(text), "file-write", "").Plan {
		if e.Start < done || e.End <= e.Start || e.End > len(text) {
			t.Fatalf("%q has the edit %v", text, e)
		}
		done = e.End
	}
}

func TestAnyTextGivesASoundPlan(t *testing.T) {
	m := newKeyMaker()
	pieces := []string{
		"sk-", "eyJ", ".", `\`, "_", "%", " ", "\n", "/", "://", "C:", "..", "/srv/work/app", "cat ", "A_KEY=", "$", "|",
		delimiter("BEGIN", ""),
		delimiter("END", ""),
	}
	for _, s := range m.all() {
		pieces = append(pieces, s.key[:m.IntN(len(s.key)+1)])
	}
	for range 3000 {
		text := ""
		for range m.IntN(12) {
			text += pieces[m.IntN(len(pieces))]
		}
		checkAnyText(t, text)
	}
}

func FuzzText(f *testing.F) {
	for _, s := range newKeyMaker().all() {
		f.Add(s.key + ` cat /home/dev/.env C:\a\b \\srv\c A_KEY=$B_TOKEN`)
	}
	f.Fuzz(checkAnyText)
}

func prose(paragraphs int) string {
	return strings.Repeat(
		"Ask the [task scheduler](https://docs.example.com/guide/disk-usage-and-quotas.html) to keep `max_parallel_workers` low, "+
			"since every worker holds its own share of memory until the query has ended.\n\n",
		paragraphs,
	)
}

func BenchmarkRedact(b *testing.B) {
	for name, text := range map[string]string{
		"prose": prose(5000), "prefixes": strings.Repeat("sk-eyJ-xoxb-", 100_000),
		"delimiters": strings.Repeat(delimiter("BEGIN", ""), 40_000),
	} {
		b.Run(name, func(b *testing.B) {
			data := []byte(text)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				secrets.Redact(data)
			}
		})
	}
}
