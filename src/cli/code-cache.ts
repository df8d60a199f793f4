// Runs the bundled command from V8's code cache, since compiling it would take longer than refuting a small pair.

// An `import` of these would evaluate all of their lazy exports.
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const { Script } = process.getBuiltinModule('node:vm');

/**
 * `meta` is that of a module beside the bundle. Under another release of Node, V8 ignores the cache and compiles as usual.
 * Calling the result saves all that has been compiled by then.
 */
export function runBundle(meta: ImportMeta): () => void {
  const [filename, cacheFile] = ['command.js', 'command.cache'].map((name) => fileURLToPath(new URL(name, meta.url)));
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  script.runInThisContext()(createRequire(meta.url), meta);
  return () => writeFileSync(cacheFile, script.createCachedData());
}
