<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Run\Held;

use Bricklayer\Magento\Run\Outbox;
use Magento\Framework\Indexer\ActionInterface;

/**
 * Stands in for an indexer where the database refuses its temporary tables.
 */
final class IndexerAction implements ActionInterface
{
    public function __construct(private readonly Outbox $outbox, private readonly string $indexer)
    {
    }

    public function executeFull(): void
    {
        $this->outbox->hold('reindex', $this->indexer);
    }

    /**
     * @param array<int|string> $ids
     */
    public function executeList(array $ids): void
    {
        $this->executeFull();
    }

    public function executeRow(mixed $id): void
    {
        $this->executeFull();
    }
}
