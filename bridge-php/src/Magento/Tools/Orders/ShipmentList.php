<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Orders;

use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Sales\DocumentList;
use Bricklayer\Magento\Sales\Rows;
use Magento\Framework\DataObject;
use Magento\Sales\Api\ShipmentRepositoryInterface;
use Magento\Sales\Model\Order\Shipment;

/**
 * Lists shipments with their tracking numbers.
 */
final class ShipmentList implements ReadsEntities
{
    public function __construct(
        private readonly ShipmentRepositoryInterface $repository,
        private readonly DocumentList $list,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(int $orderId, int $pageSize, int $currentPage): array
    {
        $track = static fn (DataObject $track): array => ['track_id' => (int) $track->getData('entity_id')]
            + Rows::texts($track, 'carrier_code', 'title', 'track_number');
        $present = static fn (Shipment $shipment): array => Rows::document($shipment) + Rows::amounts($shipment, 'total_qty')
            + ['tracks' => array_map($track, $shipment->getAllTracks())];

        return $this->list->page($this->repository, $orderId, $pageSize, $currentPage, $present);
    }
}
