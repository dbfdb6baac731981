<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Orders;

use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Sales\Orders;
use Bricklayer\Magento\Sales\Rows;

/**
 * Lists an order's lines.
 */
final class OrderItems implements ReadsEntities
{
    public function __construct(private readonly Orders $orders)
    {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $orderId): array
    {
        $order = $this->orders->byId($orderId);
        $items = [];
        foreach ($order->getAllItems() as $item) {
            $items[] = Rows::item($item) + Rows::texts($item, 'product_type')
                + Rows::amounts($item, 'qty_canceled', 'base_price', 'discount_amount', 'tax_amount', 'row_total_incl_tax');
        }

        return [
            'order_id' => $orderId,
            'increment_id' => $order->getIncrementId(),
            'item_count' => count($items),
            'items' => $items,
        ];
    }
}
