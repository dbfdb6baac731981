package load_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const (
	clients  = 32
	answered = "answered"
	// thrown is the outcome of a snippet that ended with an exception.
	thrown   = "thrown"
	longWait = 5 * time.Minute
	settings = `{"tools": {"code-runner": {"enabled": true, "allow_write": true}}}`
)

// disturbance is something that happens under the clients.
type disturbance struct {
	// cause returns once calls should succeed again. Nothing excuses the calls that then makes, if it is set.
	cause, then func()
	// anyCall has the errors that it explains in the calls that overlap it, and writes the further ones in those that may write.
	anyCall, writes []string
}

// workload drives clients and judges every answer. It knows nothing of what disturbs them.
type workload struct {
	store    *harness.Store
	products [][]string
	seed     uint64
	// sessions are shared by the clients, if there are fewer of them.
	sessions []*harness.Client
	// more gives a share of the calls to further kinds, if it is set.
	more func(random *rand.Rand, client int, token string) (call, bool)
	// operator is a further client, for the calls that disturbances make.
	operator *harness.Client
	// Past slowAfter calls the clients dawdle, so that a long disturbance leaves some calls for the next.
	done, slowAfter atomic.Int64
	// calm is held during a disturbance. A client that has met one waits, so that it does not spend its calls on errors.
	calm sync.RWMutex

	mu    sync.Mutex
	begun []disturbance
	ended int
	// counts has the number of calls of each kind and outcome, and rows the least and most ledger rows of each insert.
	counts map[string]int
	rows   map[string][2]int
	// stocks has the quantities that each product may have now.
	stocks      map[string][]string
	slowest     time.Duration
	unexplained int
}

// newWorkload prepares the store, and connects the operator and so many sessions.
func newWorkload(t *testing.T, store *harness.Store, sessions int, connect func() *harness.Client) *workload {
	t.Helper()
	store.Write(t, ".bricklayer.json", settings)
	harness.Exec(t, store.DB, "DROP TABLE IF EXISTS load_ledger")
	harness.Exec(t, store.DB, "CREATE TABLE load_ledger (mark VARCHAR(64) NOT NULL) ENGINE=InnoDB")
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("BRICKLAYER_E2E_SEED"), "1"), 10, 64)
	require.NoError(t, err, "BRICKLAYER_E2E_SEED is a whole number")
	t.Logf("BRICKLAYER_E2E_SEED=%d", seed)
	w := &workload{store: store, seed: seed, counts: map[string]int{}, rows: map[string][2]int{}, stocks: map[string][]string{}, operator: connect()}
	w.products = harness.Rows(t, store.DB, "SELECT entity_id, sku FROM catalog_product_entity ORDER BY entity_id")
	for client := range clients {
		store.Write(t, fmt.Sprintf("app/code/Load/Client%d/Thing.php", client),
			fmt.Sprintf(`<?php namespace Load\Client%d; class Thing {} echo 'noise'; fwrite(STDOUT, 'noise');`, client))
	}
	for range sessions {
		w.sessions = append(w.sessions, connect())
	}
	// The first boots fill the caches, and would be slow if they all did it at once.
	w.send(t, w.operator, insert("first-write", true, ""))
	w.send(t, w.operator, insert("first-rollback", false, ""))
	var all sync.WaitGroup
	for session, c := range w.sessions {
		all.Go(func() { w.send(t, c, define(session)) })
		if session%4 == 3 {
			all.Wait() // A snippet's deadline includes its wait.
		}
	}
	require.False(t, t.Failed())
	return w
}

// run makes at least so many calls, with the disturbances at even distances among them, and checks the ledger.
func (w *workload) run(t *testing.T, calls int, disturbances ...disturbance) {
	t.Helper()
	var all sync.WaitGroup
	var over, abandoned atomic.Bool
	defer all.Wait()
	defer abandoned.Store(true)
	w.slowAfter.Store(math.MaxInt64)
	defer w.slowAfter.Store(math.MaxInt64)
	for client := range clients {
		c := w.sessions[client%len(w.sessions)]
		all.Go(func() {
			random := rand.New(rand.NewPCG(w.seed, uint64(client)))
			for n := 0; (n*clients < calls || !over.Load()) && !abandoned.Load(); n++ {
				if w.send(t, c, w.draw(random, client, fmt.Sprintf("c%dn%dz", client, n))) != answered {
					w.awaitCalm()
				}
				w.done.Add(1)
				w.dawdle()
			}
		})
	}
	for i, d := range disturbances {
		due := int64(calls * (i + 1) / (len(disturbances) + 1))
		require.Eventually(t, func() bool { return w.done.Load() >= due }, longWait, time.Millisecond)
		w.slowAfter.Store(due + int64(calls/(len(disturbances)+1)/2))
		if w.disturb(d); d.then != nil {
			d.then()
		}
		w.slowAfter.Store(math.MaxInt64)
	}
	over.Store(true)
	all.Wait()
	for session, c := range w.sessions {
		w.send(t, c, ownFunctions(session, "last"))
	}
	w.checkLedger(t)
	w.checkStocks(t)
	t.Logf("%d mixed calls; by kind and outcome, with those before and after: %v", w.done.Load(), w.counts)
}

