import test from 'ava';
import { comparePrograms } from '../../compare/pairs.ts';
import { parseProgram } from '../../compare/program.ts';
import { TRUE } from '../../core/language/constant.ts';
import { Witness } from '../../core/language/witness.ts';
import { Judge } from './judge.ts';
import { classify } from './known-class.ts';
import { decide } from '../decide.ts';
import { examine, testComparisons } from '../search/examine.ts';

async function check(before, after) {
  const program = (lines) => parseProgram(`define { float, float } @f(float %x) {\n${lines.join('\n')}\n${RETURN}}`, 'f.ll');
  return testComparisons(comparePrograms(await program(before), await program(after)))[0];
}

const RETURN = `%one = insertvalue { float, float } poison, float %a, 0
  %both = insertvalue { float, float } %one, float %b, 1
  ret { float, float } %both
`;
const root = (name) => `%${name} = call float @llvm.sqrt.f32(float %x)`;
const copy = (name, from) => `%${name} = bitcast float %${from} to float`;

test('an operation that is done twice differs only in its NaN bits', async (t) => {
  t.like(await check([root('a'), copy('b', 'a')], [root('a'), root('b')]), { verdict: 'incorrect', knownClass: 'NaN bits' });
});

test('a NaN that the source only copies must keep its bits', async (t) => {
  const result = await check([copy('a', 'x'), copy('b', 'x')], [copy('a', 'x'), '%b = fmul float %x, 1.0']);
  t.like(result, { verdict: 'incorrect', knownClass: undefined });
});

test('a number in place of a NaN is of no known class', async (t) => {
  const result = await check([root('a'), copy('b', 'a')], [root('a'), '%b = call float @llvm.maxnum.f32(float %a, float -1.0)']);
  t.like(result, { verdict: 'incorrect', knownClass: undefined });
});

async function comparisonsOf(header, ...bodies) {
  const program = (body) => parseProgram(`define ${header} {\n${body.replaceAll('; ', '\n')}\n}`, 'f.ll');
  return comparePrograms(...(await Promise.all(bodies.map(program))));
}

async function classOf(header, before, after) {
  const [{ verdict, knownClass }] = testComparisons(await comparisonsOf(header, before, after));
  return verdict === 'incorrect' ? (knownClass ?? 'none') : verdict;
}

test('a copy that spreads poison hides no other fault', async (t) => {
  const header = 'i8 @f(ptr %p, ptr %q, i8 %x)';
  const before = 'call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 8, i1 false); ret i8 %x';
  const byValue = '%v = load i64, ptr %q, align 1; store i64 %v, ptr %p, align 1';
  t.is(await classOf(header, before, `${byValue}; ret i8 %x`), 'copy spreads poison');
  t.is(await classOf(header, before, `${byValue}; %r = add nsw i8 %x, 1; %s = sub i8 %r, 1; ret i8 %s`), 'none');
});

test('a load that is widened over poison is of no known class', async (t) => {
  const before = '%a = load i8, ptr %p; ret i8 %a';
  const after = '%w = load i16, ptr %p, align 1; %a = trunc i16 %w to i8; ret i8 %a';
  t.is(await classOf('i8 @f(ptr dereferenceable(2) %p)', before, after), 'none');
  const storing = [before, after].map((body) => `store i8 0, ptr %q; ${body}`);
  t.is(await classOf('i8 @f(ptr dereferenceable(2) %p, ptr %q)', ...storing), 'none');
});

test('undef that becomes poison hides no other fault', async (t) => {
  const lanes = (first, second) => `%s = alloca i8; ret <2 x i8> <i8 ${first}, i8 ${second}>`;
  t.is(await classOf('<2 x i8> @f()', lanes('undef', 1), lanes('poison', 1)), 'undef to poison');
  t.is(await classOf('<2 x i8> @f()', lanes('undef', 1), lanes('poison', 2)), 'none');
});

test('only the sign of a zero next to nsz is put down to it', async (t) => {
  const header = 'float @f(float %x, float %y)';
  const chosen = (flag, added) =>
    `%c = fcmp ${flag} olt float %x, %y; %s = select i1 %c, float %x, float %y; %r = fadd float %s, ${added}; ret float %r`;
  const negated =
    '%a = fmul float %x, %y; %n = fneg nsz float %a; %c = fcmp oeq float %n, 7.0; %r = select i1 %c, float 1.0, float %a; ret float %r';
  t.is(await classOf(header, negated, negated.replace('fmul', 'fmul nsz')), 'signed zero');
  t.is(await classOf(header, negated, negated.replace('fmul', 'fadd nsz')), 'none');
  t.is(await classOf(header, chosen('nsz', '0.0'), chosen('nsz', '-0.0')), 'none');
});

