import test from 'ava';
import { constantBits, intConstant } from '../llvm/edit.ts';
import { printModule } from '../llvm/syntax/print.ts';
import { verified } from '../llvm/testing.ts';
import { functionPass, peepholePass } from './function-pass.ts';

const times = (factor) => verified(`define i8 @f(i8 %x) {\n  %y = mul i8 %x, ${factor}\n  ret i8 %y\n}`);

test('a peephole replaces the instructions that it matches, and leaves the input as it is', async (t) => {
  const pass = peepholePass('double', ({ opcode, operands, type }, editor) =>
    opcode === 'mul' && constantBits(operands[1]) === 2n ? editor.emit('shl', [operands[0], intConstant(type, 1)]) : undefined,
  );
  const input = times(2);
  const [doubled, tripled] = await pass.run([input, times(3)]);
  t.is(printModule(doubled.after), 'define i8 @f(i8 %x) {\n  %y.1 = shl i8 %x, 1\n  ret i8 %y.1\n}\n');
  t.is(tripled.kind, 'unchanged');
  t.is(printModule(input), printModule(times(2)));
});

test('a rewrite that throws has crashed, and one that drops an operand has made invalid output', async (t) => {
  const throwing = functionPass('throwing', () => {
    throw new Error('no match');
  });
  t.deepEqual(await throwing.run([times(2)]), [{ kind: 'crashed', message: 'no match' }]);
  const dropping = peepholePass('dropping', ({ opcode, operands }, editor) =>
    opcode === 'mul' ? editor.emit('add', [operands[0]]) : undefined,
  );
  const [outcome] = await dropping.run([times(2)]);
  t.like(outcome, { kind: 'invalid', message: "'add' %y.1 in @f has 1 operands, not 2" });
});
