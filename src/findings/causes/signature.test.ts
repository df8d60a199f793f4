import test from 'ava';
import { parseProgram } from '../../compare/program.ts';
import { signatureOf } from './signature.ts';

const program = (body) => parseProgram(`define void @f(i8 %x, i8 %y, <2 x i8> %v, ptr %p) {\n${body}\nret void\n}`, 'f.ll');
const signature = async (before, after) =>
  signatureOf('slp', { kind: 'miscompile', reason: '', before: await program(before), after: await program(after) });

const STORED = 'store i8 %a, ptr %p\nstore i8 %b, ptr %p';
const COMPARED = '%c = icmp eq i8 %a, %b\n%d = and i1 %c, %c';

test('an operation that becomes a lane of another is one fault, whatever uses it', async (t) => {
  const lanes = (other, use) => signature(`%a = add i8 %x, 0\n%b = ${other} i8 %x, %y\n${use}`, `%w = ${other} <2 x i8> %v, %v`);
  t.is(await lanes('and', STORED), await lanes('and', COMPARED));
  t.not(await lanes('and', STORED), await lanes('mul', STORED));
});

test("so is an attribute on any intrinsic's argument, but not one on its result", async (t) => {
  const calling = (name, result, argument) => signature(`%a = call ${result} i8 @llvm.${name}.i8(i8 ${argument} %x)`, '');
  const range = 'range(i8 1, 8)';
  t.is(await calling('ctpop', '', range), await calling('bitreverse', '', range));
  t.not(await calling('ctpop', range, ''), await calling('bitreverse', range, ''));
});

test('otherwise every operation counts', async (t) => {
  const folded = (use) => signature(`%a = add i8 %x, 0\n%b = and i8 %x, %y\n${use}`, '%w = and i8 %x, %x');
  t.not(await folded(STORED), await folded(COMPARED));
});
