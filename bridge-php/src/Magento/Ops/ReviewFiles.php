<?php

declare(strict_types=1);

namespace Bricklayer\Magento\Ops;

use Bricklayer\Magento\Deployment;
use Bricklayer\Magento\ModuleCheck\Identity;
use Bricklayer\Magento\ModuleCheck\Module;
use Bricklayer\Magento\ModuleCheck\PhpFiles;
use Bricklayer\Magento\ModuleCheck\Report;
use Bricklayer\Magento\ModuleCheck\XmlFiles;
use Bricklayer\Magento\Review\Finding;
use Bricklayer\Magento\Review\Selection;
use Bricklayer\Magento\Review\Subjects;
use Bricklayer\Magento\Review\Templates;
use Bricklayer\Magento\Wiring\WiringCache;

/**
 * Runs the checks of check-changes that need no boot, and lists the subjects of those that do.
 */
final class ReviewFiles
{
    public function __construct(private readonly Deployment $deployment)
    {
    }

    /**
     * @param list<string> $files
     * @return array<string, mixed>
     */
    public function __invoke(string $module, array $files, bool $mayBeGone): array
    {
        clearstatcache(true);
        $selection = new Selection($this->deployment);
        $selected = $selection->of($module === '' ? $files : [Module::find($this->deployment, $module)->path], $mayBeGone);
        [$components, $findings, $declarations, $classes, $edited] = [[], [], [], [], []];
        foreach ($selected as $folder => $paths) {
            $component = $selection->components[$folder];
            $present = array_filter($paths, static fn (string $path): bool => is_file("$folder/$path"));
            $found = $this->check($selection, $component, $present);
            array_push($findings, ...$found);
            $active = $component->name === '' || $component->all->isEnabled($component->name);
            $components[] = [
                'name' => $component->name,
                'path' => $this->deployment->project->relative($folder),
                'files' => $paths,
                'active' => $active,
                'new' => $component->name !== '' && $this->deployment->get("modules/$component->name") === null,
            ];
            foreach ($active ? $present : [] as $path) {
                array_push($declarations, ...Subjects::in($component, $path));
            }
            if ($active && $component->name !== '') {
                $faulty = array_column(array_filter($found, static fn (Finding $f): bool => $f->kind === 'php'), 'file');
                array_push($classes, ...$this->classes($component, preg_grep('~\.php$~', $present) ?: [], $faulty));
                foreach (preg_grep('~\.php$~', $paths) ?: [] as $path) {
                    $edited[strtr($component->name, '_', '\\') . '\\' . strtr(substr($path, 0, -4), '/', '\\')] = true;
                }
            }
        }
        $edited += array_fill_keys(array_column($classes, 'class'), true);

        return [
            'components' => $components,
            'findings' => $findings,
            'subjects' => [...$declarations, ...$this->mentions($selection, $selected, $edited), ...$classes],
            'compiled' => is_file($this->deployment->project->root . '/generated/metadata/global.php'),
            'mode' => $this->deployment->mode(),
            'caches' => array_keys(array_filter((array) $this->deployment->get('cache_types'))),
            'wiring_cache' => WiringCache::type($this->deployment->project),
        ];
    }

    /**
     * @param array<string> $files
     * @return list<Finding>
     */
    private function check(Selection $selection, Module $module, array $files): array
    {
        $report = new Report($this->deployment->project, $module);
        $xml = preg_grep('~^(etc|view|\w+_\w+)/(?!(\w+/)?web/).*\.xml$~', $files) ?: [];
        if ($module->name !== '') {
            (new Identity($module, $report))->check($this->deployment);
        }
        (new XmlFiles($module, $report))->check($xml);
        (new PhpFiles($module, $report))->check(preg_grep('~\.(php|phtml)$~', $files) ?: []);
        $findings = [];
        foreach (['issues' => 'error', 'warnings' => 'warning'] as $list => $severity) {
            foreach ($report->found()[$list] as $found) {
                [$kind, $fix] = match ($found['check']) {
                    'xml' => ['xml', 'Correct the XML.'],
                    'php' => ['php', 'Correct the syntax.'],
                    'namespace' => ['php', 'Make the namespace and class name match the path.'],
                    'enabled' => ['module', 'Enable the module.'],
                    default => ['module', "Correct the module's registration or declaration."],
                };
                $findings[] = new Finding($kind, $found['message'], $fix, $found['file'], $found['line'] ?? 0, $severity);
            }
        }
        foreach ([...$xml, ...preg_grep('~\.php$~', $files) ?: []] as $file) {
            array_push($findings, ...(new Templates($selection))->check($module, $file));
        }

        return $findings;
    }

    /**
     * @param array<string> $files
     * @param list<string> $faulty
     * @return list<array<string, mixed>>
     */
    private function classes(Module $module, array $files, array $faulty): array
    {
        // A class that the module's code creates or extends may get its arguments from there.
        $byHand = [];
        foreach ($files === [] ? [] : preg_grep('~^(?!Test/).*\.php$~', array_keys($module->files())) as $file) {
            $pattern = '~\b(?|(\w+?)(?:Interface)?(?:Factory\b|::class)|(?:new|extends)\s+(?:[\w\\\\]*\\\\)?(\w+))~';
            preg_match_all($pattern, $module->read($file), $matches);
            $byHand += array_flip($matches[1]);
        }
        $php = new PhpFiles($module, new Report($this->deployment->project, $module));
        $classes = [];
        foreach ($files as $file) {
            $path = "$module->path/$file";
            $class = in_array($this->deployment->project->relative($path), $faulty, true) ? null : $php->classIn($file);
            if ($class !== null) {
                $classes[] = ['tag' => 'class', 'class' => $class, 'file' => $path, 'line' => 1, 'area' => 'global']
                    + ['byHand' => isset($byHand[basename($file, '.php')])];
            }
        }

        return $classes;
    }

    /**
     * Finds the declarations about edited classes in the other files of their modules and of the project's own.
     *
     * @param array<string, list<string>> $selected
     * @param array<string, true> $edited
     * @return list<array<string, mixed>>
     */
    private function mentions(Selection $selection, array $selected, array $edited): array
    {
        $found = [];
        foreach ($edited === [] ? [] : $selection->components as $folder => $module) {
            if (!$module->all->isEnabled($module->name) || (!isset($selected[$folder]) && str_contains($folder, '/vendor/'))) {
                continue;
            }
            $files = preg_grep('~\.xml$~', array_keys($module->files('etc/') + $module->files('view/'))) ?: [];
            foreach (array_diff($files, $selected[$folder] ?? []) as $file) {
                // Few files name an edited class, and parsing is dear. Character references and UTF-16 could hide a name.
                preg_match_all('~[\w\x80-\xff]+(?:\\\\[\w\x80-\xff]+)+|&#|\0~', $module->read($file), $names);
                if (array_intersect_key(array_flip($names[0]), $edited + ['&#' => true, "\0" => true]) === []) {
                    continue;
                }
                foreach (Subjects::in($module, $file) as $subject) {
                    if (isset($edited[$subject['class']]) || isset($edited[$subject['on']])) {
                        $found[] = $subject;
                    }
                }
            }
        }

        return $found;
    }
}
