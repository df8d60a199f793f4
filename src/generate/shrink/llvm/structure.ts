// Candidates with fewer instructions or blocks, boldest first. Some are invalid, and `commit` drops those.
import { allOnes } from '../../../core/integer/bits.ts';
import { Dominators } from '../../../llvm/analysis/dominators.ts';
import { controlFlowOf } from '../../../llvm/analysis/flow.ts';
import { KnownBitsAnalysis } from '../../../llvm/analysis/known-bits.ts';
import { Uses } from '../../../llvm/analysis/uses.ts';
import {
  changeInstruction,
  intConstant,
  isTerminator,
  localValue,
  makeInstruction,
  mapInstructions,
  nameSupply,
  removeDeadCode,
  valueOf,
  zeroConstant,
} from '../../../llvm/edit.ts';
import { type Instruction, type LlvmFunction, type LlvmModule, NONE, type Operand } from '../../../llvm/ir.ts';
import { intType, scalarOf, VOID, widthOf } from '../../../llvm/types.ts';
import { jump, returning } from '../../llvm/productions/control.ts';
import { relabelPhis, straighten } from './straighten.ts';
import {
  changed,
  instructionsOf,
  newParameter,
  replaceInstruction,
  substitute,
  usedNames,
  withoutOrphans,
  withParameters,
} from '../../llvm/surgery.ts';

/** Above this many instructions, whole runs of them are tried before single ones. */
const SMALL = 12;

const bodyOf = (fn: LlvmFunction): Instruction[] => instructionsOf(fn).filter((instruction) => !isTerminator(instruction));
const withoutUnused = (fn: LlvmFunction): LlvmFunction => removeDeadCode(fn, isTerminator);
const withoutStatements = (fn: LlvmFunction): LlvmFunction =>
  mapInstructions(fn, (instruction) => (instruction.name === undefined && !isTerminator(instruction) ? [] : instruction));
const withoutEffects = (fn: LlvmFunction): LlvmFunction => withoutUnused(withoutStatements(fn));

/** Every `ret` gives what `resultAt` says. */
function withResult(
  fn: LlvmFunction,
  result: LlvmFunction['result'],
  resultAt: (old: Instruction) => Operand | undefined,
): LlvmFunction {
  const edited = mapInstructions(fn, (instruction) =>
    instruction.opcode === 'ret' ? returning(resultAt(instruction)) : instruction,
  );
  return { ...edited, result, attributes: { ...fn.attributes, result: NONE } };
}

/** Returns the value at the end of its block. */
function returnEarly(fn: LlvmFunction, block: number, value: Operand): LlvmFunction {
  const exit = returning(value);
  const cut = replaceInstruction(fn, fn.blocks[block].instructions.at(-1)!, exit);
  return straighten(withResult(cut, value.type, (old) => (old === exit ? value : zeroConstant(value.type))));
}

/** Their values become parameters. */
function without(fn: LlvmFunction, instructions: readonly Instruction[]): LlvmFunction {
  const gone = new Set(instructions);
  const rest = mapInstructions(fn, (instruction) => (gone.has(instruction) ? [] : instruction));
  return withParameters(
    rest,
    instructions.filter(({ name }) => name !== undefined),
  );
}

/** Halves, quarters and so on, down to pieces of `least`. */
export function* runsOf<T>(items: readonly T[], least: number): Iterable<T[]> {
  for (let size = items.length >> 1; size >= least; size >>= 1) {
    for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
  }
}

function* slices(fn: LlvmFunction): Iterable<LlvmFunction> {
  for (const [block, { instructions }] of fn.blocks.entries()) {
    for (const instruction of instructions) {
      if (instruction.name === undefined || isTerminator(instruction) || instruction.opcode === 'alloca') continue;
      const value = valueOf(instruction);
      if (value.type.kind === 'struct') continue;
      const early = returnEarly(fn, block, value);
      yield withoutEffects(early);
      if (bodyOf(early).some(({ name }) => name === undefined)) yield withoutUnused(early);
      if (fn.blocks.length > 1) yield withoutUnused(withResult(fn, value.type, () => value));
    }
  }
}

/** A value of a loop's last block is returned after it, and a parameter decides whether the loop goes round again. */
function* loopSlices(fn: LlvmFunction): Iterable<LlvmFunction> {
  if (fn.blocks.length === 1) return;
  const flow = controlFlowOf(fn);
  const dominators = new Dominators(flow);
  const [wider, again] = newParameter(fn, intType(1));
  const exit = nameSupply(wider)('exit');
  for (const [latch, { instructions }] of fn.blocks.entries()) {
    const header = flow.successors[latch].find((block) => dominators.dominates(block, latch));
    if (header === undefined || !dominators.isReachable(latch)) continue;
    const blocks = fn.blocks.map(({ name, instructions: own }, block) => {
      const onward = flow.successors[block].filter((next) => next > block && dominators.dominates(next, latch));
      const back = makeInstruction('br', undefined, [again], { labels: [fn.blocks[header].name, exit] });
      const isFork = own.at(-1)!.opcode === 'br' && onward.length === 1;
      if (block === latch) return { name, instructions: own.with(-1, back) };
      return { name, instructions: isFork ? own.with(-1, jump(fn.blocks[onward[0]].name)) : own };
    });
    for (const value of instructions.filter(({ name }) => name !== undefined).map(valueOf)) {
      const others = withResult({ ...wider, blocks }, value.type, () => zeroConstant(value.type));
      yield withoutEffects(
        straighten({ ...others, blocks: [...others.blocks, { name: exit, instructions: [returning(value)] }] }),
      );
    }
  }
}

