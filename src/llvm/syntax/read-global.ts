// Functions, variables and aliases.
import { isDebugIntrinsicName } from '../catalogue/names.ts';
import { isTerminator, type Draft } from '../instructions.ts';
import type {
  Attribute,
  BasicBlock,
  GlobalValue,
  GlobalVariable,
  Instruction,
  LlvmFunction,
  Metadata,
  Operand,
  Parameter,
} from '../ir.ts';
import { findGlobal } from '../module.ts';
import { pointerType, scalarOf, VOID } from '../types.ts';
import { printName } from './names.ts';
import { readAlignment, readAttributes, readConvention, readFunctionAttributes } from './read-attributes.ts';
import { readConstantExpression } from './read-expression.ts';
import { readInstruction } from './read-instruction.ts';
import { readAddressSpace, readAnyType, readType } from './read-type.ts';
import { readAttachment, readConstant, readConstantOf } from './read-value.ts';
import type { Reader } from './reader.ts';
import type { Name } from './scanner.ts';
import { NEW_SYNTAX_SINCE } from '../releases.ts';

const PLACEMENTS = ['section', 'partition', 'code_model'];
const SANITIZER_MARKS = ['no_sanitize_address', 'no_sanitize_hwaddress', 'sanitize_address_dyninit', 'sanitize_memtag'];

function readDefinedName(r: Reader): string {
  const { start } = r;
  const name = r.takeName('global');
  if (findGlobal(r, name)) r.fail(`@${printName(name)} is defined twice`, start);
  return name;
}

function readLinkage(r: Reader): string | undefined {
  return r.word.role === 'linkage' ? r.takeWord() : undefined;
}

function readQualifiers(r: Reader): string | undefined {
  let text: string | undefined;
  while (r.word.role === 'qualifier') {
    text = text ? `${text} ${r.takeWord()}` : r.takeWord();
    if (!r.accept('(')) continue;
    text += `(${r.takeWord()})`;
    r.expect(')');
  }
  return text;
}

function readUnnamedAddress(r: Reader): GlobalValue['unnamedAddress'] {
  if (r.acceptWord('unnamed_addr')) return 'unnamed_addr';
  return r.acceptWord('local_unnamed_addr') ? 'local_unnamed_addr' : undefined;
}

/** One of the things that may end the line of any global. False if none is there. */
function readProperty(r: Reader, global: Draft<GlobalValue>): boolean {
  const keyword = r.word.text;
  if (r.at('metadata')) global.metadata = readAttachment(r, global.metadata as Map<string, Metadata> | undefined);
  else if (r.acceptWord('align')) global.align = readAlignment(r);
  else if (r.acceptWord('comdat')) {
    global.comdat = global.name;
    if (!r.accept('(')) return true;
    global.comdat = r.takeName('comdat');
    r.expect(')');
  } else if (PLACEMENTS.includes(keyword) || SANITIZER_MARKS.includes(keyword)) {
    r.next();
    const text = PLACEMENTS.includes(keyword) ? `${keyword} ${r.takeQuoted()}` : keyword;
    global.placement = [...(global.placement ?? []).filter((other) => !other.startsWith(keyword)), text];
  } else return false;
  return true;
}

function readProperties(r: Reader, global: Draft<GlobalValue>): void {
  while (r.accept(',')) if (!readProperty(r, global)) r.expected("'align', 'section', 'comdat' or metadata");
}

/** `@name = ...` */
export function readVariableOrAlias(r: Reader): void {
  const { line } = r;
  const name = readDefinedName(r);
  r.expect('=');
  const linkage = readLinkage(r);
  const qualifiers = readQualifiers(r);
  const common = { name, linkage: linkage ?? 'external', qualifiers, unnamedAddress: readUnnamedAddress(r), line };
  if (r.word.text === 'alias' || r.word.text === 'ifunc') return readAlias(r, common);
  const space = readAddressSpace(r, 0);
  const externallyInitialized = r.acceptWord('externally_initialized');
  const constant = r.acceptWord('constant');
  if (!constant && !r.acceptWord('global')) r.expected("'global' or 'constant'");
  const type = readType(r);
  const initializer = linkage === 'external' || linkage === 'extern_weak' ? undefined : readConstantOf(r, type);
  const variable: Draft<GlobalVariable> = { ...common, space, type, constant, initializer, externallyInitialized };
  readProperties(r, variable);
  readFunctionAttributes(r, false);
  r.globals.set(name, variable);
}

function readAlias(r: Reader, common: Omit<GlobalValue, 'space'>): void {
  const ifunc = r.takeWord() === 'ifunc';
  const type = readAnyType(r);
  r.expect(',');
  const { start } = r;
  const instruction = r.word.form && readConstantExpression(r, readConstant);
  let aliasee: Operand = instruction ? { kind: 'expression', type: instruction.type, instruction } : readConstant(r);
  const pointer = scalarOf(aliasee.type);
  if (pointer.kind !== 'pointer') r.fail('an alias must stand for a pointer', start);
  if (ifunc) {
    const text = r.written(start, r.previousEnd);
    aliasee = { kind: 'other', type: pointerType(pointer.space), text };
  }
  const alias = { ...common, space: pointer.space, type, aliasee, ifunc };
  readProperties(r, alias);
  r.aliases.set(alias.name, alias);
}

