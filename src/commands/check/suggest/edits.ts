// Small changes to one function, which can be made in any combination.
import { instructionsOf, usedNames } from '../../../generate/llvm/surgery.ts';
import { intrinsicOf } from '../../../llvm/catalogue/index.ts';
import {
  ALLOWED_FLAGS,
  changeInstruction,
  constantBits,
  intConstant,
  isTerminator,
  localValue,
  makeInstruction,
  mapInstructions,
  nameSupply,
  replaceUses,
  valueOf,
} from '../../../llvm/edit.ts';
import { type AttributeList, FAST_MATH, Flag, type Instruction, type LlvmFunction, type Operand } from '../../../llvm/ir.ts';
import { printAttributes } from '../../../llvm/syntax/print-value.ts';
import { printInstruction, printValue } from '../../../llvm/syntax/print.ts';
import { scalarOf } from '../../../llvm/types.ts';
import { isAssume } from '../assume.ts';

export interface Edit {
  /** What it is about, such as `nsw`, and where, such as `%r`. */
  readonly what: string;
  readonly where: string;
  /** It changes this instruction, which `change` gets as earlier edits left it. */
  readonly at?: Instruction;
  readonly change?: (instruction: Instruction) => Instruction | undefined;
  /** Or it changes the function, after all edits of the other sort. */
  readonly rewrite?: (fn: LlvmFunction) => LlvmFunction;
}

export function edited(fn: LlvmFunction, edits: readonly Edit[]): LlvmFunction {
  const changed = mapInstructions(fn, (original) => {
    let instruction: Instruction | undefined = original;
    for (const { at, change } of edits) if (at === original && instruction && change) instruction = change(instruction);
    return instruction ?? [];
  });
  return edits.reduce((current, { rewrite }) => rewrite?.(current) ?? current, changed);
}

const NO_PROMISES = Flag.volatile | Flag.elementwise | Flag.weak | Flag.tail | Flag.musttail | Flag.notail;
const FLAGS = Object.entries(Flag).filter(([, bit]) => (bit & NO_PROMISES) === 0);

/** Attributes that only promise something. Others, such as `byval` or `zeroext`, are part of what the code does. */
const PROMISING_ATTRIBUTES = new Set(
  `noundef nonnull range nofpclass align dereferenceable dereferenceable_or_null noalias nocapture captures returned initializes
  writable memory readnone readonly writeonly argmemonly nounwind willreturn noreturn nofree nosync norecurse mustprogress
  speculatable`.split(/\s+/),
);
const TAKES_POISON_SWITCH: readonly (string | undefined)[] = ['abs', 'ctlz', 'cttz'];

function placeOf(instruction: Instruction): string {
  return instruction.name === undefined ? `\`${printInstruction(instruction)}\`` : printValue(valueOf(instruction));
}

function changing(at: Instruction, what: string, changes: (current: Instruction) => Partial<Instruction>): Edit {
  return { what, where: placeOf(at), at, change: (current) => changeInstruction(current, changes(current)) };
}

interface AttributeDrop {
  readonly what: string;
  readonly place: 'function' | 'result' | number;
  readonly drop: (list: AttributeList) => AttributeList;
}

function attributeDrops(list: AttributeList): AttributeDrop[] {
  const places: AttributeDrop['place'][] = ['function', 'result', ...list.parameters.keys()];
  const at = (from: AttributeList, place: AttributeDrop['place']) =>
    typeof place === 'number' ? from.parameters[place] : from[place];
  return places.flatMap((place) =>
    at(list, place)
      .filter(({ name }) => PROMISING_ATTRIBUTES.has(name))
      .map((attribute) => {
        function drop(from: AttributeList): AttributeList {
          const rest = (at(from, place) ?? []).filter(({ name }) => name !== attribute.name);
          if (typeof place !== 'number') return { ...from, [place]: rest };
          return { ...from, parameters: from.parameters.map((old, position) => (position === place ? rest : old)) };
        }
        return { what: printAttributes([attribute]).trim(), place, drop };
      }),
  );
}

function promisesOf(instruction: Instruction): Edit[] {
  const { opcode, flags, call, metadata, operands, align = 1, ordering } = instruction;
  const edit = (what: string, changes: (current: Instruction) => Partial<Instruction>): Edit =>
    changing(instruction, what, changes);
  const edits = FLAGS.filter(([, bit]) => flags & bit).map(([name, bit]) => edit(name, (now) => ({ flags: now.flags & ~bit })));
  for (const { what, place, drop } of call ? attributeDrops(call.attributes) : []) {
    const text = typeof place === 'number' ? `${what} of argument ${place + 1}` : what;
    edits.push(edit(text, (now) => ({ call: now.call && { ...now.call, attributes: drop(now.call.attributes) } })));
  }
  for (const kind of metadata?.keys() ?? [])
    edits.push(edit(`!${kind}`, (now) => ({ metadata: new Map([...(now.metadata ?? [])].filter(([name]) => name !== kind)) })));
  if (TAKES_POISON_SWITCH.includes(intrinsicOf(instruction)) && constantBits(operands[1]) === 1n)
    edits.push(edit('the poison flag', (now) => ({ operands: now.operands.with(1, intConstant(operands[1].type, 0)) })));
  if ((opcode === 'load' || opcode === 'store') && align > 1 && ordering === undefined)
    edits.push(edit(`align ${align}`, () => ({ align: 1 })));
  if (isAssume(instruction)) {
    const subject = call?.bundles.at(0)?.operands.at(0) ?? operands[0];
    edits.push({ what: 'llvm.assume', where: printValue(subject), at: instruction, change: () => undefined });
  }
  return edits;
}

