// A function under construction. Values are made from the top down: asking for one emits whatever it depends on.
import { toSigned } from '../../core/integer/bits.ts';
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { changeInstruction, intConstant, localValue, makeCall, makeInstruction, valueOf, zeroConstant } from '../../llvm/edit.ts';
import {
  type Attribute,
  type BasicBlock,
  type GlobalVariable,
  type Instruction,
  type LlvmFunction,
  NONE,
  type Opcode,
  type Operand,
} from '../../llvm/ir.ts';
import {
  FLOAT_TYPES,
  intType,
  pointerType,
  scalarOf,
  shapedLike,
  type Type,
  vectorType,
  VOID,
  widthOf,
} from '../../llvm/types.ts';
import type { Random } from '../../core/random.ts';
import { drawAttribute, drawFlags } from './annotations.ts';
import { floatBits, formatOf, integerBits, scalarConstant, vectorConstant } from './constants.ts';
import type { Dialect } from './dialect.ts';
import type { Kind, Mix } from './mix.ts';
import { makeOperation, suitedTo } from './operations.ts';

export const [BOOL, I8, I16, I32, I64] = [1, 8, 16, 32, 64].map(intType);
const MOST_PARAMETERS = 6;
const DEEPEST = 5;
/** Productions that ask for a computation outright get a little further. A loop may ask for a loop, without end. */
const DEEPEST_DEMANDED = 8;

export function kindOf(type: Type): Kind | undefined {
  const scalar = scalarOf(type);
  if (scalar.kind === 'int') return scalar.width === 1 ? 'bool' : 'int';
  return scalar.kind === 'pointer' ? 'pointer' : formatOf(scalar) && 'float';
}

export class Sketch {
  readonly random: Random;
  readonly mix: Mix;
  readonly dialect: Dialect;
  /** The types that most of this function's values have, so that they can be reused. */
  readonly int: Type;
  readonly float: Type;
  readonly pointer: Type;
  result: Type = VOID;

  readonly parameters: Operand[] = [];
  readonly parameterAttributes: (readonly Attribute[])[] = [];
  readonly blocks: BasicBlock[] = [{ name: 'entry', instructions: [] }];
  readonly callees = new Map<string, LlvmFunction>();
  readonly globals = new Map<string, GlobalVariable>();
  /** The values that dominate the insertion point, besides the parameters. */
  readonly scope: Operand[] = [];
  /** The signed values of the integer constants so far. */
  readonly integers: bigint[] = [];
  /** About how many more instructions to make. */
  fuel: number;
  #depth = 0;
  #names = 0;
  readonly #claim: (hint: string) => string;

  /** `claim` makes a name unique, where the sketch goes into an existing function. */
  constructor(random: Random, mix: Mix, claim = (hint: string): string => hint) {
    this.random = random;
    this.mix = mix;
    this.dialect = mix.dialect;
    this.int = intType(random.pick(mix.widths));
    this.float = FLOAT_TYPES[random.pick(mix.floats)];
    this.pointer = pointerType(mix.space);
    this.fuel = random.between(mix.size >> 1, mix.size);
    this.#claim = claim;
  }

  get block(): BasicBlock {
    return this.blocks[this.blocks.length - 1];
  }

  name(stem: string): string {
    return this.#claim(`${stem}${this.#names++}`);
  }

  /** A type for a value that nothing else constrains. */
  someType(): Type {
    const { random, mix } = this;
    const kind = random.weighted(mix.kinds);
    let scalar: Type = kind === 'bool' ? BOOL : this[kind];
    if (kind === 'int' && !random.chance(0.8)) scalar = this.someInteger();
    return random.chance(mix.vectorRate) ? vectorType(mix.lanes, scalar) : scalar;
  }

  someInteger(): Type {
    return intType(this.random.pick(this.mix.widths));
  }

  /** A new computation while fuel lasts, or a leaf. `others` are the values that it should not repeat. */
  value(type: Type, others: readonly (Operand | undefined)[] = NONE): Operand {
    const grows =
      this.fuel > 0 && this.#depth < DEEPEST && this.random.chance(kindOf(type) === 'bool' ? 0.7 : this.mix.growthRate);
    return grows ? this.compute(type) : this.leaf(type, others);
  }

