<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Failure;
use Bricklayer\Magento\Catalog\ProductAttributes;
use Bricklayer\Magento\Catalog\ProductReader;
use Bricklayer\Magento\Catalog\ProductValues;
use Bricklayer\Magento\Entities\InAdmin;
use Bricklayer\Magento\Entities\Write;
use Bricklayer\Magento\InArea;
use Bricklayer\Magento\Settings\Scopes;
use Magento\Catalog\Model\Product;
use Magento\Catalog\Model\ResourceModel\Product as ProductResource;
use Magento\Store\Model\Store;
use Magento\Store\Model\StoreManagerInterface;

final class ProductUpdate implements InArea
{
    use InAdmin;

    public function __construct(
        private readonly Write $write,
        private readonly ProductReader $products,
        private readonly ProductValues $values,
        private readonly ProductAttributes $attributes,
        private readonly ProductResource $resource,
        private readonly Scopes $scopes,
        private readonly StoreManagerInterface $stores,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(
        string $sku,
        string $storeId,
        bool $dry_run,
        ?string $name = null,
        ?float $price = null,
        ?int $status = null
    ): array {
        $this->stores->setCurrentStore(Store::ADMIN_CODE);
        $store = $this->scopes->resolve('stores', trim($storeId) ?: '0')['id'];
        $product = $this->products->load($sku, $store);
        $values = array_filter([
            'name' => ($name ?? '') === '' ? null : ProductValues::text('name', $name),
            // As text with decimals, because Magento's plugins take 0 for no price.
            'price' => ($price ?? -1.0) === -1.0 ? null : sprintf('%.6F', $price),
            'status' => $status ?: null,
        ], static fn (mixed $value): bool => $value !== null);
        if ($values === []) {
            throw Failure::invalid('There is nothing to change.', 'Pass name, price or status.');
        }
        if (isset($values['price']) && !$this->values->hasOwnPrice($product)) {
            throw Failure::invalid(
                "This {$product->getTypeId()} product takes its price from its children.",
                'Change the prices of the children.'
            );
        }
        if ($store !== 0 && !in_array($store, array_map('intval', $product->getStoreIds()), true)) {
            $this->write->warn("The product is not in this store view's website, so the view does not show it.");
        }
        foreach (array_keys($values) as $code) {
            $store === 0 ? $this->warnOfOverrides($product, $code) : $this->checkScope($code);
        }

        return $this->write->apply(
            $dry_run,
            'Correct the value. If an indexer or the search engine failed, see system-status.',
            fn (): array => $this->products->state($sku),
            function () use ($product, $sku, $store, $values): array {
                $this->attributes->write($product, $values);

                return ['product' => $this->products->details($this->products->load($sku, $store))];
            }
        );
    }

    private function warnOfOverrides(Product $product, string $code): void
    {
        $stores = array_filter($this->products->overrides($product), static fn (array $own): bool => isset($own[$code]));
        if ($stores !== []) {
            $this->write->warn("These store views keep their own $code: " . implode(', ', array_keys($stores)) . '.');
        }
    }

    private function checkScope(string $code): void
    {
        $attribute = $this->resource->getAttribute($code);
        // Making the price's backend sets its scope from the configuration.
        $attribute->getBackend();
        if ($attribute->isScopeGlobal()) {
            throw Failure::invalid(
                "The $code is global, so a store view cannot have its own.",
                'Leave out storeId to change it everywhere.'
            );
        }
        if ($attribute->isScopeWebsite()) {
            $this->write->warn("The $code is set for every store view of the website.");
        }
    }
}
