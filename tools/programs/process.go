package programs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/bricklayer/bricklayer/contracts/fault"
	"github.com/bricklayer/bricklayer/tools/owner"
)

// keptBytes is how much of each end of a program's output is kept.
const keptBytes = 1500

// command is a PHP script with its arguments. No shell sees them.
type command struct {
	root    string
	args    []string
	env     []string
	seconds int
	// stdout takes the standard output, which otherwise joins the error output.
	stdout io.Writer
}

// outcome holds the keys that the results of all programs share.
type outcome struct {
	Passed bool `json:"passed"`
	// ExitCode is -1 if a signal ended the program.
	ExitCode int    `json:"exit_code"`
	TimedOut bool   `json:"timed_out,omitempty"`
	Summary  string `json:"summary"`
	Duration int64  `json:"duration_ms"`
	Output   string `json:"output"`
}

// run ends the command's whole process group at its deadline, which is an outcome and no error.
func (r runner) run(ctx context.Context, c command) (outcome, error) {
	limited, cancel := context.WithTimeout(ctx, time.Duration(c.seconds)*time.Second)
	defer cancel()
	binary := r.php()
	if strings.ContainsRune(binary, '/') {
		binary = from(c.root, binary)
	}
	cmd := exec.CommandContext(limited, binary, append([]string{
		"-d", "memory_limit=2G", "-d", "display_errors=stderr", "-d", "log_errors=0", "-d", "html_errors=0",
		"-d", "zend.exception_ignore_args=1", "-d", "opcache.enable_cli=0", "-d", "xdebug.mode=off",
		// Ends a busy loop even if the gateway is no longer there to do it.
		"-d", fmt.Sprint("max_execution_time=", c.seconds+30),
	}, c.args...)...)
	var output ends
	cmd.Dir, cmd.Env = c.root, append(os.Environ(), c.env...)
	cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](c.stdout, &output), &output
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second // A child that was left behind may hold the pipe.
	began := time.Now()
	if err := owner.Start(cmd, cmd.Start); err != nil {
		return outcome{}, cmp.Or[error](ctx.Err(), fault.New(fault.NoPHP, "Set php.binary to the PHP that the project runs on.", "PHP did not start: %v.", err))
	}
	_ = cmd.Wait() // The process state says how it ended.
	_ = cmd.Cancel()
	if errors.Is(ctx.Err(), context.Canceled) {
		return outcome{}, ctx.Err()
	}
	code := cmd.ProcessState.ExitCode()
	return outcome{
		ExitCode: code, TimedOut: code < 0 && limited.Err() != nil,
		Duration: time.Since(began).Milliseconds(), Output: relative(c.root, output.String()),
	}, nil
}

// ends keeps the start and the end of what is written to it.
type ends struct {
	head, tail []byte
	total      int
}

func (e *ends) Write(p []byte) (int, error) {
	n := min(len(p), keptBytes-len(e.head))
	e.head, e.tail, e.total = append(e.head, p[:n]...), append(e.tail, p[n:]...), e.total+len(p)
	e.tail = e.tail[max(len(e.tail)-keptBytes, 0):]
	return len(p), nil
}

var colours = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]`)

// String cuts between words, because the masker would not know a part of a secret.
func (e *ends) String() string {
	head, tail := string(e.head), string(e.tail)
	if e.total > len(head)+len(tail) {
		head = head[:max(strings.LastIndexAny(head, " \n"), 0)]
		if _, rest, ok := strings.Cut(tail, "\n"); ok {
			tail = rest
		} else {
			tail = ""
		}
		head += fmt.Sprintf("\n[%d bytes left out]\n", e.total-len(head)-len(tail))
	}
	return strings.TrimSpace(strings.ToValidUTF8(colours.ReplaceAllString(head+tail, ""), "?"))
}

func shorten(text string) string {
	var kept ends
	_, _ = kept.Write([]byte(text))
	return kept.String()
}
