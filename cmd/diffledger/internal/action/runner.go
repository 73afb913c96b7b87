package action

import (
	"encoding/binary"
	"net/netip"
	"os"
	"strconv"
	"strings"
)

// runnerAddress is the runner's address as the action's container sees it. There
// is none outside that container, which the place of the workspace gives away.
func runnerAddress(workspace string) netip.Addr {
	if workspace != "/github/workspace" {
		return netip.Addr{}
	}
	routes, _ := os.ReadFile("/proc/net/route") // Without the table there is no gateway.
	return bridgeGateway(string(routes))
}

// bridgeGateway reads Linux's routing table. A container on a bridge has one
// interface, whose gateway is its host. One that shares the host's network sees
// more, and its gateway is another machine, which must never get the review key.
func bridgeGateway(routes string) (gateway netip.Addr) {
	_, rows, _ := strings.Cut(routes, "\n")
	for row := range strings.Lines(rows) {
		f := strings.Fields(row)
		if len(f) < 3 || f[0] != "eth0" {
			return netip.Addr{}
		}
		if number, err := strconv.ParseUint(f[2], 16, 32); err == nil && f[1] == "00000000" {
			gateway = netip.AddrFrom4([4]byte(binary.NativeEndian.AppendUint32(nil, uint32(number))))
		}
	}
	if !gateway.IsPrivate() {
		return netip.Addr{}
	}
	return gateway
}
