<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Run;

use Bricklayer\Snippet\Sql;
use Magento\Framework\DB\Adapter\Pdo\Mysql;

/**
 * Counts a call's statements, and has the database stop any that would outlast the call.
 *
 * Killing the worker would not stop them.
 */
final class Queries
{
    private int $count = 0;
    private ?float $deadline = null;
    /** @var \WeakMap<\PDO, int> The time limit that each session has now. */
    private \WeakMap $limits;
    private ?\Closure $inspector = null;

    public function __construct()
    {
        $this->limits = new \WeakMap();
    }

    /**
     * @param int $seconds From now, or 0 for no limit.
     */
    public function limitTo(int $seconds): void
    {
        $this->deadline = $seconds > 0 ? microtime(true) + $seconds : null;
    }

    /**
     * @param (\Closure(\PDO, string, array<mixed>): void)|null $inspector Sees each later statement and its values first.
     */
    public function inspectWith(?\Closure $inspector): void
    {
        $this->inspector = $inspector;
    }

    public function watch(Mysql $adapter): void
    {
        Reconnects::forbidInTransactions($adapter);
        $reference = \WeakReference::create($adapter);
        $hook = function (string $sql, mixed $bind) use ($reference): void {
            // Magento opens each session with SET statements.
            $this->count += (int) !str_starts_with($sql, 'SET ');
            $this->limit($session = $reference->get()->getConnection());
            $this->inspector?->__invoke($session, $sql, (array) $bind);
        };
        $adapter->setQueryHook(['method' => '__invoke', 'object' => $hook]);
    }

    public function count(): int
    {
        return $this->count;
    }

    public function limit(\PDO $session): void
    {
        if ($this->deadline === null) {
            return;
        }
        $seconds = max(1, (int) ceil($this->deadline - microtime(true)));
        if (($this->limits[$session] ?? 0) === $seconds) {
            return;
        }
        $this->limits[$session] = $seconds;
        try {
            $session->exec(Sql::timeLimit($session, $seconds));
        } catch (\PDOException) {
            // The session is lost. The statement itself will say so, in the way that makes Magento reconnect.
            unset($this->limits[$session]);
        }
    }
}
