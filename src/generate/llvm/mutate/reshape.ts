// Mutations that change a function's types or add code to it.
import { changeInstruction, mapOperands, nameSupply } from '../../../llvm/edit.ts';
import { NONE, type Operand } from '../../../llvm/ir.ts';
import { FLOAT_TYPES, intType, scalarOf, vectorType } from '../../../llvm/types.ts';
import type { Weighted } from '../../../core/random.ts';
import { vectorConstant } from '../constants.ts';
import { assemble } from '../generate.ts';
import { drawMix } from '../mix.ts';
import { assume, conditionOn, involving, returning } from '../productions/control.ts';
import { useAgain } from '../productions/calls.ts';
import { scalarTypesIn } from '../../shrink/llvm/details.ts';
import { hasFixedType, lanesOf, replacingScalar, retype } from '../retype.ts';
import { BOOL, kindOf, Sketch } from '../sketch.ts';
import {
  commit,
  definitionsOf,
  instructionsOf,
  newParameter,
  replaceInstruction,
  usedNames,
  withOperand,
  withoutOrphans,
  withParameters,
} from '../surgery.ts';
import { integersIn, type Mutation, scopeAt, type Site } from './site.ts';

const LARGEST_DONOR = 12;

const changeTypes: Mutation = ({ random, fn, module }) => {
  const types = scalarTypesIn(fn).filter((type) => kindOf(type) === 'int' || kindOf(type) === 'float');
  if (types.length === 0) return undefined;
  const old = random.pick(types);
  const type =
    old.kind === 'float'
      ? FLOAT_TYPES[random.pick(['half', 'float', 'double'] as const)]
      : intType(random.pick([1, 2, 3, 4, 8, 8, 16, 32, 33, 64, 65, 128]));
  return retype(module, fn, replacingScalar(old, type, random.chance(0.7)));
};

const changeShape: Mutation = ({ random, fn, module, instruction }) => {
  const length = random.pick([2, 2, 3, 4]);
  if (instruction.type.kind === 'vector' && random.chance(0.5))
    return retype(module, fn, { type: scalarOf, firstLane: random.below(2) });
  if (instruction.type.kind === 'vector')
    return retype(module, fn, { type: (type) => (type.kind === 'vector' ? vectorType(length, type.element) : type) });
  const withPointers = !instructionsOf(fn).some(({ opcode }) => opcode === 'load' || opcode === 'store');
  return retype(module, fn, {
    type: (type) => (type.kind === 'vector' || (type.kind === 'pointer' && !withPointers) ? type : vectorType(length, type)),
  });
};

/** A vector form of the function in which one constant has a poison lane, or one `select` a scalar condition. */
const spoilLane: Mutation = (site) => {
  const { random, module: original, fn: old } = site;
  const module =
    (old.result.kind !== 'vector' &&
      retype(original, old, { type: (type) => (type.kind === 'vector' ? type : vectorType(2, type)) })) ||
    original;
  const fn = module.functions.get(old.name)!;
  const instruction = random.pick(instructionsOf(fn));
  const position = instruction.operands.findLastIndex((operand) => operand.type.kind === 'vector' && lanesOf(operand));
  if (instruction.opcode === 'select' && random.chance(0.3)) {
    const [wider, condition] = newParameter(fn, BOOL);
    return commit(module, withoutOrphans(withOperand(wider, instruction, 0, condition), usedNames(fn)));
  }
  if (position < 0) return undefined;
  const { type } = instruction.operands[position];
  const lanes = lanesOf(instruction.operands[position])!;
  return commit(
    module,
    withOperand(
      fn,
      instruction,
      position,
      vectorConstant(type, lanes.with(random.below(lanes.length), { kind: 'poison', type: scalarOf(type) })),
    ),
  );
};

/** New code before the instruction. What `build` gives, if anything, takes the place of the operand. */
const inserting =
  (build: (sketch: Sketch, operand: Operand, site: Site) => Operand | undefined | void): Mutation =>
  (site) => {
    const { random, dialect, module, fn, instruction, position, operand } = site;
    if (!operand || !kindOf(operand.type) || instruction.opcode === 'phi' || hasFixedType(instruction, position))
      return undefined;
    if (operand.type.text.includes('*')) return undefined;
    const sketch = new Sketch(random, { ...drawMix('chains', dialect, random), size: 2 }, nameSupply(fn));
    sketch.scope.push(...scopeAt(site));
    sketch.integers.push(...integersIn(fn));
    const value = build(sketch, operand, site);
    const user = value ? changeInstruction(instruction, { operands: instruction.operands.with(position, value) }) : instruction;
    const edited = withParameters(replaceInstruction(fn, instruction, ...sketch.block.instructions, user), sketch.parameters);
    return commit(assemble(module, fn, sketch), withoutOrphans(edited, usedNames(fn)));
  };

/** The straight code of another function, fed with values of this one. */
function splice(sketch: Sketch, operand: Operand, { random, donors }: Site): Operand | undefined {
  const [donor] = donors.length > 0 ? definitionsOf(random.pick(donors)) : [];
  const code = donor?.blocks[0].instructions.slice(0, -1).slice(0, LARGEST_DONOR) ?? [];
  const end = code.findLastIndex(({ type }) => type.text === operand.type.text);
  const values = new Map<string, Operand>();
  const bind = (old: Operand): Operand => {
    if (old.kind !== 'local') return old;
    if (!values.has(old.name))
      values.set(old.name, old.type.text === operand.type.text && values.size === 0 ? operand : sketch.leaf(old.type));
    return values.get(old.name)!;
  };
  for (const instruction of code.slice(0, end + 1)) {
    if (instruction.name === undefined) continue;
    values.set(
      instruction.name,
      sketch.add(changeInstruction(mapOperands(instruction, bind), { name: sketch.name('s'), metadata: undefined })),
    );
  }
  return end < 0 ? undefined : values.get(code[end].name!);
}

/** Another use of the result, such as a comparison, lets an analysis of it show. */
const observeResult: Mutation = (site) => {
  const { random, dialect, module, fn } = site;
  const exits = instructionsOf(fn).filter(({ opcode }) => opcode === 'ret');
  const [result] = exits[0]?.operands ?? NONE;
  if (exits.length !== 1 || !result || !['int', 'float'].includes(kindOf(result.type)!) || result.type.kind === 'vector')
    return undefined;
  const sketch = new Sketch(random, { ...drawMix('chains', dialect, random), size: 1 }, nameSupply(fn));
  sketch.integers.push(...integersIn(fn));
  const condition = conditionOn(sketch, result);
  const edited = withParameters(
    replaceInstruction(fn, exits[0], ...sketch.block.instructions, returning(condition)),
    sketch.parameters,
  );
  return commit(module, { ...edited, result: condition.type, attributes: { ...edited.attributes, result: NONE } });
};

export const RESHAPING_MUTATIONS: Weighted<Mutation> = [
  [1.5, changeTypes],
  [1, changeShape],
  [2, spoilLane],
  [0.5, observeResult],
  [1.5, inserting((sketch, operand) => involving(sketch, operand, operand.type))],
  [0.7, inserting((sketch, { type }) => sketch.compute(type))],
  [0.7, inserting((sketch, operand) => (operand.kind === 'local' ? useAgain(sketch, operand) : undefined))],
  [0.2, inserting((sketch, operand) => (operand.kind === 'local' ? assume(sketch, conditionOn(sketch, operand)) : undefined))],
  [0.5, inserting(splice)],
];
