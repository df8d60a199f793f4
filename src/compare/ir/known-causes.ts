// Which pardons can change a comparison at all. This only saves work: a class is given by judging the input again.
import { Flag } from '../../llvm/ir.ts';
import type { Pair } from '../../llvm/lower/function/pair.ts';
import { scalarOf } from '../../llvm/types.ts';
import { type Pardon, PARDONABLE } from '../../model/known-classes.ts';

export function pardonsThatMatter({ source, target }: Pair): Pardon[] {
  const instructions = [...source.functions].flatMap((fn) => fn.blocks).flatMap((block) => block.instructions);
  const matters: Record<Pardon, boolean> = {
    'undef to poison': source.undef,
    provenance:
      source.storesPointers || instructions.some(({ operands }) => operands.some(({ type }) => type.text.match(/ptr|\*/))),
    'copy spreads poison': source.writes && target.reads,
    'NaN bits': instructions.some(({ type, operands }) =>
      [{ type }, ...operands].some((of) => scalarOf(of.type).kind === 'float'),
    ),
    'signed zero': instructions.some(({ flags }) => flags & Flag.nsz),
  };
  return PARDONABLE.filter((pardon) => matters[pardon]);
}
