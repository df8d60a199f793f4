// Small changes to a function, which tend to keep a rewrite firing while they move it towards the edge of its conditions.
import { toSigned } from '../../core/bits.ts';
import { Dominators } from '../../llvm/analysis/dominators.ts';
import { controlFlowOf } from '../../llvm/analysis/flow.ts';
import {
  changeInstruction, constantBits, intConstant, isTerminator, makeInstruction, mapInstructions, mapOperands, nameSupply, splat, valueOf,
} from '../../llvm/edit.ts';
import { type AttributeList, type Instruction, type LlvmFunction, type LlvmModule, NONE, type Operand } from '../../llvm/ir.ts';
import { FLOAT_TYPES, intType, scalarOf, type Type, vectorType, widthOf } from '../../llvm/types.ts';
import type { Random, Weighted } from '../random.ts';
import { drawAttribute, drawFlags, drawLoadMetadata } from './annotations.ts';
import { floatBits, formatOf, integerBits, relatedInteger, scalarConstant, vectorConstant } from './constants.ts';
import type { Dialect } from './dialect.ts';
import { assemble } from './generate.ts';
import { drawMix } from './mix.ts';
import { relativeOf, withOperation } from './operations.ts';
import { assume, conditionOn, involving, returning } from './productions/control.ts';
import { useAgain } from './productions/memory.ts';
import { replaceConstant, scalarTypesIn } from './reduce-details.ts';
import { hasFixedType, isAlignment, lanesOf, replacingScalar, retype } from './retype.ts';
import { BOOL, kindOf, Sketch } from './sketch.ts';
import {
  changed, commit, definitionsOf, instructionsOf, newParameter, replaceInstruction, substitute, usedNames, withOperand, withoutOrphans,
  withParameters,
} from './surgery.ts';

/** Where one mutation acts. */
interface Site {
  readonly random: Random;
  readonly dialect: Dialect;
  readonly donors: readonly LlvmModule[];
  readonly module: LlvmModule;
  readonly fn: LlvmFunction;
  readonly instruction: Instruction;
  /** Of an operand, if the instruction has any. */
  readonly position: number;
  readonly operand: Operand | undefined;
}

type Mutation = (site: Site) => LlvmFunction | LlvmModule | undefined;

const LARGEST_DONOR = 12;

/** The values that the instruction may use. */
function scopeAt({ fn, instruction }: Site): Operand[] {
  const home = fn.blocks.findIndex(({ instructions }) => instructions.includes(instruction));
  const dominators = fn.blocks.length > 1 ? new Dominators(controlFlowOf(fn)) : undefined;
  const earlier = fn.blocks.flatMap(({ instructions }, block) =>
    (block === home ? instructions.slice(0, instructions.indexOf(instruction)) : dominators!.dominates(block, home) ? instructions : []));
  return [...fn.parameters, ...earlier.filter(({ name }) => name !== undefined)].map(valueOf);
}

function integersIn(fn: LlvmFunction): bigint[] {
  return instructionsOf(fn).flatMap(({ operands }) => operands.flatMap((operand) => {
    const bits = constantBits(operand);
    return bits === undefined ? [] : toSigned(widthOf(operand.type), bits);
  }));
}

function otherScalar({ random, fn }: Site, old: Operand): Operand {
  const { type } = old;
  const format = formatOf(type);
  if (format) return scalarConstant(type, old.kind === 'float' && random.chance(0.25) ? old.bits ^ (1n << BigInt(format.width - 1)) : floatBits(random, format));
  if (type.kind !== 'int') return old;
  const nearby = old.kind === 'int' && random.chance(0.5);
  return scalarConstant(type, nearby ? relatedInteger(random, type.width, toSigned(type.width, old.bits)) : integerBits(random, type.width, integersIn(fn)));
}

const changeConstant: Mutation = (site) => {
  const { random, fn, instruction, position, operand } = site;
  const lanes = operand && lanesOf(operand);
  if (!lanes || isAlignment(instruction, position)) return undefined;
  const lane = random.below(lanes.length);
  const isMask = instruction.opcode === 'shufflevector' && position === 2;
  const other = isMask ? intConstant(lanes[lane].type, random.below(lanes.length * 2)) : otherScalar(site, lanes[lane]);
  if (operand.kind === 'int' && random.chance(0.25)) return replaceConstant(fn, operand, other);
  if (operand.type.kind !== 'vector' || (!isMask && random.chance(0.4))) return withOperand(fn, instruction, position, splat(operand.type, other));
  const element: Operand = random.chance(0.4) ? { kind: random.chance(0.9) ? 'poison' : 'undef', type: other.type } : other;
  return withOperand(fn, instruction, position, vectorConstant(operand.type, lanes.with(lane, element)));
};

