package rule

import "errors"

// ErrUnavailable is wrapped by a check whose means, such as Docker or a
// model's key, are not to be had. The policy's `unavailable` then decides.
var ErrUnavailable = errors.New("unavailable")
