<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Orders;

use Bricklayer\Failure;
use Bricklayer\Magento\Entities\Listing;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Sales\Rows;
use Bricklayer\Magento\Sales\Tables;
use Bricklayer\Magento\Settings\Scopes;
use Magento\Sales\Api\OrderRepositoryInterface;

/**
 * Lists orders.
 */
final class OrderList implements ReadsEntities
{
    public function __construct(
        private readonly OrderRepositoryInterface $orders,
        private readonly Listing $listing,
        private readonly Scopes $scopes,
        private readonly Tables $tables,
    ) {
    }

    /**
     * @param list<array{field: string, condition: string, value?: string}> $filters
     * @return array<string, mixed>
     */
    public function __invoke(
        string $status,
        string $storeId,
        array $filters,
        string $sortField,
        string $sortDir,
        bool $count_only,
        string $fields,
        int $pageSize,
        int $currentPage
    ): array {
        $this->listing->of($this->orders, $this->tables->columns('sales_order'))->filter($filters)->sort($sortField, $sortDir);
        if (trim($storeId) !== '') {
            $this->listing->where('store_id', $this->scopes->resolve('stores', $storeId)['id']);
        }
        if (trim($status) !== '') {
            $this->listing->where('status', $this->status(trim($status)));
        }

        return $this->listing->page($pageSize, $currentPage, [Rows::class, 'order'], $fields, $count_only);
    }

    /**
     * Orders can keep a status that is no longer defined.
     */
    private function status(string $status): string
    {
        foreach (['sales_order_status', 'sales_order'] as $table) {
            if ($this->tables->rows($table, ['status = ?' => $status], ['status']) !== []) {
                return $status;
            }
        }
        $known = array_column($this->tables->rows('sales_order_status', [], ['status']), 'status');

        throw Failure::notFound('order status', $status, $known, 'The statuses are ' . implode(', ', $known) . '.');
    }
}
