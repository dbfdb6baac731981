<?php

declare(strict_types=1);

namespace Bricklayer\Snippet;

/**
 * Keeps MySQL sessions inside XA transactions, in which the server refuses COMMIT, DDL and LOCK TABLES.
 *
 * None is ever prepared, so the server rolls it back however the process ends.
 */
final class Rollback
{
    private const INCOMPLETE_ROLLBACK = 1196;
    private const PRIVILEGE_NEEDED = 1227;

    /** @var list<\PDO> */
    private array $sessions = [];
    /** @var array<string, string>|null The engine of each table that has no transactions. */
    private ?array $unprotected = null;
    private bool $temporaryTables = false;
    private bool $refusesTemporaryTables = false;

    public function begin(\PDO $session): void
    {
        $this->refusesTemporaryTables = $this->refusesTemporaryTables || !self::admitTemporaryTables($session);
        // For this transaction only: outside it the session stays read-only.
        $session->exec('SET TRANSACTION READ WRITE');
        $session->exec("XA START 'bricklayer-" . bin2hex(random_bytes(12)) . "'");
        $session->exec('SAVEPOINT bricklayer_start');
        $this->sessions[] = $session;
    }

    public function refusesTemporaryTables(): bool
    {
        return $this->refusesTemporaryTables;
    }

    /**
     * From 8.0.29 on, MySQL has a setting that forbids them in an XA transaction. Other servers skip the comment.
     */
    private static function admitTemporaryTables(\PDO $session): bool
    {
        try {
            if ((int) $session->query('SELECT 0 /*!80029 + @@xa_detach_on_prepare */')->fetchColumn() === 1) {
                $session->exec('SET SESSION xa_detach_on_prepare = OFF');
            }
        } catch (\PDOException $failure) {
            return ($failure->errorInfo[1] ?? 0) === self::PRIVILEGE_NEEDED ? false : throw $failure;
        }

        return true;
    }

    /**
     * Refuses a statement whose effect no rollback would undo.
     */
    public function check(\PDO $session, string $sql): void
    {
        if (Sql::reachesBeyondData($sql)) {
            throw new \RuntimeException('That statement cannot be rolled back, so it needs writes to be allowed.');
        }
        if (preg_match('~^\s*(\w+)\s+TEMPORARY\b~i', $sql, $temporary) === 1) {
            if ($this->refusesTemporaryTables && strcasecmp($temporary[1], 'CREATE') === 0) {
                throw new \RuntimeException(
                    'This MySQL server allows no temporary table in a call that is rolled back. Ask the user to set '
                    . 'xa_detach_on_prepare=OFF on it, or to grant the database user SESSION_VARIABLES_ADMIN.'
                );
            }
            $this->temporaryTables = true;
        }
        if (($table = Sql::writtenTable($sql)) === null) {
            return;
        }
        $this->unprotected ??= $session->query(
            "SELECT t.table_name, t.engine FROM information_schema.tables t JOIN information_schema.engines e USING (engine)
            WHERE t.table_schema = DATABASE() AND t.table_type = 'BASE TABLE' AND e.transactions <> 'YES'"
        )->fetchAll(\PDO::FETCH_KEY_PAIR);
        if (isset($this->unprotected[$table])) {
            throw new \RuntimeException(
                "$table is a {$this->unprotected[$table]} table, whose changes cannot be rolled back."
            );
        }
    }

    /**
     * Undoes the changes so far.
     *
     * @return string|null A warning, if the server could not undo them all.
     */
    public function undo(): ?string
    {
        $warning = null;
        foreach ($this->sessions as $session) {
            try {
                $session->exec('ROLLBACK TO SAVEPOINT bricklayer_start');
                $codes = $session->query('SHOW WARNINGS')->fetchAll(\PDO::FETCH_COLUMN, 1);
            } catch (\PDOException) {
                continue; // A lost session or a deadlock, after which the server has rolled back by itself.
            }
            // Temporary tables cause the same warning, and go with the session.
            if (!$this->temporaryTables && in_array(self::INCOMPLETE_ROLLBACK, array_map('intval', $codes), true)) {
                $warning = 'A table without transactions, such as a MyISAM one, was changed. That change stays.';
            }
        }

        return $warning;
    }
}
