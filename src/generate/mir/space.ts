// Machine IR for the fuzzer.
import { movedImmediate, withFunction } from '../../amdgpu/assembly/edit.ts';
import { instructionsOf, isVirtual, type MirInstruction, type MirModule, type MirOperand } from '../../amdgpu/mir.ts';
import { isTerminator } from '../../amdgpu/syntax/flow.ts';
import type { Change, ProgramSpace } from '../space.ts';
import { mirGenerator, THEMES } from './generate.ts';
import { mutateMir } from './mutate.ts';
import { withoutEncoding } from '../shrink/mir/respell.ts';
import { respellMir, shrinkMir } from '../shrink/mir/candidates.ts';
import { countInstructions, weightOf } from '../shrink/mir/weight.ts';

function describeOperand(operand: MirOperand): string {
  if (operand.kind === 'register') return operand.subregister ? 'part' : 'register';
  if (operand.kind !== 'immediate') return operand.kind;
  if (operand.value >= -1n && operand.value <= 1n) return String(operand.value);
  return operand.value >= -16n && operand.value <= 64n ? 'inline' : 'literal';
}

/** What only brings a constant or an argument is left out, so that one fault has one signature whichever it needs. */
function isDescribed(instruction: MirInstruction): boolean {
  const {
    opcode,
    defs,
    operands: [source],
  } = instruction;
  const copiesArgument =
    opcode === 'COPY' && source?.kind === 'register' && !isVirtual(source.name) && isVirtual(defs[0]?.name ?? '');
  return !copiesArgument && !isTerminator(instruction) && movedImmediate(instruction) === undefined;
}

function describe({ opcode, operands }: MirInstruction): string {
  return `${withoutEncoding(opcode)} ${opcode} ${operands.map(describeOperand).join(',')}`;
}

/** One piece of a pass mostly serves the scalar and the vector form of an operation, at every width, and all that work bit by bit. */
const kindOf = ({ opcode }: MirInstruction): string =>
  withoutEncoding(opcode)
    .replace(/^[SV]_|_B(?:16|32|64)$/g, '')
    .replace(/^(AND|XOR|NOT)$/, 'OR');

const codeOf = ({ functions }: MirModule): MirInstruction[] =>
  [...functions.values()].flatMap((fn) => instructionsOf(fn).filter(isDescribed));

/** A pass may number the registers anew, so instructions are told apart by their opcodes and kinds of operand. */
function changeOf(before: MirModule, after: MirModule): Change {
  const removed = codeOf(before);
  const added: MirInstruction[] = [];
  for (const instruction of codeOf(after)) {
    const twin = removed.findIndex((old) => describe(old) === describe(instruction));
    if (twin < 0) added.push(instruction);
    else removed.splice(twin, 1);
  }
  const known = [...removed.map(kindOf), 'MOV', 'COPY', 'REG_SEQUENCE', 'IMPLICIT_DEF'];
  const introduced = added.map(kindOf).filter((kind) => !known.includes(kind));
  return { removed: removed.map(kindOf), added: added.map(kindOf), introduced, circumstances: [] };
}

export const MIR_SPACE: ProgramSpace<MirModule> = {
  language: 'mir',
  themes: Object.keys(THEMES),
  generator: mirGenerator,
  split: (module) =>
    module.functions.size === 1 ? [module] : [...module.functions.values()].map((fn) => withFunction(module, fn)),
  mutate: mutateMir,
  shrink: shrinkMir,
  respell: respellMir,
  weight: weightOf,
  instructions: countInstructions,
  describe: (module) => codeOf(module).map(describe),
  change: changeOf,
};