/** Each takes away one promise: a flag, an attribute, metadata, an alignment or an assumption. */
export function dropsIn(fn: LlvmFunction): Edit[] {
  const onSignature = attributeDrops(fn.attributes).map(({ what, place, drop }): Edit => {
    const where = typeof place === 'number' ? printValue(valueOf(fn.parameters[place])) : `the ${place}`;
    return { what, where, rewrite: (current) => ({ ...current, attributes: drop(current.attributes) }) };
  });
  return [...instructionsOf(fn).flatMap(promisesOf), ...onSignature];
}

/** Right after the last of these values is defined. That is in the entry block if all are parameters. */
export function insertedAfter(fn: LlvmFunction, values: readonly Operand[], added: readonly Instruction[]): LlvmFunction {
  const names = new Set<string | undefined>(values.flatMap((value) => (value.kind === 'local' ? value.name : [])));
  const defines = ({ name }: Instruction): boolean => names.has(name);
  const block = fn.blocks.findLast(({ instructions }) => instructions.some(defines)) ?? fn.blocks[0];
  const position = block.instructions.findLastIndex((each) => defines(each) || each.opcode === 'phi') + 1;
  const instructions = block.instructions.toSpliced(position, 0, ...added);
  return { ...fn, blocks: fn.blocks.map((each) => (each === block ? { ...block, instructions } : each)) };
}

/** Each freezes one value for all of its uses. Parameters come first. */
export function freezesIn(fn: LlvmFunction): Edit[] {
  const used = usedNames(fn);
  const results = instructionsOf(fn).filter((each) => each.opcode !== 'freeze' && !isTerminator(each));
  return [...fn.parameters, ...results]
    .filter(({ name, type }) => name !== undefined && used.has(name) && ['int', 'float', 'pointer'].includes(scalarOf(type).kind))
    .map((definition) => {
      const value = valueOf(definition);
      function rewrite(current: LlvmFunction): LlvmFunction {
        const name = nameSupply(current)(`${definition.name}.fr`.replace(/^(?=\d)/, 'v'));
        const renamed = replaceUses(current, new Map([[definition.name!, localValue(value.type, name)]]));
        return insertedAfter(renamed, [value], [makeInstruction('freeze', name, [value])]);
      }
      return { what: 'freeze', where: printValue(value), rewrite };
    });
}

/** Of the fast-math flags, only these can be wrong for an input. The others allow another result. */
const CHECKABLE_FAST_MATH = Flag.nnan | Flag.ninf | Flag.nsz;

/** Each adds one flag. A fast-math flag, or `nonnull`, which few releases read, is offered only if the source has it. */
export function additionsIn(fn: LlvmFunction, source: LlvmFunction): Edit[] {
  const used = usedNames(fn);
  const inSource = instructionsOf(source).reduce((all, { flags }) => all | flags, 0);
  return instructionsOf(fn)
    .filter(({ name }) => name !== undefined && used.has(name))
    .flatMap((instruction) => {
      const { opcode, type, flags } = instruction;
      const isFloat = opcode === 'fcmp' || scalarOf(type).kind === 'float';
      const inherited = inSource & (isFloat ? CHECKABLE_FAST_MATH : Flag.nonnull);
      const offered = (ALLOWED_FLAGS[opcode] ?? 0) & (~(FAST_MATH | Flag.nonnull) | inherited);
      const present = flags & Flag.inbounds ? flags | Flag.nusw : flags;
      return FLAGS.filter(([, bit]) => offered & ~present & bit).map(([name, bit]) =>
        // `inbounds` includes `nusw`, and LLVM writes only the first.
        changing(instruction, name, (now) => ({
          flags: bit === Flag.nusw && now.flags & Flag.inbounds ? now.flags : now.flags | bit,
        })),
      );
    });
}

/** Such as `nuw nsw from %a, exact from %b`. */
export function editsInWords(edits: readonly Edit[], preposition: string): string {
  const places = [...new Set(edits.map(({ where }) => where))];
  const whatAt = (place: string): string[] => edits.filter(({ where }) => where === place).map(({ what }) => what);
  return places.map((place) => `${whatAt(place).join(' and ')} ${preposition} ${place}`).join(', ');
}
