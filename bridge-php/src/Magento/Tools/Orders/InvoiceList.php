<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Orders;

use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Sales\DocumentList;
use Bricklayer\Magento\Sales\Rows;
use Magento\Framework\DataObject;
use Magento\Sales\Api\InvoiceRepositoryInterface;

/**
 * Lists invoices.
 */
final class InvoiceList implements ReadsEntities
{
    public function __construct(
        private readonly InvoiceRepositoryInterface $repository,
        private readonly DocumentList $list,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $orderId, int $pageSize, int $currentPage): array
    {
        $present = static fn (DataObject $invoice): array => Rows::bill($invoice, [1 => 'open', 2 => 'paid', 3 => 'canceled']);

        return $this->list->page($this->repository, $orderId, $pageSize, $currentPage, $present);
    }
}