func (w *workload) dawdle() {
	for limit := time.Now().Add(10 * time.Second); time.Now().Before(limit) && w.done.Load() > w.slowAfter.Load(); {
		time.Sleep(100 * time.Millisecond)
	}
}

func (w *workload) awaitCalm() {
	w.calm.RLock()
	defer w.calm.RUnlock()
}

func (w *workload) disturb(d disturbance) {
	w.calm.Lock()
	defer w.calm.Unlock()
	w.mu.Lock()
	w.begun = append(w.begun, d)
	w.mu.Unlock()
	d.cause()
	w.mu.Lock()
	w.ended++
	w.mu.Unlock()
}

// duringAWrite calls act when a write has been committed but not answered, and returns that write's outcome.
func (w *workload) duringAWrite(t *testing.T, act func()) string {
	t.Helper()
	token := fmt.Sprintf("held-%d-%d", w.ended, w.done.Load())
	release := "var/" + token
	outcome := make(chan string, 1)
	go func() {
		outcome <- w.send(t, w.operator, insert(token, true, fmt.Sprintf("while (!file_exists(BP . '/%s')) usleep(10000);", release)))
	}()
	for len(outcome) == 0 && len(harness.Rows(t, w.store.DB, "SELECT 1 FROM load_ledger WHERE mark = ?", token)) == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	act()
	w.store.Write(t, release, "")
	return <-outcome
}

// send makes a call and judges it. It returns answered, or the code of an error.
func (w *workload) send(t *testing.T, c *harness.Client, asked call) string {
	t.Helper()
	w.mu.Lock()
	endedBefore := w.ended
	w.mu.Unlock()
	ctx, cancel := context.WithTimeout(t.Context(), longWait)
	defer cancel()
	began := time.Now()
	reply, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: asked.tool, Arguments: asked.args}})
	if !assert.NoError(t, err, "%s %v", asked.tool, asked.args) || !assert.Len(t, reply.Content, 1) {
		return "no reply"
	}
	result, outcome := gjson.Parse(reply.Content[0].(mcp.TextContent).Text), answered

	w.mu.Lock()
	defer w.mu.Unlock()
	w.slowest = max(w.slowest, time.Since(began))
	if result.Get(asked.path).Raw != asked.want {
		outcome = failureOf(result, reply.IsError)
		explained := slices.ContainsFunc(w.begun[endedBefore:], func(d disturbance) bool {
			return slices.Contains(d.anyCall, outcome) || asked.keeps && slices.Contains(d.writes, outcome)
		})
		if !explained {
			w.unexplained++
			t.Errorf("%s %v\nwant %s at %s\ngot %.600s", asked.tool, asked.args, asked.want, asked.path, result.Raw)
		}
	}
	w.counts[asked.kind+"/"+outcome]++
	switch {
	case asked.tool == stockTool && outcome == answered:
		w.stocks[asked.args["sku"].(string)] = []string{asked.want}
	case asked.tool == stockTool:
		if sku := asked.args["sku"].(string); outcome == "outcome_unknown" {
			w.stocks[sku] = append(w.stocks[sku], asked.want)
		}
	case asked.keeps && outcome == answered:
		w.rows[asked.row] = [2]int{1, 1}
	case asked.keeps && (outcome == "outcome_unknown" || outcome == thrown):
		w.rows[asked.row] = [2]int{0, 1}
	case asked.row != "": // Any other error promises that nothing was written.
		w.rows[asked.row] = [2]int{0, 0}
	}
	return outcome
}

// failureOf names the way in which a result says that something is down. No disturbance explains a wrong answer.
func failureOf(result gjson.Result, isError bool) string {
	switch {
	case isError:
		return result.Get("code").Str
	case strings.Contains(result.Get("error.message").Str, "SQLSTATE"):
		return thrown
	case result.Get(searchState).Str == searchDown:
		return searchDown
	}
	return "wrong answer"
}

func (w *workload) checkLedger(t *testing.T) {
	t.Helper()
	found := map[string]int{}
	for _, row := range harness.Rows(t, w.store.DB, "SELECT mark FROM load_ledger") {
		found[row[0]]++
		assert.Contains(t, w.rows, row[0], "nobody asked for this row")
	}
	for row, allowed := range w.rows {
		assert.True(t, allowed[0] <= found[row] && found[row] <= allowed[1], "%s was written %d times; allowed: %v", row, found[row], allowed)
	}
	t.Logf("%d inserts were asked for, and %d stayed", len(w.rows), len(found))
}
