package server_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"baleen/internal/ops/webhook"
	"baleen/internal/testkit/apitest"
)

func TestAWebhookOutlivesARestartOfAServerThatWasGivenNoSealKey(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	verified := make(chan error, 1)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		event, _ := io.ReadAll(r.Body)
		verified <- webhook.Verify(outboundSecret, r.Header, event)
	}))
	defer receiver.Close()
	site, first := apitest.NewSite(t), apitest.Start(t, "BALEEN_SEAL_KEY=")
	submission := fmt.Sprintf(`{"url":%q,"webhook":{"url":%q,"secret":%q}}`,
		site.URL+"/held/", receiver.URL, outboundSecret)
	first.Call("", "POST /v1/runs", submission).Want(http.StatusAccepted)
	<-site.Held
	first.Stop()

	site.Release()
	apitest.Start(t, "BALEEN_SEAL_KEY=", "BALEEN_STORE_DIR="+first.Dir)
	if err := <-verified; err != nil {
		t.Error(err)
	}
}