test('a zero that an added nsz operation changes is put down to it', async (t) => {
  const pair = (first) =>
    `%a = fadd nsz float %x, 0.5; %z = fadd nsz float %x, 0.0; %r = select i1 %c, float ${first}, float %a; ret float %r`;
  t.is(await classOf('float @f(float nofpclass(nan) %x, i1 %c)', pair('%x'), pair('%z')), 'signed zero');
});

test('a known fault keeps its class when a sequence of calls meets it on behalf of another function', async (t) => {
  const module = (copying, looking) =>
    parseProgram(
      `@g = internal global i8 0
      define i1 @copy(ptr %p, ptr %q) {\n${copying}\n%r = icmp eq ptr %p, @g\nret i1 %r\n}
      define void @look(ptr %p) {\n%r = icmp ${looking} ptr %p, @g\nret void\n}`,
      'f.ll',
    );
  const before = await module('call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 2, i1 false)', 'eq');
  const after = await module('%v = load i16, ptr %q, align 1\nstore i16 %v, ptr %p, align 1', 'ne');
  const classes = testComparisons(comparePrograms(before, after)).map(({ knownClass }) => knownClass);
  t.deepEqual(classes, ['copy spreads poison', 'copy spreads poison']);
});

test('the first look gives no class to a fault that outlasts every pardon', async (t) => {
  const pair = await comparisonsOf('float @f(float %x)', '%r = fadd nsz float %x, 1.0; ret float 1.0', 'ret float 2.0');
  t.like(examine(pair, { prove: false })[0].result, { verdict: 'incorrect', knownClass: undefined });
});

test('a whole check goes on past a known fault, to one that only the solver finds', async (t) => {
  const rare = '%h = lshr i64 %x, 23; %m = xor i64 %x, %h; %n = add i64 %m, %x; %c = icmp eq i64 %n, 163971051008348395';
  const source = 'ret <2 x i1> <i1 undef, i1 false>';
  const check = async (target) =>
    (await decide(await comparisonsOf('<2 x i1> @f(i64 noundef %x)', source, target), { proofSeconds: 10 }))[0];
  const wrong = await check(`${rare}; %r = insertelement <2 x i1> poison, i1 %c, i32 1; ret <2 x i1> %r`);
  t.like(wrong, { verdict: 'incorrect', knownClass: undefined });
  t.like(await check('ret <2 x i1> <i1 poison, i1 false>'), { verdict: 'incorrect', knownClass: 'undef to poison' });
});

test('a fault that needs an undef argument is of that class, and one that does not is of none', async (t) => {
  const check = async (target) =>
    (
      await decide(await comparisonsOf('i8 @f(i8 %x)', '%r = mul i8 %x, 2; ret i8 %r', `%r = ${target}; ret i8 %r`), {
        undefInputs: true,
      })
    )[0];
  t.like(await check('add i8 %x, %x'), { verdict: 'incorrect', knownClass: 'undef input' });
  t.like(await check('add i8 %x, 2'), { verdict: 'incorrect', knownClass: undefined });
});

test('a pointer that is replaced by an equal one differs only in provenance', async (t) => {
  const chosen = '%c = icmp eq ptr %p, %q; %r = select i1 %c, ptr %p, ptr %q; ret ptr %r';
  t.is(await classOf('ptr @f(ptr %p, ptr %q)', chosen, 'ret ptr %q'), 'provenance');
  t.is(await classOf('ptr @f(ptr %p, ptr %q)', chosen, 'ret ptr %p'), 'none');
});

test('a fault gets a class only if the judge clears it under the pardon, and no pardon is in force already', (t) => {
  const classWhenPardoned = (kind, options = {}) => {
    const build = (b, setting) => b.trapIf(TRUE, { kind: setting.pardons('NaN bits') ? kind : 'fault', reason: 'planted' });
    return classify(new Judge({ name: 'f', pardons: ['NaN bits'], build }, options), new Witness()).knownClass;
  };
  t.is(classWhenPardoned('discard'), 'NaN bits');
  t.is(classWhenPardoned('limit'), undefined);
  t.is(classWhenPardoned('discard', { pardoned: ['provenance'] }), undefined);
});

test('where null is valid, a null argument serves for the constant, unless it is based on an object', async (t) => {
  for (const [type, attribute] of [
    ['ptr', 'null_pointer_is_valid'],
    ['ptr addrspace(3)', ''],
  ]) {
    const chosen = `%c = icmp ne ${type} %p, null; %q = select i1 %c, ${type} %p, ${type} null; store i8 1, ${type} %q; ret void`;
    t.is(await classOf(`void @f(${type} %p) ${attribute}`, chosen, `store i8 1, ${type} %p; ret void`), 'provenance');
  }
});
