// Small changes to a function, which tend to keep a rewrite firing while they move it towards the edge of its conditions.
import { toSigned } from '../../../core/integer/bits.ts';
import {
  changeInstruction,
  constantBits,
  intConstant,
  isTerminator,
  makeInstruction,
  mapInstructions,
  splat,
} from '../../../llvm/edit.ts';
import { type AttributeList, type LlvmFunction, type LlvmModule, NONE, type Operand } from '../../../llvm/ir.ts';
import { intType, scalarOf, type Type } from '../../../llvm/types.ts';
import type { Random, Weighted } from '../../../core/random.ts';
import { drawAttribute, drawFlags, drawLoadMetadata } from '../annotations.ts';
import { floatBits, formatOf, integerBits, relatedInteger, scalarConstant, vectorConstant } from '../constants.ts';
import type { Dialect } from '../dialect.ts';
import { PROMISE_MUTATIONS } from './promises.ts';
import { RESHAPING_MUTATIONS } from './reshape.ts';
import { integersIn, type Mutation, scopeAt, type Site } from './site.ts';
import { relativeOf, withOperation } from '../operations.ts';
import { replaceConstant } from '../../shrink/llvm/details.ts';
import { hasFixedType, isAlignment, lanesOf } from '../retype.ts';
import { kindOf } from '../sketch.ts';
import {
  changed,
  commit,
  definitionsOf,
  instructionsOf,
  newParameter,
  replaceInstruction,
  substitute,
  usedNames,
  withOperand,
  withoutOrphans,
} from '../surgery.ts';

function otherScalar({ random, fn }: Site, old: Operand): Operand {
  const { type } = old;
  const format = formatOf(type);
  if (format)
    return scalarConstant(
      type,
      old.kind === 'float' && random.chance(0.25) ? old.bits ^ (1n << BigInt(format.width - 1)) : floatBits(random, format),
    );
  if (type.kind !== 'int') return old;
  const nearby = old.kind === 'int' && random.chance(0.5);
  return scalarConstant(
    type,
    nearby ? relatedInteger(random, type.width, toSigned(type.width, old.bits)) : integerBits(random, type.width, integersIn(fn)),
  );
}

const changeConstant: Mutation = (site) => {
  const { random, fn, instruction, position, operand } = site;
  const lanes = operand && lanesOf(operand);
  if (!lanes || isAlignment(instruction, position)) return undefined;
  const lane = random.below(lanes.length);
  const isMask = instruction.opcode === 'shufflevector' && position === 2;
  const other = isMask ? intConstant(lanes[lane].type, random.below(lanes.length * 2)) : otherScalar(site, lanes[lane]);
  if (operand.kind === 'int' && random.chance(0.25)) return replaceConstant(fn, operand, other);
  if (operand.type.kind !== 'vector' || (!isMask && random.chance(0.4)))
    return withOperand(fn, instruction, position, splat(operand.type, other));
  const element: Operand = random.chance(0.4) ? { kind: random.chance(0.9) ? 'poison' : 'undef', type: other.type } : other;
  return withOperand(fn, instruction, position, vectorConstant(operand.type, lanes.with(lane, element)));
};

const changeFlags: Mutation = ({ random, dialect, fn, instruction }) => {
  const toggled = drawFlags(random, dialect.flagsFor(instruction), 0.45);
  if (toggled === 0) return undefined;
  return changed(fn, instruction, { flags: random.chance(0.6) ? instruction.flags ^ toggled : instruction.flags | toggled });
};

/** A rewrite that copies a flag is wrong only where the flag is set. */
const addFlagsEverywhere: Mutation = ({ random, dialect, fn }) =>
  mapInstructions(fn, (instruction) =>
    changeInstruction(instruction, { flags: instruction.flags | drawFlags(random, dialect.flagsFor(instruction), 0.7) }),
  );

const changeOperation: Mutation = ({ random, dialect, fn, instruction }) => {
  const operation = relativeOf(random, instruction);
  if (operation === undefined || !dialect.knows(operation)) return undefined;
  return replaceInstruction(
    fn,
    instruction,
    withOperation(instruction, operation, (made) => dialect.flagsFor(made)),
  );
};

const swapOperands: Mutation = ({ random, fn, instruction, position, operand }) => {
  const { operands, labels, opcode } = instruction;
  if (opcode === 'br' && labels!.length === 2) return changed(fn, instruction, { labels: labels!.toReversed() });
  const other = random.below(operands.length);
  if (!operand || other === position || operands[other].type.text !== operand.type.text) return undefined;
  return changed(fn, instruction, { operands: operands.with(position, operands[other]).with(other, operand) });
};

/** `and` and `or` of booleans spread poison, and their forms as `select` do not. */
const toggleShortCircuit: Mutation = ({ fn, instruction }) => {
  const {
    opcode,
    name,
    type,
    operands: [first, second, third],
  } = instruction;
  if (kindOf(type) !== 'bool') return undefined;
  const become = (...made: Parameters<typeof makeInstruction>): LlvmFunction =>
    replaceInstruction(fn, instruction, makeInstruction(...made));
  if (opcode === 'and') return become('select', name, [first, second, intConstant(type, 0)]);
  if (opcode === 'or') return become('select', name, [first, intConstant(type, 1), second]);
  if (opcode !== 'select') return undefined;
  return constantBits(third) === 0n ? become('and', name, [first, second]) : become('or', name, [first, third]);
};

