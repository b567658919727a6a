// Package embedded runs a NATS server inside the process, on no port.
package embedded

import (
	"errors"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

// Server is a running NATS server.
type Server struct {
	nats *server.Server
	dir  string
}

// Start returns when the server takes connections.
func Start() (*Server, error) {
	// JetStream wants a folder even when every stream is in memory.
	dir, err := os.MkdirTemp("", "baleen-nats-")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir}
	s.nats, err = server.NewServer(&server.Options{
		DontListen: true, NoSigs: true, NoLog: true, JetStream: true, StoreDir: dir,
		JetStreamMaxMemory: 1 << 30, JetStreamMaxStore: 1 << 20, WriteDeadline: time.Minute,
	})
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(dir))
	}
	s.nats.Start()
	if !s.nats.ReadyForConnections(time.Minute) {
		s.Close()
		return nil, errors.New("the embedded NATS server did not start")
	}
	return s, nil
}

// Option makes a client connect to this server.
func (s *Server) Option() nats.Option { return nats.InProcessServer(s.nats) }

// Close stops the server and removes its folder.
func (s *Server) Close() {
	// With JetStream on, Shutdown sleeps for 50 ms if a worker was waiting for jobs.
	_ = s.nats.DisableJetStream()
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
	_ = os.RemoveAll(s.dir)
}
