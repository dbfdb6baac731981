package harness

import (
	"errors"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Variant is a way in which every copy of a run differs from the real store.
type Variant string

// The values of BRICKLAYER_E2E_VARIANT.
const (
	usual        Variant = ""
	inRedis      Variant = "redis"
	Production   Variant = "production"
	Unprivileged Variant = "unprivileged"
)

func variant() Variant { return Variant(os.Getenv("BRICKLAYER_E2E_VARIANT")) }

// In says whether this run is of a variant.
func In(v Variant) bool { return variant() == v }

// NotIn skips a test in the run of a variant that takes away its premise.
func NotIn(t testing.TB, without Variant, premise string) {
	t.Helper()
	if In(without) {
		t.Skipf("%s variant: the test needs %s", without, premise)
	}
}

// prepareVariant runs before the first test.
func prepareVariant() error {
	switch variant() {
	case usual, inRedis, Production:
		return nil
	case Unprivileged:
		return admitStranger()
	default:
		return errors.New("BRICKLAYER_E2E_VARIANT is redis, production or unprivileged")
	}
}

// vary changes a bricklayer command as this run's variant asks.
func vary(t testing.TB, cmd *exec.Cmd) {
	t.Helper()
	if variant() != Production && variant() != Unprivileged {
		return
	}
	if isOriginal(cmd.Dir) {
		cmd.Dir = run.standIn(t).Root
	}
	switch {
	case variant() == Unprivileged:
		runAsStranger(t, cmd)
	case copyAt(cmd.Dir) != nil && len(cmd.Args) > 1 && slices.Contains([]string{"mcp", "call"}, cmd.Args[1]):
		allowWrites(t, cmd)
	}
}

func isOriginal(dir string) bool {
	ours, err := os.Stat(dir)
	original, missing := os.Stat(StorePath())
	return err == nil && missing == nil && os.SameFile(ours, original)
}

func copyAt(dir string) *Store {
	found, _ := run.copies.Load(dir)
	store, _ := found.(*Store)
	return store
}

// expectLimits is called before a tool, and what it returns afterwards. That checks that what the
// variant forbids was refused, and then skips the test.
func (c *Client) expectLimits(t testing.TB, name string, args Args) func(result gjson.Result) {
	t.Helper()
	if c.route.owner != nil {
		if store := copyAt(c.route.owner.Dir); store != nil && variant() == Production {
			return expectNoCode(t, name)
		} else if store != nil && variant() == Unprivileged {
			return store.expectNoWrite(t, name, args)
		}
	}
	return func(gjson.Result) {}
}

func skipRefused(t testing.TB, result gjson.Result) {
	t.Helper()
	require.Equal(t, "refused", result.Get("code").Str, result.Raw)
	require.NotEmpty(t, result.Get("hint").Str, result.Raw)
	t.Skipf("%s variant: %s", variant(), result.Get("message").Str)
}
