// Instructions that compute or branch.
import { draftInstruction, type Draft } from '../instructions.ts';
import { FAST_MATH, Flag, NONE, type Instruction, type Metadata, type Opcode, type Operand } from '../ir.ts';
import { intType, VOID } from '../types.ts';
import { readCall, readExceptionInstruction, readLabel } from './read-call.ts';
import { readMemoryInstruction } from './read-memory.ts';
import { readFlags, readIndices, readPredicate, withResultType } from './read-parts.ts';
import { readAnyType, readType } from './read-type.ts';
import { readAttachment, readConstant, readNextOperand, readOperand, readValue } from './read-value.ts';
import type { Reader } from './reader.ts';
import { NEW_SYNTAX_SINCE, LATEST_SYNTAX_SINCE } from '../releases.ts';
import { printFlags } from './print-value.ts';

/** From the opcode to the last attachment. */
export function readInstruction(r: Reader): Draft<Instruction> {
  const instruction = readOperation(r);
  if (r.accept(',') || r.kind === 'metadata') {
    let metadata: Map<string, Metadata> | undefined;
    do metadata = readAttachment(r, metadata, instruction);
    while (r.accept(','));
    instruction.metadata = metadata;
  }
  return instruction;
}

function readOperation(r: Reader): Draft<Instruction> {
  const { form, text, allowedFlags } = r.word;
  const { start } = r;
  if (form === undefined) r.expected('an instruction');
  if (form === 'call') return readCall(r);
  if (form === 'exception') return readExceptionInstruction(r);
  r.next();
  const instruction = draftInstruction(text as Opcode, VOID, NONE, readFlags(r, allowedFlags));
  switch (form) {
    case 'binary':
    case 'compare': {
      if (form === 'compare') readPredicate(r, instruction);
      const type = readType(r);
      const left = readValue(r, type);
      r.expect(',');
      instruction.operands = [left, readValue(r, type)];
      if (form === 'compare' && type.kind === 'vector') break;
      instruction.type = form === 'binary' ? type : intType(1);
      return instruction;
    }
    case 'ternary':
      instruction.operands = [readOperand(r), readNextOperand(r), readNextOperand(r)];
      break;
    case 'ret': {
      const type = readAnyType(r);
      if (type !== VOID) instruction.operands = [readValue(r, type)];
      return instruction;
    }
    case 'cast':
    case 'va_arg':
      if (instruction.flags & FAST_MATH && text.endsWith('itofp'))
        r.before(NEW_SYNTAX_SINCE, start, text + printFlags(instruction.flags & ~FAST_MATH));
      if (instruction.flags & Flag.nonnull) r.before(LATEST_SYNTAX_SINCE, start, text);
      instruction.operands = [readOperand(r)];
      if (form === 'cast') r.expectWord('to');
      else r.expect(',');
      instruction.type = readType(r);
      return instruction;
    case 'getelementptr': {
      instruction.elementType = readType(r);
      const operands = [readNextOperand(r)];
      while (r.continues()) operands.push(readOperand(r));
      instruction.operands = operands.slice();
      break;
    }
    case 'memory':
      readMemoryInstruction(r, instruction);
      break;
    case 'branch':
      readBranch(r, instruction);
      return instruction;
    case 'phi':
      readPhi(r, instruction);
      return instruction;
    case 'unary':
      instruction.operands = [readOperand(r)];
      break;
    case 'extractelement':
      instruction.operands = [readOperand(r), readNextOperand(r)];
      break;
    case 'aggregate':
      instruction.operands = text === 'insertvalue' ? [readOperand(r), readNextOperand(r)] : [readOperand(r)];
      instruction.indices = readIndices(r);
  }
  return withResultType(r, instruction, start);
}

function readPhi(r: Reader, instruction: Draft<Instruction>): void {
  const type = readType(r);
  instruction.type = type;
  const operands: Operand[] = [];
  const labels: string[] = [];
  for (let more = r.at('['); more; more = r.continues()) {
    r.expect('[');
    operands.push(readValue(r, type));
    r.expect(',');
    labels.push(r.takeName('local'));
    r.expect(']');
  }
  // A grown array has spare room, and its copy has none.
  instruction.operands = operands.slice();
  instruction.labels = labels.slice();
}

function readBranch(r: Reader, instruction: Draft<Instruction>): void {
  if (instruction.opcode === 'unreachable') return;
  if (instruction.opcode === 'br' && r.word.text === 'label') {
    instruction.labels = [readLabel(r)];
    return;
  }
  const operands = [readOperand(r)];
  instruction.operands = operands;
  r.expect(',');
  if (instruction.opcode === 'indirectbr') {
    r.expect('[');
    instruction.labels = r.list(']', readLabel);
    return;
  }
  const first = readLabel(r);
  if (instruction.opcode === 'br') {
    r.expect(',');
    instruction.labels = [first, readLabel(r)];
    return;
  }
  const labels = [first];
  for (r.expect('['); !r.accept(']'); labels.push(readLabel(r))) {
    operands.push(readConstant(r));
    r.expect(',');
  }
  instruction.labels = labels;
}
