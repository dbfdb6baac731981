package orders_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bricklayer/bricklayer/e2e/harness"
)

const (
	onHand   = "SELECT quantity FROM inventory_source_item WHERE sku = 'product_dynamic_1' AND source_code = 'default'"
	reserved = "SELECT SUM(quantity) FROM inventory_reservation WHERE JSON_VALUE(metadata, '$.object_increment_id') = " +
		"(SELECT increment_id FROM sales_order WHERE entity_id = ?)"
)

func TestFromCommentToRefund(t *testing.T) {
	s := open(t, "")
	id := s.place(t, "checkmo")[0]
	order := args{"orderId": id}
	refuse := func(tool, state, hint string) {
		t.Helper()
		before := s.Value(t, "SELECT * FROM sales_order WHERE entity_id = ?", id)
		failure := s.Fail(t, "rejected", tool, order)
		t.Log(failure.Raw)
		assert.Contains(t, failure.Get("message").Str, "in the state "+state)
		assert.Contains(t, failure.Get("hint").Str, hint)
		assert.Equal(t, before, s.Value(t, "SELECT * FROM sales_order WHERE entity_id = ?", id))
	}

	before := s.Value(t, "SELECT * FROM sales_order WHERE entity_id = ?", id)
	s.write(t, "order-add-comment", args{"orderId": id, "comment": "It's <b>urgent</b>"})
	assert.Equal(t, before, s.Value(t, "SELECT * FROM sales_order WHERE entity_id = ?", id))
	assert.Equal(t, `["It's <b>urgent</b>","pending",false]`,
		s.Call(t, "order-comments", order).Get("comments.0.[comment,status,is_customer_notified]").Raw)
	s.Fail(t, "invalid_argument", "order-add-comment", args{"orderId": id, "comment": "x", "status": "complete"})
	refuse("order-unhold", "new", "order-hold")
	refuse("creditmemo-create", "new", "invoice-create")

	s.write(t, "order-hold", order)
	assert.Equal(t, "holded holded holded", s.status(t, id))
	for _, tool := range []string{"order-hold", "order-cancel", "invoice-create", "shipment-create"} {
		refuse(tool, "holded", "order-unhold")
	}
	s.write(t, "order-unhold", order)
	assert.Equal(t, "new pending pending", s.status(t, id))

	invoice := s.write(t, "invoice-create", order)
	assert.Equal(t, "processing processing processing", s.status(t, id))
	assert.Equal(t, "1", s.Value(t, "SELECT total_paid = grand_total FROM sales_order WHERE entity_id = ?", id))
	assert.Equal(t, `[[`+invoice.Get("invoice_id").Raw+`,"paid"]]`, s.Call(t, "invoice-list", order).Get("items.#.[entity_id,state_name]").Raw)
	refuse("order-cancel", "processing", "creditmemo-create")
	s.write(t, "order-add-comment", args{"orderId": id, "comment": "Odd address", "status": "fraud"})
	assert.Equal(t, "processing fraud fraud", s.status(t, id))

	harness.Exec(t, s.DB, "UPDATE inventory_source_item SET quantity = 1 WHERE sku = 'product_dynamic_1'")
	assert.Contains(t, s.Fail(t, "rejected", "shipment-create", order).Get("message").Str, "requested quantity")
	assert.Equal(t, "0", s.Value(t, "SELECT COUNT(*) FROM sales_shipment WHERE order_id = ?", id))
	harness.Exec(t, s.DB, "UPDATE inventory_source_item SET quantity = 100 WHERE sku = 'product_dynamic_1'")
	shipment := s.write(t, "shipment-create", order).Get("shipment_id").Int()
	assert.Equal(t, "complete complete complete", s.status(t, id))
	assert.Equal(t, "98.0000", s.Value(t, onHand))
	assert.Equal(t, "0.0000", s.Value(t, reserved, id))
	s.write(t, "shipment-track-add", args{"shipmentId": shipment, "carrierCode": "ups", "title": "UPS", "trackNumber": "007"})
	assert.Equal(t, `["007"]`, s.Call(t, "shipment-list", order).Get("items.0.tracks.#.track_number").Raw)

	s.write(t, "creditmemo-create", order)
	assert.Equal(t, "closed closed closed", s.status(t, id))
	assert.Equal(t, `["refunded"]`, s.Call(t, "creditmemo-list", order).Get("items.#.state_name").Raw)
	refuse("creditmemo-create", "closed", "only comments")

	for _, table := range []string{"sales_invoice", "sales_shipment", "sales_creditmemo"} {
		// Cron mails the documents that have send_email set.
		assert.Equal(t, "0", s.Value(t, "SELECT IFNULL(d.send_email, 0) FROM "+table+" d JOIN "+table+"_grid USING (entity_id) WHERE d.order_id = ?", id), table)
	}
	assert.Zero(t, s.mails(t))
}

func TestMailGoesOutWhenAsked(t *testing.T) {
	s := open(t, "")
	id := s.place(t, "checkmo")[0]
	comment := args{"orderId": id, "comment": "On its way", "notifyCustomer": true}
	assert.NotEmpty(t, s.dry(t, "order-add-comment", comment).Get("held_back").Array())
	assert.Zero(t, s.mails(t))
	s.Call(t, "order-add-comment", comment)
	assert.True(t, s.Call(t, "order-comments", args{"orderId": id}).Get("comments.0.is_customer_notified").Bool())
	assert.Equal(t, 1, s.mails(t))
	for i, tool := range []string{"invoice-create", "shipment-create", "creditmemo-create"} {
		assert.Empty(t, s.Call(t, tool, args{"orderId": id, "notify": true}).Get("warnings").Raw, tool)
		assert.Equal(t, i+2, s.mails(t), tool)
	}
}

