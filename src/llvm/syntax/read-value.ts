// Operands: local values, constants and metadata.
import { DebugNodes, Origin } from '../debug-info.ts';
import type { Draft } from '../instructions.ts';
import { type Instruction, NONE, type Metadata, type Operand } from '../ir.ts';
import { memberOf, sameType, type Type } from '../types.ts';
import { parseFloatLiteral, parseOldLiteral, printFloatLiteral } from './float-literal.ts';
import { printName, unescapeBytes } from './names.ts';
import { readConstantExpression } from './read-expression.ts';
import { readType } from './read-type.ts';
import type { Reader } from './reader.ts';
import { LATEST_SYNTAX_SINCE, NEW_SYNTAX_SINCE } from '../releases.ts';

/** Stands for any specialised node, such as `!DILocation(...)`, until the references to those are dropped. */
export const DEBUG_NODE: Metadata = { kind: 'tuple', distinct: false, elements: NONE };

const smallIntegers: (bigint | undefined)[] = new Array(256).fill(undefined);

function smallInteger(value: number): bigint {
  smallIntegers[value] ??= BigInt(value);
  return smallIntegers[value];
}

export function readOperand(r: Reader): Operand {
  return readValue(r, readType(r));
}

export function readNextOperand(r: Reader): Operand {
  r.expect(',');
  return readOperand(r);
}

export function readConstant(r: Reader): Operand {
  return readConstantOf(r, readType(r));
}

export function readValue(r: Reader, type: Type): Operand {
  if (r.kind !== 'local') return readConstantOf(r, type);
  const { name } = r;
  r.next();
  const last = name.local;
  if (last !== undefined && last.type === type) return last;
  name.local = { kind: 'local', type, name: name.text };
  return name.local;
}

export function readConstantOf(r: Reader, type: Type): Operand {
  if (r.kind !== 'integer' || (type.kind !== 'int' && type.kind !== 'byte')) return readOtherConstant(r, type);
  const value = r.smallInteger();
  const bits =
    value >= 0 && value < smallIntegers.length && type.width >= 8
      ? smallInteger(value)
      : BigInt.asUintN(type.width, BigInt(Number.isNaN(value) ? r.source.slice(r.start, r.end) : value));
  r.next();
  return { kind: 'int', type, bits };
}

function mismatch(r: Reader, type: Type): never {
  r.expected(`a value of type ${type.text}`);
}

function readOtherConstant(r: Reader, type: Type): Operand {
  if (type.kind === 'metadata') return { kind: 'metadata', type, metadata: readMetadata(r, readOperand) };
  switch (r.kind) {
    case 'global':
      if (type.kind !== 'pointer') mismatch(r, type);
      return { kind: 'global', type, name: readGlobalName(r) };
    case 'float':
      return readFloat(r, type);
    case '[':
    case '{':
    case '<':
      r.enter();
      return r.leave(readAggregate(r, type));
    case 'local':
      return r.fail(`a constant cannot use the local value ${r.quotation()}`);
    default:
      r.enter();
      return r.leave(readKeywordConstant(r, type));
  }
}

function readFloat(r: Reader, type: Type): Operand {
  if (type.kind !== 'float') mismatch(r, type);
  const { start, end, audience } = r;
  const text = r.source.slice(start, end);
  const bits = parseFloatLiteral(text, type);
  if (typeof bits === 'string') r.fail(`${r.quotation()} ${bits}`);
  if (audience !== undefined && (audience >= NEW_SYNTAX_SINCE || parseOldLiteral(text, type) === undefined))
    r.respellings.push({ start, end, replacement: printFloatLiteral(bits, type, audience) });
  r.next();
  return { kind: 'float', type, bits };
}

function readGlobalName(r: Reader): string {
  const { start } = r;
  const name = r.takeName('global');
  if (!r.globalUses.has(name)) r.globalUses.set(name, start);
  return name;
}

function readAggregate(r: Reader, type: Type): Operand {
  const { start } = r;
  const isStruct = type.kind === 'struct';
  if (!isStruct && type.kind !== 'array' && (type.kind !== 'vector' || type.scalable)) mismatch(r, type);
  const angled = isStruct ? type.packed : type.kind === 'vector';
  if (angled) r.expect('<');
  if (type.kind !== 'vector') r.expect(isStruct ? '{' : '[');
  const closing = angled ? '>' : ']';
  const elements = r.list(isStruct ? '}' : closing, readConstant);
  if (angled && isStruct) r.expect('>');
  const length = isStruct ? type.fields.length : type.length;
  if (elements.length !== length) r.fail(`${type.text} has ${length} elements, but this constant has ${elements.length}`, start);
  const wrong = elements.findIndex((element, index) => !sameType(element.type, memberOf(type, index)!));
  if (wrong >= 0) r.fail(`element ${wrong} of ${type.text} cannot have type ${elements[wrong].type.text}`, start);
  return { kind: 'aggregate', type, elements };
}

