// Package service holds what every service needs: settings, logs, health, NATS and the URL guard.
// It imports no service.
package service

import (
	"cmp"
	"io"
	"os"

	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"baleen/internal/config"
	"baleen/pkg/secrets"
)

// Env is what the services of one process share.
type Env struct {
	*config.Settings
	// Environ is the environment that the settings came from.
	Environ  []string
	Log      *zap.Logger
	Registry *prometheus.Registry
	// Host is what logs and replies must not give away about this machine.
	Host secrets.Host
	// SealKeyMadeUp says that the seal key was not set, and ends with this process.
	SealKeyMadeUp bool
}

// SettingsError is a mistake of the operator's, as opposed to a fault. A process exits with 2 on it.
type SettingsError struct{ error }

func (e SettingsError) Unwrap() error { return e.error }

// BadSettings marks an error as the operator's mistake.
func BadSettings(err error) error { return SettingsError{err} }

// NewEnv reads the settings. A service logs JSON from info up; a command logs text from warn up.
func NewEnv(environ []string, logs io.Writer, isService bool) (*Env, error) {
	settings, err := config.Load(environ)
	if err != nil {
		return nil, BadSettings(err)
	}
	workdir, _ := os.Getwd()
	e := &Env{
		Settings: settings, Environ: environ, Registry: prometheus.NewRegistry(), Host: secrets.DeriveHost(environ, workdir),
	}

	fields := zap.NewProductionEncoderConfig()
	fields.EncodeTime = zapcore.RFC3339NanoTimeEncoder
	encoder := zapcore.NewJSONEncoder(fields)
	level := "info"
	if !isService {
		fields.TimeKey = zapcore.OmitKey
		encoder = zapcore.NewConsoleEncoder(fields)
		level = "warn"
	}
	threshold, err := zapcore.ParseLevel(cmp.Or(settings.General.LogLevel, level))
	if err != nil {
		return nil, BadSettings(err)
	}
	e.Log = zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(scrubber{logs, e.Host})), threshold))
	// A misspelt block list or scanner would otherwise fail open without a word.
	if unknown := config.Unknown(environ); len(unknown) > 0 {
		e.Log.Warn("these variables are not settings, and are ignored", zap.Strings("names", unknown))
	}
	return e, nil
}

// scrubber takes credentials and host paths out of each log line.
type scrubber struct {
	out  io.Writer
	host secrets.Host
}

func (s scrubber) Write(line []byte) (int, error) {
	_, err := io.WriteString(s.out, secrets.Scrub(string(line), s.host))
	return len(line), err
}
