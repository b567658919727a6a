package explain

// What a review cannot offer.
const (
	IncompleteReview = "the page has more findings than are shown, or one that no exception can release"
	PassageTooLong   = "too long to show whole, so it cannot be allowed"
)