  compute(type: Type): Operand {
    const { random, mix } = this;
    const kind = kindOf(type);
    if (!kind || this.#depth >= DEEPEST_DEMANDED) return this.leaf(type);
    if (this.fuel > 0 && random.chance(mix.statementRate)) this.statement();
    const productions = mix.productions[kind === 'bool' && random.chance(mix.booleanArithmeticRate) ? 'int' : kind];
    let value: Operand | undefined;
    this.#depth++;
    for (let attempt = 0; !value && attempt < 6; attempt++) value = random.weighted(productions)(this, type);
    this.#depth--;
    return value ?? this.leaf(type);
  }

  statement(): void {
    if (this.mix.statements.length === 0 || this.#depth >= DEEPEST) return;
    this.fuel--;
    this.#depth++;
    this.random.weighted(this.mix.statements)(this);
    this.#depth--;
  }

  leaf(type: Type, others: readonly (Operand | undefined)[] = NONE): Operand {
    const { random, mix } = this;
    if (random.chance(mix.undefRate)) return { kind: random.chance(0.5) ? 'undef' : 'poison', type };
    if (random.chance(scalarOf(type).kind === 'pointer' ? mix.constantRate / 8 : mix.constantRate)) return this.constant(type);
    const full = this.parameters.length >= MOST_PARAMETERS;
    return ((full || random.chance(mix.reuseRate)) && this.existing(type, others)) || this.parameter(type);
  }

  /** Later values are likelier. */
  existing(type: Type, others: readonly (Operand | undefined)[] = NONE): Operand | undefined {
    const fitting: Operand[] = [];
    for (const value of this.parameters) if (value.type.text === type.text && !others.includes(value)) fitting.push(value);
    for (const value of this.scope) if (value.type.text === type.text && !others.includes(value)) fitting.push(value);
    return fitting[Math.max(this.random.below(fitting.length), this.random.below(fitting.length))];
  }

  parameter(type: Type): Operand {
    const value = localValue(type, this.name('a'));
    this.parameters.push(value);
    this.parameterAttributes.push(this.attributes(type, true));
    return value;
  }

  attributes(type: Type, isParameter = false): readonly Attribute[] {
    const wanted = type.kind !== 'void' && this.random.chance(this.mix.attributeRate);
    return wanted ? [drawAttribute(this.random, this.dialect, type, isParameter)] : NONE;
  }

  constant(type: Type): Operand {
    if (kindOf(type) === undefined || kindOf(type) === 'pointer') return zeroConstant(type);
    return this.fromLanes(
      type,
      this.drawLanes(type, () => this.drawBits(type)),
    );
  }

  drawBits(type: Type): bigint {
    const format = formatOf(type);
    return format ? floatBits(this.random, format) : integerBits(this.random, widthOf(type), this.integers);
  }

  /** One value for a scalar or a splat. */
  drawLanes(type: Type, draw: () => bigint): bigint[] {
    return type.kind === 'vector' && this.random.chance(this.mix.unevenLaneRate)
      ? Array.from({ length: type.length }, draw)
      : [draw()];
  }

  fromLanes(type: Type, lanes: readonly bigint[]): Operand {
    const scalar = scalarOf(type);
    if (scalar.kind === 'int' && scalar.width > 1) this.integers.push(toSigned(scalar.width, lanes[0]));
    if (type.kind !== 'vector') return scalarConstant(type, lanes[0]);
    const elements = Array.from({ length: type.length }, (_, lane) => scalarConstant(scalar, lanes[lane % lanes.length]));
    if (this.random.chance(this.mix.poisonLaneRate)) {
      elements[this.random.below(type.length)] = { kind: this.mix.undefRate > 0 ? 'undef' : 'poison', type: scalar };
    }
    return vectorConstant(type, elements);
  }

  /** Appends an instruction as it is. */
  add(instruction: Instruction): Operand {
    this.block.instructions.push(instruction);
    const value = valueOf(instruction);
    if (instruction.name !== undefined) this.scope.push(value);
    return value;
  }

  /** Appends a new instruction with random flags. */
  flagged(instruction: Instruction): Operand {
    const flags = drawFlags(this.random, this.dialect.flagsFor(instruction), this.mix.flagRate);
    return this.add(Object.assign(instruction, { flags }));
  }

  emit(opcode: Opcode, operands: readonly Operand[], details?: Partial<Instruction>): Operand {
    return this.flagged(makeInstruction(opcode, this.name('v'), operands, details));
  }

  /** An operation of operations.ts. */
  apply(operation: string, operands: readonly Operand[], result: Type = operands[0].type): Operand {
    const known = suitedTo(operation, operands, result);
    const instruction = makeOperation(known, this.name('v'), operands, result, this.random.chance(0.5));
    if (!instruction.call || instruction.type.kind === 'struct') return this.flagged(instruction);
    const attributes = { function: NONE, result: this.attributes(instruction.type), parameters: NONE };
    return this.flagged(changeInstruction(instruction, { call: { ...instruction.call, attributes } }));
  }

  call(callee: LlvmFunction, operands: readonly Operand[]): Operand {
    const instruction = makeCall(this.name('v'), callee, operands);
    this.callees.set(callee.name, callee);
    if (isIntrinsicName(callee.name)) return this.add(instruction);
    const parameters = operands.map(({ type }) => this.attributes(type));
    const attributes = { function: NONE, result: this.attributes(callee.result), parameters };
    return this.add(changeInstruction(instruction, { call: { ...instruction.call!, attributes } }));
  }

  /** Between two integer types or two float types, of one shape. */
  resize(value: Operand, type: Type, extension = this.random.chance(0.5) ? 'zext' : 'sext'): Operand {
    const growth = widthOf(type) - widthOf(value.type);
    if (growth === 0) return value.type.text === type.text ? value : this.apply('bitcast', [value], type);
    if (formatOf(type)) return this.apply(growth > 0 ? 'fpext' : 'fptrunc', [value], type);
    return this.apply(growth > 0 ? extension : 'trunc', [value], type);
  }

  select(condition: Operand, whenTrue: Operand, whenFalse: Operand): Operand {
    return this.emit('select', [condition, whenTrue, whenFalse]);
  }

  condition(shape: Type = BOOL): Operand {
    return this.value(shapedLike(shape, BOOL));
  }

  index(value: number): Operand {
    return intConstant(I32, value);
  }

  /** Ends the present block, and starts the one named `next`. */
  leave(terminator: Instruction, next: string): void {
    this.add(terminator);
    this.blocks.push({ name: next, instructions: [] });
  }

  /** What `build` defines is out of scope afterwards. */
  scoped<T>(build: () => T): T {
    const { length } = this.scope;
    const result = build();
    this.scope.length = length;
    return result;
  }
}
