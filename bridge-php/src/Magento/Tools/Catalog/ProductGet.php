<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Magento\Catalog\ProductReader;
use Bricklayer\Magento\Entities\Fields;
use Bricklayer\Magento\ReadsEntities;
use Bricklayer\Magento\Settings\Scopes;

final class ProductGet implements ReadsEntities
{
    public function __construct(private readonly ProductReader $products, private readonly Scopes $scopes)
    {
    }

    public function __invoke(string $sku, string $storeId, string $fields): object
    {
        $product = $this->products->load($sku, $this->scopes->resolve('stores', trim($storeId) ?: '0')['id']);
        $whole = in_array('custom_attributes', Fields::split($fields), true);

        return Fields::pick($this->products->details($product, $whole), $fields);
    }
}
