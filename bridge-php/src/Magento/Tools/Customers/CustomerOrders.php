<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Customers;

use Bricklayer\Magento\Customers\Accounts;
use Bricklayer\Magento\Entities\Listing;
use Bricklayer\Magento\ReadsEntities;
use Magento\Sales\Api\Data\OrderInterface;
use Magento\Sales\Api\OrderRepositoryInterface;

/**
 * Lists one page of a customer's orders.
 */
final class CustomerOrders implements ReadsEntities
{
    public function __construct(
        private readonly Accounts $accounts,
        private readonly Listing $listing,
        private readonly OrderRepositoryInterface $repository,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $customerId, int $pageSize, int $currentPage): array
    {
        $this->listing->of($this->repository, ['created_at'])
            ->where('customer_id', $this->accounts->get($customerId)->getId())
            ->sort('created_at', 'DESC');
        $describe = static fn (OrderInterface $order): array => [
            'entity_id' => (int) $order->getEntityId(),
            'increment_id' => $order->getIncrementId(),
            'status' => $order->getStatus(),
            'grand_total' => (float) $order->getGrandTotal(),
            'order_currency_code' => $order->getOrderCurrencyCode(),
            'created_at' => (string) $order->getCreatedAt(),
        ];

        return ['customer_id' => $customerId] + $this->listing->page($pageSize, $currentPage, $describe, key: 'orders');
    }
}
