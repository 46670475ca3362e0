// Package session keeps Federate Protocol sessions: their numbering, heartbeats and resumption.
// It carries calls and callbacks as bytes, and knows no HLA.
//
// A session is in one of four states:
//
//   - It starts unadmitted. Its client may be anyone, so it gets little memory and little time, and cannot resume.
//   - It is admitted once its handler has accepted the client's connect. It is then attached to one socket.
//   - It is detached when that socket drops. A new socket that names the session attaches it again.
//   - It has ended when the client terminates it, breaks the protocol, stops reading or does not resume in time.
//
// However often its socket drops, a session runs each call once and in order, and delivers each response
// and callback once and in order, or else it ends.
//
// Each socket has a goroutine that reads frames and runs calls (session.go), and each session has one that writes what
// the reader has left (send.go). The file server.go accepts sockets, lobby.go bounds the unadmitted ones, history.go keeps
// the frames that may have to be sent again, and answers.go follows the client's answers to callbacks.
package session
