package crawl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
)

// operator drives the three services through their HTTP API.
type operator struct {
	*fleet.Fleet
	t *testing.T
	// token is sent with each call, if it is set.
	token string
	// replies is all that the API has answered, headers too.
	replies strings.Builder
}

type object = map[string]any

func newOperator(t *testing.T, cfg fleet.Config) *operator {
	cfg.Env = append(
		[]string{"BALEEN_RETRY_DELAY=10ms", "BALEEN_REQUEST_TIMEOUT=2m", "BALEEN_SCANNER_PROCESSES=1"},
		cfg.Env...)
	return &operator{Fleet: fleet.Start(t, cfg), t: t}
}

func (o *operator) call(method, path string, body, reply any) {
	o.t.Helper()
	var data []byte
	if body != nil {
		data, _ = json.Marshal(body)
	}
	request, err := http.NewRequestWithContext(o.t.Context(), method, o.Frontiers[0].URL+path, bytes.NewReader(data))
	must(o.t, err)
	request.Header.Set("Content-Type", "application/json")
	if o.token != "" {
		request.Header.Set("Authorization", "Bearer "+o.token)
	}
	response, err := http.DefaultClient.Do(request)
	must(o.t, err)
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	must(o.t, err)
	fmt.Fprintln(&o.replies, response.Header, string(data))
	if response.StatusCode/100 != 2 {
		o.t.Fatalf("%s %s: %s: %s", method, path, response.Status, data)
	}
	if reply != nil {
		must(o.t, json.Unmarshal(data, reply))
	}
}

func (o *operator) submit(request object) (id string) {
	o.t.Helper()
	var info run.Info
	o.call(http.MethodPost, "/v1/runs", request, &info)
	return info.ID
}

// await returns a run as soon as a condition holds of it.
func (o *operator) await(id string, holds func(*run.Info) bool) (info run.Info) {
	o.t.Helper()
	proc.Await(o.t, "run "+id, func() bool {
		info = run.Info{}
		o.call(http.MethodGet, "/v1/runs/"+id, nil, &info)
		return holds(&info)
	})
	return info
}

func (o *operator) finish(id string) *stored {
	o.t.Helper()
	o.await(id, (*run.Info).Ended)
	return readRun(o.t, o.StoreDir, id)
}

// traces stops the fleet, and returns all that it has stored, logged, counted and answered.
func (o *operator) traces() map[string]string {
	places := map[string]string{"the API's replies": o.replies.String()}
	for _, service := range o.Services() {
		response, err := http.Get(service.URL + "/metrics")
		must(o.t, err)
		metrics, err := io.ReadAll(response.Body)
		must(o.t, err)
		must(o.t, response.Body.Close())
		contains(o.t, string(metrics), "baleen_")
		service.Kill()
		places["the metrics of "+service.URL], places["the log of "+service.URL] = string(metrics), service.Output()
	}
	o.NATS[0].Kill()
	places["the log of NATS"] = o.NATS[0].Output()
	maps.Copy(places, readTree(o.t, o.NATSDirs[0]))
	maps.Copy(places, readTree(o.t, o.StoreDir))
	return places
}

// listen calls hear with each message of some subjects on the fleet's NATS.
func (o *operator) listen(subjects string, hear func(*nats.Conn, *nats.Msg)) *nats.Conn {
	var url string
	for _, variable := range o.Workers[0].Env {
		if value, ok := strings.CutPrefix(variable, "BALEEN_NATS_URL="); ok {
			url = value
		}
	}
	conn, err := nats.Connect(url, nats.NoEcho())
	must(o.t, err)
	o.t.Cleanup(conn.Close)
	_, err = conn.Subscribe(subjects, func(m *nats.Msg) { hear(conn, m) })
	must(o.t, err)
	must(o.t, conn.Flush())
	return conn
}

// tap records the traffic of some subjects. The function that it returns gives it by subject.
func (o *operator) tap(subjects string) func() map[string]string {
	var mu sync.Mutex
	heard := map[string]string{}
	conn := o.listen(subjects, func(_ *nats.Conn, m *nats.Msg) {
		mu.Lock()
		defer mu.Unlock()
		heard[m.Subject] += fmt.Sprintln(m.Header, string(m.Data))
	})
	return func() map[string]string {
		must(o.t, conn.Drain())
		proc.Await(o.t, "the last message", conn.IsClosed)
		mu.Lock()
		defer mu.Unlock()
		return heard
	}
}
