// Command colly is the peer: Colly crawls one site, and html-to-markdown writes a file for each page.
//
//	colly URL DEPTH FOLDER
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/gocolly/colly/v2"
)

const requestsAtOnce = 16

func main() {
	if len(os.Args) != 4 {
		log.Fatal("usage: colly URL DEPTH FOLDER")
	}
	seed, err := url.Parse(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	depth, err := strconv.Atoi(os.Args[2])
	if err == nil {
		err = crawl(seed, depth, os.Args[3])
	}
	if err != nil {
		log.Fatal(err)
	}
}

func crawl(seed *url.URL, depth int, folder string) error {
	origin := seed.Scheme + "://" + seed.Host + "/"
	collector := colly.NewCollector(colly.Async(), colly.AllowedDomains(seed.Hostname()))
	collector.WithTransport(&http.Transport{MaxIdleConnsPerHost: requestsAtOnce})
	if err := collector.Limit(&colly.LimitRule{DomainGlob: "*", Parallelism: requestsAtOnce}); err != nil {
		return err
	}

	// Colly's own check for a known link parses it again, which would flatter Baleen.
	var known sync.Map
	collector.OnHTML("a[href]", func(anchor *colly.HTMLElement) {
		href, _, _ := strings.Cut(anchor.Attr("href"), "#")
		if href == "" || anchor.Request.Depth > depth { // Colly's seed is at 1
			return
		}
		link := anchor.Request.AbsoluteURL(href)
		if !strings.HasPrefix(link, origin) || !strings.HasSuffix(link, ".html") {
			return
		}
		_, again := known.LoadOrStore(link, true)
		if !again {
			_ = anchor.Request.Visit(link) // refuses the seed
		}
	})

	markdown := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin()))
	collector.OnResponse(func(page *colly.Response) {
		text, err := markdown.ConvertString(string(page.Body))
		if err == nil {
			name := fmt.Sprintf("%x.md", sha256.Sum256([]byte(page.Request.URL.String())))
			err = os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600)
		}
		if err != nil {
			log.Print(page.Request.URL, ": ", err)
		}
	})
	defer collector.Wait()
	return collector.Visit(seed.String())
}
