// Package formats tests that today's binary opens the runs that earlier releases stored.
//
// testdata/format1 holds two directory stores, exactly as Baleen 0.1.0 wrote them with "baleen crawl" of
// testdata/site on loopback. In "ended" the crawl finished. In "killed" the site held back songs.html, and the process
// got SIGKILL once every other known URL had its record. Never edit or regenerate them: add a folder for a new format.
package formats
