import { existsSync, readFileSync } from 'node:fs';
import test from 'ava';
import { allPromises, promiseNamed } from './index.ts';
import type { PromiseKind } from './row.ts';

const HEADERS = '/usr/include/llvm-22/llvm/IR';
const testWithHeaders = existsSync(HEADERS) ? test : test.skip;

function found(file: string, pattern: RegExp): string[][] {
  return [...readFileSync(`${HEADERS}/${file}`, 'utf8').matchAll(pattern)].map((match) => match.slice(1));
}

function withoutRow(kind: PromiseKind, names: string[]): string[] {
  return names.filter((name) => !promiseNamed(kind, name));
}

testWithHeaders("each of LLVM's attributes has a row, for each place where it may stand", (t) => {
  const attributes = found('Attributes.td', /^def \w+\s*:\s*(\w+)<\s*"([^"]+)"([^;]*);/gm).filter(([type]) =>
    type.endsWith('Attr'),
  );
  const keywords = attributes.filter(([type]) => !type.includes('Str'));
  const at = (place: RegExp) => keywords.filter(([, , places]) => place.test(places)).map(([, name]) => name);
  const strings = attributes.filter(([type]) => type.includes('Str')).map(([, name]) => `"${name}"`);
  t.true(keywords.length > 90 && strings.length > 10);
  t.deepEqual(withoutRow('value', at(/ParamAttr|RetAttr/)), []);
  t.deepEqual(withoutRow('function', [...at(/FnAttr/), ...strings]), []);
});

testWithHeaders("each of LLVM's kinds of metadata and operand bundles has a row", (t) => {
  const kinds = found('FixedMetadataKinds.def', /^LLVM_FIXED_MD_KIND\(\w+,\s*"([^"]+)"/gm).flat();
  const bundles = found('LLVMContext.h', /OB_\w+ = \d+, *\/\/ "([^"]+)"/g).flat();
  t.true(kinds.length > 40 && bundles.length > 10);
  t.deepEqual(withoutRow('metadata', kinds), []);
  t.deepEqual(withoutRow('bundle', bundles), []);
});

test('no promise has two rows', (t) => {
  const all = allPromises().flatMap(({ kind, names }) => names.map((name) => `${kind} ${name}`));
  t.deepEqual(
    all.filter((name, index) => all.indexOf(name) !== index),
    [],
  );
});
