<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Config;

use Bricklayer\Magento\Boot\PrivateCache;
use Bricklayer\Magento\Modules;
use Bricklayer\Project;
use Magento\Framework\ObjectManager\ConfigInterface;

/**
 * Traces merged configuration back to the files and classes that it came from.
 */
final class Sources
{
    public function __construct(
        private readonly Project $project,
        private readonly Modules $modules,
        private readonly PrivateCache $cache,
        private readonly ConfigInterface $di,
    ) {
        $cache->keep('sources_\w+');
    }

    /**
     * Keeps a result for the worker's life. It must follow from watched files and the key alone.
     */
    public function remember(string $key, callable $compute): mixed
    {
        $id = 'sources_' . hash('xxh128', $key);
        $kept = $this->cache->load($id);
        if ($kept !== false) {
            return unserialize($kept, ['allowed_classes' => false]);
        }
        $value = $compute();
        $this->cache->save(serialize($value), $id);

        return $value;
    }

    /**
     * @return array{module?: string, file: string, line?: int}
     */
    public function place(string $file, int $line = 0): array
    {
        $owner = '';
        foreach ($this->modules->paths as $module => $path) {
            if (str_starts_with($file, "$path/")) {
                $owner = $module;
            }
        }

        return array_filter(['module' => $owner, 'file' => $this->project->relative($file), 'line' => $line]);
    }

    /**
     * @param list<string> $files
     * @param callable(\DOMElement): string $name
     * @return array<string, list<array<string, mixed>>> Where each name is declared, in merge order.
     */
    public function declared(array $files, string $xpath, callable $name): array
    {
        return $this->remember($xpath . implode("\n", $files), function () use ($files, $xpath, $name): array {
            $places = [];
            foreach ($files as $file) {
                $place = $this->place($file);
                foreach (Declarations::matching((string) file_get_contents($file), $xpath) as $line => $element) {
                    $places[$name($element)][] = $place + ['line' => $line];
                }
            }

            return $places;
        });
    }

    /**
     * @return list<string> The enabled modules' files of that name, in merge order.
     */
    public function files(string $name, string $scope = 'global'): array
    {
        return array_keys($this->modules->files($name, $scope));
    }

    /**
     * The class that the object manager creates for a name, in the call's area.
     */
    public function realClass(string $name): string
    {
        $type = $this->di->getInstanceType($this->di->getPreference(ltrim($name, '\\')));

        return (string) preg_replace('~\\\\Interceptor$~', '', $type);
    }

    /**
     * Runs one of Magento's readers. If it fails over one of the files, the error names that file and the line.
     *
     * @param list<string> $files
     */
    public function guard(array $files, callable $read): mixed
    {
        try {
            return $read();
        } catch (\Exception | \ValueError $thrown) {
            foreach ($files as $file) {
                $text = (string) file_get_contents($file);
                $document = new \DOMDocument();
                $parses = $text !== '' && @$document->loadXML($text);
                $schema = $parses ? self::schemaBehind($document, $thrown->getMessage()) : null;
                if (!$parses || $schema !== null) {
                    (new XmlFault($this->project, $schema))->guard([$file], static fn () => throw $thrown);
                }
            }
            throw $thrown;
        }
    }

    /**
     * Magento tolerates many files that break the schema they name, so only an error that it quoted counts.
     */
    private static function schemaBehind(\DOMDocument $document, string $message): ?string
    {
        $schema = $document->documentElement->getAttribute('xsi:noNamespaceSchemaLocation');
        try {
            $error = str_starts_with($schema, 'urn:') ? XmlFault::schemaError($document, $schema) : null;
        } catch (\Exception) {
            return null;
        }

        return $error !== null && str_contains($message, explode(' Expected is', $error[1])[0]) ? $schema : null;
    }
}
