<?php

declare(strict_types=1);

namespace Bricklayer\Snippet;

/**
 * Coarse checks on a statement's words, for accidents that a transaction does not cover.
 */
final class Sql
{
    private const WRITE = '~^\s*(?:/\*.*?\*/\s*)*(?:INSERT|REPLACE|UPDATE|DELETE(?:\s+\S+(?=\s+FROM\b))?)'
        . '(?:\s+(?:LOW_PRIORITY|HIGH_PRIORITY|DELAYED|QUICK|IGNORE|INTO|FROM)\b)*\s*(?:`?\w+`?\.)?`?(\w+)~is';

    /**
     * The table that an INSERT, REPLACE, UPDATE or DELETE names first.
     */
    public static function writtenTable(string $sql): ?string
    {
        return preg_match(self::WRITE, $sql, $write) === 1 ? $write[1] : null;
    }

    public static function requireSelect(string $sql): void
    {
        $words = self::words($sql);
        $reads = preg_match('~^[\s(]*(SELECT|WITH|SHOW|DESC|DESCRIBE|EXPLAIN)\b~i', $words) === 1
            && preg_match('~^\s*WITH\b.*\)\s*(UPDATE|DELETE)\b~is', $words) !== 1
            && !self::reachesBeyondData($sql);
        if (!$reads) {
            throw new \InvalidArgumentException('query() only reads. Write through a repository or the connection.');
        }
    }

    /**
     * Whether it writes a file or changes the server.
     */
    public static function reachesBeyondData(string $sql): bool
    {
        $pattern = '~\bINTO\s+(OUT|DUMP)FILE\b|^\s*(SET\b.*\b(GLOBAL|PERSIST\w*)\b|KILL\b|SHUTDOWN\b)~is';

        return preg_match($pattern, self::words($sql)) === 1;
    }

    /**
     * Whether it begins or ends a transaction. Savepoints do neither.
     */
    public static function controlsTransaction(string $sql): bool
    {
        $pattern = '~^[\s;]*(BEGIN|END|ABORT)\b|(^|;)\s*(COMMIT|(START|PREPARE)\s+TRANSACTION|XA|ROLLBACK(?![^;]*\bTO\b))\b~i';

        // Outside MySQL, a comment needs no space after its dashes.
        return preg_match($pattern, self::words(str_replace('--', '-- ', $sql))) === 1;
    }

    /**
     * The statement that has a MySQL session stop whatever takes longer.
     */
    public static function timeLimit(\PDO $session, int $seconds): string
    {
        // MySQL's limit covers only SELECT, so waits for locks are cut short as well.
        return 'SET SESSION ' . (stripos((string) $session->getAttribute(\PDO::ATTR_SERVER_VERSION), 'mariadb') !== false
            ? "max_statement_time = $seconds"
            : "max_execution_time = {$seconds}000, innodb_lock_wait_timeout = $seconds, lock_wait_timeout = $seconds");
    }

    /**
     * The statement without its strings, quoted names and comments.
     */
    private static function words(string $sql): string
    {
        $skipped = '~\'(?:[^\'\\\\]++|\\\\.)*+\'|"(?:[^"\\\\]++|\\\\.)*+"|`[^`]*`|/\*(?!M?!).*?\*/|(?:#|--\s)[^\n]*~s';

        return preg_replace($skipped, ' ', $sql) ?? $sql;
    }
}