function* fewerEdges(fn: LlvmFunction): Iterable<LlvmFunction> {
  for (const { name, instructions } of fn.blocks) {
    const last = instructions.at(-1)!;
    const { opcode, operands, labels = NONE } = last;
    if (opcode !== 'br' && opcode !== 'switch') continue;
    if (labels.length > 1) for (const label of new Set(labels)) yield replaceInstruction(fn, last, jump(label));
    for (let position = 1; opcode === 'switch' && position < labels.length; position++) {
      yield changed(fn, last, { operands: operands.toSpliced(position, 1), labels: labels.toSpliced(position, 1) });
    }
    const entries = fn.blocks.filter((block) => block.instructions.at(-1)!.labels?.includes(name));
    if (instructions.length > 1 || labels.length > 1 || entries.length !== 1) continue;
    const entry = entries[0].instructions.at(-1)!;
    const bypassed = changed(fn, entry, { labels: entry.labels!.map((label) => (label === name ? labels[0] : label)) });
    yield relabelPhis(bypassed, (label) => (label === name ? entries[0].name : label));
  }
}

/** An instruction whose only part is to make bits known becomes a constant, or a mask of a parameter. */
export function* byKnownBits(fn: LlvmFunction, module: LlvmModule): Iterable<LlvmFunction> {
  const uses = new Uses(fn);
  const analysis = new KnownBitsAnalysis(fn, module, (operand) => uses.definitionOf(operand));
  for (const instruction of bodyOf(fn)) {
    const { type, name } = instruction;
    if (scalarOf(type).kind !== 'int') continue;
    const { zero, one } = analysis.of(valueOf(instruction));
    const [wider, parameter] = newParameter(fn, type);
    const masked = (opcode: 'and' | 'or', bits: bigint): LlvmFunction =>
      replaceInstruction(wider, instruction, makeInstruction(opcode, name, [parameter, intConstant(type, bits)]));
    if ((zero | one) === allOnes(widthOf(type))) yield substitute(fn, instruction, intConstant(type, one));
    if (zero !== 0n) yield masked('and', ~zero);
    if (one !== 0n) yield masked('or', one);
  }
}

function* bypasses(fn: LlvmFunction, instruction: Instruction): Iterable<LlvmFunction> {
  const { name, type, operands } = instruction;
  if (name === undefined) return;
  for (const operand of new Set(operands)) if (operand.type.text === type.text) yield substitute(fn, instruction, operand);
  const [source] = operands;
  // An index may have any width, so it can skip a cast.
  if (operands.length === 1 && source.type.text !== type.text) {
    const skipping = (user: Instruction): Instruction =>
      changeInstruction(user, {
        operands: user.operands.map((operand) => (operand.kind === 'local' && operand.name === name ? source : operand)),
      });
    yield mapInstructions(fn, (user) => {
      if (user === instruction) return [];
      return user.opcode === 'getelementptr' ? skipping(user) : user;
    });
  }
}

function* constantsFor(fn: LlvmFunction, instruction: Instruction): Iterable<LlvmFunction> {
  const { name, type } = instruction;
  if (name === undefined || scalarOf(type).kind === 'pointer') return;
  yield substitute(fn, instruction, zeroConstant(type));
  if (scalarOf(type).kind !== 'int') return;
  for (const value of widthOf(type) > 1 ? [1, -1] : [1]) yield substitute(fn, instruction, intConstant(type, value));
}

export function* structuralReductions(fn: LlvmFunction, module: LlvmModule): Iterable<LlvmFunction> {
  const body = bodyOf(fn);
  const used = usedNames(fn);
  const tidy = (edited: LlvmFunction): LlvmFunction => withoutOrphans(edited, used);
  const returningNothing = withResult(fn, VOID, () => undefined);
  yield withoutEffects(fn);
  yield withoutUnused(fn);
  if (body.length > SMALL) for (const run of runsOf(body, body.length >> 3)) yield tidy(without(fn, run));
  yield* slices(fn);
  yield* loopSlices(fn);
  yield tidy(returningNothing);
  yield straighten(fn);
  for (const edited of fewerEdges(fn)) yield tidy(straighten(edited));
  for (const instruction of body.toReversed()) yield tidy(without(fn, [instruction]));
  for (const instruction of body.toReversed()) for (const edited of bypasses(fn, instruction)) yield tidy(edited);
  for (const instruction of body) for (const edited of constantsFor(fn, instruction)) yield tidy(edited);
  for (const edited of byKnownBits(fn, module)) if (bodyOf(tidy(edited)).length < body.length) yield tidy(edited);
  // A pass may need an instruction whose result nothing uses.
  for (const instruction of body) if (!used.has(instruction.name!)) yield without(fn, [instruction]);
  yield returningNothing;
  for (const { name, type } of body.some((effect) => effect.name === undefined) ? body : []) {
    if (name !== undefined) yield withResult(withoutStatements(fn), type, () => localValue(type, name));
  }
  for (const instruction of body) if (used.has(instruction.name!)) yield without(fn, [instruction]);
}
