<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Catalog;

use Bricklayer\Failure;
use Magento\Catalog\Model\Product;
use Magento\Catalog\Model\ResourceModel\Product as ProductResource;

/**
 * Checks values that Magento would drop or alter without a word.
 */
final class ProductValues
{
    public function __construct(private readonly ProductResource $resource)
    {
    }

    public static function text(string $parameter, string $value): string
    {
        return trim($value) !== '' ? trim($value) : throw Failure::invalid("The $parameter is blank.", 'Give it some text.');
    }

    public function hasOwnPrice(Product $product): bool
    {
        $types = $this->resource->getAttribute('price')->getApplyTo();
        $fromChildren = match ($product->getTypeId()) {
            'configurable' => true,
            'bundle' => !$product->getData('price_type'),
            default => false,
        };

        return !$fromChildren && (!$types || in_array($product->getTypeId(), $types, true));
    }
}