const changeFlags: Mutation = ({ random, dialect, fn, instruction }) => {
  const toggled = drawFlags(random, dialect.flagsFor(instruction), 0.45);
  if (toggled === 0) return undefined;
  return changed(fn, instruction, { flags: random.chance(0.6) ? instruction.flags ^ toggled : instruction.flags | toggled });
};

/** A rewrite that copies a flag is wrong only where the flag is set. */
const addFlagsEverywhere: Mutation = ({ random, dialect, fn }) => mapInstructions(fn, (instruction) =>
  changeInstruction(instruction, { flags: instruction.flags | drawFlags(random, dialect.flagsFor(instruction), 0.7) }));

const changeOperation: Mutation = ({ random, dialect, fn, instruction }) => {
  const operation = relativeOf(random, instruction);
  if (operation === undefined || !dialect.knows(operation)) return undefined;
  return replaceInstruction(fn, instruction, withOperation(instruction, operation, (made) => dialect.flagsFor(made)));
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
  const { opcode, name, type, operands: [first, second, third] } = instruction;
  if (kindOf(type) !== 'bool') return undefined;
  const become = (...made: Parameters<typeof makeInstruction>): LlvmFunction => replaceInstruction(fn, instruction, makeInstruction(...made));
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
  (instruction.name !== undefined && operand?.type.text === instruction.type.text ? substitute(fn, instruction, operand) : undefined);

const removeEffect: Mutation = ({ fn, instruction }) =>
  (instruction.name === undefined && !isTerminator(instruction) ? replaceInstruction(fn, instruction) : undefined);

const moveUp: Mutation = ({ random, fn, instruction }) => {
  const all = instructionsOf(fn);
  const earlier = all[all.indexOf(instruction) - random.between(1, 4)];
  return earlier && !isTerminator(instruction) ? replaceInstruction(replaceInstruction(fn, instruction), earlier, instruction, earlier) : undefined;
};

const changeLayout: Mutation = ({ random, fn, instruction }) => {
  if (instruction.align !== undefined) return changed(fn, instruction, { align: 1 << random.below(5) });
  if (instruction.opcode !== 'getelementptr' || instruction.operands.length !== 2) return undefined;
  return changed(fn, instruction, { elementType: intType(random.pick([8, 16, 24, 32, 64])) });
};

const changeAttributes: Mutation = ({ random, dialect, fn, instruction }) => {
  const { call, opcode, type } = instruction;
  if (opcode === 'load') return changed(fn, instruction, { metadata: instruction.metadata ? undefined : drawLoadMetadata(random, dialect, type) });
  const vary = (attributes: AttributeList, result: Type, values: readonly { type: Type }[], areParameters: boolean): AttributeList => {
    const place = random.below(values.length + 1);
    const old = (place < values.length ? attributes.parameters[place] : attributes.result) ?? NONE;
    const added = drawAttribute(random, dialect, values[place]?.type ?? result, areParameters && place < values.length);
    const list = old.length > 0 && random.chance(0.5) ? old.toSpliced(random.below(old.length), 1) : [...old.filter(({ name }) => name !== added.name), added];
    if (place === values.length) return result.kind === 'void' ? attributes : { ...attributes, result: list };
    return { ...attributes, parameters: values.map((_, position) => (position === place ? list : attributes.parameters[position] ?? NONE)) };
  };
  if (!call) return { ...fn, attributes: vary(fn.attributes, fn.result, fn.parameters, true) };
  const operands = instruction.operands.filter((_, position, all) => all.slice(0, position + 1).every(({ kind }) => kind === 'local'));
  return changed(fn, instruction, { call: { ...call, attributes: vary(call.attributes, type, operands, false) } });
};

const changeTypes: Mutation = ({ random, fn, module }) => {
  const types = scalarTypesIn(fn).filter((type) => kindOf(type) === 'int' || kindOf(type) === 'float');
  if (types.length === 0) return undefined;
  const old = random.pick(types);
  const type = old.kind === 'float' ? FLOAT_TYPES[random.pick(['half', 'float', 'double'] as const)] : intType(random.pick([1, 2, 3, 4, 8, 8, 16, 32, 33, 64, 65, 128]));
  return retype(module, fn, replacingScalar(old, type, random.chance(0.7)));
};

const changeShape: Mutation = ({ random, fn, module, instruction }) => {
  const length = random.pick([2, 2, 3, 4]);
  if (instruction.type.kind === 'vector' && random.chance(0.5)) return retype(module, fn, { type: scalarOf, firstLane: random.below(2) });
  if (instruction.type.kind === 'vector') return retype(module, fn, { type: (type) => (type.kind === 'vector' ? vectorType(length, type.element) : type) });
  const withPointers = !instructionsOf(fn).some(({ opcode }) => opcode === 'load' || opcode === 'store');
  return retype(module, fn, { type: (type) => (type.kind === 'vector' || (type.kind === 'pointer' && !withPointers) ? type : vectorType(length, type)) });
};

/** A vector form of the function in which one constant has a poison lane, or one `select` a scalar condition. */
const spoilLane: Mutation = (site) => {
  const { random, module: original, fn: old } = site;
  const module = (old.result.kind !== 'vector' && retype(original, old, { type: (type) => (type.kind === 'vector' ? type : vectorType(2, type)) })) || original;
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
  return commit(module, withOperand(fn, instruction, position, vectorConstant(type, lanes.with(random.below(lanes.length), { kind: 'poison', type: scalarOf(type) }))));
};

/** New code before the instruction. What `build` gives, if anything, takes the place of the operand. */
const inserting = (build: (sketch: Sketch, operand: Operand, site: Site) => Operand | undefined | void): Mutation => (site) => {
  const { random, dialect, module, fn, instruction, position, operand } = site;
  if (!operand || !kindOf(operand.type) || instruction.opcode === 'phi' || hasFixedType(instruction, position)) return undefined;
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
    if (!values.has(old.name)) values.set(old.name, old.type.text === operand.type.text && values.size === 0 ? operand : sketch.leaf(old.type));
    return values.get(old.name)!;
  };
  for (const instruction of code.slice(0, end + 1)) {
    if (instruction.name === undefined) continue;
    values.set(instruction.name, sketch.add(changeInstruction(mapOperands(instruction, bind), { name: sketch.name('s'), metadata: undefined })));
  }
  return end < 0 ? undefined : values.get(code[end].name!);
}

