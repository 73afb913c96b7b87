package request

import "context"

type contextKey struct{}

// NewContext returns a context under which the engine judges a change as that
// of req. A Request travels this way, and in no option, because only the action
// can vouch for one: it is no part of the engine's public API.
func NewContext(ctx context.Context, req Request) context.Context {
	return context.WithValue(ctx, contextKey{}, req)
}

// FromContext returns the context's Request, which is zero in a local run.
func FromContext(ctx context.Context) Request {
	req, _ := ctx.Value(contextKey{}).(Request)
	return req
}
