package endpoint

import (
	"context"
	"errors"
	"net"
	"net/netip"
)

// localDialer reaches an endpoint on this machine. A container has a loopback of
// its own, so where nothing listens on that, the container's host is meant.
type localDialer struct{ host netip.Addr }

var errNotOnHost = errors.New("nothing listens on that port in this container or on its host; a server on the host " +
	"must listen on more than loopback (in Ollama, OLLAMA_HOST=0.0.0.0)")

func (d localDialer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, network, address)
	_, port, _ := net.SplitHostPort(address)
	if err == nil || !d.host.IsValid() {
		return conn, err
	}
	if conn, err = dialer.DialContext(ctx, network, net.JoinHostPort(d.host.String(), port)); err != nil && ctx.Err() == nil {
		return nil, errNotOnHost
	}
	return conn, err
}
