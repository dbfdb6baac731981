package lifecycle_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

func TestAnEmojiIsKeptOrRefused(t *testing.T) {
	store := harness.NewStore(t, harness.Setup{})
	c := harness.Serve(t, store.Root)
	const comments = "SELECT COUNT(*) FROM sales_order_status_history"
	comment, before := args{"orderId": 1, "comment": "Sent 🚚"}, store.Value(t, comments)
	for tool, given := range map[string]args{
		"order-add-comment":       comment,
		"category-create":         {"name": "Gifts 🎁", "urlKey": "gifts"},
		"customer-address-update": {"addressId": store.Value(t, "SELECT MIN(entity_id) FROM customer_address_entity"), "street": "1 Rose 🌹 Lane"},
	} {
		for _, dry := range []bool{true, false} {
			all := args{"dry_run": dry}
			maps.Copy(all, given)
			assert.Contains(t, c.Fail(t, "invalid_argument", tool, all).Get("message").Str, "cannot hold", tool)
		}
	}
	assert.Equal(t, before, store.Value(t, comments))

	harness.Exec(t, store.DB, "ALTER TABLE sales_order_status_history CONVERT TO CHARACTER SET utf8mb4")
	c.Fail(t, "invalid_argument", "order-add-comment", comment)
	store.EditEnv(t, `$env['db']['connection']['default']['initStatements'] = 'SET NAMES utf8mb4;';`)
	c.Call(t, "order-add-comment", comment)
	assert.Equal(t, "Sent 🚚", store.Value(t, "SELECT comment FROM sales_order_status_history ORDER BY entity_id DESC LIMIT 1"))

	// The customer grid is narrower, and is written after the commit.
	harness.Exec(t, store.DB, "ALTER TABLE customer_address_entity CONVERT TO CHARACTER SET utf8mb4")
	billing := store.Value(t, "SELECT MIN(default_billing) FROM customer_entity")
	for _, dry := range []bool{true, false} {
		saved := c.Call(t, "customer-address-update", args{"addressId": billing, "street": "1 Rose 🌹 Lane", "dry_run": dry})
		assert.NotContains(t, saved.Raw, "Nothing was changed")
	}
	assert.Equal(t, "1 Rose 🌹 Lane", store.Value(t, "SELECT street FROM customer_address_entity WHERE entity_id = ?", billing))
	assert.Contains(t, store.Value(t, "SELECT g.billing_street FROM customer_grid_flat g JOIN customer_entity USING (entity_id) WHERE default_billing = ?", billing), "1 Rose")
}
