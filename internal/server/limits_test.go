package server_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"baleen/internal/server"
	"baleen/internal/testkit/apitest"
)

func TestEachLimitAnswers429WithRetryAfter(t *testing.T) {
	for setting, request := range map[string]string{
		"RATE_LIMIT": "GET /v1/runs", "SUBMIT_RATE_LIMIT": "POST /v1/runs", "MAX_RUNS": "POST /v1/runs",
	} {
		t.Run(setting, func(t *testing.T) {
			site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens("BALEEN_"+setting+"=1")...)
			body := `{"url":"` + site.URL + `/held/"}`
			first := s.Call(apitest.Admin, request, body)
			refused := s.Call(apitest.Admin, request, body).Want(429, `"code":"too_many"`)
			if wait, _ := strconv.Atoi(refused.Header.Get("Retry-After")); first.Status/100 != 2 || wait < 1 || wait > 60 {
				t.Errorf("first %d, then Retry-After %d", first.Status, wait)
			}
			s.Call(apitest.Acme, request, body).Want(first.Status)
			s.Call(apitest.Admin, "GET /readyz", "").Want(200)
		})
	}
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	forwarded := func(s *apitest.Server, list string) apitest.Reply {
		return s.Call("", "GET /v1/me", "", "X-Forwarded-For: "+list, "X-Request-Id: from-the-proxy")
	}
	direct := apitest.Start(t, "BALEEN_RATE_LIMIT=1")
	if forwarded(direct, "192.0.2.1").Want(200).Header.Get("X-Request-Id") == "from-the-proxy" {
		t.Error("a caller chose its request id")
	}
	forwarded(direct, "192.0.2.2").Want(429)

	proxied := apitest.Start(t, "BALEEN_RATE_LIMIT=1", "BALEEN_TRUSTED_PROXIES=127.0.0.1, 10.0.0.0/8")
	forwarded(proxied, "192.0.2.1").Want(200)
	forwarded(proxied, "192.0.2.2:4711, 10.1.1.1").Want(200)
	forwarded(proxied, "192.0.2.3, 192.0.2.1").Want(429, "from-the-proxy")
	forwarded(proxied, "2001:db8::1").Want(200)
	forwarded(proxied, "2001:db8::2").Want(429)
}

// begin sends the start of a request, and leaves its connection open until the test ends.
func begin(t *testing.T, s *apitest.Server, text string) net.Conn {
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.URL, "http://"))
	must(t, err)
	t.Cleanup(func() { conn.Close() })
	_, _ = conn.Write([]byte(text)) // the server may hang up first
	return conn
}

