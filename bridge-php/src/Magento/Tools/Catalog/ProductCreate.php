<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Tools\Catalog;

use Bricklayer\Failure;
use Bricklayer\Magento\Catalog\ProductReader;
use Bricklayer\Magento\Catalog\ProductValues;
use Bricklayer\Magento\Entities\InAdmin;
use Bricklayer\Magento\Entities\Write;
use Bricklayer\Magento\InArea;
use Bricklayer\Magento\Settings\Scopes;
use Magento\Catalog\Api\ProductRepositoryInterface;
use Magento\Catalog\Model\Product;
use Magento\Catalog\Model\Product\Attribute\Source\Status;
use Magento\Catalog\Model\Product\AttributeSet\Options;
use Magento\Catalog\Model\Product\Type;
use Magento\Catalog\Model\Product\Visibility;
use Magento\Catalog\Model\ProductFactory;
use Magento\Store\Model\Store;
use Magento\Store\Model\StoreManagerInterface;

final class ProductCreate implements InArea
{
    use InAdmin;

    /** What the admin's form would fill in. A bundle's price is fixed, since the call gives one. */
    private const BY_TYPE = [
        'bundle' => ['price_type' => 1, 'sku_type' => 1, 'weight_type' => 0, 'price_view' => 0, 'shipment_type' => 0],
        'downloadable' => ['links_purchased_separately' => 0, 'links_title' => 'Links', 'samples_title' => 'Samples'],
    ];

    public function __construct(
        private readonly Write $write,
        private readonly ProductReader $products,
        private readonly ProductValues $values,
        private readonly ProductRepositoryInterface $repository,
        private readonly ProductFactory $factory,
        private readonly Type $types,
        private readonly Options $sets,
        private readonly Scopes $scopes,
        private readonly StoreManagerInterface $stores,
    ) {
    }

    /**
     * @return array<string, mixed>
     */
    public function __invoke(
        string $sku,
        string $name,
        float $price,
        int $attributeSetId,
        string $typeId,
        string $urlKey,
        bool $dry_run
    ): array {
        $this->stores->setCurrentStore(Store::ADMIN_CODE);
        $values = ['sku' => ProductValues::text('sku', $sku), 'name' => ProductValues::text('name', $name)];
        $values += array_filter(['url_key' => trim($urlKey)], 'strlen');
        $product = $this->draft($typeId, $attributeSetId)->addData($values);
        if ($this->values->hasOwnPrice($product)) {
            $product->setPrice($price);
        } else {
            $this->write->warn("The price is not stored: a $typeId product takes it from its children.");
        }

        return $this->write->apply(
            $dry_run,
            'If the URL key is taken, pass another urlKey. eav-attributes shows which attributes are required.',
            fn (): array => $this->products->state($sku),
            function () use ($product, $sku): array {
                // The repository would update the product that has the SKU.
                if ($this->products->exists($sku)) {
                    throw new Failure(
                        'rejected',
                        "A product with the SKU \"{$this->products->load($sku)->getData('sku')}\" exists. Nothing was changed.",
                        'Choose another SKU, or change that product with product-update.'
                    );
                }

                return ['product' => $this->products->details($this->repository->save($product))];
            }
        );
    }

    private function draft(string $typeId, int $setId): Product
    {
        $types = array_keys($this->types->getTypes());
        if (!in_array($typeId, $types, true)) {
            throw Failure::notFound('product type', $typeId, $types, 'The types are ' . implode(', ', $types) . '.');
        }
        $sets = array_column($this->sets->toOptionArray(), 'label', 'value');
        if (!isset($sets[$setId])) {
            $known = array_map(static fn (int $id): string => "$id ($sets[$id])", array_slice(array_keys($sets), 0, 20));
            throw Failure::notFound('product attribute set', (string) $setId, [], 'Sets include ' . implode(', ', $known) . '.');
        }

        return $this->factory->create()->addData([
            'store_id' => Store::DEFAULT_STORE_ID,
            'type_id' => $typeId,
            'attribute_set_id' => $setId,
            'status' => Status::STATUS_ENABLED,
            'visibility' => Visibility::VISIBILITY_BOTH,
            'website_ids' => [$this->scopes->resolve('websites', '')['id']],
        ] + (self::BY_TYPE[$typeId] ?? []));
    }
}