const changeOperand: Mutation = (site) => {
  const { random, fn, instruction, position, operand } = site;
  if (!operand || !kindOf(operand.type) || hasFixedType(instruction, position)) return undefined;
  const { type } = operand;
  const others = scopeAt(site).filter((value) => value.type.text === type.text);
  if (others.length > 0 && random.chance(0.55)) return withOperand(fn, instruction, position, random.pick(others));
  if (kindOf(type) !== 'pointer' && random.chance(0.55)) {
    return withOperand(fn, instruction, position, splat(type, otherScalar(site, { kind: 'poison', type: scalarOf(type) })));
  }
  const [wider, parameter] = newParameter(fn, type);
  return withOperand(wider, instruction, position, parameter);
};

const bypass: Mutation = ({ fn, instruction, operand }) =>
  instruction.name !== undefined && operand?.type.text === instruction.type.text
    ? substitute(fn, instruction, operand)
    : undefined;

const removeEffect: Mutation = ({ fn, instruction }) =>
  instruction.name === undefined && !isTerminator(instruction) ? replaceInstruction(fn, instruction) : undefined;

const moveUp: Mutation = ({ random, fn, instruction }) => {
  const all = instructionsOf(fn);
  const earlier = all[all.indexOf(instruction) - random.between(1, 4)];
  return earlier && !isTerminator(instruction)
    ? replaceInstruction(replaceInstruction(fn, instruction), earlier, instruction, earlier)
    : undefined;
};

const changeLayout: Mutation = ({ random, fn, instruction }) => {
  if (instruction.align !== undefined) return changed(fn, instruction, { align: 1 << random.below(5) });
  if (instruction.opcode !== 'getelementptr' || instruction.operands.length !== 2) return undefined;
  return changed(fn, instruction, { elementType: intType(random.pick([8, 16, 24, 32, 64])) });
};

const changeAttributes: Mutation = ({ random, dialect, fn, instruction }) => {
  const { call, opcode, type } = instruction;
  if (opcode === 'load')
    return changed(fn, instruction, { metadata: instruction.metadata ? undefined : drawLoadMetadata(random, dialect, type) });
  const vary = (
    attributes: AttributeList,
    result: Type,
    values: readonly { type: Type }[],
    areParameters: boolean,
  ): AttributeList => {
    const place = random.below(values.length + 1);
    const old = (place < values.length ? attributes.parameters[place] : attributes.result) ?? NONE;
    const added = drawAttribute(random, dialect, values[place]?.type ?? result, areParameters && place < values.length);
    const list =
      old.length > 0 && random.chance(0.5)
        ? old.toSpliced(random.below(old.length), 1)
        : [...old.filter(({ name }) => name !== added.name), added];
    if (place === values.length) return result.kind === 'void' ? attributes : { ...attributes, result: list };
    return {
      ...attributes,
      parameters: values.map((_, position) => (position === place ? list : (attributes.parameters[position] ?? NONE))),
    };
  };
  if (!call) return { ...fn, attributes: vary(fn.attributes, fn.result, fn.parameters, true) };
  const operands = instruction.operands.filter((_, position, all) =>
    all.slice(0, position + 1).every(({ kind }) => kind === 'local'),
  );
  return changed(fn, instruction, { call: { ...call, attributes: vary(call.attributes, type, operands, false) } });
};

const MUTATIONS: Weighted<Mutation> = [
  [12, changeConstant],
  [10, changeFlags],
  [8, changeOperation],
  [5, swapOperands],
  [3, toggleShortCircuit],
  [4, changeOperand],
  [1.5, bypass],
  [2, removeEffect],
  [1, moveUp],
  [2, changeLayout],
  [1.5, changeAttributes],
  [1, addFlagsEverywhere],
  ...RESHAPING_MUTATIONS,
];

const MUTATIONS_OF_MODULES = [...MUTATIONS, ...PROMISE_MUTATIONS];

const ATTEMPTS = 12;

function mutateOnce(module: LlvmModule, dialect: Dialect, random: Random, donors: readonly LlvmModule[]): LlvmModule | undefined {
  const definitions = definitionsOf(module);
  const mutations = definitions.length > 1 || module.metadata.size > 0 ? MUTATIONS_OF_MODULES : MUTATIONS;
  const fn = random.pick(definitions);
  const instructions = instructionsOf(fn);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const instruction = random.pick(instructions);
    const position = random.below(instruction.operands.length);
    const site = { random, dialect, donors, module, fn, instruction, position, operand: instruction.operands[position] };
    const result = random.weighted(mutations)(site);
    const mutant = result && ('language' in result ? result : commit(module, withoutOrphans(result, usedNames(fn))));
    if (mutant) return mutant;
  }
  return undefined;
}

export function mutateModule(
  module: LlvmModule,
  dialect: Dialect,
  random: Random,
  donors: readonly LlvmModule[],
): LlvmModule | undefined {
  let mutant = mutateOnce(module, dialect, random, donors);
  while (mutant && random.chance(0.4)) mutant = mutateOnce(mutant, dialect, random, donors) ?? mutant;
  return mutant;
}
