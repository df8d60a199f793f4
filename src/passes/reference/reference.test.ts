// What each revision makes of the inputs that tell it from its neighbours. The fuzzer's properties test their soundness.
import test from 'ava';
import { printInstruction } from '../../llvm/syntax/print.ts';
import { verified } from '../../llvm/testing.ts';
import { REFERENCE_PASSES } from './index.ts';

/** `body` has its instructions between semicolons, and `%g` is returned. So has the result, or it is the kind of outcome. */
async function rewritten(name, body, { type = 'ptr', header = '' } = {}) {
  const text = `${header}\ndefine ${type} @f(ptr %p, i64 %x, i64 %y, i8 %n, i1 %c) {\nentry:\n${body.replaceAll('; ', '\n')}\nret ${type} %g\n}`;
  const [outcome] = await REFERENCE_PASSES.find((pass) => pass.name === name).run([verified(text)]);
  if (outcome.kind !== 'changed') return outcome.kind;
  const instructions = outcome.after.functions
    .get('f')
    .blocks.flatMap((block) => block.instructions)
    .slice(0, -1);
  return instructions.map(printInstruction).join('; ');
}

const AT_I = '%g = getelementptr i8, ptr %p, i64 %i';

test('xor-or-draft ors in a bit that its base has set, and xor-or-safe does not', async (t) => {
  const body = `%a = and i64 %x, 12; %b = xor i64 %a, 1; %h = getelementptr i8, ptr %p, i64 %b; %i = xor i64 %a, 2; ${AT_I}`;
  t.regex(await rewritten('xor-or-draft', body), /%i = or disjoint i64 %b, 3/);
  t.is(await rewritten('xor-or-safe', body), 'unchanged');
});

test('xor-or-merged puts its copy between two phis, and xor-or-safe after them', async (t) => {
  const body =
    'br label %next; next:; %a = phi i64 [ 0, %entry ]; %z = phi i64 [ 0, %entry ]; %i = xor i64 %a, 3; %b = xor i64 %a, 1; ' +
    `%h = getelementptr i8, ptr %p, i64 %b; ${AT_I}`;
  t.is(await rewritten('xor-or-merged', body), 'invalid');
  t.regex(
    await rewritten('xor-or-safe', body),
    /%z = .*; %base = xor i64 %a, 1; %i = or disjoint i64 %base, 2; %b = or disjoint i64 %base, 0/,
  );
});

test('split-gep-safe leaves alone the indices that LLVM gets wrong', async (t) => {
  const indices = [
    '%i = add i8 %n, 1; %g = getelementptr inbounds i8, ptr %p, i8 %i',
    '%s = add nsw i64 %x, 1; %i = trunc i64 %s to i8; %g = getelementptr i8, ptr %p, i8 %i',
    `%s = sub nuw nsw i8 %n, 1; %w = sext i8 %s to i16; %i = zext i16 %w to i64; ${AT_I}`,
  ];
  for (const body of indices) t.is(await rewritten('split-gep-safe', body), 'unchanged', body);
  t.regex(await rewritten('split-gep-safe', '%i = sub nsw i8 %n, -128; %g = getelementptr i8, ptr %p, i8 %i'), /, i64 128$/);
});

test('split-gep-safe keeps inbounds only where every step moves up', async (t) => {
  const flagsAfter = async (index, flags = 'inbounds') =>
    /%g = getelementptr(.*) i8, ptr %g\.1, i64 12$/.exec(
      await rewritten('split-gep-safe', `${index}; %g = getelementptr ${flags} i32, ptr %p, i64 %i`),
    )[1];
  t.is(await flagsAfter('%i = add nsw i64 %x, 3'), '');
  t.is(await flagsAfter('%a = lshr i64 %x, 1; %i = add i64 %a, 3'), '');
  t.is(await flagsAfter('%a = and i64 %x, 255; %i = add i64 %a, 3'), ' inbounds');
  t.is(await flagsAfter('%i = or disjoint i64 %x, 3', 'inbounds nuw'), ' inbounds nuw');
});

test('each xor-bits revision has its own fault', async (t) => {
  const revisions = ['draft', 'merged', 'reland', 'safe'];
  const showing = async (body, fault) => {
    const outputs = await Promise.all(revisions.map((revision) => rewritten(`xor-bits-${revision}`, body)));
    return revisions.filter((_, index) => fault.test(outputs[index]));
  };
  t.deepEqual(await showing(`%s = add i64 %x, 4; %i = xor i64 %s, 4; ${AT_I}`, /xor i64 %x, 4/), ['draft']);
  t.deepEqual(await showing(`%i = xor i64 1, 5; ${AT_I}`, /xor i64 1, 5/), ['merged']);
  const widened = `%a = shl i8 %n, 1; %s = xor i8 %a, -127; %i = zext nneg i8 %s to i64; ${AT_I}`;
  t.deepEqual(await showing(widened, /zext nneg i8 %a/), ['draft', 'merged', 'reland']);
  t.deepEqual(await showing(widened, /zext i8 %a.*xor i64 \S+, 128.*, i64 1$/), ['safe']);
});

