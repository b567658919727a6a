package secrets_test

import (
	"fmt"

	"baleen/pkg/secrets"
)

func ExampleRedact() {
	token := "ghp_" + "Zq8Lm3Xv7Rt2Wk9Bn4Hc6Jd1Fs5Gy0PaUe7T"
	text, count := secrets.Redact([]byte("Log in with " + token + "."))
	fmt.Println(count, string(text))
	// Output: 1 Log in with REDACTED-github-token.
}

func ExampleGuard_Check() {
	g := secrets.Guard{Host: secrets.DeriveHost([]string{"HOME=/home/dev"}, "/home/dev/shop")}
	text := []byte("The key is in /home/dev/notes/keys.txt")
	v := g.Check(text, "issue-body", "")
	fmt.Println(v.Decision, string(secrets.Apply(text, v.Plan)))
	// Output: SANITIZE The key is in REDACTED-path
}
