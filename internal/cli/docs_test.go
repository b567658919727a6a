package cli

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"baleen/internal/config"
	"baleen/internal/run/explain"
)

var update = flag.Bool("update", false, "rewrite the tables of docs/settings.md")

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// settingsTables returns the Markdown tables of all settings.
func settingsTables() string {
	var out strings.Builder
	group := ""
	for _, s := range new(config.Settings).List() {
		if s.Group != group {
			group = s.Group
			fmt.Fprintf(&out, "\n## %s\n\n| Variable | Default | Meaning |\n|---|---|---|\n", group)
		}
		if s.Default != "" {
			s.Default = "`" + s.Default + "`"
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", s.Name, s.Default, s.Doc)
	}
	return out.String()
}

func TestTheSettingsPageIsCurrent(t *testing.T) {
	const (
		path   = "../../docs/settings.md"
		marker = "<!-- The rest is written by `go test ./internal/cli -update`. -->\n"
	)
	page := read(t, path)
	introduction, _, _ := strings.Cut(page, marker)
	current := introduction + marker + settingsTables()
	if *update {
		if err := os.WriteFile(path, []byte(current), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if page != current {
		t.Error("docs/settings.md is stale: run `go test ./internal/cli -update`")
	}
}

func TestTheCommandsPageNamesEveryCommandAndFlag(t *testing.T) {
	page := read(t, "../../docs/commands.md")
	var check func(*cobra.Command)
	check = func(cmd *cobra.Command) {
		if !strings.Contains(page, cmd.CommandPath()) {
			t.Errorf("docs/commands.md lacks `%s`", cmd.CommandPath())
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !strings.Contains(page, "--"+f.Name) {
				t.Errorf("docs/commands.md lacks --%s of `%s`", f.Name, cmd.CommandPath())
			}
		})
		for _, sub := range cmd.Commands() {
			check(sub)
		}
	}
	check(new(app).rootCommand())
}

func TestEveryReasonHasAMeaning(t *testing.T) {
	codes := regexp.MustCompile(`Code = "(\w+)"`).FindAllStringSubmatch(read(t, "../../pkg/reason/reason.go"), -1)
	if len(codes) != len(explain.Reasons()) {
		t.Errorf("%d reasons have %d meanings", len(codes), len(explain.Reasons()))
	}
	for _, code := range codes {
		if _, err := pick(code[1], explain.Reasons()); err != nil {
			t.Errorf("%s has no meaning", code[1])
		}
	}
}

func TestEverySettingOfCheckSpanIsKnown(t *testing.T) {
	var given []string
	for _, tag := range regexp.MustCompile(`env:"(\w+)"`).FindAllStringSubmatch(read(t, "../config/checkspan.go"), -1) {
		given = append(given, config.Prefix+tag[1]+"=x")
	}
	if unknown := config.Unknown(given); len(given) == 0 || len(unknown) > 0 {
		t.Errorf("of %d settings, `baleen config` does not know %q", len(given), unknown)
	}
}
