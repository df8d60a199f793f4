// A reading gives each constant of a fold one meaning, and so says what the fold is at another type.
import { scalarConstant, vectorConstant } from '../../../generate/llvm/constants.ts';
import { hasFixedType, lanesOf, retypeModule } from '../../../generate/llvm/retype.ts';
import { definitionsOf, instructionsOf } from '../../../generate/llvm/surgery.ts';
import {
  changeInstruction,
  declaration,
  extractFunction,
  mapInstructions,
  nameSupply,
  withFunctions,
} from '../../../llvm/edit.ts';
import type { Instruction, LlvmFunction, LlvmModule, Operand } from '../../../llvm/ir.ts';
import { dataLayoutOf } from '../../../llvm/layout.ts';
import { printOperand, printValue } from '../../../llvm/syntax/print.ts';
import { functionType, intType, scalarOf, type Type, VOID } from '../../../llvm/types.ts';
import { assemble } from '../../../generate/llvm/generate.ts';
import { assuming, isAssume } from '../assume.ts';
import { functionOf, isValid, type Side } from '../fold.ts';
import type { Variant } from './families.ts';
import { type Meaning, meaningsOf } from './meanings.ts';
import type { NumberType } from './survey.ts';

interface Choice {
  readonly constant: Operand;
  readonly meaning: Meaning;
}

/** Equal constants have one meaning, on both sides, except that a shift amount may have its own. */
export type Reading = ReadonlyMap<string, Choice>;

const MOST_READINGS = 32;

const bitsOf = (constant: Operand): bigint => ('bits' in constant ? constant.bits : 0n);
const keyOf = (constant: Operand, isShiftAmount: boolean): string => `${constant.type.text} ${bitsOf(constant)} ${isShiftAmount}`;

/** For each constant, its meanings that differ at some variant. */
function choicesIn(sides: readonly Side[], types: readonly NumberType[], variants: readonly Variant[]): Map<string, Choice[]> {
  const choices = new Map<string, Choice[]>();
  function note(constant: Operand, type: Type, isShiftAmount: boolean): Operand {
    const key = keyOf(constant, isShiftAmount);
    if (choices.has(key)) return constant;
    const valuesOf = ({ at }: Meaning): string => variants.map((variant) => at((old) => scalarOf(variant.type(old)))).join();
    const meanings = meaningsOf(type as NumberType, bitsOf(constant), types, isShiftAmount);
    // Of equal meanings the last stays, which claims least: a landmark of a type that does not change is just a number.
    const distinct = new Map(meanings.map((meaning) => [valuesOf(meaning), { constant, meaning }]));
    choices.set(key, [...distinct.values()]);
    return constant;
  }
  for (const { program } of sides) retypeModule(program, { type: (type) => type, constant: note });
  return choices;
}

/** The likeliest first: landmarks wherever there are some, then values as they are, then mixtures of the two. */
export function readingsOf(sides: readonly Side[], types: readonly NumberType[], variants: readonly Variant[]): Reading[] {
  const choices = [...choicesIn(sides, types, variants)];
  const asNumbers = choices.map(([, some]) =>
    Math.max(
      0,
      some.findIndex(({ meaning }) => meaning.kind === 'number'),
    ),
  );
  const picks = new Map([choices.map(() => 0), asNumbers].map((pick) => [pick.join(), pick]));
  // The loop also visits what it adds, so readings come in the order of their distance from the first two.
  for (const pick of picks.values()) {
    for (const [position, [, some]] of choices.entries()) {
      for (const index of some.keys()) {
        const other = pick.with(position, index);
        if (picks.size < MOST_READINGS) picks.set(other.join(), other);
      }
    }
  }
  return Array.from(picks.values(), (pick) => new Map(choices.map(([key, some], position) => [key, some[pick[position]]])));
}

export function kindsIn(reading: Reading): Set<Meaning['kind']> {
  return new Set(Array.from(reading.values(), ({ meaning }) => meaning.kind));
}

