<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Orders;

use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Sales\Orders;
use Bricklayer\Magento\Sales\Rows;

/**
 * Lists an order's history, newest first.
 */
final class OrderComments implements ReadsEntities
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
        $comments = [];
        foreach ($order->getStatusHistoryCollection() as $entry) {
            $comments[] = Rows::ids($entry, 'entity_id') + Rows::texts($entry, 'status', 'comment', 'created_at') + [
                // 2 means that notifying does not apply.
                'is_customer_notified' => (int) $entry->getIsCustomerNotified() === 1,
                'is_visible_on_front' => (bool) $entry->getIsVisibleOnFront(),
            ];
        }

        return [
            'order_id' => $orderId,
            'increment_id' => $order->getIncrementId(),
            'current_status' => $order->getStatus(),
            'comment_count' => count($comments),
            'comments' => $comments,
        ];
    }
}
