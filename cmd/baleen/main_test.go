package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

const waitTimeout = 2 * time.Minute

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"baleen": main}) }

// site is a web site on loopback. It serves a folder, and a few paths with a behaviour of their own.
type site struct {
	*httptest.Server
	// hung gets a value for each request that is left unanswered.
	hung     chan struct{}
	released chan struct{}
	// watched is the process that a script last waited for.
	watched *exec.Cmd
}

func newSite(folder string) *site {
	s := &site{hung: make(chan struct{}, 100), released: make(chan struct{})}
	mux := http.NewServeMux()
	files := http.FileServer(http.Dir(folder))
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("If-Modified-Since") // a script may change a file within the second
		files.ServeHTTP(w, r)
	})
	mux.HandleFunc("/hang", func(w http.ResponseWriter, r *http.Request) {
		s.hung <- struct{}{}
		select {
		case <-r.Context().Done():
		case <-s.released:
			writePage(w, "The slow page has come.")
		}
	})
	mux.HandleFunc("/members", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != "session=letmein-0123456789" {
			http.Error(w, "log in", http.StatusUnauthorized)
			return
		}
		writePage(w, "Welcome to the members' room.")
	})
	mux.HandleFunc("/escapes", func(w http.ResponseWriter, _ *http.Request) {
		writePage(w, "before \x1b]0;new title\x07 \x1b[2J \u009b2J after")
	})
	mux.Handle("/moved", http.RedirectHandler("/target.html", http.StatusFound))
	s.Server = httptest.NewServer(mux)
	return s
}

func writePage(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, "<p>%s</p>", text)
}

// settings let a command reach the site, without pauses.
func settings() []string {
	return []string{
		"BALEEN_ALLOW_CIDRS=127.0.0.1/32",
		"BALEEN_HOST_RPS=0",
		"BALEEN_RETRY_DELAY=1ms",
		"BALEEN_SCANNER_TIMEOUT=1m",
		"BALEEN_REQUEST_TIMEOUT=2m",
	}
}

type siteKey struct{}

// TestScripts runs testdata/*.txtar. Each has a site of its own at $SITE, which serves its folder site/.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			s := newSite(filepath.Join(env.WorkDir, "site"))
			env.Defer(s.Close)
			env.Values[siteKey{}] = s
			env.Vars = append(env.Vars, settings()...)
			env.Setenv("SITE", s.URL)
			env.Setenv("HOST", strings.TrimPrefix(s.URL, "http://"))
			env.Setenv("KEY", "ghp_"+"Zq8Lm3Xv7Rt2Wk9Bn4Hc6Jd1Fs5Gy0PaUe7T")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "capture": capture, "await": await, "expand": expand, "hanging": hanging, "exited": exited,
			"release": func(ts *testscript.TestScript, _ bool, _ []string) { close(ts.Value(siteKey{}).(*site).released) },
		},
	})
}

// exits CODE PROGRAM ARG... runs a program, which must exit with the code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	wantCode(ts, code, args[0])
}

func wantCode(ts *testscript.TestScript, got int, want string) {
	if strconv.Itoa(got) != want {
		ts.Fatalf("exit code %d, want %s", got, want)
	}
}

// capture NAME FILE REGEXP sets a variable to the first group of the first match.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile("(?m)" + args[2]).FindStringSubmatch(ts.ReadFile(args[1]))
	if match == nil {
		ts.Fatalf("no match for %s", args[2])
	}
	ts.Setenv(args[0], match[1])
}

// await FILE TEXT waits until a file holds a text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(waitTimeout); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if data, _ := os.ReadFile(ts.MkAbs(args[0])); strings.Contains(string(data), args[1]) {
			return
		}
	}
	ts.Fatalf("no %s in %s", args[1], args[0])
}

// expand FILE replaces the variables in a file.
func expand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

// hanging waits until the newest background process has asked for /hang.
func hanging(ts *testscript.TestScript, _ bool, _ []string) {
	s, background := ts.Value(siteKey{}).(*site), ts.BackgroundCmds()
	s.watched = background[len(background)-1]
	select {
	case <-s.hung:
	case <-time.After(waitTimeout):
		ts.Fatalf("nothing asked for /hang")
	}
}

// exited CODE checks the exit code of that process, after a wait.
func exited(ts *testscript.TestScript, _ bool, args []string) {
	wantCode(ts, ts.Value(siteKey{}).(*site).watched.ProcessState.ExitCode(), args[0])
}
