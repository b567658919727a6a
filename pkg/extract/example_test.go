package extract_test

import (
	"bytes"
	"fmt"
	"log"

	"baleen/pkg/extract"
	"baleen/pkg/weburl"
)

func ExampleExtract() {
	address, _ := weburl.Parse("https://example.com/docs/tides")
	doc, err := extract.Extract(extract.Page{URL: address, MediaType: "text/html", Body: []byte(`<title>Tides</title>
		<main><h1>Tides</h1><p>The tide turns <b>twice</b> a day. See <a href="moon">the moon</a>.</p>
		<p style="display: none">For machines only.</p></main>`)}, extract.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", doc.Markdown)
	fmt.Println("link:", doc.Links[0].URL)
	fmt.Println("the scanner gets the hidden text:", bytes.Contains(doc.SecurityText, []byte("For machines only.")))
	// Output:
	// # Tides
	//
	// The tide turns **twice** a day. See [the moon](https://example.com/docs/moon).
	//
	// link: https://example.com/docs/moon
	// the scanner gets the hidden text: true
}
