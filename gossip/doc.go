// Package gossip finds the peers of a domain, and gathers evidence of what became of those that fall silent.
// It also resolves a peer's [Settings], the key among them.
//
// [Settings.Resolve] gives a [Config], and [Start] makes a [Node] of it. The node reports all that it learns as an [Event].
// It removes nobody: what follows from an event is for its caller to decide.
//
// # The roster
//
// Peers announce themselves in beacons, which are sealed datagrams that are multicast or sent to seeds.
// The roster has every peer that the node has heard of, in one of three states:
//
//   - A silent peer has not been heard yet, or has stopped answering. It is asked now and then.
//   - A peer is in sight once a beacon has come from it. Entering this state gives [Found], and leaving it [Suspected].
//   - A peer has ended if it said goodbye or its end was proved. It stays so, because an identity is never used again.
//
// Only a peer's own beacon brings it into sight or changes its address, and only one with a higher sequence number than
// the last, so a repeated beacon is no sign of life. The memberlist library spreads the work of probing the peers. Its verdicts
// only make the node ask the peer itself, which is suspected after several unanswered questions. Those are counted and not timed,
// so a process that was stalled suspects nobody for that.
//
// # Looking for peers
//
// A look is one attempt to find every peer that is running. The node multicasts hellos and greets its seeds, and reports
// [Settled] once the others have had time to answer and the answers that wait in its sockets have been read. That lets the caller
// conclude that nobody has an execution, so a look counts only the time for which the process ran.
//
// The node reports [Blind] while it cannot look: its adapter does not work, its hellos cannot be sent, or no seed answers.
// When its adapter or address changes, it moves its sockets and reports [Moved]. Settled follows either only after a whole look.
//
// # Watch connections
//
// Silence proves nothing, because a peer that is cut off may be carrying on. For proof, [Node.Watch] holds a TCP connection
// to the peer, which the peer's operating system ends when the process ends, and keeps up while the process is stopped.
// The dialler is the side that made the connection, and the listener is the other. The connection is direct if no port
// forwarder or source NAT carries it.
//
// A connection starts with a handshake, in which each side writes the notices that it has posted to the other and then says that it
// is ready. It then carries notes and heartbeats until one side releases it or it breaks. These invariants hold:
//
//   - While a node lives, it never ends a connection in order without first writing a release, and leaves out no note before that.
//   - Only the dialler concludes that a peer has ended or that a note was [Delivered], and only from a direct connection.
//   - The dialler has the last word: it answers what it reads with a frame. So its own kernel can tell it whether
//     the other host has acknowledged all that it sent. A reset that comes then is unprovoked.
//   - Before it reports the end of a peer, the node gives that peer's other connections a moment to end and report what they hold.
//
// Each way of ending proves this much:
//
//   - The end of a connection that was released or is not direct proves nothing, and is not reported.
//     The same goes for a cut or damaged frame, and for a deadline that has passed.
//   - An orderly end without a release proves that the peer has ended, and gives [Gone].
//     Event.InOrder is set unless the peer said in its handshake that it may have forgotten a notice.
//   - A reset gives [Reset]. It may be a firewall's answer to something that this host sent, so by itself it proves nothing.
//   - An unprovoked reset also gives Gone, if the peer then answers neither dials nor datagrams while this host's adapter works.
//     The peer's host may only have aborted the connection, so after this Gone alone the peer can be found again.
//   - Any other error means that this host gave the connection up, and gives [Aborted]. The peer may take that for this one's end.
//
// There are three proofs of an end that need no connection. A watched peer may say goodbye in a beacon. A peer on the same
// host holds a mark, which is a name in the kernel, and has ended if a mark that was once seen has vanished. Peers in the
// same process, which are called siblings, tell each other directly.
//
// # Locks
//
// The locks are taken in this order: Node.endpointMu, Node.mu, Node.watchMu, watchConn.mu. Events are reported under Node.mu.
//
// # Files
//
//   - Settings: settings.go, settingsfile.go, variables.go, config.go and key.go.
//   - The node and its sockets: node.go, event.go, endpoint.go, accept.go, sockets*.go, inbox*.go, beaconport.go and groups.go.
//   - Following the network: adapter*.go and move.go.
//   - Beacons and the roster: beacon.go, seal.go, discover.go, roster*.go, memberlist.go, overload.go and strangers.go.
//   - Looking for peers: look.go, lookclock.go, blind.go, seeds.go, lookup.go and introductions.go.
//   - Watch connections: watch*.go, handshake.go, frame.go, post.go, ending.go and tcp_*.go.
//   - Other evidence: detector.go, probe.go, question.go, activity.go, marks*.go, names.go, siblings.go and closedport.go.
package gossip
