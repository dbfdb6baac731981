<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Run;

use Bricklayer\Failure;
use Magento\Framework\DB\Adapter\Pdo\Mysql;
use Magento\Framework\DB\Profiler;

/**
 * Magento reconnects in silence, even within a transaction. The first half of it is then rolled back, and each
 * statement of the second half would be committed. The profiler is the one hook that comes before a connection.
 */
final class Reconnects extends Profiler
{
    /**
     * @param \WeakReference<Mysql> $adapter
     */
    private function __construct(private readonly \WeakReference $adapter, bool $enabled)
    {
        parent::__construct($enabled);
    }

    public static function forbidInTransactions(Mysql $adapter): void
    {
        $adapter->setProfiler(new self(\WeakReference::create($adapter), $adapter->getProfiler()->getEnabled()));
    }

    public function queryStart(mixed $queryText, mixed $queryType = null): mixed
    {
        if ($queryType === self::CONNECT && $this->adapter->get()?->getTransactionLevel() > 0) {
            throw self::lostTransaction();
        }

        return parent::queryStart($queryText, $queryType);
    }

    public static function lostTransaction(): Failure
    {
        return new Failure(
            'database_unavailable',
            'The connection to the database was lost within a transaction, and none of that transaction was kept.',
            'Check that the database is running, then call again.'
        );
    }
}