function readKeywordConstant(r: Reader, type: Type): Operand {
  const { start } = r;
  const keyword = r.word.text;
  const take = (fits: boolean): void => (fits && type.kind !== 'label' ? r.next() : mismatch(r, type));
  switch (keyword) {
    case 'true':
    case 'false':
      take(type.text === 'i1');
      return { kind: 'int', type, bits: keyword === 'true' ? 1n : 0n };
    case 'undef':
    case 'poison':
      take(true);
      return { kind: keyword, type };
    case 'null':
    case 'none':
      take(type.kind === (keyword === 'null' ? 'pointer' : 'token'));
      return { kind: 'zero', type };
    case 'zeroinitializer':
      take(true);
      return type.kind === 'int' || type.kind === 'float' ? { kind: type.kind, type, bits: 0n } : { kind: 'zero', type };
    case 'splat': {
      take(type.kind === 'vector');
      r.expect('(');
      const element = readConstant(r);
      r.expect(')');
      if (!sameType(element.type, memberOf(type, 0)!)) r.fail(`${type.text} cannot hold ${element.type.text}`, start);
      return element.kind === 'zero' ? { kind: 'zero', type } : { kind: 'splat', type, element };
    }
    case 'c': {
      take(type.kind === 'array' && /^[ib]8$/.test(type.element.text));
      const bytes = new Uint8Array(unescapeBytes(r.escaped()));
      r.expect('string');
      if (type.kind !== 'array' || type.length !== bytes.length)
        r.fail(`this string has ${bytes.length} bytes, but its type is ${type.text}`, start);
      if (type.element.kind === 'int') return { kind: 'string', type, bytes };
      return {
        kind: 'aggregate',
        type,
        elements: Array.from(bytes, (byte) => ({ kind: 'int', type: type.element, bits: smallInteger(byte) })),
      };
    }
    case 'asm':
    case 'blockaddress':
    case 'dso_local_equivalent':
    case 'no_cfi':
    case 'ptrauth':
      take(type.kind === 'pointer');
      return { kind: 'other', type, text: `${keyword}${readUnmodelledConstant(r, keyword)}` };
  }
  if ((type.kind === 'int' || type.kind === 'byte') && /^[us]0x[0-9a-fA-F]+$/.test(keyword)) {
    r.next();
    const value = BigInt(keyword.slice(1));
    // LLVM takes the highest set bit of a signed literal for its sign.
    const signed = keyword[0] === 's' ? BigInt.asIntN(value.toString(2).length, value) : value;
    return { kind: 'int', type, bits: BigInt.asUintN(type.width, signed) };
  }
  if (/^f0x[0-9a-fA-F]+$/.test(keyword)) return readFloat(r, type);
  if (!r.word.form) mismatch(r, type);
  const instruction = readConstantExpression(r, readConstant);
  if (!sameType(instruction.type, type)) r.fail(`this expression has type ${instruction.type.text}, not ${type.text}`, start);
  return { kind: 'expression', type, instruction };
}

/** The text that follows the keyword. */
function readUnmodelledConstant(r: Reader, keyword: string): string {
  const { start } = r;
  if (keyword === 'asm') {
    let options = '';
    while (r.at('word')) options += ` ${r.takeWord()}`;
    const code = r.takeQuoted();
    r.expect(',');
    return `${options} ${code}, ${r.takeQuoted()}`;
  }
  if (keyword !== 'blockaddress' && keyword !== 'ptrauth') return ` @${printName(readGlobalName(r))}`;
  r.expect('(');
  if (keyword === 'ptrauth') {
    r.list(')', readConstant);
    return ` ${r.written(start, r.previousEnd)}`;
  }
  const owner = readGlobalName(r);
  r.expect(',');
  const block = r.takeName('local');
  r.expect(')');
  return `(@${printName(owner)}, %${printName(block)})`;
}

export function readMetadata(r: Reader, readWrapped: (r: Reader) => Operand = readConstant): Metadata {
  const { start } = r;
  const distinct = r.acceptWord('distinct');
  if (r.acceptWord('null')) return { kind: 'other', text: 'null' };
  if (r.at('metadata')) {
    const { numbered, text: name } = r.name;
    r.next();
    if (numbered) {
      if (!r.nodeUses.has(name)) r.nodeUses.set(name, start);
      return { kind: 'reference', name };
    }
    if (!r.at('(')) r.expected("'('");
    if (!/^(?:Generic)?DI/.test(name)) r.fail(`!${name} is no kind of node`, r.previousEnd - name.length);
    r.skipParentheses();
    r.hasDebugNodes = true;
    return DEBUG_NODE;
  }
  r.enter();
  if (!r.accept('!')) return r.leave({ kind: 'value', value: readWrapped(r) });
  if (r.at('string')) return r.leave({ kind: 'string', value: r.takeString() });
  r.expect('{');
  const elements = r.list('}', () => readMetadata(r));
  if (r.audience !== undefined) respellDomain(r, start);
  return r.leave({ kind: 'tuple', distinct, elements: elements.length > 0 ? elements : NONE });
}

export function debugNodesOf(r: Reader): DebugNodes {
  r.debugNodes ??= new DebugNodes(r.source);
  return r.debugNodes;
}

/** An alias domain names itself, says whether its scopes are disjoint, and may have a description. */
const DOMAIN = /^((?:distinct\s+)?!\{\s*!\d+)\s*,\s*i1 (?:true|false)((?:\s*,\s*!"[^"]*")?\s*\})$/;

function respellDomain(r: Reader, start: number): void {
  const parts = DOMAIN.exec(r.written(start, r.previousEnd));
  if (parts) r.before(LATEST_SYNTAX_SINCE, start, parts[1] + parts[2]);
}

/** Reads `!name !node` and adds it, unless it is debug information, which only tells `instruction` its origin. */
export function readAttachment(
  r: Reader,
  attached: Map<string, Metadata> | undefined,
  instruction?: Draft<Instruction>,
): Map<string, Metadata> | undefined {
  const { start } = r;
  const name = r.takeName('metadata');
  if (!r.at('metadata') && !r.at('!')) r.expected('a metadata node');
  if (name === 'dbg' && r.at('metadata') && r.name.numbered) {
    if (instruction) instruction.origin = new Origin(debugNodesOf(r), r.name.text);
    r.next();
    return attached;
  }
  const node = readMetadata(r);
  if (name === 'dbg') return attached;
  if (!attached) {
    attached = new Map();
    r.attachments.push({ attached, at: start });
  }
  return attached.set(name, node);
}
