package fetch_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"

	"baleen/pkg/fetch"
	"baleen/pkg/guard"
)

func ExampleClient_Get() {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<p>Hello.</p>")
	}))
	defer site.Close()

	// The site is on loopback, which takes both an opened range and the Intranet reach.
	g, _ := guard.New(guard.Config{AllowCIDRs: []string{"127.0.0.1/32"}})
	client := fetch.New(g, fetch.Config{UserAgent: "Example/1.0", MaxBytes: 1 << 20})
	defer client.Close()

	response, err := client.Get(context.Background(), fetch.Request{URL: site.URL, Reach: guard.Intranet})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer response.Release()
	fmt.Println(response.Status, response.MediaType, string(response.Body))
	// Output: 200 text/html <p>Hello.</p>
}
