package worker

import (
	"cmp"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

type metrics struct {
	stages    *prometheus.HistogramVec
	active    prometheus.Gauge
	renders   *prometheus.CounterVec
	rendering prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer) *metrics {
	factory := promauto.With(registry)
	m := &metrics{
		stages: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "baleen_stage_seconds",
			Help:    "Time that a job spends in a stage: fetch, render, convert, extract, scan or deliver.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 4, 10),
		}, []string{"stage"}),
		renders: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "baleen_renders_total", Help: "Pages given to a browser, by the rule of their failure, or ok.",
		}, []string{"result"}),
		rendering: factory.NewGauge(prometheus.GaugeOpts{Name: "baleen_renders_in_hand", Help: "Pages in a browser."}),
		active:    factory.NewGauge(prometheus.GaugeOpts{Name: "baleen_jobs_in_hand", Help: "Jobs that this worker holds."}),
	}
	// An alert sees a counter's first increase only if the series was there before it.
	m.renders.WithLabelValues(run.RuleBrowserStart)
	return m
}

// time starts the clock of a stage.
func (m *metrics) time(stage string) *prometheus.Timer {
	return prometheus.NewTimer(m.stages.WithLabelValues(stage))
}

func (m *metrics) countRender(err error) {
	if cause := reason.Of(err); cause != nil {
		m.renders.WithLabelValues(cmp.Or(cause.Rule, string(cause.Code))).Inc()
	} else if err == nil {
		m.renders.WithLabelValues("ok").Inc()
	}
}
