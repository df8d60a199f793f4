// What a function needs in order to be run as llc's code for a processor.
import {
  changeInstruction,
  intConstant,
  makeInstruction,
  mapInstructions,
  mapOperands,
  nameSupply,
  valueOf,
  withFunctions,
} from '../../../llvm/edit.ts';
import {
  type Attribute,
  findAttribute,
  type Instruction,
  type LlvmFunction,
  type LlvmModule,
  type Operand,
} from '../../../llvm/ir.ts';
import { scalarOf, type Type, vectorType, widthOf } from '../../../llvm/types.ts';
import type { Random } from '../../../core/random.ts';
import type { Audience } from '../../space.ts';
import type { Mix } from '../mix.ts';
import { operationOf } from '../operations.ts';
import { lanesOf, retypeModule } from '../retype.ts';
import { suitableModules } from '../suitable.ts';
import { definitionsOf, ifValid, instructionsOf } from '../surgery.ts';

/** On some targets each of these is a call into libm, and then llc has little to get wrong. */
const LEFT_OUT = /^(?:frem|ldexp|fma|fmuladd|canonicalize|m(?:in|ax)(?:imum)?num|vector\.reduce\.fm(?:in|ax))$/;
const DIVISION = /^[su](?:div|rem)$/;
/** A computed divisor is often zero on every input, and then no code could be wrong. So in most functions it is made odd. */
const ODD_DIVISOR_CHANCE = 0.85;
/** Beyond this, old releases have no code for division, conversion and checked products. */
const WIDEST_IN_LIBGCC = 128;
/** How a function is compiled, if not as usual. With `optnone` it is as at -O0. */
const STYLES = [[], [], [], [], [], [], ['optsize'], ['minsize', 'optsize'], ['optnone', 'noinline']];
const SCALABLE = {
  features: /\+(?:sve2?|v)(?:,|$)/,
  /** The first release that reads `splat`. */
  since: 19,
  /** The share of mixes whose vectors become scalable, where the features allow. */
  chance: 0.25,
  vectorRate: 0.85,
  elements: /^(?:i(?:1|8|16|32|64)|float|double)$/,
  /** For each unit of `vscale`. The model's cost grows with them. */
  lanes: [2, 2, 4, 4, 8],
};
/** The first release that rounds `half` after each operation on x86. */
const HALF_SINCE = 15;
/** The first release in which every back end has code for `minimum` and `maximum`. */
const MINIMUM_SINCE = 18;

export const isCpuCompiler = ({ featureSets }: Audience): boolean => featureSets !== undefined;

/** Whether it is plain that the instruction is undefined on every input, so that no code could be wrong. */
function isHopeless(instruction: Instruction): boolean {
  const { opcode, operands } = instruction;
  const isNothing = (lane: Operand): boolean =>
    lane.kind === 'zero' || lane.kind === 'poison' || (lane.kind === 'int' && lane.bits === 0n);
  if (DIVISION.test(opcode)) return (lanesOf(operands[1]) ?? [operands[1]]).some(isNothing);
  const isCopyOntoItself = operationOf(instruction) === 'memcpy' && operands[0] === operands[1];
  return (
    isCopyOntoItself || (opcode !== 'icmp' && operands.some((operand) => operand.type.kind === 'pointer' && isNothing(operand)))
  );
}

function suitsInstruction(instruction: Instruction, { llvmVersion = Infinity }: Audience): boolean {
  const { opcode, type, operands } = instruction;
  const types = [type, ...operands.map((operand) => operand.type)].map(scalarOf);
  const isWide = types.some((scalar) => scalar.kind === 'int' && widthOf(scalar) > WIDEST_IN_LIBGCC);
  if (isWide && (DIVISION.test(opcode) || types.some(({ kind }) => kind === 'float'))) return false;
  if (llvmVersion < HALF_SINCE && types.some(({ text }) => text === 'half')) return false;
  if (llvmVersion < MINIMUM_SINCE && /m(?:in|ax)imum$/.test(operationOf(instruction))) return false;
  return !LEFT_OUT.test(operationOf(instruction)) && !isHopeless(instruction);
}

/** The function's own, and what the user's options add. */
const featuresOf = (own: readonly Attribute[], { options = [] }: Audience): string[] => [
  findAttribute(own, '"target-features"')?.argument ?? '',
  ...options,
];

function abortsEmulator(instruction: Instruction, own: readonly Attribute[], audience: Audience): boolean {
  const { unrunnable } = audience;
  const type = instruction.operands[0]?.type;
  if (!unrunnable || type?.kind !== 'vector' || type.element.kind !== 'float') return false;
  return (
    unrunnable.operations.test(operationOf(instruction)) &&
    featuresOf(own, audience).some((text) => unrunnable.features.test(text))
  );
}

