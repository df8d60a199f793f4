import { readFileSync } from 'node:fs';
import test from 'ava';
import { parseProgram } from '../../compare/program.ts';
import { optPass } from '../../passes/toolchain/opt.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { soundnessOf } from '../subjects/soundness.ts';
import { causeOf } from './cause.ts';

const testWithOpt = await testWithLlvm();

const OPTIONS = { inputs: 256 };
const program = (body) => parseProgram(`define i8 @f(i8 %x, i8 %y, ptr %p) {\n${body.replaceAll('; ', '\n')}\n}`, 'f.ll');

async function signature(before, after, knownClass) {
  const failure = { kind: 'miscompile', reason: '', before: await program(before), after: await program(after), knownClass };
  return (await causeOf({ name: 'pass' }, failure, OPTIONS)).signature;
}

test('what only uses the result of a rewrite does not count', async (t) => {
  const folded = (use) => signature(`%a = mul i8 %x, 3; ${use}`, `%a = shl i8 %x, 3; ${use}`);
  t.is(await folded('ret i8 %a'), 'pass: miscompile: mul => shl');
  t.is(await folded('%b = xor i8 %a, %y; store i8 %b, ptr %p; ret i8 0'), 'pass: miscompile: mul => shl');
});

test('mirror images are one rewrite, and another result makes another', async (t) => {
  const folded = (name, result) =>
    signature(`%a = call i8 @llvm.${name}.i8(i8 %x, i8 1); ret i8 %a`, `%a = ${result} i8 %x, 7; ret i8 %a`);
  t.is(await folded('smin', 'and'), await folded('umax', 'or'));
  t.not(await folded('smin', 'and'), await folded('smin', 'xor'));
});

test('a wrong flag is one fault, whatever operation has it', async (t) => {
  const thawed = (operation) =>
    signature(
      `%a = ${operation} i8 %x, 3; %b = freeze i8 %a; ret i8 %b`,
      `%c = freeze i8 %x; %b = ${operation} nsw i8 %c, 3; ret i8 %b`,
    );
  t.is(await thawed('add'), 'pass: miscompile: wrong nsw with freeze');
  t.is(await thawed('mul'), await thawed('add'));
});

test('so is an attribute that stays on an argument when another takes its place', async (t) => {
  const call = (operand) => `%b = call i8 @llvm.ctpop.i8(i8 range(i8 0, 16) ${operand}); ret i8 %b`;
  const skipped = (inner) => signature(`%a = call i8 ${inner}; ${call('%a')}`, call('%x'));
  t.is(await skipped('@llvm.bitreverse.i8(i8 %x)'), 'pass: miscompile: wrong restriction on an argument with call');
  t.is(await skipped('@llvm.fshl.i8(i8 %x, i8 %x, i8 %y)'), await skipped('@llvm.bitreverse.i8(i8 %x)'));
});

test('a known class is a cause', async (t) => {
  t.is(await signature('%a = add i8 %x, undef; ret i8 %a', 'ret i8 poison', 'undef constant'), 'pass: undef constant');
});

testWithOpt('the right rewrites of InstCombine around a wrong one do not count', async (t, llvm) => {
  const pass = await optPass(llvm, { passes: 'instcombine' });
  const text = readFileSync('corpus/opt/ctlz-to-cttz-odd-width.ll', 'utf8');
  const padded = text.replace(/ret (\S+) (\S+)/, '%twice = mul $1 $2, 2\n  ret $1 %twice');
  const programs = await Promise.all([text, padded].map((each) => parseProgram(each, 'f.ll')));
  const examinations = await soundnessOf(pass).examine(programs, OPTIONS);
  const [plain, other] = await Promise.all(examinations.map(({ failure }) => causeOf(pass, failure, OPTIONS)));
  t.regex(plain.signature, /^instcombine: miscompile: .*xor/);
  t.is(other.signature, plain.signature);
});
