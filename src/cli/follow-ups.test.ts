import test from 'ava';
import { inProject, workspace } from './testing.ts';

const pair = (type, source, target) =>
  Object.entries({ src: source, tgt: target })
    .map(
      ([name, body]) => `define ${type} @${name}(${type} %x, ${type} %y) {\n${body.replaceAll('; ', '\n')}\nret ${type} %r\n}\n`,
    )
    .join('');

async function checked(t, text, ...options) {
  const { code, records } = await workspace(t, { 'a.ll': text }).json([
    'check',
    'a.ll',
    '--no-prove',
    '--inputs=2048',
    ...options,
  ]);
  return { code, ...records[0] };
}

test('--all-types carries the width along, and shows the smallest type that fails', async (t) => {
  const { code, records } = await workspace(t).json([
    'check',
    inProject('docs/examples/ctlz-to-cttz.ll'),
    '--all-types',
    '--no-prove',
  ]);
  t.like({ code, ...records[0] }, { code: 1, verdict: 'incorrect', failsAt: 'i3' });
  t.regex(records[0].before, /xor i3 %leading, 2/);
  t.like(
    records[0].types.find(({ type }) => type === 'i64'),
    { verdict: 'tested' },
  );
});

test('--all-types raises no alarm where the constants were worked out for one width', async (t) => {
  const { code, types } = await checked(
    t,
    pair('i32', '%a = lshr i32 %x, 12; %r = lshr i32 %a, 10', '%a = lshr i32 %x, 22; %r = and i32 %a, 1023'),
    '--all-types',
  );
  t.is(code, 0);
  t.true(types.some(({ verdict }) => verdict === 'doubtful'));
});

test('--all-types carries the sign bit along', async (t) => {
  const { code, types } = await checked(t, pair('i8', '%r = xor i8 %x, -128', '%r = add i8 %x, -128'), '--all-types');
  t.is(code, 0);
  t.like(
    types.find(({ type }) => type === 'i65'),
    { verdict: 'tested', constants: ['-128 as the sign bit'] },
  );
});

test('--suggest drops only the flag that is wrong', async (t) => {
  const { code, suggestions } = await checked(
    t,
    pair('i32', '%r = add nuw i32 %x, %y', '%r = add nuw nsw i32 %y, %x'),
    '--suggest',
  );
  t.is(code, 1);
  t.like(suggestions[0], { kind: 'drop', lines: ['%r = add nuw i32 %y, %x'], verdict: 'tested' });
});

test('--suggest freezes what a select kept from being poison', async (t) => {
  const { suggestions } = await checked(t, pair('i1', '%r = select i1 %x, i1 %y, i1 false', '%r = and i1 %x, %y'), '--suggest');
  t.like(suggestions[0], { kind: 'freeze', text: 'freeze %y in the target' });
});

test('--suggest offers no precondition under which the source is only poison', async (t) => {
  const { suggestions } = await checked(
    t,
    pair('i32', '%r = shl i32 %x, %y', '%a = shl i32 %x, %y; %r = xor i32 %a, -1'),
    '--suggest',
  );
  t.deepEqual(suggestions, []);
});

test('--suggest names the plainest of the preconditions that say the same', async (t) => {
  const cases = [
    ['%r = call i32 @llvm.umin.i32(i32 %x, i32 1)', '%r = add i32 0, 1', '%x is not zero'],
    ['%r = urem i32 %x, %y', '%r = add i32 %x, 0', '%x is below %y, unsigned'],
    ['%a = shl i32 %x, %y; %r = ashr i32 %a, %y', '%r = add i32 %x, 0', '%x << %y has no signed overflow'],
    [
      '%a = add i32 %x, %y; %c = icmp slt i32 %a, %x; %r = sext i1 %c to i32',
      '%r = ashr i32 %y, 31',
      '%x + %y has no signed overflow',
    ],
  ];
  for (const [source, target, condition] of cases) {
    const { suggestions } = await checked(t, pair('i32', source, target), '--suggest');
    t.deepEqual(
      suggestions.map(({ text }) => text),
      [`assume that ${condition}`],
    );
  }
});

test('--suggest mends a fault on one input, which quick tests miss', async (t) => {
  const hashed = '%a = mul i32 %x, 40503; %b = xor i32 %a, 1515870810';
  const text = pair(
    'i32',
    `${hashed}; %c = icmp ult i32 %b, 305419896; %r = sext i1 %c to i32`,
    `${hashed}; %c = icmp ule i32 %b, 305419896; %r = sext i1 %c to i32`,
  );
  const { records } = await workspace(t, { 'a.ll': text }).json(['check', 'a.ll', '--suggest']);
  t.like(records[0].suggestions[0], { text: 'assume that %b and 305419896 differ', verdict: 'proved' });
});

test('the two options are refused where they could do nothing', async (t) => {
  const mir = '---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n';
  const { refute } = workspace(t, { 'a.ll': pair('i8', '%r = add i8 %x, %y', '%r = add i8 %y, %x'), 'a.mir': mir });
  const refusals = [
    [['a.ll', '--passes=instcombine', '--each-pass', '--all-types'], /all-types.*each-pass|each-pass.*all-types/],
    [['a.mir', 'a.mir', '--mcpu=gfx900', '--suggest'], /--suggest.*needs LLVM IR on both sides/],
    [['a.mir', 'a.mir', '--mcpu=gfx900', '--all-types'], /--all-types.*not MIR/],
  ];
  for (const [words, message] of refusals) {
    const { code, stderr } = await refute(['check', ...words]);
    t.is(code, 2);
    t.regex(stderr, message);
  }
});

test('--suggest says what a right pair can keep and does not need', async (t) => {
  const { code, suggestions } = await checked(t, pair('i32', '%r = add nsw i32 %x, %y', '%r = add i32 %y, %x'), '--suggest');
  t.is(code, 0);
  t.deepEqual(
    suggestions.map(({ text }) => text),
    ['the target can keep nsw on %r', 'the source does not need nsw on %r'],
  );
});

test('triage notes that a fold does not fire on vectors, and that is no finding', async (t) => {
  const { summary } = await workspace(t).json([
    'triage',
    inProject('docs/examples/xor-offset.patch'),
    '--bad',
    'xor-bits-draft',
    '--good',
    'xor-bits-safe',
    '-j1',
  ]);
  t.is(summary.findings, 1);
  t.true(summary.trials[0].review.some(({ kind }) => kind === 'vectors'));
});