// statusOf returns 0 if the server hung up without an answer.
func statusOf(conn net.Conn) int {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAFloodFromOneClientLeavesAnotherWorkingAndMemoryLevel(t *testing.T) {
	site, s := apitest.NewSite(
		t,
	), apitest.Start(
		t,
		apitest.Tokens("BALEEN_SUBMIT_RATE_LIMIT=20", "BALEEN_MAX_RUNS=4", "BALEEN_LOG_LEVEL=warn")...)
	crawled := apitest.NewSite(t)
	open := func() {
		s.Call(apitest.Admin, "POST /v1/open", `{"url":"`+site.URL+`/page/1"}`).Want(200, `"outcome":"accepted"`)
	}
	open()
	before := heap()

	head := "POST /v1/runs HTTP/1.1\r\nHost: baleen\r\nAuthorization: Bearer " + apitest.Acme + "\r\n"
	var flood sync.WaitGroup
	started := make(chan int, 400)
	for range 8 {
		flood.Go(func() {
			for range 50 {
				started <- s.Call(apitest.Acme, "POST /v1/runs", `{"url":"`+crawled.URL+`/held/"}`).Status
			}
		})
	}
	for range 5 {
		open()
	}
	flood.Wait()
	counts := map[int]int{}
	for range cap(started) {
		counts[<-started]++
	}
	if counts[202] < 1 || counts[202] > 4 || counts[202]+counts[429] != cap(started) {
		t.Errorf("submissions got %v", counts)
	}

	for range 50 {
		if status := statusOf(begin(t, s, head+"Content-Length: 1000000000\r\n\r\n{")); status != 413 {
			t.Fatalf("an oversized body got %d", status)
		}
	}
	// Together these are 150 MiB, and each stops just short of its end.
	unfinished := head + fmt.Sprintf("Transfer-Encoding: chunked\r\n\r\n%x\r\n", 2<<20) + strings.Repeat(" ", 3<<19)
	var slowHeaders []net.Conn
	for range 100 {
		flood.Go(func() { begin(t, s, unfinished) })
	}
	flood.Wait()
	for range server.MaxWaiting + 200 {
		slowHeaders = append(slowHeaders, begin(t, s, head))
	}
	open()
	if slices.ContainsFunc(slowHeaders[:100], func(conn net.Conn) bool { return statusOf(conn) != 0 }) {
		t.Error("the oldest unfinished requests were not dropped")
	}
	open()
	// The bounds are 8 MiB of bodies, which buffers may double, and some 12 kB for each waiting connection.
	if grown := heap() - before; grown > 64<<20 {
		t.Errorf("the heap grew by %d MiB", grown>>20)
	} else {
		t.Logf("the heap grew by %d MiB", grown>>20)
	}
}

func TestOnlyAFewConnectionsMayWaitWithLongHeadersAndNoneWithMany(t *testing.T) {
	s := apitest.Start(t)
	start := "GET /v1/me HTTP/1.1\r\nHost: localhost\r\n"
	plain := begin(t, s, start)
	if status := statusOf(begin(t, s, start+strings.Repeat("A: b\r\n", 2000)+"\r\n")); status != 0 {
		t.Errorf("2,000 headers got %d", status)
	}
	s.Call("", "POST /v1/open", strings.Repeat("\n", 50_000)+"{}").Want(400, "give a URL")
	const extra = 20
	dropped := make(chan int, server.MaxHeavy+extra)
	for range cap(dropped) {
		conn := begin(t, s, start+"A: "+strings.Repeat("b", 20_000))
		go func() { dropped <- statusOf(conn) }()
	}
	for range extra {
		<-dropped
	}
	// Had they only timed out, the older connection would have too.
	_, _ = plain.Write([]byte("\r\n"))
	if status := statusOf(plain); status != 200 {
		t.Errorf("an ordinary request got %d", status)
	}
}

func TestOneClientsSlowPagesLeaveRoomForAnothers(t *testing.T) {
	// The worker has four slots for single pages.
	sites := []*apitest.Site{apitest.NewSite(t), apitest.NewSite(t), apitest.NewSite(t)}
	s := apitest.Start(t, apitest.Tokens("BALEEN_WORKER_SLOTS=16", "BALEEN_MAX_OPENS=3")...)
	open := func(token string, site int, path, timeout string) apitest.Reply {
		return s.Call(token, "POST /v1/open", fmt.Sprintf(`{"url":"%s%s","timeout":%q}`, sites[site].URL, path, timeout))
	}
	var slow sync.WaitGroup
	hold := func(site int) {
		open(apitest.Admin, site, "/page/1", "1m").Want(200) // a new host is asked for one page at a time
		slow.Go(func() { open(apitest.Acme, site, "/held/page", "1m").Want(200, `"outcome":"accepted"`) })
		<-sites[site].Held
	}
	hold(0)
	hold(0)
	open(apitest.Acme, 0, "/page/1", "50ms").Want(429, "3 at once")
	hold(1)
	open(apitest.Acme, 2, "/page/1", "50ms").Want(429, "3 at once")
	slow.Go(func() { open(apitest.Acme, 2, "/page/1", "1m").Want(200, `"outcome":"accepted"`) })
	open(apitest.Admin, 2, "/page/1", "1m").Want(200, `"outcome":"accepted"`)
	sites[0].Release()
	sites[1].Release()
	slow.Wait()
}

func TestAPageThatWasGivenUpKeepsItsTurn(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_MAX_OPENS=1")
	body := `{"url":"` + site.URL + `/held/page","timeout":"50ms"}`
	s.Call("", "POST /v1/open", body).Want(200, "FETCH_TIMEOUT")
	s.Call("", "POST /v1/open", body).Want(429)
	site.Release()
}

func TestLongListsOfRulesAreRefused(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	body := func(rules int) string {
		return `{"url":"` + site.URL + `/page/1","drop":["nav"` + strings.Repeat(`,".sidebar"`, rules) + `]}`
	}
	for request, status := range map[string]int{"POST /v1/runs": 202, "POST /v1/open": 200} {
		s.Call("", request, body(10)).Want(status)
		s.Call("", request, body(4000)).Want(400, "32 KiB")
	}
}

func BenchmarkWarmOpenOf100kB(b *testing.B) {
	site, s := apitest.NewSite(b), apitest.Start(b, apitest.Tokens("BALEEN_RATE_LIMIT=0")...)
	body := `{"url":"` + site.URL + `/large"}`
	s.Call(apitest.Admin, "POST /v1/open", body).Want(200)
	for b.Loop() {
		s.Call(apitest.Admin, "POST /v1/open", body).Want(200, `"outcome":"accepted"`)
	}
}
