package objstore_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"baleen/internal/testkit/proc"
	"baleen/pkg/objstore"
)

func TestLargeAddsWriteManyObjectsAtOnceAndStalledOnesStopNoOther(t *testing.T) {
	var waiting atomic.Int64
	released := make(chan struct{})
	endpoint := startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
		if strings.Contains(r.URL.Path, "/slow/") {
			waiting.Add(1)
			<-released
		}
		s3.ServeHTTP(w, r)
	})
	b := create(t, openS3(t, objstore.S3Config{Endpoint: endpoint}))
	var adds sync.WaitGroup
	defer adds.Wait()
	defer close(released)
	// The third takes the last of the writers that the store has to spare, and the fourth finds none.
	for add, underWay := range []int64{256, 512, 560, 576} {
		var keys []string
		for i := range 1024 {
			keys = append(keys, fmt.Sprintf("slow/%d-%d", add, i))
		}
		adds.Go(func() {
			if err := b.Add(t.Context(), objects(keys...)...); err != nil {
				t.Error(err)
			}
		})
		proc.Await(t, fmt.Sprint(underWay, " PUTs"), func() bool { return waiting.Load() == underWay })
	}
	must(t, b.Add(t.Context(), objects("quick")...))
}