// setup:upgrade removes that file, and Magento writes it when it next needs the URL of a static file.
func TestADryRunRendersMailWithoutAStaticVersion(t *testing.T) {
	harness.NotIn(t, harness.Production, "a store that makes up the version")
	const version = "pub/static/deployed_version.txt"
	s := open(t, "")
	id := s.place(t, "checkmo")[0]
	s.Write(t, version, "")
	require.NoError(t, os.Remove(s.Path(version)))
	assert.NotEmpty(t, s.dry(t, "order-add-comment", args{"orderId": id, "comment": "Soon", "notifyCustomer": true}).Get("held_back").Array())
	assert.NoFileExists(t, s.Path(version))
}

func TestMailByCron(t *testing.T) {
	s := open(t, `'sales_email' => ['general' => ['async_sending' => 1]]`)
	id := s.place(t, "checkmo")[0]
	s.Call(t, "invoice-create", args{"orderId": id})
	assert.Contains(t, s.Call(t, "shipment-create", args{"orderId": id, "notify": true}).Get("warnings.0").Str, "cron")
	assert.Equal(t, " 1", s.Value(t, "SELECT i.send_email, s.send_email FROM sales_invoice i JOIN sales_shipment s USING (order_id) WHERE order_id = ?", id))
	assert.Zero(t, s.mails(t))
}

func TestGatewayIsContactedOnlyWhenAsked(t *testing.T) {
	s := open(t, "")
	ids := s.place(t, "probe", "probe", "probe")
	offline, capture, cancel := args{"orderId": ids[0]}, args{"orderId": ids[1], "capture": true}, args{"orderId": ids[2]}

	assert.Contains(t, s.Call(t, "invoice-create", offline).Get("warnings.0").Str, "paid offline")
	assert.Contains(t, s.dry(t, "invoice-create", capture).Get("warnings.0").Str, "did not contact")
	assert.Contains(t, s.dry(t, "order-cancel", cancel).Get("warnings.0").Str, "did not contact")
	assert.Empty(t, s.Read(t, "gateway.log"))

	assert.True(t, s.Call(t, "invoice-create", capture).Get("captured").Bool())
	assert.Contains(t, s.Call(t, "creditmemo-create", args{"orderId": ids[1]}).Get("warnings.0").Str, "offline")
	s.Call(t, "order-cancel", cancel)
	assert.Equal(t, "capture\nvoid\n", s.Read(t, "gateway.log"))
	assert.Equal(t, "canceled canceled canceled", s.status(t, ids[2]))
	assert.Equal(t, "0.0000", s.Value(t, reserved, ids[2]))
}

func TestShipmentFromOneOfSeveralSources(t *testing.T) {
	s := open(t, "")
	id := s.place(t, "checkmo")[0]
	harness.Exec(t, s.DB, "INSERT INTO inventory_source (source_code, name, country_id, postcode) VALUES ('north', 'North', 'US', '1')")
	harness.Exec(t, s.DB, "INSERT INTO inventory_source_stock_link (stock_id, source_code, priority) VALUES (1, 'north', 2)")
	harness.Exec(t, s.DB, "INSERT INTO inventory_source_item (source_code, sku, quantity, status) VALUES ('north', 'product_dynamic_1', 9, 1)")
	t.Cleanup(func() { harness.Exec(t, s.DB, "DELETE FROM inventory_source WHERE source_code = 'north'") })

	assert.Contains(t, s.Fail(t, "invalid_argument", "shipment-create", args{"orderId": id}).Get("hint").Str, "default or north")
	s.Fail(t, "not_found", "shipment-create", args{"orderId": id, "sourceCode": "south"})
	before := s.Value(t, onHand)
	s.Call(t, "shipment-create", args{"orderId": id, "sourceCode": "north"})
	assert.Equal(t, "7.0000", s.Value(t, "SELECT quantity FROM inventory_source_item WHERE source_code = 'north'"))
	assert.Equal(t, before, s.Value(t, onHand))
}

func TestWriteExamples(t *testing.T) {
	s := open(t, "")
	id := s.place(t, "checkmo")[0]
	var shipment int64
	// Each example is a dry run, so the real call follows where a later tool needs its outcome.
	for _, step := range []struct {
		tool string
		real bool
	}{
		{"order-add-comment", false}, {"order-cancel", false}, {"order-hold", true}, {"order-unhold", true},
		{"invoice-create", true}, {"shipment-create", true}, {"shipment-track-add", false}, {"creditmemo-create", false},
	} {
		example := harness.Example(t, harness.Catalog(t).Get(step.tool))
		if _, ok := example["orderId"]; ok {
			example["orderId"] = id
		} else {
			example["shipmentId"] = shipment
		}
		assert.NotEmpty(t, s.Call(t, step.tool, example).Get("changes").Array(), step.tool)
		if step.real {
			shipment = s.Call(t, step.tool, args{"orderId": id}).Get("shipment_id").Int()
		}
	}
}
