// Command bench measures the built `baleen` command on saved pages, which it serves on loopback.
// Those pages name real hosts, so it crawls or renders them only in a network that has nothing but loopback.
// Run it in its own folder, on Linux.
package main

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"

	"baleen/internal/testkit/madeup"
)

const usage = `usage:
  go run . speed FOLDER...             CPU, wall time and memory, beside Colly
  go run . render PYTHON [APP...]      CPU and wall time of pages that need a browser, beside that Python's Crawl4AI
  go run . job MODEL FOLDER...         CPU, beside Colly followed by a neural detector
  go run . scale [PATTERN...]          each command, or those that match, at ten times the files and their size
  go run . markdown PAGES              how well the Markdown matches each page's main text
  go run . detection PAGES ROWS [MANUAL...]
                                       false alarms, and planted injections that are stopped
  go run . search DOCS                 how often a question's section is among the first hits
  go run . chromium FOLDER ANSWERS     record which texts Chromium shows
  go run . visibility FOLDER ANSWERS   how far Baleen agrees with that record`

var errNetwork = errors.New("run this in a network that has only loopback: unshare -rn sh -c 'ip link set lo up; ...'")

// bench holds the built programs and all that they write.
type bench struct {
	dir string
	out io.Writer
}

func main() {
	if err := measure(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func measure(args []string, out io.Writer) error {
	b := &bench{out: out}
	var chosen func() error
	switch {
	case len(args) > 1 && args[0] == "speed":
		chosen = func() error { return b.speed(args[1:]) }
	case len(args) > 1 && args[0] == "render":
		chosen = func() error { return b.render(args[1], args[2:]) }
	case len(args) > 2 && args[0] == "job":
		chosen = func() error { return b.wholeJob(args[1], args[2:]) }
	case len(args) >= 1 && args[0] == "scale":
		chosen = func() error { return b.scale(strings.Join(args[1:], "|"), madeup.Sizes()) }
	case len(args) == 2 && args[0] == "markdown":
		chosen = func() error { return b.markdown(args[1]) }
	case len(args) >= 3 && args[0] == "detection":
		chosen = func() error { return b.detection(args[1], args[2], args[3:]) }
	case len(args) == 2 && args[0] == "search":
		chosen = func() error { return b.search(args[1]) }
	case len(args) == 3 && args[0] == "chromium":
		chosen = func() error { return b.recordChromium(args[1], args[2]) }
	case len(args) == 3 && args[0] == "visibility":
		chosen = func() error { return b.visibility(args[1], args[2]) }
	default:
		return errors.New(usage)
	}
	if args[0] != "scale" && args[0] != "visibility" { // the one makes its own pages, and the other only reads files
		if err := requireLoopbackOnly(); err != nil {
			return err
		}
	}
	var err error
	b.dir, err = os.MkdirTemp("", "baleen-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if args[0] == "chromium" || args[0] == "visibility" { // these do not run the command
		return chosen()
	}
	if err := b.build("../cmd/baleen"); err != nil {
		return err
	}
	return chosen()
}

// requireLoopbackOnly keeps Baleen and a browser from fetching the sheets and scripts that saved pages name.
func requireLoopbackOnly() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return fmt.Errorf("listing network interfaces: %w", err)
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errNetwork
		}
	}
	return nil
}

func (b *bench) build(folder string) error {
	if output, err := exec.Command("go", "build", "-C", folder, "-o", b.dir+"/", ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building %s: %w\n%s", folder, err, output)
	}
	return nil
}

func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.out, format+"\n", args...) }
