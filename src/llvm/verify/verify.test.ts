import test from 'ava';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { runTool } from '../../passes/toolchain/tool.ts';
import { verified } from '../testing.ts';

const testWithOpt = await testWithLlvm();

const inFunction = (body) => `@g = addrspace(1) global i8 0
define i8 @f(i8 %x, i1 %c, ptr %p, float %r, <2 x i8> %v) personality ptr null {
entry:
${body.replaceAll('; ', '\n')}
ret i8 0
}`;
const DIAMOND = 'br i1 %c, label %a, label %b; a:; %y = add i8 %x, 1; br label %b; b:';
const INVOKE = '%y = invoke i8 %p() to label %a unwind label %b; b:; landingpad i8 cleanup';

const VALID = [
  `${DIAMOND}; %z = phi i8 [ %y, %a ], [ %x, %entry ]`,
  'ret i8 1; dead:; %y = add i8 %y, %z; %z = add i8 %x, 1',
  'br i1 %c, label %a, label %a; a:; %z = phi i8 [ 1, %entry ], [ 1, %entry ]',
  `${INVOKE}; br label %a; a:; %z = phi i8 [ %y, %entry ], [ 0, %b ]`,
  'call i64 @f(double 1.0)',
  '%y = load i8, i32* %p',
  'call { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow.v2i8(<2 x i8> %v, <2 x i8> %v)',
];

const INVALID = [
  ['add i8 %x, %missing', /test\.ll:4:1: 'add' %0 in @f uses %missing, which is not defined/],
  ['add i16 %x, 1', /uses %x as i16, but its type is i8/],
  ['%x = add i8 1, 1', /defines %x twice/],
  ['%y = add i8 %y, 1', /does not dominate/],
  [`${DIAMOND}; add i8 %y, 1`, /does not dominate/],
  [`${DIAMOND}; phi i8 [ %y, %a ], [ %y, %entry ]`, /does not dominate/],
  [`${INVOKE}; br label %a; a:; add i8 %y, 1`, /does not dominate/],
  [`${DIAMOND}; phi i8 [ %y, %a ]`, /no value for an edge from %entry/],
  [`${DIAMOND}; phi i8 [ 1, %a ], [ 1, %entry ], [ 1, %b ]`, /%b, which is not a predecessor/],
  [`${DIAMOND}; add i8 1, 1; phi i8 [ 1, %a ], [ 1, %entry ]`, /not at the top/],
  ['br i1 %c, label %a, label %a; a:; phi i8 [ 1, %entry ], [ 2, %entry ]', /different values/],
  ['br label %entry', /entry block/],
  ['br label %x', /not a block/],
  ['br i8 %x, label %a, label %a; a:', /needs an i1/],
  ['switch i8 %x, label %a [ i8 1, label %a i8 257, label %a ]; a:', /same case twice/],
  ['ret i16 0', /returns i16, not i8/],
  ['add float %r, %r', /needs integers/],
  ['fcmp oeq i8 %x, %x', /cannot compare/],
  ['select nnan i1 %c, i8 %x, i8 %x', /fast-math/],
  ['select i1 %c, i8 %x, i16 0', /i16/],
  ['zext i8 %x to i8', /cannot turn/],
  ['bitcast <2 x i8> %v to i32', /cannot turn/],
  ['add i8 %x, trunc (i8 1 to i8)', /constant 'trunc'/],
  ['load i8, ptr @g', /address space 1/],
  ['store i8 %x, i8 %x', /needs a pointer/],
  ['load atomic i8, ptr %p release, align 1', /ordering/],
  ['atomicrmw elementwise add ptr %p, i8 %x monotonic', /fixed vector/],
  ['load elementwise <2 x i8>, ptr %p', /atomic access/],
  ['atomicrmw fadd ptr %p, i8 %x monotonic', /no operation 'fadd'/],
  ['getelementptr i8, ptr %p, float %r', /index of type float/],
  ['shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4>', /invalid mask/],
  ['insertelement <2 x i8> %v, i16 0, i32 0', /i16/],
  ['insertvalue { i8 } poison, i16 0, 0', /i16/],
  ['call i8 (i8) %p()', /0 arguments/],
  ['call i8 @llvm.ctpop.i8(i16 0)', /cannot have/],
  ['call i8 @llvm.bswap.i8(i8 %x)', /cannot have/],
  ['call i8 @llvm.abs.i8(i8 %x, i1 %c)', /needs a constant as argument 2/],
  ['call range(i16 0, 1) i8 %p()', /'range'/],
  ['call void %p(i8 nonnull %x)', /'nonnull'/],
  ['call void %p(<2 x ptr> noalias poison)', /'noalias'/],
  ['call void %p(<2 x i8> zeroext %v)', /'zeroext'/],
  ['call range(i8 1, 1) i8 %p()', /'range'/],
  ['load i8, ptr %p, !range !{i8 0}', /!range/],
  ['load i8, ptr %p, !range !{i8 1, i8 1}', /!range/],
  ['call i1 @llvm.is.fpclass.f32(float %r, i32 1024)', /invalid value/],
  ['call i8 @llvm.smul.fix.i8(i8 %x, i8 %x, i32 8)', /invalid value/],
  ['call ptr @llvm.ptrmask.p0.i8(ptr %p, i8 %x)', /64 bits of an address/],
];

test('valid functions pass', (t) => {
  for (const body of VALID) t.notThrows(() => verified(inFunction(body)), body);
});

test('each fault is named', (t) => {
  for (const [body, message] of INVALID) t.throws(() => verified(inFunction(body)), { name: 'InputError', message }, body);
  t.throws(() => verified('@a = alias i8, ptr @b\n@b = alias i8, ptr @a'), { message: /alias of itself/ });
});

testWithOpt('opt agrees on which of these functions are valid', async (t, llvm) => {
  for (const body of [...VALID, ...INVALID.map(([text]) => text)]) {
    const { kind } = await runTool(llvm, 'opt', ['-disable-output'], inFunction(body));
    t.is(kind === 'done', VALID.includes(body), body);
  }
});

test('a long chain of blocks does not overflow the stack', (t) => {
  const blocks = Array.from({ length: 30_000 }, (_, index) => `b${index}:; br i1 %c, label %b${index + 1}, label %b0`);
  t.notThrows(() => verified(inFunction(`br label %b0; ${blocks.join('; ')}; b30000:`)));
});
