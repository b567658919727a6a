package run

// LimitURLs is the limit of a crawl that fetched all that it had admitted, but had had no room for some links.
const LimitURLs Limit = "maxUrls"

// RuleSample is the rule of a page that a run with a Sample only lists.
const RuleSample = "sample"
