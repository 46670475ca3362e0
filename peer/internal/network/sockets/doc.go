// Package sockets carries a peer's datagrams over UDP, and parks its goroutines until a datagram comes.
//
// A Network has one unicast socket, which sends everything, and as many sockets on the shared multicast port as its
// groups need. On Linux, the goroutine that waits polls and reads the sockets itself, and bundles use segmentation
// offload. Other systems, and Linux under the build tag plainsockets, use one plain call for each datagram.
// There too the goroutine that waits reads for itself, but it sleeps until a watcher of one of the sockets wakes it.
// The two kinds of peer interoperate.
//
// # How a listening Park waits on Linux
//
// The first of these that applies is used.
//
//   - If the process has a Network for each processor, it waits in Go's poller, which frees the processor.
//   - If the machine is overloaded, it lets datagrams queue for a while, so that they are read together.
//   - If spinning has paid lately, it polls for about 50 µs before it goes on to sleep.
//   - If its sleeps have been long lately, it sleeps in Go's poller, which is cheapest for an idle peer.
//   - Otherwise it sleeps in ppoll, which wakes soonest.
//
// If the peer has siblings in shared memory, each of these covers their rings too. A spin looks at the rings, and a sleep
// polls their bell with the sockets.
//
// # Invariants
//
//   - A descriptor is used only between acquire and release. Close and Move take the same lock for writing, so they
//     never free a descriptor that another goroutine is using.
//   - A socket stays open until Close, so a Parker never polls one that has gone.
//   - No Wake is lost. A Parker announces that it sleeps before it looks for a Wake for the last time.
//   - A send does not fail. A datagram that cannot be sent is lost, and each cause is logged once.
//   - Sending, receiving and parking allocate nothing, except on Windows, where the standard library does.
//
// # Files
//
// network.go, bind.go, groups.go, move.go, parker.go and spin.go serve all systems, and the options files set socket options.
// The plain files are the portable driver. The Linux driver is socket_linux.go, send_linux.go and receive_linux.go, and it waits
// in listen_linux.go, spin_linux.go, ppoll_linux.go and epoll_linux.go. crowding_linux.go measures the machine's load,
// neighbours_linux.go keeps dead hosts from filling the send buffer, and ownhost_linux.go spares this host needless multicast.
// rings_linux.go adds shared memory to the wait, and helper_linux.go puts a free core to work.
package sockets
