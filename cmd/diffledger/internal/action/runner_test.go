package action

import (
	"net/netip"
	"testing"
)

func TestOnlyABridgesGatewayIsTheRunner(t *testing.T) {
	const header = "Iface\tDestination\tGateway\tFlags\n"
	for routes, want := range map[string]netip.Addr{
		"eth0\t00000000\t010011AC\t0003\neth0\t000011AC\t00000000\t0001\n":    netip.MustParseAddr("172.17.0.1"),
		"eth0\t00000000\t0100010A\t0003\ndocker0\t000011AC\t00000000\t0001\n": {},
		"eth0\t00000000\t010200C0\t0003\n":                                    {},
		"":                                                                    {},
	} {
		if got := bridgeGateway(header + routes); got != want {
			t.Errorf("%q: got %s, want %s", routes, got, want)
		}
	}
}
