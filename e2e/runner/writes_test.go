package runner_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const insertFlag = db + `$db->insert('flag', ['flag_code' => 'runner']); `

func TestNothingPersists(t *testing.T) {
	store, c := serve(t)
	harness.Exec(t, store.DB, "CREATE TABLE runner_plain (id INT) ENGINE=MyISAM")
	harness.Exec(t, store.DB, "CREATE VIEW runner_view AS SELECT id FROM runner_plain")
	before := store.Footprint(t)

	result := run(t, c, `$products = repo(\Magento\Catalog\Api\ProductRepositoryInterface::class);
		$products->save($products->getById(1)->setName('Changed'));
		get(\Magento\Framework\App\CacheInterface::class)->save('x', 'runner');
		return $products->getById(1, false, null, true)->getName();`, args{"area": "adminhtml", "allow_write": true})
	assert.Equal(t, `["Changed",true,true]`, result.Get("[return,read_only,write_blocked_by_config]").Raw)
	assert.False(t, result.Get("rollback_warning").Exists())

	assert.Equal(t, `["runner","kept"]`, value(t, c, insertFlag+`
		$db->beginTransaction()->insert('flag', ['flag_code' => 'undone']); $db->rollBack();
		$db->beginTransaction()->insert('flag', ['flag_code' => 'kept']); $db->commit();
		return $db->fetchCol("SELECT flag_code FROM flag WHERE flag_code IN ('runner', 'undone', 'kept') ORDER BY flag_id");`))
	run(t, c, insertFlag+`$db->closeConnection(); $db->insert('flag', ['flag_code' => 'again']); $db->beginTransaction();`)
	for _, escape := range []string{
		`$db->query('COMMIT');`, `$db->getConnection()->commit();`, `$db->query('/* c */ CREATE TABLE runner_new (id INT)');`,
		`$db->query('LOCK TABLES flag WRITE');`, `$db->truncateTable('flag');`,
	} {
		assert.Contains(t, thrown(t, c, insertFlag+escape).Get("message").Str, "XAER_RMFAIL", escape)
	}
	assert.Contains(t, thrown(t, c, db+`$db->insert('runner_plain', ['id' => 1]);`).Get("message").Str, "MyISAM")
	assert.Contains(t, thrown(t, c, db+`$db->query("SELECT 1 INTO OUTFILE ''");`).Get("message").Str, "cannot be rolled back")
	assert.Equal(t, before, store.Footprint(t))

	assert.Contains(t, run(t, c, db+`$db->insert('runner_view', ['id' => 1]);`).Get("rollback_warning").Str, "stays")
}

// The second half needs a store on MySQL 8.0.29 or later, whose user may not change that setting.
func TestTemporaryTablesWorkOrIndexersAreHeldBack(t *testing.T) {
	store, c := serve(t)
	const temporary = db + `$db->query('CREATE TEMPORARY TABLE runner_scratch SELECT 7 AS n'); return (int) $db->fetchOne('SELECT n FROM runner_scratch');`
	reindexed := run(t, c, `get(\Magento\Framework\Indexer\IndexerRegistry::class)->get('catalog_product_price')->reindexRow(1);`)
	held := harness.Texts(reindexed.Get(`held_back.#(kind=="reindex")#.what`))
	if _, forbidden := store.DB.Exec("/*!80029 SET SESSION xa_detach_on_prepare = OFF */"); forbidden == nil {
		assert.Equal(t, "7", value(t, c, temporary))
		assert.Empty(t, held)
		return
	}
	assert.Contains(t, thrown(t, c, temporary).Get("message").Str, "SESSION_VARIABLES_ADMIN")
	assert.Contains(t, held, "catalog_product_price")
}

