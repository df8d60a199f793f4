// Writes MIR that llc can read.
import { printModule, printName } from '../../llvm/syntax/print.ts';
import {
  allRegistersOf,
  isDef,
  isVirtual,
  type MirBlock,
  type MirFunction,
  type MirInstruction,
  type MirModule,
  type MirOperand,
  RegisterFlag,
  type RegisterOperand,
  type StackObject,
  type VirtualRegister,
  type YamlMap,
} from '../mir.ts';
import { REGISTER_FLAG_WORDS } from './operands.ts';
import { optionsOfTarget } from './target.ts';
import { writeMap, writeYaml } from './yaml.ts';
import { rowOf } from '../opcodes/index.ts';

export interface PrintOptions {
  /** Leave out what refers to the IR: the names of blocks and stack objects, the values in memory operands, debug information. */
  readonly detached?: boolean;
}

interface Context extends PrintOptions {
  /** In wave32 code llc writes the implicit operand of a short encoding as `$vcc_lo`, but reads only `$vcc` there. */
  readonly wholeVcc?: boolean;
  readonly registers?: ReadonlyMap<string, VirtualRegister>;
}

const IR_VALUE =
  / (?:from|into|on) (?:%ir\.(?:"[^"]*"|[\w.$-]+)|`[^`]*`|@(?:"[^"]*"|[\w.$-]+))(?: [+-] \d+)?|, ![\w.]+ (?:!\d+|<\w+>)|(?<=%stack\.\d+)\.[\w.$-]+/g;

const spelledFlags: string[] = [];

function spellFlags(flags: number): string {
  let text = '';
  for (const [word, bits] of REGISTER_FLAG_WORDS) {
    if ((flags & bits) !== bits) continue;
    text += `${word} `;
    flags &= ~bits;
  }
  return text;
}

function printFlags(flags: number): string {
  spelledFlags[flags] ??= spellFlags(flags);
  return spelledFlags[flags];
}

function printRegister(operand: RegisterOperand, flags: number, register?: VirtualRegister): string {
  const { name, subregister, tiedDef } = operand;
  // A register that is only ever `undef` has no other place for its class.
  const shown = isDef(operand) || flags & RegisterFlag.undef ? register : undefined;
  return (
    printFlags(flags) +
    name +
    (subregister ? `.${subregister}` : '') +
    (shown ? `:${shown.class}` : '') +
    (tiedDef === undefined ? '' : `(tied-def ${tiedDef})`) +
    (shown?.type ? `(${shown.type})` : '')
  );
}

export function printMirOperand(operand: MirOperand, registers?: Context['registers']): string {
  switch (operand.kind) {
    case 'register':
      return printRegister(operand, operand.flags, registers?.get(operand.name));
    case 'immediate':
      return String(operand.value);
    case 'block':
      return `%bb.${operand.number}`;
    case 'subregister':
      return `%subreg.${operand.name}`;
    case 'stack':
      return `%${operand.fixed ? 'fixed-' : ''}stack.${operand.id}`;
    case 'other':
      return operand.text;
    case 'global': {
      const { name, offset, targetFlags } = operand;
      const signed = offset < 0n ? ` - ${-offset}` : ` + ${offset}`;
      const distance = offset === 0n ? '' : signed;
      return `${targetFlags ? `target-flags(${targetFlags}) ` : ''}@${printName(name)}${distance}`;
    }
  }
}

function printInstruction(instruction: MirInstruction, { registers, detached, wholeVcc }: Context): string {
  const { defs, flags, opcode, memory, trailers = [] } = instruction;
  const results = defs.map((def) =>
    printRegister(def, def.flags & RegisterFlag.implicit ? def.flags : def.flags & ~RegisterFlag.def, registers?.get(def.name)),
  );
  const widens = wholeVcc && rowOf(opcode).namesWholeVcc;
  const implicit = instruction.implicit.map((operand) =>
    widens && operand.name === '$vcc_lo' ? { ...operand, name: '$vcc' } : operand,
  );
  const operands = [...instruction.operands, ...implicit].map((operand) => printMirOperand(operand, registers));
  if (!detached) operands.push(...trailers);
  const accesses = memory.map(({ text }) => `(${detached ? text.replace(IR_VALUE, '') : text})`);
  return (
    (results.length > 0 ? `${results.join(', ')} = ` : '') +
    [...flags, opcode].join(' ') +
    (operands.length > 0 ? ` ${operands.join(', ')}` : '') +
    (accesses.length > 0 ? ` :: ${accesses.join(', ')}` : '')
  );
}

/** One line, without what a bundle holds. With the function, results show their classes. */
export function printMirInstruction(instruction: MirInstruction, fn?: MirFunction): string {
  return printInstruction(instruction, { registers: fn?.registers });
}

