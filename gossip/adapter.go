package gossip

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// adapter is a network adapter with its IPv4 addresses, as they were at one moment.
type adapter struct {
	net.Interface
	prefixes []netip.Prefix
}

func (a adapter) isUp() bool { return a.Flags&net.FlagUp != 0 }

func (a adapter) hasCarrier() bool { return a.Flags&(net.FlagRunning|net.FlagLoopback) != 0 }

// match returns the adapter's first address that the interface setting allows.
func (a adapter) match(setting string) (netip.Addr, bool) {
	if !a.isUp() {
		return netip.Addr{}, false
	}
	subnet, _ := netip.ParsePrefix(setting) // An invalid subnet contains nothing.
	for _, prefix := range a.prefixes {
		addr := prefix.Addr()
		if setting == "" || setting == a.Name || setting == addr.String() || subnet.Contains(addr) {
			return addr, true
		}
	}
	return netip.Addr{}, false
}

// isBoundBy reports whether sockets that were made for cfg are bound to this adapter as it is now.
func (a adapter) isBoundBy(cfg Config) bool {
	hasAddr := slices.ContainsFunc(a.prefixes, func(p netip.Prefix) bool { return p.Addr() == cfg.Addr })
	return a.Index == cfg.Adapter.Index && a.isUp() && hasAddr
}

func listAllAdapters() ([]adapter, error) {
	const loopbackOnly = false
	return listAdapters(loopbackOnly)
}

func listAdapters(loopbackOnly bool) ([]adapter, error) {
	all, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("listing adapters: %w", err)
	}
	var adapters []adapter
	for _, one := range all {
		if loopbackOnly && one.Flags&net.FlagLoopback == 0 {
			continue
		}
		prefixes, err := ipv4Addrs(one)
		if err != nil {
			return nil, err
		}
		adapters = append(adapters, adapter{Interface: one, prefixes: prefixes})
	}
	return adapters, nil
}

func ipv4Addrs(adapter net.Interface) ([]netip.Prefix, error) {
	addrs, err := adapter.Addrs()
	if err != nil {
		return nil, fmt.Errorf("listing the addresses of %s: %w", adapter.Name, err)
	}
	var prefixes []netip.Prefix
	for _, addr := range addrs {
		prefix, err := netip.ParsePrefix(addr.String())
		if err == nil && prefix.Addr().Is4() {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes, nil
}

func (c *Config) setAdapter(text string) error {
	loopbackOnly := text == ""
	adapters, err := listAdapters(loopbackOnly)
	if err != nil {
		return err
	}
	chosen, err := chooseAdapter(adapters, text)
	if err != nil {
		return err
	}
	c.adapterSetting = text
	c.Adapter = chosen.Interface
	c.Addr, _ = chosen.match(text)
	return nil
}

// chooseAdapter returns the one adapter that the setting allows. Those with a carrier come first.
func chooseAdapter(adapters []adapter, setting string) (adapter, error) {
	var matches []adapter
	for _, a := range adapters {
		_, ok := a.match(setting)
		if ok {
			matches = append(matches, a)
		}
	}

	if slices.ContainsFunc(matches, adapter.hasCarrier) {
		matches = slices.DeleteFunc(matches, func(a adapter) bool { return !a.hasCarrier() })
	}
	if len(matches) == 0 {
		wanted := cmp.Or(setting, "loopback")
		return adapter{}, fmt.Errorf("no working adapter matches %q; there are: %s", wanted, describe(adapters))
	}

	if len(matches) > 1 && setting != "" {
		var names []string
		for _, a := range matches {
			names = append(names, a.Name)
		}
		return adapter{}, fmt.Errorf("%q matches several adapters; name one of %s", setting, strings.Join(names, ", "))
	}
	return matches[0], nil
}

func describe(adapters []adapter) string {
	var all []string
	for _, a := range adapters {
		if !a.isUp() {
			all = append(all, a.Name+" (down)")
			continue
		}
		if len(a.prefixes) == 0 {
			all = append(all, a.Name+" (no IPv4 address)")
		}
		for _, prefix := range a.prefixes {
			all = append(all, fmt.Sprintf("%s (%s)", a.Name, prefix))
		}
	}
	return strings.Join(all, ", ")
}

// adaptedTo returns the Config to use among these adapters, which is c itself for as long as that works.
// The error says why no adapter can reach other hosts now.
func (c Config) adaptedTo(adapters []adapter) (Config, error) {
	if slices.ContainsFunc(adapters, func(a adapter) bool { return a.isBoundBy(c) && a.hasCarrier() }) {
		return c, nil
	}
	setting := cmp.Or(c.adapterSetting, c.Adapter.Name)
	chosen, err := chooseAdapter(adapters, setting)
	if err != nil {
		return c, err
	}

	if !chosen.hasCarrier() {
		return c, fmt.Errorf("%s has no carrier; plug in its cable, or connect it to its network", chosen.Name)
	}
	c.Adapter = chosen.Interface
	c.Addr, _ = chosen.match(setting)
	if c.advertisesOwnAddr {
		c.Advertise = netip.AddrPortFrom(c.Addr, c.Advertise.Port())
	}
	return c, nil
}

// sameBinding reports whether sockets made for one Config serve the other.
func (c Config) sameBinding(other Config) bool { return bindingOf(c) == bindingOf(other) }