func TestNothingGoesOut(t *testing.T) {
	store, c := serve(t)
	var mu sync.Mutex
	var requests []string
	connections := 0
	// One server stands for both the mail server and the search engine.
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		requests = append(requests, r.Method+" "+r.URL.Path)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(`{"took":7}`))
	}))
	server.Config.ConnState = func(net.Conn, http.ConnState) { mu.Lock(); connections++; mu.Unlock() }
	server.Start()
	defer server.Close()
	host, port, err := net.SplitHostPort(server.Listener.Addr().String())
	require.NoError(t, err)
	store.EditEnv(t, strings.NewReplacer("HOST", host, "PORT", port).Replace(`$env['system']['default'] = [
		'system' => ['smtp' => ['transport' => 'smtp', 'host' => 'HOST', 'port' => 'PORT']],
		'catalog' => ['search' => ['engine' => 'opensearch', 'opensearch_server_hostname' => 'HOST',
			'opensearch_server_port' => 'PORT', 'opensearch_index_prefix' => 'runner']]];`))

	const message = `['message' => create(\Magento\Framework\Mail\Message::class)->setSubject('Hi')->setBodyText('x')
		->addTo('a@example.com')->setFromAddress('b@example.com')]`
	const client = `$search = get(\Magento\AdvancedSearch\Model\Client\ClientResolver::class)->create(); `
	result := run(t, c, client+`get(\Magento\Framework\Mail\TransportInterfaceFactory::class)->create(`+message+`)->sendMessage();
		get(\Magento\Framework\MessageQueue\PublisherInterface::class)->publish('inventory.reservations.cleanup', ['a']);
		$search->deleteIndex('runner_product');
		get(\Magento\Framework\Indexer\IndexerRegistry::class)->get('catalogsearch_fulltext')->reindexRow(1);`)
	assert.Subset(t, harness.Texts(result.Get("held_back.#.what")),
		[]string{"Hi", "inventory.reservations.cleanup", "DELETE /runner_product", "save documents"})
	assert.Contains(t, thrown(t, c, `create(\Magento\Email\Model\Transport::class, `+message+`)->sendMessage();`).Get("message").Str, "is disabled")
	mu.Lock()
	assert.Zero(t, connections)
	mu.Unlock()

	assert.JSONEq(t, `{"took":7}`, value(t, c, client+`return $search->query(['index' => 'runner_product', 'body' => ['size' => 1]]);`))
	mu.Lock()
	defer mu.Unlock()
	assert.Equal(t, []string{"POST /runner_product/_search"}, requests)
}

func TestAllowedWritesReachTheStoreAndItsCaches(t *testing.T) {
	store, c := serve(t)
	store.Write(t, ".bricklayer.json", `{"tools": {"code-runner": {"allow_write": true}}}`)
	t.Cleanup(func() { harness.Exec(t, store.DB, "DELETE FROM flag WHERE flag_code = 'runner'") })
	flags := func() int { return len(harness.Rows(t, store.DB, "SELECT 1 FROM flag WHERE flag_code = 'runner'")) }
	writing := args{"allow_write": true, "area": "adminhtml"}

	run(t, c, insertFlag)
	assert.Zero(t, flags())
	result := run(t, c, insertFlag+`get(\Magento\Framework\App\CacheInterface::class)->save('seen', 'runner');
		get(\Psr\Log\LoggerInterface::class)->error('from the runner');
		return [function_exists('exec'), get(\Magento\Framework\UrlInterface::class) instanceof \Magento\Backend\Model\Url, config('general/locale/code')];`, writing)
	assert.Equal(t, `[[false,true,"en_US"],false]`, result.Get("[return,read_only]").Raw)
	assert.Positive(t, result.Get("metrics.queries_executed").Int())
	assert.Equal(t, 1, flags())
	assert.Contains(t, store.Read(t, "var/log/system.log"), "from the runner")
	assert.Equal(t, "seen", store.PHP(t, `require 'app/bootstrap.php';
		echo Magento\Framework\App\Bootstrap::create(BP, $_SERVER)->getObjectManager()->get(Magento\Framework\App\CacheInterface::class)->load('runner');`))

	for i, end := range []string{`posix_kill(getmypid(), 9);`, `function a() {} if (1) { function a() {} }`, `for (;;);`} {
		c.Fail(t, "outcome_unknown", tool, args{"code": insertFlag + end, "allow_write": true, "timeout": 2})
		assert.Equal(t, i+2, flags(), "it ran exactly once")
	}
	assert.Contains(t, c.Call(t, tool, args{"code": db + `$db->beginTransaction();`, "allow_write": true}).Get("warning").Str, "rolled back")
}
