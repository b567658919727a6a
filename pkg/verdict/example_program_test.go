package verdict_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"

	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/verdict"
)

// bundledScanner starts `baleen scanner` for each text.
type bundledScanner struct{}

func (bundledScanner) Scan(ctx context.Context, text []byte) (verdict.Report, error) {
	version, err := exec.CommandContext(ctx, "baleen", "scanner", "--version").Output()
	if err != nil {
		return verdict.Report{}, err
	}
	report, err := verdict.Check(text, func(text []byte, suffix string) (verdict.Output, error) {
		scanner := exec.CommandContext(
			ctx,
			"baleen",
			"scanner",
			"check",
			"-",
			"--format",
			"json",
			"--no-suppress",
			"--strict",
		)
		scanner.Stdin = io.MultiReader(bytes.NewReader(text), strings.NewReader(suffix))
		stdout, err := scanner.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok { // Check judges the code
			return verdict.Output{Stdout: stdout, ExitCode: exit.ExitCode()}, nil
		}
		return verdict.Output{Stdout: stdout}, err
	})
	if err == nil {
		report.ScannerVersion, err = verdict.ParseVersion(version)
	}
	return report, err
}

// open returns a page's Markdown, if it passes the scan.
func open(ctx context.Context, client *fetch.Client, address string) (string, error) {
	response, err := client.Get(ctx, fetch.Request{URL: address, Reach: guard.Public})
	if err != nil {
		return "", err
	}
	defer response.Release()
	if response.Status != http.StatusOK {
		return "", fmt.Errorf("the site answered %d", response.Status)
	}
	doc, err := extract.Extract(extract.Page{
		URL:         response.URL,
		MediaType:   response.MediaType,
		ContentType: response.ContentType,
		Header:      response.Header,
		Body:        response.Body,
	}, extract.Options{})
	if err != nil {
		return "", err
	}
	v, page := verdict.ScanAndAccept(ctx, bundledScanner{}, verdict.DefaultPolicy(), doc)
	if page == nil {
		return "", fmt.Errorf("blocked: %s", v.Reason)
	}
	return string(page.Markdown()), nil
}

// From a URL to an accepted page. It needs the web and baleen on PATH, so go test only compiles it.
func Example() {
	g, _ := guard.New(guard.Config{}) // the zero configuration is valid
	client := fetch.New(g, fetch.Config{UserAgent: "Example/1.0"})
	defer client.Close()
	markdown, err := open(context.Background(), client, "https://example.com/")
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(markdown)
}
