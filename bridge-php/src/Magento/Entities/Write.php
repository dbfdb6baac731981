<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Entities;

use Bricklayer\Failure;
use Bricklayer\Magento\Explanation;
use Bricklayer\Magento\Run\Outbox;
use Bricklayer\Magento\Run\Queries;
use Bricklayer\Magento\Run\Reconnects;
use Bricklayer\Magento\Run\RollbackAdapter;
use Magento\Framework\App\ResourceConnection;
use Magento\Framework\DB\Adapter\AdapterInterface;
use Magento\Framework\Model\CallbackPool;

/**
 * Makes one change to the store, whole or not at all, and reports what changed.
 *
 * A dry run is the same code in the run profile, where the database rolls everything back.
 */
final class Write
{
    /** @var list<string> */
    private array $warnings = [];

    public function __construct(
        private readonly ResourceConnection $resource,
        private readonly Explanation $explanation,
        private readonly Outbox $outbox,
        private readonly Changelogs $changelogs,
        private readonly Queries $queries,
        private readonly Storable $storable,
    ) {
    }

    /**
     * @param string $hint What to do next if Magento refuses the change.
     * @param callable(array<string, mixed>|null): array<string, mixed> $state Reads what the change is about from
     *     the database, not from a repository's memory. It gets null before the change and its result after it.
     * @param callable(): array<string, mixed> $change Makes the change, and returns the tool's own result keys.
     * @return array<string, mixed>
     */
    public function apply(bool $dryRun, string $hint, callable $state, callable $change): array
    {
        $connection = $this->resource->getConnection();
        if ($dryRun !== $connection instanceof RollbackAdapter) {
            throw new \LogicException('A dry run, and only a dry run, belongs in the run profile');
        }
        $this->queries->inspectWith(\Closure::fromCallable([$this->storable, 'check']));
        $connection->beginTransaction();
        try {
            $before = $state(null);
            // After the state, which may take a lock that has to come before the transaction's first read.
            $ends = $this->changelogs->ends();
            $result = $change();
            if ($this->storable->refusal() !== null) {
                throw $this->storable->refusal();
            }
            $changes = Changes::between($before, $state($result));
            $this->warnOfSchedule($this->changelogs->past($ends));
            // A dry run saves nothing, and indexers can fail in it only because its transaction stays open.
            if (!$dryRun) {
                $this->watchAfterCommit($connection);
            }
        } catch (\Throwable $thrown) {
            $this->rollBack($connection, false);
            throw $this->refusal($thrown, $hint);
        }
        // What follows the commit only copies saved text, and refusing it would leave a grid without the row.
        $this->queries->inspectWith(null);
        try {
            $connection->commit();
        } catch (\Throwable $thrown) {
            $this->rollBack($connection, !$dryRun);
            throw $this->refusal($thrown, $hint);
        }

        return ['success' => true, 'dry_run' => $dryRun] + $result + ['changes' => $changes]
            + array_filter(['warnings' => $this->warnings, 'held_back' => $this->outbox->all()]);
    }

    /**
     * Adds to the result something that the caller would not expect.
     */
    public function warn(string $warning): void
    {
        $this->warnings = array_values(array_unique([...$this->warnings, $warning]));
    }

    /**
     * Only a lost connection fails to roll back. The server then does it, unless the commit had reached it.
     */
    private function rollBack(AdapterInterface $connection, bool $committing): void
    {
        try {
            while ($connection->getTransactionLevel() > 0) {
                $connection->rollBack();
            }
        } catch (\PDOException | \Zend_Db_Exception) {
            throw !$committing ? Reconnects::lostTransaction() : new Failure(
                'outcome_unknown',
                'The outcome is unknown: the connection to the database was lost during the commit.',
                "Read the project's present state before you call again."
            );
        }
    }

    /**
     * @param list<string> $views Those that the change was queued for.
     */
    private function warnOfSchedule(array $views): void
    {
        if ($views !== []) {
            $this->warn('These indexes update by schedule, so they take in the change only when cron runs: '
                . implode(', ', $views) . '.');
        }
    }

    /**
     * Indexers run after the commit, and Magento only logs their failures.
     */
    private function watchAfterCommit(AdapterInterface $connection): void
    {
        foreach (CallbackPool::get(spl_object_hash($connection)) as $callback) {
            CallbackPool::attach(spl_object_hash($connection), function () use ($callback): void {
                try {
                    $callback();
                } catch (\Throwable $thrown) {
                    $this->warn('The change is saved, but a step after it failed, so an index or cache may be stale: '
                        . $this->explanation->of($thrown)->getMessage());
                    throw $thrown;
                }
            });
        }
    }

    private function refusal(\Throwable $thrown, string $hint): Failure
    {
        $failure = $this->storable->refusal() ?? $this->explanation->of($thrown);
        if ($failure->kind !== 'magento_error') {
            return $failure;
        }
        $reasons = [];
        for (; $thrown !== null; $thrown = $thrown->getPrevious()) {
            $errors = method_exists($thrown, 'getErrors') ? $thrown->getErrors() : [];
            foreach ([$thrown, ...$errors] as $error) {
                $reason = $error instanceof \Throwable ? $error->getMessage() : (string) $error;
                // The query of a failed statement holds the row's values.
                $reasons[] = rtrim(explode(', query was:', strip_tags($reason))[0], ". \n") . '.';
            }
        }

        return new Failure('rejected', implode(' ', array_unique($reasons)) . ' Nothing was changed.', $hint);
    }
}
