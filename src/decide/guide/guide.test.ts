import test from 'ava';
import { compareFunctions } from '../../compare/pairs.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { decide } from '../decide.ts';
import { testComparisons } from '../search/examine.ts';

/** `@f` of the text against that of the text with one change. */
function changed(text, [from, to]) {
  const side = (source) => ({ program: parseModule(source, 'f.ll'), name: 'f' });
  return compareFunctions(side(text), side(text.replace(from, to)));
}

const check = (text, change, options = {}) =>
  testComparisons([changed(text, change)], { prove: false, explain: false, ...options })[0];

/** Returns 1 only for a list whose nodes hold these keys. */
const listOf = (keys) => `
define i32 @f(ptr %n0) {
entry:
  br label %b0
${keys
  .map(
    (key, i) => `b${i}:
  %at${i} = getelementptr inbounds i8, ptr %n${i}, i64 8
  %k${i} = load i32, ptr %at${i}
  %n${i + 1} = load ptr, ptr %n${i}
  %is${i} = icmp eq i32 %k${i}, ${key}
  br i1 %is${i}, label %b${i + 1}, label %out`,
  )
  .join('\n')}
b${keys.length}:
  ret i32 1
out:
  ret i32 0
}`;
const LIST = listOf([1009, 2003, 3001, 4001, 5003, 6007, 7001, 8009]);
const WRONG_AT_THE_END = ['ret i32 1', 'ret i32 2'];

test('guidance builds a list that random inputs do not', (t) => {
  t.is(check(LIST, WRONG_AT_THE_END, { guided: false }).verdict, 'tested');
  t.is(check(LIST, WRONG_AT_THE_END).verdict, 'incorrect');
});

test('a seed gives the same guided search, whatever ran before', (t) => {
  const first = check(LIST, WRONG_AT_THE_END, { seed: 5 });
  check(listOf([77, 78, 79, 80, 81, 82]), WRONG_AT_THE_END);
  t.deepEqual(check(LIST, WRONG_AT_THE_END, { seed: 5 }), first);
});

test('a loop that is on its way to its end gets the steps to reach it', (t) => {
  const text = `
define i32 @f(i32 noundef %x) {
entry:
  %none = icmp eq i32 %x, 0
  br i1 %none, label %out, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 50000
  br i1 %more, label %loop, label %done
done:
  ret i32 1
out:
  ret i32 0
}`;
  t.is(check(text, WRONG_AT_THE_END).verdict, 'incorrect');
});

const HASHED = `
define i32 @f(ptr %p) {
entry:
  %x = load i64, ptr %p
  %square = mul i64 %x, %x
  %shifted = lshr i64 %square, 17
  %hash = xor i64 %square, %shifted
  %is = icmp eq i64 %hash, ${BigInt.asIntN(64, (2654435761n ** 2n) ^ ((2654435761n ** 2n) >> 17n))}
  br i1 %is, label %rare, label %out
rare:
  ret i32 1
out:
  ret i32 0
}`;
const callerNamed = (name) => `
define i32 @${name}() {
  %cell = alloca i64
  store i64 2654435761, ptr %cell
  %answer = call i32 @f(ptr %cell)
  ret i32 %answer
}`;

test('a change that no input reaches is inconclusive, and is named', (t) => {
  const { verdict, reason, coverage } = check(HASHED, WRONG_AT_THE_END);
  t.is(verdict, 'inconclusive');
  t.regex(reason, /reached %rare of the source, or %rare of the target/);
  t.deepEqual(coverage.source, {
    instructions: { reached: 7, unreached: 1 },
    blocks: { reached: ['%entry', '%out'], unreached: ['%rare'] },
  });
});

test('a block that ends in unreachable must be reached if it makes a call first', (t) => {
  const text = `declare void @fail(i32)\n${HASHED.replace('ret i32 1', 'call void @fail(i32 1)\n  unreachable')}`;
  t.is(check(text, ['fail(i32 1)', 'fail(i32 2)']).verdict, 'inconclusive');
});

test('what follows a call is not reached by inputs on which the callee exits', (t) => {
  const text = `declare void @exit(i32)
${HASHED.replace('@f', '@guard').replace('ret i32 0', 'call void @exit(i32 1)\n  unreachable')}
define i32 @f(ptr %p) {
entry:
  %passed = call i32 @guard(ptr %p)
  %sum = add i32 %passed, 5
  ret i32 %sum
}`;
  const { verdict, reason, coverage } = check(text, ['%passed, 5', '%passed, 6']);
  t.is(verdict, 'inconclusive');
  t.regex(reason, /reached the end of %entry of the source/);
  t.deepEqual(coverage.source, { instructions: { reached: 1, unreached: 2 }, blocks: { reached: ['%entry'], unreached: [] } });
});