function printBlock({ number, suffix, successors, liveIns, instructions }: MirBlock, context: Context): string {
  let text = `  bb.${number}${context.detached ? '' : suffix}:\n`;
  if (successors) {
    const names = successors.map(
      ({ number, probability }) => ` %bb.${number}${probability === undefined ? '' : `(0x${probability.toString(16)})`}`,
    );
    text += `    successors:${names.join(',')}\n`;
  }
  if (liveIns.length > 0) {
    text += `    liveins: ${liveIns.map(({ name, laneMask }) => (laneMask === undefined ? name : `${name}:0x${laneMask.toString(16)}`)).join(', ')}\n`;
  }
  for (const instruction of instructions) {
    if (context.detached && rowOf(instruction.opcode).isDebug) continue;
    const inner = instruction.bundled?.map((member) => `      ${printInstruction(member, context)}\n`).join('');
    text += `    ${printInstruction(instruction, context)}${inner === undefined ? '' : ` {\n${inner}    }`}\n`;
  }
  return text;
}

function printList(key: string, items: readonly YamlMap[]): string {
  return items.length === 0 ? '' : `${key}:\n${items.map((item) => `  - ${writeYaml(item)}\n`).join('')}`;
}

/** The registers that the body cannot describe in full. */
function listedRegisters(fn: MirFunction): YamlMap[] {
  const arguments_ = new Set(fn.liveIns.map(({ virtual }) => virtual));
  const special = [...fn.registers].filter(
    ([name, { preferred, flags }]) => /^%\d+$/.test(name) && (preferred ?? flags ?? arguments_.has(name)),
  );
  if (special.length === 0) return [];
  const written = new Set(
    allRegistersOf(fn)
      .filter(isDef)
      .map(({ name }) => name),
  );
  return special
    .filter(([name, { preferred, flags }]) => preferred ?? flags ?? !written.has(name))
    .map(([name, register]) => ({
      id: Number(name.slice(1)),
      class: register.class,
      'preferred-register':
        register.preferred && (!isVirtual(register.preferred) || written.has(register.preferred))
          ? register.preferred
          : undefined,
      flags: register.flags,
    }));
}

function stackEntry({ id, name, type, size, alignment, offset, properties }: StackObject, { detached }: PrintOptions): YamlMap {
  const kept = Object.entries(properties).filter(([key, value]) => value !== '' && !(detached && key.startsWith('debug-info')));
  return {
    id,
    name: (!detached && name) || undefined,
    type: type === 'default' ? undefined : type,
    offset: offset || undefined,
    size: type === 'variable-sized' ? undefined : size,
    alignment,
    ...Object.fromEntries(kept),
  };
}

/** One YAML document. */
export function printMirFunction(fn: MirFunction, options: PrintOptions = {}): string {
  const context = { ...options, wholeVcc: true, registers: fn.registers };
  const stack = (fixed: boolean): YamlMap[] =>
    fn.stack.filter((object) => object.fixed === fixed).map((object) => stackEntry(object, options));
  // llc takes this id for a position in the list, and so refuses its own output when a stack object has died.
  const hasGaps = fn.info.scavengeFI !== undefined && stack(false).some(({ id }, position) => id !== position);
  const info = writeMap(hasGaps ? { ...fn.info, scavengeFI: undefined } : fn.info);
  return (
    `---\nname: ${/^[A-Za-z_][\w.]*$/.test(fn.name) ? fn.name : writeYaml(fn.name)}\n${writeMap(fn.properties)}` +
    printList('registers', listedRegisters(fn)) +
    printList(
      'liveins',
      fn.liveIns.map(({ name, virtual }) => ({ reg: name, 'virtual-reg': virtual })),
    ) +
    printList('fixedStack', stack(true)) +
    printList('stack', stack(false)) +
    (info && `machineFunctionInfo:\n${info.replace(/^(?=.)/gm, '  ')}`) +
    `body: |\n${fn.blocks.map((block) => printBlock(block, context)).join('\n')}...\n`
  );
}

export function printMir(module: MirModule, options: PrintOptions = {}): string {
  const target = optionsOfTarget(module).join(' ');
  const ir = module.irText ?? (module.ir && printModule(module.ir).trimEnd());
  // IR that did not come with the MIR is the IR before llc's own passes, whose values have other names.
  const detached = module.irText === undefined;
  return (
    (target && `# Target: ${target}\n`) +
    (ir === undefined ? '' : `--- |\n${ir.replace(/^(?=.)/gm, '  ')}\n...\n`) +
    [...module.functions.values()].map((fn) => printMirFunction(fn, { detached, ...options })).join('')
  );
}
