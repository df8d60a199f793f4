// Calls and exception handling.
import { isIntrinsicName } from '../catalogue/names.ts';
import { draftInstruction, type Draft } from '../instructions.ts';
import { type Attribute, type CallSite, FAST_MATH, type Instruction, NONE, type Opcode, type Operand } from '../ir.ts';
import { functionType, pointerType, TOKEN, VOID } from '../types.ts';
import { readAttributes, readConvention, readFunctionAttributes } from './read-attributes.ts';
import { readFlags } from './read-parts.ts';
import { intern, readAddressSpace, readAnyType, readType } from './read-type.ts';
import { readConstant, readOperand, readValue } from './read-value.ts';
import type { Reader } from './reader.ts';

export function readLabel(r: Reader): string {
  r.expectWord('label');
  return r.takeName('local');
}

export function readCall(r: Reader): Draft<Instruction> {
  const { start } = r;
  const tailMarker = r.word.flag;
  const keyword = r.takeWord();
  if (tailMarker !== 0) r.expectWord('call');
  const flags = tailMarker | readFlags(r, FAST_MATH);
  const convention = readConvention(r);
  const result = readAttributes(r);
  const space = readAddressSpace(r, r.layout.programSpace);
  const written = readAnyType(r);
  const callee = readValue(r, pointerType(space));

  const operands: Operand[] = [];
  const parameters: (readonly Attribute[])[] = [];
  let forwardsArguments = false;
  r.expect('(');
  r.list(')', () => {
    if (r.acceptWord('...')) {
      forwardsArguments = true;
      return;
    }
    const type = readType(r);
    parameters.push(readAttributes(r));
    return operands.push(readValue(r, type));
  });
  const type =
    written.kind === 'function'
      ? written
      : intern(
          r,
          functionType(
            written,
            operands.map((operand) => operand.type),
          ),
        );
  if (forwardsArguments && keyword !== 'musttail') r.fail("only a 'musttail' call can pass on '...'", start);
  const attributes = { function: readFunctionAttributes(r, false), result, parameters: parameters.slice() };
  const call: Draft<CallSite> = { callee, type, convention, attributes, bundles: r.accept('[') ? r.list(']', readBundle) : NONE };
  if (callee.kind === 'global' && isIntrinsicName(callee.name) && !r.functions.has(callee.name)) r.intrinsicCalls.push(call);

  let opcode: Opcode = 'call';
  if (keyword === 'invoke') opcode = keyword;
  else if (keyword === 'callbr') opcode = 'other';
  const instruction = draftInstruction(opcode, type.result, operands.slice(), flags);
  instruction.call = call;
  if (opcode === 'call') return instruction;
  r.expectWord('to');
  const normal = readLabel(r);
  if (opcode === 'invoke') {
    r.expectWord('unwind');
    instruction.labels = [normal, readLabel(r)];
    return instruction;
  }
  r.expect('[');
  instruction.labels = [normal, ...r.list(']', readLabel)];
  return asUnmodelled(r, instruction, keyword, start);
}

function readBundle(r: Reader): CallSite['bundles'][number] {
  const tag = r.takeString();
  r.expect('(');
  return { tag, operands: r.list(')', readOperand) };
}

function asUnmodelled(r: Reader, instruction: Draft<Instruction>, keyword: string, start: number): Draft<Instruction> {
  instruction.predicate = keyword;
  instruction.text = r.written(start, r.previousEnd);
  return instruction;
}

function readLandingPad(r: Reader): Draft<Instruction> {
  const instruction = draftInstruction('landingpad', readType(r), NONE, 0);
  const clauses = r.acceptWord('cleanup') ? ['cleanup'] : [];
  while (r.word.text === 'catch' || r.word.text === 'filter') {
    const { start } = r;
    r.next();
    readConstant(r);
    clauses.push(r.written(start, r.previousEnd));
  }
  instruction.text = clauses.join(' ');
  return instruction;
}

/** The first operand of a funclet instruction is its pad, and it has `indices` if its last label is for unwinding. */
export function readExceptionInstruction(r: Reader): Draft<Instruction> {
  const { start } = r;
  const keyword = r.takeWord();
  if (keyword === 'landingpad') return readLandingPad(r);
  const returns = keyword.endsWith('ret');
  r.expectWord(returns ? 'from' : 'within');
  const pad = readValue(r, TOKEN);
  const instruction = draftInstruction('other', returns ? VOID : TOKEN, [pad], 0);
  if (!returns) r.expect('[');
  if (keyword.endsWith('pad')) instruction.operands = [pad, ...r.list(']', readOperand)];
  else if (keyword === 'catchret') {
    r.expectWord('to');
    instruction.labels = [readLabel(r)];
  } else {
    const labels = returns ? [] : r.list(']', readLabel);
    r.expectWord('unwind');
    if (r.acceptWord('to')) r.expectWord('caller');
    else {
      labels.push(readLabel(r));
      instruction.indices = [1];
    }
    instruction.labels = labels;
  }
  return asUnmodelled(r, instruction, keyword, start);
}
