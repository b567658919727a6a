package secrets_test

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"

	"baleen/pkg/secrets"
)

const (
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	alnum    = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	urlSafe  = alnum + "-_"
)

// keyMaker makes keys at run time, so that no file holds one.
type keyMaker struct{ *rand.Rand }

func newKeyMaker() keyMaker { return keyMaker{rand.New(rand.NewPCG(7, 11))} }

func (m keyMaker) from(alphabet string, n int) string {
	b := make([]byte, n)
	for i := range b {
		b[i] = alphabet[m.IntN(len(alphabet))]
	}
	return string(b)
}

func (m keyMaker) github() string { return "ghp_" + m.from(alnum, 36) }

func (m keyMaker) jwt(header string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(header)) + "." + encode([]byte(`{"sub":"`+m.from(alnum, 8)+`"}`)) + "." + m.from(urlSafe, 43)
}

func delimiter(word, label string) string { return "-----" + word + " " + label + "PRIVATE KEY-----" }

func (m keyMaker) pem(label, newline string) string {
	lines := []string{
		delimiter("BEGIN", label),
		m.from(alnum+"+/", 64),
		m.from(alnum+"+/", 64),
		m.from(alnum, 6) + "==",
		delimiter("END", label),
	}
	return strings.Join(lines, newline)
}

type sample struct {
	rule secrets.Rule
	key  string
}

// all returns a key for each prefix of each rule.
func (m keyMaker) all() (keys []sample) {
	add := func(rule secrets.Rule, prefixes, alphabet string, n int) {
		for prefix := range strings.FieldsSeq(prefixes) {
			keys = append(keys, sample{rule, prefix + m.from(alphabet, n)})
		}
	}
	add(secrets.OpenAIKey, "sk- sk-proj- sk-ant-api03- sk-live-", urlSafe, 48)
	add(secrets.OpenAIKey, "sk- sk-or-v1-", "0123456789abcdef", 32)
	add(secrets.GitHubToken, "ghp_ gho_ ghu_ ghs_ ghr_", alnum, 36)
	add(secrets.GitHubToken, "github_pat_"+m.from(alnum, 22)+"_", alnum, 59)
	add(secrets.AWSAccessKeyID, "AKIA2 ASIA2 AGPA2 AIDA2 AROA2 ANPA2", capitals, 15)
	add(secrets.GitLabToken, "glpat-", urlSafe, 20)
	add(secrets.SlackToken, "xoxb-2831-9917- xoxa- xoxp- xoxr- xoxs-", alnum, 24)
	add(secrets.StripeKey, "sk_live_ rk_live_", alnum, 24)
	return append(
		keys,
		sample{secrets.JWT, m.jwt(`{"alg":"HS256","typ":"JWT"}`)},
		sample{secrets.JWT, m.jwt("{\n \"kid\": \"a\", \"alg\": \"RS256\"}")},
		sample{secrets.PrivateKeyBlock, m.pem("", "\n")},
		sample{secrets.PrivateKeyBlock, m.pem("RSA ", "\r\n")},
		sample{secrets.PrivateKeyBlock, m.pem("OPENSSH ", `\n`)},
	)
}
