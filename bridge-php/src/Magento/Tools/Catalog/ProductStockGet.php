<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\Skus;
use Bricklayer\Magento\Catalog\Stock;
use Bricklayer\Magento\Catalog\StockSources;
use Bricklayer\Magento\ReadsEntities;

/**
 * A product's stock, with the store's settings applied.
 */
final class ProductStockGet implements ReadsEntities
{
    public function __construct(
        private readonly Skus $skus,
        private readonly Stock $stock,
        private readonly StockSources $sources,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(string $sku): array
    {
        ['id' => $id, 'sku' => $sku, 'type' => $type] = $this->skus->find($sku);
        $item = $this->stock->item($id);
        $result = ['sku' => $sku] + $this->stock->level($id) + [
            'min_qty' => (float) $item->getMinQty(),
            'min_sale_qty' => (float) $item->getMinSaleQty(),
            'max_sale_qty' => (float) $item->getMaxSaleQty(),
            'manage_stock' => (bool) $item->getManageStock(),
            'backorders' => (int) $item->getBackorders(),
        ];
        if (!$this->stock->hasQuantity($type)) {
            return $result + ['note' => "A $type product has no quantity of its own. See its children."];
        }
        if (!$this->sources->enabled()) {
            return $result;
        }
        $result['source_items'] = [];
        foreach ($this->sources->items($sku) as $code => $level) {
            $result['source_items'][] = ['source_code' => (string) $code] + $level;
        }

        return $result + ($result['manage_stock'] ? ['salable' => $this->sources->salable($sku)] : []);
    }
}
