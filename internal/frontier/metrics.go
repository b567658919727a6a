package frontier

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"baleen/internal/run"
)

type metrics struct {
	leading, ready, runs, held, storeUp prometheus.Gauge
	readyToRender                       prometheus.Gauge
	republished                         prometheus.Counter
	pages                               *prometheus.CounterVec
	commits                             prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer) *metrics {
	f := promauto.With(registry)
	gauge := func(name, help string) prometheus.Gauge {
		return f.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	m := &metrics{
		leading:       gauge("baleen_frontier_leading", "1 on the frontier that holds the lease."),
		ready:         gauge("baleen_jobs_ready", "Jobs that wait for a worker: work that more workers could do now."),
		runs:          gauge("baleen_runs_live", "Runs that this frontier is driving."),
		held:          gauge("baleen_runs_held", "Runs that wait for the store to take writes."),
		storeUp:       gauge("baleen_store_up", "0 while the leading frontier cannot read the store."),
		readyToRender: gauge("baleen_render_jobs_ready", "Jobs that wait for a worker with a browser."),
		republished: f.NewCounter(prometheus.CounterOpts{
			Name: "baleen_jobs_republished_total", Help: "Jobs published again because NATS lost them.",
		}),
		pages: f.NewCounterVec(prometheus.CounterOpts{
			Name: "baleen_pages_total", Help: "Records committed.",
		}, []string{"outcome", "reason"}),
		commits: f.NewHistogram(prometheus.HistogramOpts{
			Name: "baleen_commit_seconds", Help: "Time to store a batch of pages and its journal entry.",
		}),
	}
	m.resetLeaderGauges()
	return m
}

func (m *metrics) resetLeaderGauges() {
	m.leading.Set(0)
	m.ready.Set(0)
	m.readyToRender.Set(0)
	m.storeUp.Set(1)
}

// reportStore reports that the store is down or, if err is nil, that it is back.
func (ld *leader) reportStore(err error) {
	if err != nil {
		ld.metrics.storeUp.Set(0)
		ld.log.Error("cannot read the store", zap.Error(err))
		return
	}
	ld.metrics.storeUp.Set(1)
	ld.log.Info("the store is back")
}

// reportRecord counts a stored record, and logs the audit event of a security decision. The event has no
// content and no URL.
func (lr *liveRun) reportRecord(r *run.Record) {
	lr.leader.metrics.pages.WithLabelValues(string(r.Outcome), string(r.Reason)).Inc()
	if r.Decision == "" && r.Outcome != run.Blocked {
		return
	}
	if event := lr.log.Check(zap.InfoLevel, "document_security_decision"); event != nil {
		event.Write(
			zap.Stringer("document_id", r.ID), zap.String("url_hash", run.Hash([]byte(r.URL))),
			zap.String("outcome", string(r.Outcome)), zap.String("decision", string(r.Decision)),
			zap.String("reason", string(r.Reason)), zap.String("severity", string(r.MaxSeverity)),
			zap.Strings("finding_ids", r.FindingIDs), zap.String("scanner_version", r.ScannerVersion))
	}
}
