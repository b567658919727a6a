package bus

import (
	"errors"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"go.uber.org/zap"
)

func TestARequestThatNATSForbidsIsGivenUp(t *testing.T) {
	permissions := &natsserver.Permissions{Publish: &natsserver.SubjectPermission{Deny: []string{"test.copy"}}}
	broker, err := natsserver.NewServer(&natsserver.Options{
		DontListen: true, NoSigs: true, NoLog: true,
		Users: []*natsserver.User{{Username: "worker", Password: "krill", Permissions: permissions}},
	})
	if err != nil {
		t.Fatal(err)
	}
	broker.Start()
	t.Cleanup(broker.Shutdown)
	if !broker.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	options := []nats.Option{nats.InProcessServer(broker), nats.UserInfo("worker", "krill"), nats.Timeout(time.Minute)}
	c, err := Connect(Config{Service: "test", Options: options}, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)

	// The refusal comes while a request on another subject waits for its answer.
	serve(t, c, 1<<20, func([]byte) ([]byte, error) {
		if _, err := c.RequestIfAllowed(t.Context(), "test.copy", nil); !errors.Is(err, ErrForbidden) {
			t.Errorf("the forbidden subject gave %v", err)
		}
		return []byte("done"), nil
	})
	if answer, err := c.RequestIfAllowed(t.Context(), "test", nil); err != nil || string(answer) != "done" {
		t.Errorf("the allowed subject gave %q, %v", answer, err)
	}
}