/** Gives an unnamed value its number, and keeps count of the numbers that are written. */
function localName(r: Reader, name: Name | undefined): string {
  if (name === undefined || name.text === '') return String(r.nextNumber++);
  if (name.numbered) r.nextNumber = Math.max(r.nextNumber, Number(name.text) + 1);
  return name.text;
}

/** From `define` or `declare`. */
export function readFunction(r: Reader): void {
  const { line } = r;
  const defined = r.takeWord() === 'define';
  let metadata: Map<string, Metadata> | undefined;
  while (r.at('metadata')) metadata = readAttachment(r, metadata);
  const linkage = readLinkage(r) ?? 'external';
  const qualifiers = readQualifiers(r);
  const convention = readConvention(r);
  const resultAttributes = readAttributes(r);
  const result = readAnyType(r);
  if (result.kind === 'function') r.expected('the name of the function before its parameters');
  const name = readDefinedName(r);

  const parameters: Parameter[] = [];
  const parameterAttributes: (readonly Attribute[])[] = [];
  let variadic = false;
  r.nextNumber = 0;
  r.expect('(');
  for (let more = !r.at(')'); more; more = r.accept(',')) {
    variadic = r.acceptWord('...');
    if (variadic) break;
    const type = readType(r);
    parameterAttributes.push(readAttributes(r));
    const written = r.at('local') ? r.name : undefined;
    if (written) r.next();
    parameters.push({ name: localName(r, written), type });
  }
  if (!r.accept(')')) r.expected(r.at('word') ? 'an attribute' : "',' or ')'");

  const unnamedAddress = readUnnamedAddress(r);
  const space = readAddressSpace(r, r.layout.programSpace);
  const own = readFunctionAttributes(r, true);
  const attributes = { function: own, result: resultAttributes, parameters: parameterAttributes.slice() };
  const fn: Draft<LlvmFunction> = {
    name,
    linkage,
    space,
    unnamedAddress,
    align: undefined,
    qualifiers,
    placement: undefined,
    comdat: undefined,
    metadata,
    line,
    result,
    parameters: parameters.slice(),
    variadic,
    convention,
    attributes,
    collector: undefined,
    constants: undefined,
    blocks: [],
  };
  if (!r.at('{')) readFunctionProperties(r, fn, defined);
  if (defined) fn.blocks = readBody(r);
  r.functions.set(name, fn);
}

function readFunctionProperties(r: Reader, fn: Draft<LlvmFunction>, defined: boolean): void {
  // After a declaration, a metadata name starts the next entity.
  while (defined || !r.at('metadata')) {
    const keyword = r.word.text;
    if (r.acceptWord('gc')) fn.collector = r.takeQuoted();
    else if (keyword === 'prefalign') skipPreferredAlignment(r);
    else if (keyword === 'prefix' || keyword === 'prologue' || keyword === 'personality') {
      r.next();
      fn.constants = new Map(fn.constants).set(keyword, readConstant(r));
    } else if (!readProperty(r, fn)) return;
    else if (keyword === 'align' && fn.attributes.function.length === 0 && (r.at('#') || r.word.role === 'attribute')) {
      fn.attributes = { ...fn.attributes, function: readFunctionAttributes(r, true) };
    }
  }
}

/** Only the assembler heeds it. */
function skipPreferredAlignment(r: Reader): void {
  const { start } = r;
  r.next();
  r.expect('(');
  readAlignment(r);
  r.expect(')');
  r.before(NEW_SYNTAX_SINCE, start, '');
}

function readBody(r: Reader): BasicBlock[] {
  if (!r.accept('{')) r.expected(r.at('word') ? "an attribute or '{'" : "'{'");
  const blocks: BasicBlock[] = [];
  do {
    blocks.push(readBlock(r));
    while (r.word.text === 'uselistorder') r.skipLine();
    if (r.at('end') || r.word.text === 'define') r.expected("the '}' that ends the function");
  } while (!r.accept('}'));
  return blocks.slice();
}

function readBlock(r: Reader): BasicBlock {
  const label = r.at('label') ? r.name : undefined;
  if (label) r.next();
  const name = localName(r, label);
  const instructions: Instruction[] = [];
  for (;;) {
    const { line, start } = r;
    const column = start - r.lineStart + 1;
    let result: Name | undefined;
    if (r.kind === 'local') {
      result = r.name;
      r.next();
      r.expect('=');
    } else if (r.kind !== 'word') {
      skipDebugRecord(r, name);
      continue;
    }
    const instruction = readInstruction(r);
    if (instruction.type !== VOID) instruction.name = localName(r, result);
    else if (result) r.fail(`%${printName(result.text)} names an instruction that has no result`, start);
    instruction.line = line;
    instruction.column = column;
    if (instruction.call === undefined || !isDebugCall(instruction)) instructions.push(instruction);
    if (result === undefined || instruction.labels !== undefined) {
      if (isTerminator(instruction)) return { name, instructions };
    }
  }
}

function skipDebugRecord(r: Reader, block: string): void {
  if (r.at('}') || r.at('label')) r.fail(`block %${printName(block)} does not end with a terminator, such as 'ret' or 'br'`);
  if (!r.at('#') || !r.name.text.startsWith('dbg_')) r.expected('an instruction');
  r.next();
  if (!r.at('(')) r.expected("'('");
  r.skipParentheses();
}

function isDebugCall({ opcode, type, call }: Instruction): boolean {
  return opcode === 'call' && type === VOID && call!.callee.kind === 'global' && isDebugIntrinsicName(call!.callee.name);
}
