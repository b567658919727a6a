// Package scanpool is the service that answers workers' requests for a scan.
package scanpool

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/scanpool/scanproc"
)

// maxWaitingBytes bounds the texts that wait here. Past it, workers wait or find another pool.
const maxWaitingBytes = 64 << 20

// maxReply is NATS's default limit on a message.
const maxReply = 1 << 20

// Pool is a running scan pool.
type Pool struct {
	scanners *scanproc.Pool
	log      *zap.Logger
	scans    *prometheus.HistogramVec
	inFlight prometheus.Gauge
	stop     func()
}

// Start probes the scanners, and takes requests only if all of them work.
func Start(
	ctx context.Context, cfg scanproc.Config, conn *bus.Conn, log *zap.Logger, registry prometheus.Registerer,
) (*Pool, error) {
	factory := promauto.With(registry)
	cfg.OnRestart = factory.NewCounter(prometheus.CounterOpts{
		Name: "baleen_scanner_restarts_total", Help: "Scanner processes ended after a fault.",
	}).Inc
	scanners, err := scanproc.Start(ctx, cfg)
	if err != nil {
		return nil, err
	}
	p := &Pool{
		scanners: scanners, log: log,
		scans: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "baleen_scan_seconds", Help: "Time to scan a text, with the wait for a process.",
			Buckets: prometheus.ExponentialBuckets(0.0005, 4, 9),
		}, []string{"result"}),
		inFlight: factory.NewGauge(prometheus.GaugeOpts{
			Name: "baleen_scans_in_hand", Help: "Texts being scanned or waiting for a process.",
		}),
	}
	// The series must start at 0, or an alert on its increase would miss the first failure.
	p.scans.WithLabelValues("failed")
	p.stop, err = conn.Serve(bus.Service{
		Subject: message.ScanSubject, Shared: true, MaxBytes: maxWaitingBytes, Handle: p.scan,
	})
	if err != nil {
		scanners.Close()
		return nil, fmt.Errorf("subscribing to scan requests: %w", err)
	}
	log.Info("scanning", zap.String("scanner_version", scanners.Version()))
	return p, nil
}

// Close answers the requests under way, and ends the scanner processes.
func (p *Pool) Close() {
	p.stop()
	p.scanners.Close()
}

func (p *Pool) scan(text []byte) ([]byte, error) {
	p.inFlight.Inc()
	defer p.inFlight.Dec()
	start, result := time.Now(), "scanned"
	reply := message.NewScanReply(text, nil)
	// A shutdown does not cancel the scan: that would block a page for no fault of its own.
	report, err := p.scanners.Scan(context.Background(), text)
	if err == nil {
		reply.Report = &report
	} else {
		result = "failed"
		p.log.Warn("the scanner failed on a text", zap.Error(err))
	}
	p.scans.WithLabelValues(result).Observe(time.Since(start).Seconds())
	return encode(reply)
}

// encode counts a report as a failed scan if NATS would drop it, since the worker would ask again for ever.
func encode(reply message.ScanReply) ([]byte, error) {
	data, err := json.Marshal(reply)
	if len(data) > maxReply {
		reply.Report = nil
		return json.Marshal(reply)
	}
	return data, err
}
