package guard_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"baleen/pkg/guard"
	"baleen/pkg/reason"
)

// Check uses no network.
func ExampleGuard_Check() {
	g, err := guard.New(guard.Config{BlockHosts: []string{"example.net"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, address := range []string{"https://example.com/", "http://10.1.2.3/", "https://www.example.net/"} {
		_, err := g.Check(address, guard.Public)
		fmt.Println(address, err)
	}
	// Output:
	// https://example.com/ <nil>
	// http://10.1.2.3/ SSRF_BLOCKED (10.0.0.0/8)
	// https://www.example.net/ SSRF_BLOCKED (extraBlockedHosts)
}

// With this dialer any HTTP client keeps to the public web, through redirects and DNS changes too.
func ExampleGuard_DialContext() {
	private := httptest.NewServer(http.NotFoundHandler())
	defer private.Close()

	g, _ := guard.New(guard.Config{}) // the zero configuration is valid
	client := &http.Client{Transport: &http.Transport{DialContext: g.DialContext(guard.Public)}}
	response, err := client.Get(private.URL)
	if err == nil {
		defer response.Body.Close()
	}
	fmt.Println(reason.Of(err))
	// Output: SSRF_BLOCKED (127.0.0.0/8)
}
