// A pass that is right by construction: it takes promises away, and leaves every instruction as it is.
import { Random } from '../../src/core/random.ts';
import { DRAWN_ATTRIBUTES } from '../../src/generate/llvm/modules/attributes.ts';
import { changeInstruction, mapInstructions } from '../../src/llvm/edit.ts';
import { findAttribute } from '../../src/llvm/ir.ts';

const METADATA = ['tbaa', 'alias.scope', 'noalias', 'invariant.load', 'llvm.access.group', 'llvm.loop', 'tbaa.struct'];
const PROMISES = [...DRAWN_ATTRIBUTES, 'returned', ...METADATA];
const PLACES = ['declaration', 'definition', 'instruction'];

/** The seed chooses which promises go from which kinds of place, so that a smaller module loses the same ones. */
export function weakened(module, seed) {
  const random = new Random(seed);
  const share = random.pick([0.3, 0.6, 1]);
  const dropped = Object.fromEntries(PLACES.map((place) => [place, new Set(PROMISES.filter(() => random.chance(share)))]));
  const fewer = (attributes, place) => {
    // The `align` of a `byval` copy is no promise, but part of how it is passed.
    const kept = (list) =>
      list.filter(({ name }) => !dropped[place].has(name) || (name === 'align' && findAttribute(list, 'byval')));
    return { function: kept(attributes.function), result: kept(attributes.result), parameters: attributes.parameters.map(kept) };
  };
  const weakenInstruction = (instruction) =>
    changeInstruction(instruction, {
      metadata: new Map([...(instruction.metadata ?? [])].filter(([kind]) => !dropped.instruction.has(kind))),
      call: instruction.call && { ...instruction.call, attributes: fewer(instruction.call.attributes, 'instruction') },
    });
  const weakenFunction = (fn) => ({
    ...mapInstructions(fn, weakenInstruction),
    attributes: fewer(fn.attributes, fn.blocks.length > 0 ? 'definition' : 'declaration'),
  });
  return { ...module, functions: new Map([...module.functions].map(([name, fn]) => [name, weakenFunction(fn)])) };
}
