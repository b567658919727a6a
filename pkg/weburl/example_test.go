package weburl_test

import (
	"fmt"
	"log"

	"baleen/pkg/weburl"
)

func ExampleURL_Resolve() {
	base, err := weburl.Parse("HTTPS://Bücher.example:443/shop/cart")
	if err != nil {
		log.Fatal(err)
	}
	link, err := base.Resolve(`..\help me?q=1#top`)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(link.WithoutFragment())
	// Output: https://xn--bcher-kva.example/help%20me?q=1
}
