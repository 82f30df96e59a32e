package standin

import (
	"context"
	"net"
	"sync"
	"syscall"
	"time"
)

// memoryAddress is that of a server in memory. Nothing can listen on port 0, so a client that does not use Dial reaches nobody.
const memoryAddress = "127.0.0.1:0"

// pipes is a listener with no socket, which a testing/synctest bubble needs.
type pipes struct {
	incoming chan net.Conn
	closed   chan struct{}
	closing  sync.Once
}

func newPipes() *pipes { return &pipes{incoming: make(chan net.Conn), closed: make(chan struct{})} }

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.incoming:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return nil
}

func (p *pipes) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }

// Dialer connects to a server in memory, in place of both TCP and TLS. It is nil for a server on a port.
func (s *Server) Dialer() func(ctx context.Context, network, address string) (net.Conn, error) {
	if s.pipes == nil {
		return nil
	}
	return func(_ context.Context, network, address string) (net.Conn, error) {
		refused := &net.OpError{Op: "dial", Net: network, Err: syscall.ECONNREFUSED}
		var down bool
		s.locked(func(*world) { down = time.Now().Before(s.refusingUntil) })
		if down || address != memoryAddress {
			return nil, refused
		}
		client, server := net.Pipe()
		select {
		case s.pipes.incoming <- server:
			return client, nil
		case <-s.pipes.closed:
			return nil, refused
		}
	}
}

// RefuseConnections has a server in memory take no new connection for a while.
func (s *Server) RefuseConnections(d time.Duration) {
	s.locked(func(*world) { s.refusingUntil = time.Now().Add(d) })
}

// Select is Objects for the keys that pick accepts. pick must not call the server.
func (s *Server) Select(pick func(key string) bool) map[string]map[string]any {
	all := map[string]map[string]any{}
	s.locked(func(w *world) {
		for key, r := range w.records {
			if pick(key) {
				all[key] = clone(r.obj)
			}
		}
	})
	return all
}
