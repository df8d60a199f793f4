// Prints operands, metadata and attributes.
import { toSigned } from '../../core/integer/bits.ts';
import { FAST_MATH, Flag, type Attribute, type Instruction, type Metadata, type Operand } from '../ir.ts';
import type { FloatType, IntType } from '../types.ts';
import { printFloatLiteral } from './float-literal.ts';
import { printName, quote, quoteBytes } from './names.ts';

/** How names are spelled. On their own they are as the module has them, and in a whole module as LLVM needs them. */
export interface Spelling {
  local(name: string): string;
  global(name: string): string;
  node(name: string): string;
  /** For text that is kept as written. */
  verbatim(text: string): string;
  functionAttributes(attributes: readonly Attribute[]): string;
  readonly programSpace: number;
}

export const AS_WRITTEN: Spelling = {
  local: (name) => `%${printName(name)}`,
  global: (name) => `@${printName(name)}`,
  node: (name) => `!${name}`,
  verbatim: (text) => text,
  functionAttributes: printAttributes,
  programSpace: 0,
};

const FLAG_ORDER = [
  'weak',
  'volatile',
  'elementwise',
  'inbounds',
  'nusw',
  'nuw',
  'nsw',
  'exact',
  'disjoint',
  'nneg',
  'nonnull',
  'samesign',
  'reassoc',
  'nnan',
  'ninf',
  'nsz',
  'arcp',
  'contract',
  'afn',
] as const;
const flagTexts = new Map<number, string>();

/** Each with a space before it, as are attributes and attachments. */
export function printFlags(flags: number): string {
  if (flags === 0) return '';
  let text = flagTexts.get(flags);
  if (text === undefined) {
    const fast = (flags & FAST_MATH) === FAST_MATH;
    const names = FLAG_ORDER.filter((name) => flags & Flag[name] & (fast ? ~FAST_MATH : -1));
    text = ['', ...names, ...(fast ? ['fast'] : [])].join(' ');
    flagTexts.set(flags, text);
  }
  return text;
}

export function printAttributes(attributes: readonly Attribute[] | undefined): string {
  let text = '';
  for (const { name, argument, type } of attributes ?? []) {
    if (type) text += ` ${name}(${type.text})`;
    else if (argument === undefined) text += ` ${name}`;
    else if (name[0] === '"') text += ` ${name}=${quote(argument)}`;
    else text += name === 'align' ? ` align ${argument}` : ` ${name}(${argument})`;
  }
  return text;
}

export function typed(operand: Operand, spelling: Spelling): string {
  return `${operand.type.text} ${untyped(operand, spelling)}`;
}

export function typedList(operands: readonly Operand[], spelling: Spelling): string {
  let text = '';
  for (const operand of operands) text += text === '' ? typed(operand, spelling) : `, ${typed(operand, spelling)}`;
  return text;
}

export function untyped(operand: Operand, spelling: Spelling): string {
  const { type } = operand;
  switch (operand.kind) {
    case 'local':
      return spelling.local(operand.name);
    case 'int': {
      const { width } = type as IntType;
      return width === 1 && type.kind === 'int' ? String(operand.bits === 1n) : String(toSigned(width, operand.bits));
    }
    case 'global':
      return spelling.global(operand.name);
    case 'float':
      return printFloatLiteral(operand.bits, type as FloatType);
    case 'zero':
      if (type.kind === 'int' || type.kind === 'float') return untyped({ kind: type.kind, type, bits: 0n }, spelling);
      if (type.kind === 'pointer') return 'null';
      return type.kind === 'token' ? 'none' : 'zeroinitializer';
    case 'undef':
    case 'poison':
      return operand.kind;
    case 'aggregate': {
      const elements = typedList(operand.elements, spelling);
      if (type.kind !== 'struct') return type.kind === 'vector' ? `<${elements}>` : `[${elements}]`;
      const body = elements ? `{ ${elements} }` : '{}';
      return type.packed ? `<${body}>` : body;
    }
    case 'splat':
      return `splat (${typed(operand.element, spelling)})`;
    case 'string':
      return `c${quoteBytes(operand.bytes)}`;
    case 'expression':
      return printExpression(operand.instruction, spelling);
    case 'metadata':
      return printMetadata(operand.metadata, spelling);
    case 'other':
      return spelling.verbatim(operand.text);
  }
}

function printExpression(instruction: Instruction, spelling: Spelling): string {
  const { opcode, operands, elementType, indices, predicate, text } = instruction;
  const parts = operands.map((operand, index) => `${text === `inrange ${index}` ? 'inrange ' : ''}${typed(operand, spelling)}`);
  const head = `${opcode}${printFlags(instruction.flags)}${predicate ? ` ${predicate}` : ''}`;
  if (elementType) return `${head}${text?.startsWith('inrange(') ? ` ${text}` : ''} (${elementType.text}, ${parts.join(', ')})`;
  if (operands.length === 1 && !indices && opcode !== 'fneg') return `${head} (${parts[0]} to ${instruction.type.text})`;
  return `${head} (${[...parts, ...(indices ?? [])].join(', ')})`;
}

export function printMetadata(node: Metadata, spelling: Spelling): string {
  switch (node.kind) {
    case 'reference':
      return spelling.node(node.name);
    case 'string':
      return `!${quote(node.value)}`;
    case 'value':
      return typed(node.value, spelling);
    case 'tuple':
      return `${node.distinct ? 'distinct ' : ''}!{${node.elements.map((element) => printMetadata(element, spelling)).join(', ')}}`;
    case 'other':
      return node.text;
  }
}

export function printAttachments(attached: Instruction['metadata'], separator: string, spelling: Spelling): string {
  if (attached === undefined) return '';
  let text = '';
  for (const [name, node] of attached) text += `${separator}!${name} ${printMetadata(node, spelling)}`;
  return text;
}
