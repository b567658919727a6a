package worker

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

type metrics struct {
	stages *prometheus.HistogramVec
	inHand prometheus.Gauge
}

func newMetrics(registry prometheus.Registerer) *metrics {
	f := promauto.With(registry)
	return &metrics{
		stages: f.NewHistogramVec(prometheus.HistogramOpts{
			Name: "baleen_stage_seconds", Help: "Time that a job spends in a stage: fetch, extract, scan or deliver.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 4, 10),
		}, []string{"stage"}),
		inHand: f.NewGauge(prometheus.GaugeOpts{Name: "baleen_jobs_in_hand", Help: "Jobs that this worker holds."}),
	}
}

// time starts the clock of a stage, and returns the function that stops it.
func (m *metrics) time(stage string) (stop func()) {
	start := time.Now()
	return func() { m.stages.WithLabelValues(stage).Observe(time.Since(start).Seconds()) }
}
