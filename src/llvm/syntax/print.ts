// Prints LLVM's text in the dialect that was read.
import type {
  Attribute,
  GlobalAlias,
  GlobalValue,
  GlobalVariable,
  Instruction,
  LlvmFunction,
  LlvmModule,
  Operand,
} from '../ir.ts';
import { dataLayoutOf } from '../layout.ts';
import { structType } from '../types.ts';
import { isNumbered, printName, quote, replaceNames } from './names.ts';
import { spellInstruction } from './print-instruction.ts';
import { AS_WRITTEN, printAttachments, printAttributes, printMetadata, typed, untyped, type Spelling } from './print-value.ts';

export { printName } from './names.ts';

/** Longer lists of function attributes go into a group. */
const LONGEST_INLINE_ATTRIBUTES = 60;

/** With its type: `i32 %x`. */
export function printOperand(operand: Operand): string {
  return typed(operand, AS_WRITTEN);
}

/** Without its type: `%x`. */
export function printValue(operand: Operand): string {
  return untyped(operand, AS_WRITTEN);
}

export function printInstruction(instruction: Instruction): string {
  return spellInstruction(instruction, AS_WRITTEN);
}

/** Unnamed values are numbered afresh, as LLVM demands. */
export function printFunction(fn: LlvmFunction): string {
  return spellFunction(fn, new ModuleSpelling(undefined));
}

export function printModule(module: LlvmModule): string {
  const spelling = new ModuleSpelling(module);
  const values: GlobalValue[] = [...module.globals.values(), ...module.functions.values()];
  const comdats = new Set(values.flatMap((value) => value.comdat ?? []));
  const sections = [
    [
      ...(module.dataLayout === undefined ? [] : [`target datalayout = ${quote(module.dataLayout)}`]),
      ...(module.triple === undefined ? [] : [`target triple = ${quote(module.triple)}`]),
    ],
    (module.assembly ?? []).map((text) => `module asm ${text}`),
    Array.from(module.structs.values(), (s) => `${s.text} = type ${s.opaque ? 'opaque' : structType(s.fields, s.packed).text}`),
    module.unreadEntities ?? [],
    Array.from(comdats, (name) => `${printComdat(name)} = comdat ${module.comdats?.get(name) ?? 'any'}`),
    Array.from(module.globals.values(), (variable) => spellVariable(variable, spelling)),
    Array.from(module.aliases.values(), (alias) => spellAlias(alias, spelling)),
    ...Array.from(module.functions.values(), (fn) => [spellFunction(fn, spelling)]),
    // These two come last, since they list what the rest has used.
    Array.from(spelling.groups, ([text, name]) => `attributes ${name} = {${text} }`),
    spellMetadata(module, spelling),
  ];
  return sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
}

function numberUnnamed(fn: LlvmFunction): Map<string, string> {
  const numbers = new Map<string, string>();
  const count = (name: string | undefined): void => {
    if (name !== undefined && isNumbered(name)) numbers.set(name, `%${numbers.size}`);
  };
  for (const parameter of fn.parameters) count(parameter.name);
  for (const block of fn.blocks) {
    count(block.name);
    for (const instruction of block.instructions) count(instruction.name);
  }
  return numbers;
}

class ModuleSpelling implements Spelling {
  readonly programSpace: number;
  readonly groups = new Map<string, string>();
  readonly usedNodes = new Set<string>();
  /** The spellings of the current function's values. */
  locals = new Map<string, string>();
  private readonly module: LlvmModule | undefined;
  private readonly names = new Map<string, string>();

  constructor(module: LlvmModule | undefined) {
    this.module = module;
    this.programSpace = module ? dataLayoutOf(module).programSpace : 0;
  }

  local(name: string): string {
    let text = this.names.get(name) ?? this.locals.get(name);
    if (text === undefined) {
      text = AS_WRITTEN.local(name);
      if (!isNumbered(name)) this.names.set(name, text);
    }
    return text;
  }

  /** A numbered global is given its number as a name, which survives a pass that deletes its neighbours. */
  global(name: string): string {
    return isNumbered(name) ? `@"${name}"` : AS_WRITTEN.global(name);
  }

  node(name: string): string {
    this.usedNodes.add(name);
    return `!${name}`;
  }

  verbatim(text: string): string {
    let owner: LlvmFunction | undefined;
    return replaceNames(text, (sigil, name, written) => {
      if (sigil === '%') return (owner && numberUnnamed(owner).get(name)) ?? written;
      if (text.startsWith('blockaddress')) owner = this.module?.functions.get(name);
      return this.global(name);
    });
  }

