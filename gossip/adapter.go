package gossip

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strings"
)

func (c *Config) setAdapter(text string) error {
	adapters, err := net.Interfaces()
	if err != nil {
		return fmt.Errorf("listing adapters: %w", err)
	}
	subnet, _ := netip.ParsePrefix(text) // an invalid subnet contains nothing
	var all, matches []string
	for _, adapter := range adapters {
		if text == "" && adapter.Flags&net.FlagLoopback == 0 {
			continue
		}
		addrs, err := ipv4Addrs(adapter)
		if err != nil {
			return err
		}
		if adapter.Flags&net.FlagUp == 0 {
			all = append(all, adapter.Name+" (down)")
			continue
		}
		if len(addrs) == 0 {
			all = append(all, adapter.Name+" (no IPv4 address)")
		}
		matched := false
		for _, prefix := range addrs {
			addr := prefix.Addr()
			all = append(all, fmt.Sprintf("%s (%s)", adapter.Name, prefix))
			if !matched && (text == "" || text == adapter.Name || text == addr.String() || subnet.Contains(addr)) {
				c.Adapter, c.Addr, matched = adapter, addr, true
				matches = append(matches, adapter.Name)
			}
		}
	}
	switch {
	case len(matches) == 0:
		return fmt.Errorf("no working adapter matches %q; there are: %s", cmp.Or(text, "loopback"), strings.Join(all, ", "))
	case len(matches) > 1 && text != "":
		return fmt.Errorf("%q matches several adapters; name one of %s", text, strings.Join(matches, ", "))
	}
	return nil
}

func ipv4Addrs(adapter net.Interface) ([]netip.Prefix, error) {
	addrs, err := adapter.Addrs()
	if err != nil {
		return nil, fmt.Errorf("listing the addresses of %s: %w", adapter.Name, err)
	}
	var prefixes []netip.Prefix
	for _, addr := range addrs {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil && prefix.Addr().Is4() {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes, nil
}
