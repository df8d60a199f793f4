import test from 'ava';
import { verified } from '../../llvm/testing.ts';
import { execute } from './execute.ts';

function run(text, options = {}) {
  const output = [];
  const execution = execute(verified(text), { ...options, write: (bytes) => output.push(bytes) });
  return { ...execution, output: output.join('') };
}

const printing = (format, operands) => `
@format = constant [${format.length + 1} x i8] c"${format}\\00"
@word = constant [5 x i8] c"word\\00"
declare i32 @printf(ptr, ...)
define i32 @main() {
  %n = call i32 (ptr, ...) @printf(ptr @format, ${operands})
  ret i32 %n
}`;

// The expected text is what glibc prints.
for (const [format, operands, expected] of [
  ['%d|%5u|%-4x|%#o|%lld', 'i32 -3, i32 7, i32 255, i32 8, i64 -9000000000', '-3|    7|ff  |010|-9000000000'],
  ['%05d|%+d|%.3d|%hhd|%#X|%c%%', 'i32 -42, i32 1, i32 5, i32 255, i32 171, i32 65', '-0042|+1|005|-1|0XAB|A%'],
  ['%s|%.2s|%*s', 'ptr @word, ptr @word, i32 6, ptr @word', 'word|wo|  word'],
  [
    '%.0f|%.2f|%e|%g|%g|%f',
    'double 2.5, double 1.005, double 12345.678, double 1.0e-5, double 100000.0, double -0.0',
    '2|1.00|1.234568e+04|1e-05|100000|-0.000000',
  ],
]) {
  test(`printf follows ${format}`, (t) => {
    t.deepEqual(run(printing(format, operands)), { kind: 'returned', value: String(expected.length), output: expected });
  });
}

test('undefined behaviour is reported at its instruction, inside a callee', (t) => {
  const { kind, reason, place } = run(`
define i32 @read(ptr %p) {
  %q = getelementptr i32, ptr %p, i64 1
  %v = load i32, ptr %q
  ret i32 %v
}
define i32 @main() {
  %a = alloca i32
  %r = call i32 @read(ptr %a)
  ret i32 %r
}`);
  t.deepEqual([kind, reason, place.function, place.line], ['undefined', 'accesses memory out of bounds', 'read', 4]);
});

test('a stack object is gone after its function, even when its room is used again', (t) => {
  const { reason } = run(`
define ptr @leak() {
  %a = alloca i32
  ret ptr %a
}
define i32 @use(ptr %p) {
  %b = alloca i32
  store i32 1, ptr %b
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @main() {
  %p = call ptr @leak()
  %r = call i32 @use(ptr %p)
  ret i32 %r
}`);
  t.is(reason, 'accesses freed memory');
});

test('a function takes constants as arguments, and a trace shows each value', (t) => {
  const lines = [];
  const text = 'define <2 x i8> @f(<2 x i8> %v) {\n  %r = add nsw <2 x i8> %v, <i8 1, i8 1>\n  ret <2 x i8> %r\n}';
  const { value } = run(text, { function: 'f', arguments: ['<i8 -3, i8 127>'], trace: (line) => lines.push(line.text) });
  t.is(value, '<-2, poison>');
  t.deepEqual(lines, ['<-2, poison> (starts here)', '']);
  t.throws(() => run(text, { function: 'f', arguments: ['7'] }), { message: /`7` is not a constant of type <2 x i8>/ });
});

test('a long run prints everything once, although it starts again optimised', (t) => {
  const { kind, status, output } = run(
    `
declare i32 @putchar(i32)
declare void @exit(i32)
define i32 @main(i32 %argc, ptr %argv) {
entry:
  call i32 @putchar(i32 97)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  %more = icmp ult i32 %j, 4000000
  br i1 %more, label %loop, label %done
done:
  call i32 @putchar(i32 98)
  call void @exit(i32 %argc)
  unreachable
}`,
    { arguments: ['x', 'y'] },
  );
  t.deepEqual([kind, status, output], ['exited', 3, 'ab']);
});
