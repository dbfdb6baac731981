<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Entities;

use Bricklayer\Failure;
use Bricklayer\Snippet\Sql;

/**
 * Magento turns off SQL's strict mode, so a connection or a column with three bytes to a character
 * would store an emoji as question marks.
 */
final class Storable
{
    private const FOUR_BYTES = '~[\xF0-\xF4][\x80-\xBF]{3}~';

    private ?Failure $refusal = null;

    /**
     * What check() has thrown. Magento may have dropped it on the way.
     */
    public function refusal(): ?Failure
    {
        return $this->refusal;
    }

    /**
     * @param array<mixed> $bind
     */
    public function check(\PDO $session, string $sql, array $bind): void
    {
        $text = $sql . implode(' ', array_filter($bind, 'is_string'));
        if (preg_match(self::FOUR_BYTES, $text, $character) !== 1 || ($table = Sql::writtenTable($sql)) === null) {
            return;
        }
        $narrow = $session->prepare(
            "SELECT @@character_set_client <> 'utf8mb4' OR EXISTS (SELECT 1 FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = ? AND character_set_name IN ('utf8', 'utf8mb3'))"
        );
        $narrow->execute([$table]);
        if ($narrow->fetchAll(\PDO::FETCH_COLUMN)[0]) {
            throw $this->refusal = Failure::invalid(
                "This store cannot hold $character[0] in $table, and would save question marks. Nothing was changed.",
                'Leave out any emoji.'
            );
        }
    }
}
