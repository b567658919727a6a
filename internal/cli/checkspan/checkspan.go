// Package checkspan is `baleen check-span`, which checks a text for secrets before it leaves by a channel.
package checkspan

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"baleen/internal/config"
	"baleen/pkg/secrets"
)

// Exit codes.
const (
	exitPass  = 0 // allow or sanitize
	exitError = 1
	exitBlock = 2
	exitAsk   = 3
)

const usage = `Check standard input for credentials and host paths before it leaves by a channel.

Usage:
  baleen check-span --channel NAME [--json] [--path FILE]

Channels:
  rewritten   llm-request, file-write, forge-comment, issue-body, pr-description
  blocked     git-commit-message, git-push-payload
  asked       shell-stdout, shell-file-redirect, process-argv, archive-upload

Exit codes: 0 allow or sanitize, 1 error, 2 block, 3 ask.

Flags:
`

// Run runs the command with the arguments that follow its name, and returns the exit code.
func Run(args []string, environ []string, stdin io.Reader, stdout, stderr io.Writer) int {
	decision, err := run(args, environ, stdin, stdout, stderr)
	switch {
	case err != nil:
		workdir, _ := os.Getwd() // without it, less is known of the host
		fmt.Fprintln(stderr, "baleen check-span:", secrets.Scrub(err.Error(), secrets.DeriveHost(environ, workdir)))
		return exitError
	case decision == secrets.Block:
		return exitBlock
	case decision == secrets.Ask:
		return exitAsk
	}
	return exitPass
}

func run(args, environ []string, stdin io.Reader, stdout, stderr io.Writer) (secrets.Decision, error) {
	flags := pflag.NewFlagSet("check-span", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	channel := flags.String("channel", "", "the `NAME` of the channel (default $BALEEN_EXFIL_CHANNEL)")
	asJSON := flags.Bool("json", false, "print the verdict and the plan as JSON")
	target := flags.String("path", "", "the `FILE` that the text will be written to, for the allow file")
	err := flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		_, err = io.WriteString(stdout, usage+flags.FlagUsages())
		return secrets.Allow, err
	case err != nil:
		return "", err
	case flags.NArg() > 0:
		return "", errors.New("give the text on standard input, not as an argument")
	}
	settings, err := config.LoadCheckSpan(environ)
	if err != nil {
		return "", err
	}
	verdict, err := check(settings, environ, cmp.Or(*channel, settings.Channel), *target, stdin, stderr)
	if err != nil {
		return "", err
	}
	planID := rand.Text()
	if err := appendAudit(settings.AuditLog, verdict.Audit(planID, settings.Session, time.Now())); err != nil {
		return "", fmt.Errorf("BALEEN_EXFIL_AUDIT_LOG: %w", err)
	}
	if *asJSON {
		return verdict.Decision, json.NewEncoder(stdout).Encode(struct {
			secrets.Verdict
			PlanID string `json:"planId"`
		}{verdict, planID})
	}
	_, err = io.WriteString(stdout, describe(verdict))
	return verdict.Decision, err
}

func check(
	settings config.CheckSpan, environ []string, channel, target string, stdin io.Reader, stderr io.Writer,
) (secrets.Verdict, error) {
	if channel == "" {
		return secrets.Unscannable("no channel: give --channel or set BALEEN_EXFIL_CHANNEL"), nil
	}
	guard, err := newGuard(settings, environ)
	if err != nil {
		return secrets.Unscannable(err.Error()), nil // bad settings block, so a hook fails closed
	}
	guard.Exemptions, err = secrets.LoadExemptions(os.DirFS(guard.Host.Workspace))
	if err != nil {
		fmt.Fprintf(stderr, "baleen check-span: %v; the file is ignored and every rule stays on\n", err)
	}
	if target != "" {
		target, err = absolute(target, guard.Host.Workspace)
		if err != nil {
			return secrets.Verdict{}, fmt.Errorf("resolve --path: %w", err)
		}
	}
	payload, err := io.ReadAll(io.LimitReader(stdin, int64(guard.MaxBytes)+1))
	if err != nil {
		return secrets.Verdict{}, fmt.Errorf("read standard input: %w", err)
	}
	return guard.Check(payload, secrets.Channel(channel), target), nil
}

// absolute resolves a target from the current folder, or from the workspace when we are outside it.
func absolute(target, workspace string) (string, error) {
	if filepath.IsAbs(target) {
		return target, nil
	}
	base, err := os.Getwd()
	if inside, relErr := filepath.Rel(workspace, base); relErr != nil || !filepath.IsLocal(inside) {
		base = workspace
	}
	return filepath.Join(base, target), err
}

func describe(v secrets.Verdict) string {
	var b strings.Builder
	b.WriteString(strings.TrimSpace(string(v.Decision) + " " + string(v.Code)))
	if v.Cause != "" {
		b.WriteString(": " + v.Cause)
	}
	for _, f := range v.Findings {
		fmt.Fprintf(&b, "\n  bytes %d-%d  %s  %s", f.Start, f.End, f.Rule, f.Decision)
		switch {
		case f.Exempted:
			b.WriteString(" (exempt)")
		case f.Decision == secrets.Sanitize:
			b.WriteString(" as " + f.Rule.Placeholder())
		}
	}
	return b.String() + "\n"
}

// appendAudit adds all records in one write, so that those of two commands do not mix.
func appendAudit(file string, records []secrets.AuditRecord) error {
	if file == "" || len(records) == 0 {
		return nil
	}
	var lines bytes.Buffer
	for _, r := range records {
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(lines.Bytes())
	return errors.Join(err, f.Close())
}
