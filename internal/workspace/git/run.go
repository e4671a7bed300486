package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"stack-lint/internal/limits"
)

// locationVariables tell git where a repository is. A hook inherits them, and
// they are wrong for any other folder than the one it started in.
var locationVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_IMPLICIT_WORK_TREE",
}

// baseEnvironment returns our environment with git kept off the network, the
// terminal and the repository's locks.
func baseEnvironment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locationVariables, name)
	})
	return append(inherited,
		"GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	// Old versions of git take any value of fsmonitor but the empty one for a program.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-pager", "-c", "core.fsmonitor="}, args...)...)
	cmd.Dir = r.workDir()
	cmd.Env = r.env
	cmd.WaitDelay = 200 * time.Millisecond // git's children may outlive it and hold the pipes
	return cmd
}

// workDir returns the folder that git runs in.
func (r *Repo) workDir() string {
	if r.detached {
		return r.gitDir
	}
	return r.realRoot
}

// call is one run of git.
type call struct {
	args  []string
	input string
	// slow is set when the time needed grows with the working tree or the history.
	slow bool
}

// exitError is an exit of git with a status other than 0.
type exitError struct {
	command string
	status  int
	// stderr is what git printed, on one line.
	stderr string
}

// outsideWorkTree reports whether git failed for want of a repository or a working tree. Its exit status is the same
// for every fatal error, so this reads its words, which LC_ALL keeps in English.
func outsideWorkTree(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		return false
	}
	return strings.Contains(exit.stderr, "not a git repository") ||
		strings.Contains(exit.stderr, "must be run in a work tree")
}

func (e *exitError) Error() string { return fmt.Sprintf("git %s: %s", e.command, e.stderr) }

// foundNothing reports whether git found nothing, as opposed to failing.
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exitError](err)
	return ok && exit.status == 1
}

// git runs a quick command and returns its output.
func (r *Repo) git(args ...string) (string, error) { return r.run(call{args: args}) }

// run runs a command within its time limit and returns its output.
func (r *Repo) run(c call) (string, error) {
	timeLimit := r.timeLimit
	if c.slow {
		timeLimit = r.walkTimeLimit
	}
	if r.hungLately() {
		return "", timeoutError(c.args[0], timeLimit)
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	if c.slow {
		// A git that hangs at any question must not be waited for as long as one that has much to do.
		check := time.AfterFunc(patience, func() {
			if errors.Is(r.ping(), ErrTimeout) {
				cancel()
			}
		})
		defer check.Stop()
	}
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd := r.command(ctx, c.args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if c.input != "" {
		cmd.Stdin = strings.NewReader(c.input)
	}
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return stdout.String(), nil
	case errors.Is(ctx.Err(), context.Canceled):
		return "", timeoutError(c.args[0], r.timeLimit)
	case ctx.Err() != nil:
		r.noteHang()
		return "", timeoutError(c.args[0], timeLimit)
	case exited:
		failure := &exitError{command: c.args[0], status: exit.ExitCode(), stderr: stderrLine(stderr.String(), err)}
		return stdout.String(), failure
	}
	return "", fmt.Errorf("git %s: %w", c.args[0], err)
}

// patience is how long a slow command runs before git is tried with a quick one.
const patience = 200 * time.Millisecond

// ping asks git the simplest question. It fails if git hangs, or refuses the whole repository.
func (r *Repo) ping() error {
	_, err := r.git("rev-parse", "--git-dir")
	return err
}

// hungLately reports whether git hung a short while ago. To wait for it again would cost the time limit for each file.
func (r *Repo) hungLately() bool {
	at := r.hungAt.Load()
	return at != nil && time.Since(*at) < r.walkTimeLimit
}

func (r *Repo) noteHang() { r.hungAt.Store(new(time.Now())) }

func timeoutError(command string, timeLimit time.Duration) error {
	const advice = "give it more seconds in " + timeLimitVariable + ", or pass --no-base to validate only"
	return fmt.Errorf("%w: git %s was stopped after %s; %s", ErrTimeout, command, timeLimit, advice)
}

// timeLimitVariable holds the seconds that git may take, for a network drive or a busy machine.
const timeLimitVariable = "STACK_LINT_GIT_TIMEOUT"

// timeLimit returns how long a quick command may take.
func timeLimit() time.Duration {
	if seconds, err := strconv.ParseUint(os.Getenv(timeLimitVariable), 10, 31); err == nil && seconds > 0 {
		return time.Duration(seconds) * time.Second
	}
	return limits.GitTime
}

// stderrLine puts what git printed on one line.
func stderrLine(stderr string, otherwise error) string {
	if words := strings.Fields(strings.ReplaceAll(stderr, "fatal: ", "")); len(words) > 0 {
		return strings.Join(words, " ")
	}
	return otherwise.Error()
}

// splitNUL splits the output of a command run with -z.
func splitNUL(output string) []string {
	if output == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
}
