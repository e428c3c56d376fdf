package lab

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"sync"
)

var errExited = errors.New("it exited")

// process is a program that the lab started.
type process struct {
	command *exec.Cmd
	log     string
	done    chan struct{}
}

func (l *Lab) spawn(name, program string, args ...string) (*process, error) {
	p := &process{command: exec.Command(program, args...), log: l.path(name + ".log"), done: make(chan struct{})}
	log, err := os.Create(p.log)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p.command.Stdout, p.command.Stderr, p.command.Env = log, log, []string{"HOME=" + l.folder}
	dieWithParent(p.command)
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = p.command.Wait() // It only ever ends by being killed, or with a reason in its log.
		close(p.done)
	}()
	l.processes = append(l.processes, p)
	return p, nil
}

func (p *process) exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // It may have ended already.
	<-p.done
}

func (p *process) logTail() string {
	const size = 2000
	text, _ := os.ReadFile(p.log)
	return string(text[max(len(text)-size, 0):])
}

// handedOut keeps parallel labs from being given the same port before either listens on it.
var handedOut sync.Map

// freePort stays below the ports that systems give out by themselves, which any other listener or connection
// could take while the program is still starting.
func freePort() int {
	const lowest, count, tries = 12000, 20000, 1000
	var failure error
	for range tries {
		port := lowest + rand.IntN(count) //nolint:gosec // It is no secret.
		if _, taken := handedOut.LoadOrStore(port, true); taken {
			continue
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if failure = err; err == nil {
			_ = listener.Close()
			return port
		}
	}
	panic(fmt.Sprint("no free port on loopback: ", failure))
}