/** The constants that do not just keep their value. */
export function inWords(reading: Reading): string[] {
  const moving = [...reading.values()].filter(({ meaning }) => !/^(-?\d+|itself|NaN)$/.test(meaning.name));
  return [...new Set(moving.map(({ constant, meaning }) => `${printValue(constant)} as ${meaning.name}`))];
}

/** An access keeps to the natural alignment of its type, and steps and stack slots of that type change with it. */
function withMemoryRetyped(module: LlvmModule, retype: Variant['type']): LlvmModule {
  const accessed = (instruction: Instruction): Type | undefined => {
    if (instruction.opcode === 'load') return instruction.type;
    return instruction.opcode === 'store' ? instruction.operands[0].type : undefined;
  };
  const inMemory = new Set(definitionsOf(module).flatMap((fn) => instructionsOf(fn).map((each) => accessed(each)?.text)));
  function change(instruction: Instruction): Instruction {
    const { elementType, align, ordering } = instruction;
    const type = elementType ?? accessed(instruction);
    if (!type || !inMemory.has(type.text) || ordering !== undefined || retype(type).text === type.text) return instruction;
    const isNatural = align !== undefined && align >= dataLayoutOf(module).alignOf(type);
    return changeInstruction(instruction, { elementType: elementType && retype(type), align: isNatural ? undefined : align });
  }
  return withFunctions(module, ...definitionsOf(module).map((fn) => mapInstructions(fn, change)));
}

/** `llvm.assume` takes no vector. */
function withScalarAssumptions(module: LlvmModule): LlvmModule {
  function mended(fn: LlvmFunction): LlvmFunction {
    const freshName = nameSupply(fn);
    return mapInstructions(fn, (each) =>
      isAssume(each) && each.operands[0].type.kind === 'vector' ? assuming(each.operands[0], freshName) : each,
    );
  }
  const declared = withFunctions(module, declaration('llvm.assume', functionType(VOID, [intType(1)])));
  return definitionsOf(module)
    .map(mended)
    .reduce((all, fn) => assemble(all, fn), declared);
}

/** Undefined if a constant or an instruction cannot be written at those types. Without a reading, only shapes may change. */
export function retyped({ program, name }: Side, retype: Variant['type'], reading?: Reading): Side | undefined {
  let fits = true;
  function constant(old: Operand, type: Type, isShiftAmount: boolean): Operand {
    const choice = reading?.get(keyOf(old, isShiftAmount));
    const bits = choice ? choice.meaning.at((given) => scalarOf(retype(given))) : bitsOf(old);
    fits &&= bits !== undefined;
    return scalarConstant(type, bits ?? 0n);
  }
  const module = retypeModule(withMemoryRetyped(program, retype), { type: retype, constant });
  if (!fits) return undefined;
  const side = { name, program: extractFunction(withScalarAssumptions(module), name) };
  return isValid(side) ? side : undefined;
}

function lastLaneOf(instruction: Instruction, position: number): Operand | undefined {
  const operand = instruction.operands[position];
  if (operand.type.kind !== 'vector' || operand.type.length < 2 || hasFixedType(instruction, position)) return undefined;
  const lane = lanesOf(operand)?.at(-1);
  return lane?.kind === 'int' || lane?.kind === 'float' ? lane : undefined;
}

/** The distinct last lanes of the function's vector constants. */
export function lastLanesIn(side: Side): Operand[] {
  const lanes = instructionsOf(functionOf(side)).flatMap((each) => each.operands.flatMap((_, at) => lastLaneOf(each, at) ?? []));
  return [...new Map(lanes.map((lane) => [printOperand(lane), lane])).values()];
}

/** Each vector constant that ends with `lane` ends with poison. */
export function withPoisonLane(side: Side, lane: Operand): Side {
  const fn = mapInstructions(functionOf(side), (instruction) => {
    const operands = instruction.operands.map((operand, position) => {
      const last = lastLaneOf(instruction, position);
      if (!last || printOperand(last) !== printOperand(lane)) return operand;
      return vectorConstant(operand.type, lanesOf(operand)!.with(-1, { kind: 'poison', type: lane.type }));
    });
    return changeInstruction(instruction, { operands });
  });
  return { ...side, program: withFunctions(side.program, fn) };
}
