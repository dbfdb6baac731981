<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Orders;

use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Sales\DocumentList;
use Bricklayer\Magento\Sales\Rows;
use Magento\Framework\DataObject;
use Magento\Sales\Api\CreditmemoRepositoryInterface;

/**
 * Lists credit memos.
 */
final class CreditmemoList implements ReadsEntities
{
    public function __construct(
        private readonly CreditmemoRepositoryInterface $repository,
        private readonly DocumentList $list,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $orderId, int $pageSize, int $currentPage): array
    {
        $present = static fn (DataObject $memo): array => Rows::bill($memo, [1 => 'open', 2 => 'refunded', 3 => 'canceled'])
            + Rows::amounts($memo, 'adjustment_positive', 'adjustment_negative');

        return $this->list->page($this->repository, $orderId, $pageSize, $currentPage, $present);
    }
}
