// Constant expressions, which look like instructions with their operands in parentheses.
import { draftInstruction } from '../instructions.ts';
import type { Instruction, Opcode, Operand } from '../ir.ts';
import { VOID } from '../types.ts';
import { readFlags, readIndices, readPredicate, withResultType } from './read-parts.ts';
import { readType } from './read-type.ts';
import type { Reader } from './reader.ts';

/** Of the forms that only some opcodes may have in a constant. */
const OPERANDS_BY_OPCODE = new Map([
  ['insertvalue', 2],
  ['extractvalue', 1],
  ['fneg', 1],
]);
const CONSTANT_OPERANDS: Readonly<Record<string, number>> = { binary: 2, compare: 2, extractelement: 2, ternary: 3, cast: 1 };

/** Constants and expressions contain each other, so the reader of constants is handed in. */
export function readConstantExpression(r: Reader, readConstant: (r: Reader) => Operand): Instruction {
  const { form, text, allowedFlags } = r.word;
  const { start } = r;
  const count = OPERANDS_BY_OPCODE.get(text) ?? CONSTANT_OPERANDS[form!];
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