test('a difference that only the addresses of locals might explain is not called tested', (t) => {
  const rounds = Array.from({ length: 20 }, (_, i) => `%m${i} = mul i64 %h${i}, %h${i}\n  %h${i + 1} = add i64 %m${i}, %h0`);
  const text = `
declare ptr @malloc(i64)
define i64 @f() {
  %p = call ptr @malloc(i64 8)
  %h0 = ptrtoint ptr %p to i64
  ${rounds.join('\n  ')}
  %r = lshr i64 %h20, 32
  ret i64 %r
}`;
  t.is(check(text, ['add i64 %m19, %h0', 'add i64 %h0, %m19']).verdict, 'tested');
  t.regex(check(text, ['%h20, 32', '%h1, 32']).reason, /unless the addresses of locals explain it/);
});

test('unreached code that has not changed leaves a function tested', (t) => {
  t.is(check(HASHED, ['xor i64 %square, %shifted', 'xor i64 %shifted, %square']).verdict, 'tested');
});

test('the calls that main makes are inputs, or those of a named entry', (t) => {
  t.is(check(HASHED + callerNamed('main'), WRONG_AT_THE_END).verdict, 'incorrect');
  t.is(check(HASHED + callerNamed('start'), WRONG_AT_THE_END).verdict, 'inconclusive');
  t.is(check(HASHED + callerNamed('start'), WRONG_AT_THE_END, { entry: 'start' }).verdict, 'incorrect');
  t.regex(check(HASHED, WRONG_AT_THE_END, { entry: 'start' }).reason, /@start is not defined/);
});

test('a callee whose signature has changed must be reached through its caller', (t) => {
  const text = `${HASHED.replace('i32 @f(ptr %p)', 'internal i32 @callee(ptr %p, i8 %idle)')}
define i32 @f(ptr %p) {
  %answer = call i32 @callee(ptr %p, i8 0)
  ret i32 %answer
}`;
  const reshaped = text.replace(', i8 %idle', '').replace(', i8 0', '');
  t.is(check(text, [text, reshaped]).verdict, 'tested');
  const { verdict, reason } = check(text, [text, reshaped.replace(...WRONG_AT_THE_END)]);
  t.is(verdict, 'inconclusive');
  t.regex(reason, /%rare in @callee of the target/);
});

for (const [callee, length] of [
  ['strcmp', ''],
  ['strncmp', ', i64 9'],
  ['memcmp', ', i64 9'],
]) {
  test(`guidance spells the keyword that ${callee} asks for`, (t) => {
    // The store keeps the argument from being the keyword itself.
    const text = `
@keyword = private constant [10 x i8] c"Transfer-\\00"
declare i32 @${callee}(ptr, ptr${length && ', i64'})
define i32 @f(ptr %p) {
entry:
  %order = call i32 @${callee}(ptr %p, ptr @keyword${length})
  %is = icmp eq i32 %order, 0
  br i1 %is, label %rare, label %out
rare:
  store i8 0, ptr %p
  ret i32 1
out:
  ret i32 0
}`;
    t.is(check(text, WRONG_AT_THE_END).verdict, 'incorrect');
  });
}

test('the solver reaches a block that no test did, where it can give no proof', async (t) => {
  const text = `
define i32 @f(i32 noundef %x, i32 noundef %trips) {
entry:
  %high = lshr i32 %x, 13
  %mixed = xor i32 %x, %high
  %hash = mul i32 %mixed, 1103515245
  %is = icmp eq i32 %hash, 987654321
  br i1 %is, label %rare, label %loop
rare:
  %twice = add i32 %x, %x
  ret i32 %twice
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %out
out:
  ret i32 %i
}`;
  const change = ['add i32 %x, %x', 'shl i32 %x, 1'];
  t.is(check(text, change, { inputs: 500, guided: true }).verdict, 'inconclusive');
  const [{ verdict, coverage }] = await decide([changed(text, change)], { inputs: 500, proofSeconds: 2 });
  t.is(verdict, 'tested');
  t.deepEqual(coverage.target.blocks.unreached, []);
});

test('inputs that are drawn again count once', (t) => {
  const text = 'define i2 @f(i2 noundef %x) {\n  %y = add i2 %x, %x\n  ret i2 %y\n}';
  t.is(check(text, ['add i2 %x, %x', 'shl i2 %x, 1'], { poisonInputs: false }).coverage.distinctInputs, 4);
});

for (const length of [40, 10_001]) {
  test(`a constant table of ${length} numbers holds what it says, and costs no inputs`, (t) => {
    const text = `
@table = constant [${length} x i16] [${Array.from({ length }, (_, index) => `i16 ${3 * index}`)}], align 2
define i16 @f(i16 noundef %x) {
  %index = urem i16 %x, ${length}
  %at = getelementptr inbounds i16, ptr @table, i16 %index
  %y = load i16, ptr %at
  ret i16 %y
}`;
    const right = check(text, ['load i16, ptr %at', 'mul i16 %index, 3']);
    t.is(right.verdict, 'tested');
    t.is(right.undecided, 0);
    t.true(right.defined > 5000);
    t.is(check(text, ['load i16, ptr %at', 'mul i16 %index, 5']).verdict, 'incorrect');
  });
}