test('gep-merge adds indices that simplify, at the index width, if the types agree', async (t) => {
  const merged = (inner, outer) =>
    rewritten('gep-merge', `%d = sub i64 %y, %x; %b = getelementptr ${inner}; %g = getelementptr ${outer}`);
  t.is(
    await merged('inbounds i8, ptr %p, i64 %x', 'inbounds i8, ptr %b, i64 %d'),
    '%g = getelementptr inbounds i8, ptr %p, i64 %y',
  );
  t.regex(await merged('inbounds i8, ptr %p, i8 127', 'i8, ptr %b, i8 1'), /%g = getelementptr i8, ptr %p, i64 128$/);
  t.regex(
    await merged('{ [2 x i8] }, ptr %p, i64 %x, i32 0', '[2 x i8], ptr %b, i64 0, i64 %y'),
    /ptr %p, i64 %x, i32 0, i64 %y$/,
  );
  t.is(await merged('i8, ptr %p, i64 1', 'i32, ptr %b, i64 1'), 'unchanged');
  t.is(await merged('i8, ptr %p, i64 %x', 'i8, ptr %b, i64 %y'), 'unchanged');
});

test('gep-swap moves the invariant index inwards, and the revisions differ in the flags', async (t) => {
  const loop = (invariant) =>
    '%k = zext i8 %n to i64; br label %loop; loop:; %i = phi i64 [ 1, %entry ], [ %j, %loop ]; ' +
    `%b = getelementptr inbounds i8, ptr %p, i64 %i; %g = getelementptr inbounds i16, ptr %b, i64 ${invariant}; ` +
    '%j = add nsw i64 %i, 1; br i1 %c, label %loop, label %exit; exit:';
  t.regex(
    await rewritten('gep-swap-keep-flags', loop('%x')),
    /inbounds i16, ptr %p, i64 %x; %g = getelementptr inbounds i8, ptr %b, i64 %i/,
  );
  t.regex(
    await rewritten('gep-swap-nonneg', loop('%x')),
    /getelementptr i16, ptr %p, i64 %x; %g = getelementptr i8, ptr %b, i64 %i/,
  );
  t.regex(await rewritten('gep-swap-nonneg', loop('%k')), /inbounds i16, ptr %p, i64 %k; %g = getelementptr inbounds i8/);
  t.is(await rewritten('gep-swap-nonneg', loop('%i')), 'unchanged');
});

test('gep-swap turns an inner vector GEP into a scalar one', async (t) => {
  const body =
    'br label %loop; loop:; %i = load <2 x i64>, ptr %p; %b = getelementptr i8, ptr %p, <2 x i64> %i; ' +
    '%g = getelementptr i8, <2 x ptr> %b, i64 %x; br i1 %c, label %loop, label %exit; exit:';
  t.regex(
    await rewritten('gep-swap-nonneg', body, { type: '<2 x ptr>' }),
    /ptr %p, i64 %x; %g = getelementptr i8, ptr %b, <2 x i64> %i/,
  );
});

test('addlike-no-carry fires only where the target needs no carry chain, or on the sign bit', async (t) => {
  const fires = async (name, type, operation, triple = 'aarch64') => {
    const body = `%v = load ${type}, ptr %p; %o = ${operation.replace('T', type)}; %g = add ${type} %o, %v`;
    return (await rewritten(name, body, { type, header: `target triple = "${triple}"` })) !== 'unchanged';
  };
  const OR = 'or disjoint T %v, 1';
  t.true(await fires('addlike-always', 'i128', OR));
  t.false(await fires('addlike-always', 'i128', 'or T %v, 1'));
  t.true(await fires('addlike-no-carry', 'i128', `xor T %v, ${-(2n ** 127n)}`));
  for (const [type, triple, expected] of [
    ['i17', 'aarch64', true],
    ['i64', 'aarch64', true],
    ['i64', 'i686', false],
    ['i96', 'aarch64', false],
  ]) {
    t.is(await fires('addlike-no-carry', type, OR, triple), expected, `${type} on ${triple}`);
  }
  for (const [lanes, triple, expected] of [
    [4, 'aarch64', true],
    [4, 'x86_64', false],
    [3, 'aarch64', false],
    [32, 'aarch64', false],
  ]) {
    t.is(
      await fires('addlike-no-carry', `<${lanes} x i8>`, 'or disjoint T %v, splat (i8 1)', triple),
      expected,
      `${lanes} on ${triple}`,
    );
  }
});
