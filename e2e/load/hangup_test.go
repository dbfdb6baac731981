package load_test

import (
	"bytes"
	"io"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

// hangUpOnAWrite has the database end the connection of a stock update that is within its transaction.
func hangUpOnAWrite(t *testing.T, store *harness.Store, sku string, write func()) {
	t.Helper()
	lock, err := store.DB.Begin()
	require.NoError(t, err)
	done := make(chan struct{})
	defer func() {
		assert.NoError(t, lock.Rollback())
		<-done
	}()
	id := store.Value(t, "SELECT item_id FROM cataloginventory_stock_item JOIN catalog_product_entity ON entity_id = product_id WHERE sku = ?", sku)
	_, err = lock.Exec("SELECT 1 FROM cataloginventory_stock_item WHERE item_id = ? FOR UPDATE", id)
	assert.NoError(t, err)
	go func() {
		defer close(done)
		write()
	}()
	hangUpOn(t, store, "cataloginventory_stock_item", done)
}

// hangUpOn ends the connection whose statement has some text in it and has lasted a second. It fails if done comes first.
func hangUpOn(t *testing.T, store *harness.Store, text string, done <-chan struct{}) {
	t.Helper()
	for {
		slow := harness.Rows(t, store.DB, `SELECT id FROM information_schema.processlist
			WHERE db = DATABASE() AND id <> CONNECTION_ID() AND time >= 1 AND LOCATE(?, info)`, text)
		if len(slow) > 0 {
			harness.Exec(t, store.DB, "KILL CONNECTION "+slow[0][0])
			return
		}
		select {
		case <-done:
			require.FailNow(t, "the call ended before its connection did")
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func TestAWriteThatLosesItsConnectionKeepsNothing(t *testing.T) {
	harness.NotIn(t, harness.Unprivileged, "to write")
	const sku = "product_dynamic_7"
	store := shared(t)
	c, before := harness.Serve(t, store.Root), quantities(t, store, sku)
	hangUpOnAWrite(t, store, sku, func() { c.Fail(t, "database_unavailable", stockTool, setStock(sku, 77).args) })
	assert.Equal(t, before, quantities(t, store, sku))
}

// hangUpAtCommit relays connections to the store's database. It passes a COMMIT on, but not the reply.
func hangUpAtCommit(t *testing.T, store *harness.Store) {
	t.Helper()
	database := net.JoinHostPort("127.0.0.1", store.Value(t, "SELECT @@port"))
	relayTo(t, store, func(client net.Conn) {
		server, err := net.Dial("tcp", database)
		if !assert.NoError(t, err) {
			return
		}
		defer func() { _ = server.Close() }()
		go func() { _, _ = io.Copy(client, server) }()
		for packet := make([]byte, 1<<16); ; {
			n, err := client.Read(packet)
			if bytes.Contains(packet[:n], []byte("\x03COMMIT")) {
				_ = client.Close()
			}
			if _, lost := server.Write(packet[:n]); err != nil || lost != nil {
				return
			}
		}
	})
}

// relayTo has a function serve the store's database connections until the test ends.
func relayTo(t *testing.T, store *harness.Store, serve func(net.Conn)) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				serve(conn)
				_ = conn.Close()
			}()
		}
	}()
	store.EditEnv(t, `$env['db']['connection']['default']['host'] = '`+listener.Addr().String()+`';`)
}

func TestAWriteWhoseCommitIsNotConfirmedSaysSo(t *testing.T) {
	const sku = "product_dynamic_8"
	store := shared(t)
	before := quantities(t, store, sku)
	hangUpAtCommit(t, store)
	harness.Serve(t, store.Root).Fail(t, "outcome_unknown", stockTool, setStock(sku, 78).args)
	assert.Eventually(t, func() bool { return !assert.ObjectsAreEqual(before, quantities(t, store, sku)) }, time.Minute, 10*time.Millisecond,
		"the commit reached the database")
}

func TestAQueryThatLosesItsConnectionIsNotBlamed(t *testing.T) {
	store := shared(t)
	store.Write(t, ".bricklayer.json", `{"tools": {"database-query": {"timeout": 50}}}`)
	c := harness.Serve(t, store.Root)
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.Fail(t, "database_unavailable", "database-query", harness.Args{"query": `SELECT SUM(a.entity_id * b.entity_id * c.entity_id) AS endless
			FROM catalog_product_entity a, catalog_product_entity b, catalog_product_entity c`})
	}()
	hangUpOn(t, store, "endless", done)
	<-done
	c.Call(t, "database-query", harness.Args{"query": "SELECT 1"})
}

func TestADatabaseThatHangsUpAtOnceIsUnavailable(t *testing.T) {
	store := shared(t)
	relayTo(t, store, func(net.Conn) {})
	harness.Serve(t, store.Root).Fail(t, "database_unavailable", "database-query", harness.Args{"query": "SELECT 1"})
}
