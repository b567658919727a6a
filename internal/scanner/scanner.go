// Package scanner is the command line of the bundled scanner. Its check command has the
// arguments, report and exit codes of injection-scanner, so either can stand in for the other.
package scanner

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"baleen/internal/scanner/detector"
	"baleen/pkg/verdict"
)

const (
	exitClean    = 0
	exitFindings = 1
	// exitUnreadable is told from exitFindings by the lack of a report.
	exitUnreadable = 1
	exitUsage      = 2

	maxInput = 256 << 20
)

const usage = `Scan text for prompt injections.

Usage:
  scanner check FILE|- [--format text|json]   scan a UTF-8 file, or standard input
  scanner rules [--format text|json]          list the rules
  scanner serve                               answer frames on standard input, for a scan pool
  scanner --version

Exit codes: 0 no findings; 1 findings, or unreadable input; 2 wrong usage or a bad rule file.

Flags:
`

type options struct {
	format        string
	ruleFiles     []string
	version, help bool
}

func (o *options) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("scanner", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.format, "format", "text", "text or json")
	flags.StringArrayVar(&o.ruleFiles, "rules", nil, "add the rules in this `file`; may be repeated")
	flags.Bool("no-suppress", false, "always on: a text cannot suppress its own findings")
	flags.Bool("strict", false, "always on: a code fence hides no finding")
	flags.BoolVarP(&o.version, "version", "V", false, "print the version line")
	flags.BoolVarP(&o.help, "help", "h", false, "print this help")
	return flags
}

func (o *options) validate(words []string) error {
	switch {
	case o.format != "text" && o.format != "json":
		return errors.New("--format must be text or json")
	case o.version:
		return nil
	case len(words) == 0:
		return errors.New("name a command: check, rules or serve")
	case words[0] == "check" && len(words) != 2:
		return errors.New("check takes one file, or - for standard input")
	case words[0] == "check":
		return nil
	case words[0] != "rules" && words[0] != "serve":
		return fmt.Errorf("unknown command %q", words[0])
	case len(words) > 1:
		return fmt.Errorf("%s takes no argument", words[0])
	}
	return nil
}

// Run carries out the arguments that follow "scanner", and returns the exit code.
// The serve command tunes the Go runtime, so it needs the process to itself.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var o options
	flags := o.flags()
	err := flags.Parse(args)
	if err == nil && (o.help || flags.Arg(0) == "help") {
		fmt.Fprint(stdout, usage, flags.FlagUsages())
		return exitClean
	}
	if err == nil {
		err = o.validate(flags.Args())
	}
	if err != nil {
		fmt.Fprintf(stderr, "scanner: %v (see scanner --help)\n", err)
		return exitUsage
	}
	code, err := o.run(flags.Args(), stdin, stdout)
	if err != nil {
		fmt.Fprintln(stderr, "scanner:", err)
	}
	return code
}

func (o *options) run(words []string, stdin io.Reader, stdout io.Writer) (int, error) {
	if !o.version && words[0] == "serve" {
		return serve(o.ruleFiles, stdin, stdout)
	}
	d, err := detector.New(o.ruleFiles...)
	switch {
	case err != nil:
		return exitUsage, err
	case o.version:
		_, err = fmt.Fprintln(stdout, versionLine(d))
	case words[0] == "rules":
		err = o.listRules(d, stdout)
	default:
		return o.check(d, words[1], stdin, stdout)
	}
	if err != nil {
		return exitUsage, err
	}
	return exitClean, nil
}

func versionLine(d *detector.Detector) string { return verdict.VersionPrefix + d.Version() }

func (o *options) check(d *detector.Detector, path string, input io.Reader, stdout io.Writer) (int, error) {
	name := verdict.StdinName
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return exitUnreadable, err
		}
		defer file.Close()
		name, input = path, file
	}
	text, err := io.ReadAll(io.LimitReader(input, maxInput+1))
	switch {
	case err != nil:
		return exitUnreadable, err
	case len(text) > maxInput:
		return exitUnreadable, fmt.Errorf("%s is larger than %d MiB", name, maxInput>>20)
	case !utf8.Valid(text):
		return exitUnreadable, fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}

	r := newReport(name, d.Scan(text))
	if o.format == "json" {
		err = writeJSON(stdout, []report{r})
	} else {
		err = r.writeText(stdout)
	}
	if err != nil {
		return exitUsage, err
	}
	return r.exitCode(), nil
}

func (o *options) listRules(d *detector.Detector, stdout io.Writer) error {
	if o.format == "json" {
		type rule struct {
			ID          string   `json:"id"`
			Name        string   `json:"name"`
			Severity    string   `json:"severity"`
			Description string   `json:"description"`
			Languages   []string `json:"languages,omitempty"`
		}
		var rules []rule
		for _, r := range d.Rules() {
			rules = append(rules, rule{r.ID, r.Name, r.Severity, r.Description, r.Languages})
		}
		return writeJSON(stdout, rules)
	}
	table := tabwriter.NewWriter(stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSEVERITY\tNAME\tLANGUAGES\tDESCRIPTION")
	for _, r := range d.Rules() {
		description := strings.Join(strings.Fields(r.Description), " ")
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", r.ID, r.Severity, r.Name, strings.Join(r.Languages, ","), description)
	}
	return table.Flush()
}
