// Instructions that compute or branch, and the constant expressions that look like them.
import { draftInstruction, FLOAT_PREDICATES, INTEGER_PREDICATES, resultTypeOf, type Draft } from '../instructions.ts';
import { NONE, type Instruction, type Metadata, type Opcode, type Operand } from '../ir.ts';
import { intType, VOID } from '../types.ts';
import { readCall, readExceptionInstruction, readLabel } from './read-call.ts';
import { readMemoryInstruction } from './read-memory.ts';
import { intern, readAnyType, readType } from './read-type.ts';
import { readAttachment, readConstant, readOperand, readValue } from './read-value.ts';
import type { Reader } from './reader.ts';

export function readFlags(r: Reader, allowed: number): number {
  let flags = 0;
  for (; (r.word.flag & allowed) !== 0; r.next()) flags |= r.word.flag;
  return flags;
}

/** From the opcode to the last attachment. */
export function readInstruction(r: Reader): Draft<Instruction> {
  const instruction = readOperation(r);
  if (r.accept(',') || r.kind === 'metadata') {
    let metadata: Map<string, Metadata> | undefined;
    do metadata = readAttachment(r, metadata);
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

export function readNextOperand(r: Reader): Operand {
  r.expect(',');
  return readOperand(r);
}

function withResultType(r: Reader, instruction: Draft<Instruction>, start: number): Draft<Instruction> {
  const type = resultTypeOf(instruction);
  if (!type) {
    const { elementType } = instruction;
    if (elementType?.kind === 'struct' && r.undefinedTypes.has(elementType.name!)) {
      r.fail(`type ${elementType.text} must be defined before this point`, start);
    }
    r.fail(`the operands or indices of this '${instruction.opcode}' do not fit its types`, start);
  }
  instruction.type = type.kind === 'vector' ? intern(r, type) : type;
  return instruction;
}

function readPredicate(r: Reader, instruction: Draft<Instruction>): void {
  const predicates = instruction.opcode === 'icmp' ? INTEGER_PREDICATES : FLOAT_PREDICATES;
  if (!predicates.includes(r.word.text)) r.expected(`a predicate of '${instruction.opcode}'`);
  instruction.predicate = r.takeWord();
}

function readIndices(r: Reader): number[] {
  const indices: number[] = [];
  r.expect(',');
  do indices.push(r.takeCount('an index', 2 ** 32 - 1));
  while (r.continues());
  return indices;
}

function readPhi(r: Reader, instruction: Draft<Instruction>): void {
  const type = (instruction.type = readType(r));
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

const CONSTANT_OPERANDS: Readonly<Record<string, number>> = { binary: 2, compare: 2, extractelement: 2, ternary: 3, cast: 1 };

export function readConstantExpression(r: Reader): Instruction {
  const { form, text, allowedFlags } = r.word;
  const { start } = r;
  const count = text === 'insertvalue' ? 2 : text === 'extractvalue' || text === 'fneg' ? 1 : CONSTANT_OPERANDS[form!];
  if (count === undefined && form !== 'getelementptr') r.expected('a value');
  r.next();
  const operands: Operand[] = [];
  const instruction = draftInstruction(text as Opcode, VOID, operands, readFlags(r, allowedFlags));
  instruction.line = r.line;
  instruction.column = start - r.lineStart + 1;
  if (form === 'compare') readPredicate(r, instruction);
  if (form === 'getelementptr' && r.acceptWord('inrange')) {
    const open = r.start;
    r.expect('(');
    r.list(')', () => r.expect('integer'));
    instruction.text = `inrange${r.written(open, r.previousEnd)}`;
  }
  r.expect('(');
  if (form === 'getelementptr') {
    instruction.elementType = readType(r);
    do {
      r.expect(',');
      if (r.acceptWord('inrange')) instruction.text = `inrange ${operands.length}`;
      operands.push(readConstant(r));
    } while (r.at(','));
  } else {
    for (operands.push(readConstant(r)); operands.length < count; operands.push(readConstant(r))) r.expect(',');
  }
  if (form === 'aggregate') instruction.indices = readIndices(r);
  if (form === 'cast') {
    r.expectWord('to');
    instruction.type = readType(r);
  }
  r.expect(')');
  return withResultType(r, instruction, start);
}