/** Another use of the result, such as a comparison, lets an analysis of it show. */
const observeResult: Mutation = (site) => {
  const { random, dialect, module, fn } = site;
  const exits = instructionsOf(fn).filter(({ opcode }) => opcode === 'ret');
  const [result] = exits[0]?.operands ?? NONE;
  if (exits.length !== 1 || !result || !['int', 'float'].includes(kindOf(result.type)!) || result.type.kind === 'vector') return undefined;
  const sketch = new Sketch(random, { ...drawMix('chains', dialect, random), size: 1 }, nameSupply(fn));
  sketch.integers.push(...integersIn(fn));
  const condition = conditionOn(sketch, result);
  const edited = withParameters(replaceInstruction(fn, exits[0], ...sketch.block.instructions, returning(condition)), sketch.parameters);
  return commit(module, { ...edited, result: condition.type, attributes: { ...edited.attributes, result: NONE } });
};

const MUTATIONS: Weighted<Mutation> = [
  [12, changeConstant], [10, changeFlags], [8, changeOperation], [5, swapOperands], [3, toggleShortCircuit], [4, changeOperand],
  [1.5, bypass], [2, removeEffect], [1, moveUp], [2, changeLayout], [1.5, changeAttributes], [1.5, changeTypes], [1, changeShape],
  [1, addFlagsEverywhere], [2, spoilLane], [0.5, observeResult],
  [1.5, inserting((sketch, operand) => involving(sketch, operand, operand.type))],
  [0.7, inserting((sketch, { type }) => sketch.compute(type))],
  [0.7, inserting((sketch, operand) => (operand.kind === 'local' ? useAgain(sketch, operand) : undefined))],
  [0.2, inserting((sketch, operand) => (operand.kind === 'local' ? assume(sketch, conditionOn(sketch, operand)) : undefined))],
  [0.5, inserting(splice)],
];

const ATTEMPTS = 12;

function mutateOnce(module: LlvmModule, dialect: Dialect, random: Random, donors: readonly LlvmModule[]): LlvmModule | undefined {
  const fn = random.pick(definitionsOf(module));
  const instructions = instructionsOf(fn);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const instruction = random.pick(instructions);
    const position = random.below(instruction.operands.length);
    const site = { random, dialect, donors, module, fn, instruction, position, operand: instruction.operands[position] };
    const result = random.weighted(MUTATIONS)(site);
    const mutant = result && ('language' in result ? result : commit(module, withoutOrphans(result, usedNames(fn))));
    if (mutant) return mutant;
  }
  return undefined;
}

export function mutateModule(module: LlvmModule, dialect: Dialect, random: Random, donors: readonly LlvmModule[]): LlvmModule | undefined {
  let mutant = mutateOnce(module, dialect, random, donors);
  while (mutant && random.chance(0.4)) mutant = mutateOnce(mutant, dialect, random, donors) ?? mutant;
  return mutant;
}
