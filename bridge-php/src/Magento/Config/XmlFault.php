<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Config;

use Bricklayer\Failure;
use Bricklayer\Project;
use Magento\Framework\Config\Dom;

/**
 * Finds the file and line behind a failed merge of XML files. Magento's own message rarely names either.
 */
final class XmlFault
{
    public function __construct(private readonly Project $project, private readonly ?string $schema)
    {
    }

    /**
     * @template T
     * @param list<string> $files
     * @param callable(list<string>): T $merge Merges the files that it is given.
     * @return T
     */
    public function guard(array $files, callable $merge): mixed
    {
        try {
            return $merge($files);
        } catch (\Exception | \ValueError | \TypeError $thrown) {
            throw $this->locate($files, $merge, $thrown);
        }
    }

    /**
     * @param list<string> $files
     */
    private function locate(array $files, callable $merge, \Throwable $thrown): \Throwable
    {
        // Bisects for the first file with which the merge fails.
        [$good, $bad] = [0, count($files)];
        while ($bad - $good > 1) {
            $middle = intdiv($good + $bad, 2);
            try {
                $merge(array_slice($files, 0, $middle));
                $good = $middle;
            } catch (\Throwable $earlier) {
                [$bad, $thrown] = [$middle, $earlier];
            }
        }
        if ($files === []) {
            return $thrown;
        }
        $file = $files[$bad - 1];
        [$line, $reason] = $this->check($file) ?? self::findQuoted($file, $thrown->getMessage());

        return new Failure(
            'invalid_xml',
            sprintf('%s:%d is invalid: %s', $this->project->relative($file), $line, $this->project->relative($reason)),
            'Correct the file. Magento cannot load its configuration until then.',
            true
        );
    }

    /**
     * @return array{int, string}|null The line and text of the file's first syntax or schema error.
     */
    private function check(string $file): ?array
    {
        $text = @file_get_contents($file);
        if ($text === false || $text === '') {
            return [1, 'the file is empty or unreadable.'];
        }
        libxml_use_internal_errors(true);
        libxml_clear_errors();
        $document = new \DOMDocument();
        if (!$document->loadXML($text, LIBXML_BIGLINES)) {
            $error = libxml_get_errors()[0];
            return [$error->line, trim($error->message)];
        }

        return $this->schema === null ? null : self::schemaError($document, $this->schema);
    }

    /**
     * @return array{int, string}|null The line and text of the first error.
     */
    public static function schemaError(\DOMDocument $document, string $schema): ?array
    {
        $errors = Dom::validateDomDocument($document, $schema, '%line% %message%');
        if ($errors === []) {
            return null;
        }
        [$line, $message] = explode(' ', $errors[0], 2);

        return [(int) $line, self::withoutExcerpt($message)];
    }

    /**
     * Magento appends the XML to some messages, and from 2.4.7 on to every schema error.
     */
    private static function withoutExcerpt(string $message): string
    {
        return trim((string) preg_replace('~(?:, Xml is:|The xml was: ).*~s', '', $message));
    }

    /**
     * Errors about a value, such as a missing constant, quote it.
     *
     * @return array{int, string}
     */
    private static function findQuoted(string $file, string $message): array
    {
        $message = self::withoutExcerpt($message);
        $text = (string) file_get_contents($file);
        preg_match_all('~["\']([^"\']+)["\']~', $message, $quoted);
        foreach (array_reverse($quoted[1]) as $value) {
            if (($offset = strpos($text, $value)) !== false) {
                return [substr_count($text, "\n", 0, $offset) + 1, $message];
            }
        }

        return [1, $message];
    }
}
