// Instructions that allocate or access memory.
import { type Draft, FLOAT_UPDATES, INTEGER_UPDATES } from '../instructions.ts';
import { Flag, type Instruction } from '../ir.ts';
import { pointerType } from '../types.ts';
import { readAlignment } from './read-attributes.ts';
import { readFlags } from './read-parts.ts';
import { intern, readAddressSpace, readType } from './read-type.ts';
import { readNextOperand, readOperand } from './read-value.ts';
import type { Reader } from './reader.ts';

/** Reads what follows the opcode and the flags into `instruction`. */
export function readMemoryInstruction(r: Reader, instruction: Draft<Instruction>): void {
  const { opcode } = instruction;
  if (opcode === 'alloca') return readAlloca(r, instruction);
  let orderings = opcode === 'cmpxchg' ? 2 : 1;
  if (opcode === 'load' || opcode === 'store') {
    if (!r.acceptWord('atomic')) orderings = 0;
    else instruction.flags |= readFlags(r, Flag.volatile | Flag.elementwise);
  }
  if (opcode === 'load') {
    instruction.type = readType(r);
    instruction.operands = [readNextOperand(r)];
  } else if (opcode === 'cmpxchg') instruction.operands = [readOperand(r), readNextOperand(r), readNextOperand(r)];
  else if (opcode !== 'fence') {
    if (opcode === 'atomicrmw') instruction.predicate = readUpdate(r);
    instruction.operands = [readOperand(r), readNextOperand(r)];
  }
  if (orderings > 0) instruction.ordering = readOrdering(r, orderings);
  if (opcode !== 'fence' && r.continues()) {
    r.expectWord('align');
    instruction.align = readAlignment(r);
  }
}

function readUpdate(r: Reader): string {
  const { text } = r.word;
  if (text !== 'xchg' && !INTEGER_UPDATES.includes(text) && !FLOAT_UPDATES.includes(text))
    r.expected("an operation of 'atomicrmw'");
  return r.takeWord();
}

function readOrdering(r: Reader, count: number): string {
  const parts: string[] = [];
  if (r.acceptWord('syncscope')) {
    r.expect('(');
    parts.push(`syncscope(${r.takeQuoted()})`);
    r.expect(')');
  }
  for (let index = 0; index < count; index++) {
    if (r.word.role !== 'ordering') r.expected('an atomic ordering');
    parts.push(r.takeWord());
  }
  return parts.join(' ');
}

function readAlloca(r: Reader, instruction: Draft<Instruction>): void {
  const markers = ['inalloca', 'swifterror'].filter((marker) => r.acceptWord(marker));
  if (markers.length > 0) instruction.text = markers.join(' ');
  const allocated = readType(r);
  instruction.elementType = allocated;
  let space = 0;
  while (r.continues()) {
    if (r.acceptWord('align')) instruction.align = readAlignment(r);
    else if (r.word.text === 'addrspace') space = readAddressSpace(r, 0);
    else if (instruction.operands.length === 0) instruction.operands = [readOperand(r)];
    else r.expected("'align' or 'addrspace'");
  }
  // The text does not give the type of the result, so a pointer type anywhere else in the code decides.
  r.typedPointers ??= r.source.includes('*') && /^[^;"\n]*[\w>\])}]\*/m.test(r.source);
  instruction.type = r.typedPointers ? intern(r, pointerType(space, allocated)) : pointerType(space);
}
