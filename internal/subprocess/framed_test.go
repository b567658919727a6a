//go:build unix

package subprocess_test

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"baleen/internal/subprocess"
)

func TestTheWaitBehindAnEarlierFrameDoesNotCountAgainstTheTimeout(t *testing.T) {
	var group subprocess.Group
	defer group.Close()
	echo, err := group.StartFramed([]string{"cat"}, 100)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		first := echo.NewCaller()
		if _, err := first.Exchange(t.Context(), time.Second, []byte("first"), ""); err != nil {
			t.Fatal(err)
		}
		var second sync.WaitGroup
		second.Go(func() {
			reply, err := echo.Exchange(t.Context(), time.Second, []byte("second"), "")
			if err != nil || string(reply.Body) != "second" {
				t.Errorf("got %q, %v", reply.Body, err)
			}
		})
		time.Sleep(time.Minute)
		first.Release()
		second.Wait()
	})
}
