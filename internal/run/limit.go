package run

// LimitURLs is the limit of a crawl that fetched all that it had admitted, but had had no room for some links.
const LimitURLs Limit = "maxUrls"
