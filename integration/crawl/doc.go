// Package crawl tests what the built binaries promise of a crawl, against sites on loopback.
package crawl