  functionAttributes(attributes: readonly Attribute[]): string {
    const inline = printAttributes(attributes);
    if (inline.length <= LONGEST_INLINE_ATTRIBUTES || !this.module) return inline;
    const text = inline.replace(/ alignstack\((\d+)\)/, ' alignstack=$1').replace(/ align (\d+)/, ' align=$1');
    if (!this.groups.has(text)) this.groups.set(text, `#${this.groups.size}`);
    return ` ${this.groups.get(text)}`;
  }
}

const optional = (text: string | undefined | false): string => (text ? ` ${text}` : '');
const printComdat = (name: string): string => `$${isNumbered(name) ? quote(name) : printName(name)}`;

function printLinkage({ linkage, qualifiers }: GlobalValue, spellExternal = false): string {
  return optional((linkage !== 'external' || spellExternal) && linkage) + optional(qualifiers);
}

function printProperties({ name, placement, comdat, align }: GlobalValue, separator: string): string {
  if (!placement && comdat === undefined && align === undefined) return '';
  const comdatText = comdat === undefined ? [] : [comdat === name ? 'comdat' : `comdat(${printComdat(comdat)})`];
  return ['', ...(placement ?? []), ...comdatText, ...(align === undefined ? [] : [`align ${align}`])].join(separator);
}

function spellVariable(variable: GlobalVariable, spelling: Spelling): string {
  if (variable.unread) return variable.unread.text;
  const { initializer, space } = variable;
  return (
    `${spelling.global(variable.name)} =${printLinkage(variable, !initializer)}${optional(variable.unnamedAddress)}` +
    `${optional(space !== 0 && `addrspace(${space})`)}${optional(variable.externallyInitialized && 'externally_initialized')}` +
    ` ${variable.constant ? 'constant' : 'global'} ${variable.type.text}${optional(initializer && untyped(initializer, spelling))}` +
    `${printProperties(variable, ', ')}${printAttachments(variable.metadata, ', ', spelling)}`
  );
}

function spellAlias(alias: GlobalAlias, spelling: Spelling): string {
  const { aliasee, ifunc } = alias;
  const target = ifunc || aliasee.kind === 'expression' ? untyped(aliasee, spelling) : typed(aliasee, spelling);
  return (
    `${spelling.global(alias.name)} =${printLinkage(alias)}${optional(alias.unnamedAddress)} ${ifunc ? 'ifunc' : 'alias'} ` +
    `${alias.type.text}, ${target}${printProperties(alias, ', ')}`
  );
}

function spellFunction(fn: LlvmFunction, spelling: ModuleSpelling): string {
  if (fn.unread) return fn.unread.text;
  const { attributes, blocks } = fn;
  const defined = blocks.length > 0;
  spelling.locals = numberUnnamed(fn);
  const parameters = fn.parameters.map(
    ({ name, type }, index) =>
      type.text + printAttributes(attributes.parameters[index]) + optional(defined && spelling.local(name)),
  );
  if (fn.variadic) parameters.push('...');
  const attachments = printAttachments(fn.metadata, ' ', spelling);
  let text =
    `${defined ? 'define' : `declare${attachments}`}${printLinkage(fn)}${optional(fn.convention)}${printAttributes(attributes.result)}` +
    ` ${fn.result.text} ${spelling.global(fn.name)}(${parameters.join(', ')})${optional(fn.unnamedAddress)}` +
    `${optional(fn.space !== spelling.programSpace && `addrspace(${fn.space})`)}${spelling.functionAttributes(attributes.function)}` +
    `${printProperties(fn, ' ')}${optional(fn.collector && `gc ${fn.collector}`)}`;
  for (const [keyword, constant] of fn.constants ?? []) text += ` ${keyword} ${typed(constant, spelling)}`;
  if (!defined) return text;
  text += `${attachments} {\n`;
  for (const block of blocks) {
    const isEntry = block === blocks[0];
    if (!isEntry || !isNumbered(block.name)) text += `${isEntry ? '' : '\n'}${spelling.local(block.name).slice(1)}:\n`;
    for (const instruction of block.instructions) text += `  ${spellInstruction(instruction, spelling)}\n`;
  }
  return `${text}}`;
}

/** Named nodes, and the numbered ones that something refers to. */
function spellMetadata({ metadata }: LlvmModule, spelling: ModuleSpelling): string[] {
  const lines: string[] = [];
  for (const [name, node] of metadata) if (!isNumbered(name)) lines.push(`!${name} = ${printMetadata(node, spelling)}`);
  const numbered: [number, string][] = [];
  for (const name of spelling.usedNodes) {
    const node = metadata.get(name);
    if (node) numbered.push([Number(name), `!${name} = ${printMetadata(node, spelling)}`]);
  }
  return [...lines, ...numbered.sort((a, b) => a[0] - b[0]).map(([, line]) => line)];
}
