package bus

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

func TestAnAccountThatRequiresMaxBytesTakesEveryStream(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "nats.conf")
	const settings = `jetstream { max_memory_store: 1GiB }
		accounts { fleet { jetstream { max_mem: 129MiB, max_bytes_required: true }, users: [{user: u, password: p}] } }`
	if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	options, err := natsserver.ProcessConfigFile(file)
	if err != nil {
		t.Fatal(err)
	}
	options.DontListen, options.NoSigs = true, true
	options.StoreDir = t.TempDir()
	s, err := natsserver.NewServer(options)
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	defer s.Shutdown()
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	login := []nats.Option{nats.InProcessServer(s), nats.UserInfo("u", "p")}
	c, err := Connect(Config{Service: "test", Replicas: 1, Options: login}, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	createLease := func(ctx context.Context) error {
		_, err := c.leaseBucket(ctx)
		return err
	}
	for range 2 { // each new leader does it again
		for _, create := range []func(context.Context) error{createLease, c.CreateCache, c.ResetJobs} {
			if err := create(t.Context()); err != nil {
				t.Error(err)
			}
		}
	}
}
