// Makes a hand-written test worth running. Such tests write IMPLICIT_DEF for an input, and leave their results unread, so
// that almost any change to them is a refinement.
import { immediate, implicitUse, instruction, mapInstructions } from '../../amdgpu/assembly/edit.ts';
import { kindOf } from '../../amdgpu/assembly/encoding.ts';
import type { Gpu } from '../../amdgpu/gpus.ts';
import { allRegistersOf, isDef, isVirtual, type MirFunction } from '../../amdgpu/mir.ts';
import { isTerminator } from '../../amdgpu/syntax/flow.ts';
import { Draft } from './draft.ts';
import { Scopes } from './scope.ts';

function withArguments(fn: MirFunction, gpu: Gpu): MirFunction {
  const draft = Draft.plain(fn, gpu);
  const edited = mapInstructions(fn, (old) => {
    const [result] = old.opcode === 'IMPLICIT_DEF' ? old.defs : [];
    const kind = result && isVirtual(result.name) ? kindOf(result, fn.registers) : undefined;
    return kind ? instruction('COPY', old.defs, [draft.argument(kind)]) : old;
  });
  return draft.finish(edited);
}

function withResultsObserved(fn: MirFunction): MirFunction {
  const block = fn.blocks.length - 1;
  const { instructions } = fn.blocks[block];
  const last = instructions.at(-1);
  if (last && isTerminator(last) && last.opcode !== 'S_ENDPGM') return fn;
  const end = last?.opcode === 'S_ENDPGM' ? last : instruction('S_ENDPGM', [], [immediate(0)]);
  const read = new Set(
    allRegistersOf(fn)
      .filter((operand) => !isDef(operand))
      .map(({ name }) => name),
  );
  const unread = new Scopes(fn).valuesAt({ block, index: instructions.length }).filter(({ name }) => !read.has(name));
  const observer = { ...end, implicit: [...end.implicit, ...unread.map(({ name }) => implicitUse(name))] };
  const observing = { ...fn.blocks[block], instructions: [...instructions.filter((present) => present !== end), observer] };
  return { ...fn, blocks: fn.blocks.with(block, observing) };
}

export const asSeed = (fn: MirFunction, gpu: Gpu): MirFunction => withResultsObserved(withArguments(fn, gpu));
