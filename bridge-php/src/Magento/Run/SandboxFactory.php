<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Run;

use Bricklayer\Magento\Run\Held\IndexerAction;
use Bricklayer\Magento\Run\Held\SearchIndex;
use Bricklayer\Magento\Run\Held\SearchRequests;
use Bricklayer\Snippet\Rollback;
use Magento\Framework\Indexer\ActionInterface;
use Magento\Framework\ObjectManager\Factory\Dynamic\Developer;

/**
 * Builds objects as Magento does, except for those that write to the search engine, and indexers that cannot run.
 *
 * Preferences would miss them: they are created under many class and virtual type names.
 */
final class SandboxFactory extends Developer
{
    /**
     * @param array<string, mixed> $arguments
     */
    public function create(mixed $requestedType, array $arguments = []): mixed
    {
        $type = $this->config->getInstanceType($requestedType);
        if (isset($arguments['options']) && is_a($type, 'Magento\AdvancedSearch\Model\Client\ClientInterface', true)) {
            $arguments['options']['handler'] = $this->objectManager->get(SearchRequests::class);
        }
        if (isset($arguments['data']) && is_a($type, 'Magento\Elasticsearch\Model\Indexer\IndexerHandler', true)) {
            return $this->objectManager->get(SearchIndex::class);
        }
        if (
            is_array($arguments['data'] ?? null) && isset($arguments['data']['indexer_id'])
            && is_a($type, ActionInterface::class, true)
            && $this->objectManager->get(Rollback::class)->refusesTemporaryTables()
        ) {
            return new IndexerAction($this->objectManager->get(Outbox::class), $arguments['data']['indexer_id']);
        }

        return parent::create($requestedType, $arguments);
    }
}
