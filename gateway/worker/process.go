package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/roadrunner-server/goridge/v3/pkg/frame"
	"github.com/roadrunner-server/goridge/v3/pkg/pipe"
	"github.com/roadrunner-server/sdk/v4/fsm"
	"github.com/roadrunner-server/sdk/v4/payload"
	sdk "github.com/roadrunner-server/sdk/v4/worker"
	"go.uber.org/zap"

	"github.com/bricklayer/bricklayer/contracts"
	"github.com/bricklayer/bricklayer/contracts/fault"
	"github.com/bricklayer/bricklayer/tools/owner"
)

const (
	handshakeTimeout = 10 * time.Second
	// lastWords is how long a dead worker's pipes stay open for the reply that it sent while dying.
	lastWords = 200 * time.Millisecond
	phpHint   = "Install the PHP that the project needs, 8.1 at the least, or point php.binary at it: `bricklayer config:set php.binary PATH`. " +
		"If PHP runs in a container, start Bricklayer there."
)

// process is one PHP worker. This file is the only user of the RoadRunner SDK.
//
// The SDK's pipe factory is not used, because it sends frames over stdout, where a stray byte from
// store code would hang the call.
type process struct {
	worker   *sdk.Process
	cmd      *exec.Cmd
	requests *os.File
	replies  *os.File
	output   *tail
	exited   chan struct{}
	// unheard says that the worker died before it had read its request, so none of that ran.
	unheard bool
}

// start runs a command and waits for its handshake. writes says that it may write to the project.
func start(ctx context.Context, cmd *exec.Cmd, writes bool) (*process, error) {
	p := &process{cmd: cmd, output: &tail{}, exited: make(chan struct{})}
	if err := p.launch(writes); err != nil {
		p.closePipes()
		return nil, fault.New(fault.NoPHP, phpHint, "PHP cannot be started: %v.", err)
	}
	go func() {
		_ = p.worker.Wait() // The exit status is read from cmd.
		_ = p.replies.SetReadDeadline(time.Now().Add(lastWords))
		_ = p.requests.SetWriteDeadline(time.Now())
		close(p.exited)
	}()

	limited, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	defer p.keepRunning()()
	stop := context.AfterFunc(limited, p.kill)
	if err := p.handshake(); !stop() || err != nil {
		killed := p.awaitExit() && limited.Err() == nil && cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
		p.close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if killed {
			return nil, p.died()
		}
		return nil, fault.New(fault.NoPHP, phpHint, "%s did not start as a worker: %s", cmd.Path, p.epitaph())
	}
	p.worker.State().Transition(fsm.StateReady)
	return p, nil
}

func (p *process) launch(writes bool) error {
	childIn, requests, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = childIn.Close() }()
	replies, childOut, err := os.Pipe()
	p.requests, p.replies = requests, replies
	if err != nil {
		return err
	}
	defer func() { _ = childOut.Close() }()

	p.cmd.ExtraFiles, p.cmd.SysProcAttr = []*os.File{childIn, childOut}, processAttributes()
	// The SDK's own reading of stderr races with the exit, so it is left a pipe that nobody writes to.
	if p.worker, err = sdk.InitBaseWorker(p.cmd, sdk.WithLog(zap.NewNop())); err != nil {
		return err
	}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = p.output, p.output, lastWords
	// The SDK closes the relay when the process exits, which would lose a dying worker's reply.
	p.worker.AttachRelay(pipe.NewPipeRelay(io.NopCloser(replies), unclosed{requests}))
	if writes {
		return owner.Start(p.cmd, p.worker.Start)
	}
	return p.worker.Start()
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

func (p *process) handshake() error {
	hello, body := frame.NewFrame(), fmt.Appendf(nil, `{"pid":%d}`, os.Getpid())
	hello.WriteVersion(hello.Header(), frame.Version1)
	hello.WriteFlags(hello.Header(), frame.CONTROL, frame.CodecJSON)
	hello.WritePayloadLen(hello.Header(), uint32(len(body)))
	hello.WritePayload(body)
	hello.WriteCRC(hello.Header())
	if err := p.worker.Relay().Send(hello); err != nil {
		return err
	}
	answer := frame.NewFrame()
	if err := p.worker.Relay().Receive(answer); err != nil {
		return err
	}
	if answer.ReadFlags()&frame.CONTROL == 0 {
		return errors.New("no control frame")
	}
	return nil
}

// exchange sends a request and waits for the reply. After an error the process is gone.
func (p *process) exchange(ctx context.Context, request contracts.Request) (*contracts.Reply, []byte, error) {
	request.Timeout = secondsLeft(ctx)
	body, err := json.Marshal(request)
	if err != nil {
		return nil, nil, fmt.Errorf("encoding a request for %s: %w", request.Handler, err)
	}
	defer p.keepRunning()()
	response, err := p.worker.Exec(ctx, &payload.Payload{Body: body, Codec: frame.CodecJSON})
	reply := &contracts.Reply{}
	if err == nil {
		err = json.Unmarshal(response.Context, reply)
	}
	if err == nil {
		p.worker.State().Transition(fsm.StateReady)
		return reply, response.Body, nil
	}
	p.unheard = p.awaitExit() && unread(p.requests)
	p.close()
	if ctx.Err() != nil {
		return nil, nil, ctx.Err()
	}
	return nil, nil, p.died()
}

// awaitExit gives a worker whose pipe has failed a moment to end, and says whether it has.
func (p *process) awaitExit() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(lastWords):
		return false
	}
}

func (p *process) died() error {
	return fault.New(fault.WorkerDied, "Call again: a new worker starts. If it dies again, run `bricklayer verify`.",
		"The PHP worker ended without an answer: %s", p.epitaph())
}

// finish lets the worker end as PHP normally does, with its destructors and shutdown functions.
func (p *process) finish(ctx context.Context) {
	defer p.keepRunning()()
	_ = p.requests.Close()
	select {
	case <-p.exited:
	case <-ctx.Done():
	}
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// kill ends the worker and whatever it has started.
func (p *process) kill() { p.signal(syscall.SIGKILL) }

func (p *process) signal(signal syscall.Signal) {
	if p.alive() {
		_ = syscall.Kill(-p.cmd.Process.Pid, signal)
	}
}

func (p *process) close() {
	p.kill()
	<-p.exited
	p.closePipes()
}

func (p *process) closePipes() {
	_, _ = p.requests.Close(), p.replies.Close()
}

// epitaph says how an exited process ended.
func (p *process) epitaph() string {
	if printed := p.output.String(); printed != "" {
		return fmt.Sprintf("%v. It printed: %s", p.cmd.ProcessState, printed)
	}
	return p.cmd.ProcessState.String() + "."
}