/** `features` are those that its functions are going to get, if they have none yet. */
export function suitsCpu(module: LlvmModule, audience: Audience, features?: readonly Attribute[]): boolean {
  return definitionsOf(module).every((fn) =>
    instructionsOf(fn).every(
      (instruction) =>
        suitsInstruction(instruction, audience) && !abortsEmulator(instruction, features ?? fn.attributes.function, audience),
    ),
  );
}

function withOddDivisors(fn: LlvmFunction): LlvmFunction {
  let freshName: ReturnType<typeof nameSupply> | undefined;
  return mapInstructions(fn, (instruction) => {
    const [dividend, divisor] = instruction.operands;
    const isArgument = (): boolean => fn.parameters.some(({ name }) => divisor.kind === 'local' && name === divisor.name);
    if (!DIVISION.test(instruction.opcode) || divisor.kind !== 'local' || isArgument()) return instruction;
    freshName ??= nameSupply(fn);
    const odd = makeInstruction('or', freshName('odd'), [divisor, intConstant(divisor.type, 1)]);
    return [odd, changeInstruction(instruction, { operands: [dividend, valueOf(odd)] })];
  });
}

/** Undefined unless each lane is on its own, or is only reduced, and is of a type that the registers hold. Memory is left out, since the size of an object would have to grow. */
function withScalableVectors(module: LlvmModule): LlvmModule | undefined {
  const isLegal = (type: Type): boolean =>
    type.kind !== 'vector' || (SCALABLE.lanes.includes(type.length) && SCALABLE.elements.test(type.element.text));
  const isLanewise = ({ opcode, type, operands }: Instruction): boolean =>
    !/^(?:shufflevector|bitcast|getelementptr|alloca|load|store)$/.test(opcode) &&
    isLegal(type) &&
    operands.every((operand) => isLegal(operand.type));
  const [fn] = definitionsOf(module);
  const isOwnCall = ({ call }: Instruction): boolean => call?.callee.kind === 'global' && !call.callee.name.startsWith('llvm.');
  const isOrdered = (instruction: Instruction): boolean => /^vector\.reduce\.(?:f|mul)|^masked/.test(operationOf(instruction));
  if (!instructionsOf(fn).every((each) => isLanewise(each) && !isOwnCall(each) && !isOrdered(each))) return undefined;
  const scalable = (type: Type): Type => (type.kind === 'vector' ? vectorType(type.length, type.element, true) : type);
  const asSplat = (operand: Operand): Operand =>
    operand.kind === 'aggregate' && operand.type.kind === 'vector'
      ? {
          kind: 'splat',
          type: scalable(operand.type),
          element: operand.elements.find(({ kind }) => kind !== 'poison') ?? operand.elements[0],
        }
      : operand;
  const retyped = retypeModule(module, { type: scalable });
  const splatted = mapInstructions(definitionsOf(retyped)[0], (instruction) => mapOperands(instruction, asSplat));
  return ifValid(withFunctions(retyped, splatted));
}

function extension(type: Type, random: Random): Attribute[] {
  return type.kind === 'int' && type.width <= 32 && random.chance(0.15) ? [{ name: random.pick(['zeroext', 'signext']) }] : [];
}

function compiledAs(fn: LlvmFunction, own: readonly Attribute[], random: Random): LlvmFunction {
  const { result, parameters } = fn.attributes;
  const attributes = {
    function: own,
    result: [...result, ...extension(fn.result, random)],
    parameters: fn.parameters.map(({ type }, index) => [...(parameters[index] ?? []), ...extension(type, random)]),
  };
  return { ...fn, attributes };
}

export function cpuGenerator(drawMix: () => Mix, audience: Audience, random: Random): (random: Random) => LlvmModule {
  const features = random.pick(audience.featureSets!);
  const own = [...random.pick(STYLES).map((name) => ({ name })), ...features];
  const named = featuresOf(features, audience);
  const mayScale = (audience.llvmVersion ?? Infinity) >= SCALABLE.since && named.some((text) => SCALABLE.features.test(text));
  const scales = mayScale && random.chance(SCALABLE.chance);
  const drawScalableMix = (): Mix => ({ ...drawMix(), vectorRate: SCALABLE.vectorRate, lanes: random.pick(SCALABLE.lanes) });
  const draw = suitableModules(scales ? drawScalableMix : drawMix, (module) => suitsCpu(module, audience, features), random);
  return (source) => {
    const fixed = draw(source);
    const module = (scales && withScalableVectors(fixed)) || fixed;
    const [fn] = definitionsOf(module);
    return withFunctions(module, compiledAs(source.chance(ODD_DIVISOR_CHANCE) ? withOddDivisors(fn) : fn, own, source));
  };
}
