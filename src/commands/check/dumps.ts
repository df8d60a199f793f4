// The pairs in a log of llc's `-print-after-all`, `-print-changed` or `-print-before=P -print-after=P`.
import type { MirModule } from '../../amdgpu/mir.ts';
import { changesIn, findDumps } from '../../amdgpu/syntax/dump.ts';
import { mirTextOf } from '../../amdgpu/syntax/yaml.ts';
import { InputError } from '../../support/errors.ts';
import type { Pairing } from './pairings.ts';

/** `module` is what the log parses to, and has the target. */
export function pairDumps(text: string, module: MirModule, replay: readonly string[]): Pairing[] {
  const { file } = module;
  const changes = changesIn(findDumps(mirTextOf(text, file)));
  if (changes.length === 0) {
    throw new InputError('nothing to compare: after instruction selection, no two dumps of a function differ', { file });
  }
  return changes.map(({ pass, before, after }) => {
    const [source, target] = [before, after].map((dump) => ({ ...module, functions: new Map([[dump.name, dump.read()]]) }));
    return { before: source, after: { ...target, passes: [pass] }, labels: { file, pass }, replay };
  });
}
