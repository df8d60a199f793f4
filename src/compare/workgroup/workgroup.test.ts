import test from 'ava';
import { parseMir } from '../../amdgpu/syntax/parse.ts';
import { decide } from '../../decide/decide.ts';
import { llcPass } from '../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { comparePrograms } from '../pairs.ts';
import { BARRIER, check, kernel, reversal, STORE, WHOLE } from './testing.ts';

const testWithLlc = await testWithLlvm({ versions: [22] });

test('an exchange through LDS gives what reading the element directly gives', (t) => {
  const direct = (last) => `
    %mirror = sub i32 ${last}, %id
    %theirs = getelementptr i32, ptr addrspace(1) %in, i32 %mirror
    %r = load i32, ptr addrspace(1) %theirs
    ${STORE}`;
  t.is(check(kernel(reversal(BARRIER)), kernel(direct(127)), WHOLE).verdict, 'tested');
  t.is(check(kernel(reversal(BARRIER)), kernel(direct(126)), WHOLE).verdict, 'incorrect');
});

test('a race that only the target has is a miscompile, shown on one screen', (t) => {
  const { verdict, counterexample } = check(kernel(reversal(BARRIER)), kernel(reversal('')), WHOLE);
  t.is(verdict, 'incorrect');
  const { input, source, target, difference } = counterexample;
  t.true(input.length + source.length + target.length + difference.length < 30);
  t.regex(input.find(({ label }) => label === 'launch').text, /128 x 1 x 1 work-items/);
  t.regex(source.at(-1).label, /^store i32 %r, ptr %to/);
  t.regex(difference[0].text, /^at %out \+ \d+:/);
  t.is(difference[1].label, 'race');
});

test('a fault that one work-item shows alone fits one screen too', (t) => {
  const sums = Array.from({ length: 40 }, (_, index) => `%s${index + 1} = add i32 %s${index}, %n`).join('\n');
  const summing = (last) => kernel(`%s0 = add i32 %x, 1\n${sums}\n%r = ${last} i32 %s40, 1\n${STORE}`);
  const { source, target, omitted } = check(summing('add'), summing('sub')).counterexample;
  t.deepEqual([source.length, target.length], [12, 12]);
  t.true(target.some(({ label }) => label.startsWith('%r = sub')));
  t.true(omitted > 60);
});

test('a race in the source discards the input, unless the work-items store the same value', (t) => {
  t.regex(check(kernel(reversal('')), kernel(reversal(BARRIER)), WHOLE).reason, /work-items that race/);
  const same = kernel('store i32 %n, ptr addrspace(1) %out');
  t.is(check(same, kernel('store i32 0, ptr addrspace(1) %out'), WHOLE).verdict, 'incorrect');
});

test('a barrier that only some work-items of the target reach is a miscompile', (t) => {
  const divergent = `%c = icmp ult i32 %id, 5\n br i1 %c, label %wait, label %done\nwait:\n ${BARRIER}\n br label %done\ndone:`;
  t.regex(check(kernel(BARRIER), kernel(divergent), WHOLE).detail, /only some work-items reach/);
  t.is(check(kernel(divergent), kernel(divergent), WHOLE).verdict, 'tested');
});

const vote = (name) => `%${name}64 = call i64 @llvm.amdgcn.ballot.i64(i1 true)\n %${name} = trunc i64 %${name}64 to i32`;

test('a convergent call may not move out of a divergent branch, but may out of a uniform one', (t) => {
  const branching = (on, before, within) =>
    kernel(`%c = icmp ugt i32 ${on}, 3\n ${before}\n br i1 %c, label %then, label %done
      then:\n ${within}\n ${STORE}\n br label %done\ndone:`);
  t.is(check(branching('%x', '', vote('r')), branching('%x', vote('r'), '')).verdict, 'incorrect');
  t.is(check(branching('%n', '', vote('r')), branching('%n', vote('r'), '')).verdict, 'tested');
});

test('lanes meet in the same trip round a loop, and not in different ones', (t) => {
  const loop = `br label %loop
    loop:
      %i = phi i32 [0, %entry], [%next, %latch]
      %turn = and i32 %id, 1
      %c = icmp eq i32 %i, %turn
      br i1 %c, label %then, label %latch
    then:\n ${vote('r')}\n ${STORE}\n br label %latch
    latch:
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, 2
      br i1 %more, label %loop, label %done
    done:`;
  const byHand = `%turn = and i32 %id, 1\n %r = shl i32 u0x55555555, %turn\n ${STORE}`;
  t.is(check(kernel(loop), kernel(byHand), WHOLE).verdict, 'tested');
  t.is(check(kernel(loop), kernel(`store i32 -1, ptr addrspace(1) %to`), WHOLE).verdict, 'incorrect');
});

test('a barrier and the ids have their meaning in a callee', (t) => {
  const callee = `define void @wait() convergent {\n ${BARRIER}\n ret void\n}`;
  t.is(check(kernel(reversal('call void @wait()'), callee), kernel(reversal(BARRIER)), WHOLE).verdict, 'tested');
  const id = 'define i32 @id() {\n %id = call i32 @llvm.amdgcn.workitem.id.x()\n ret i32 %id\n}';
  const { verdict } = check(kernel(`%r = call i32 @id()\n ${STORE}`, id), kernel(`%r = add i32 %id, 0\n ${STORE}`), WHOLE);
  t.is(verdict, 'tested');
});

test('atomics may end in any order, but a sum is the same in all', (t) => {
  const update = (operation, value) => kernel(`%r = atomicrmw ${operation} ptr addrspace(1) %out, i32 ${value} monotonic`);
  t.is(check(update('add', '%x'), update('add', '%id'), WHOLE).verdict, 'incorrect');
  t.not(check(update('xchg', '%id'), update('xchg', '0'), WHOLE).verdict, 'incorrect');
});

test('options fix the launch', (t) => {
  const storing = (value) => kernel(`store i32 ${value}, ptr addrspace(1) %to`);
  const verdictAt = (given) => check(storing('%n'), storing('77'), { launch: given });
  t.is(verdictAt({ arguments: { n: '77' } }).verdict, 'tested');
  t.is(verdictAt({ arguments: { 2: '78' } }).verdict, 'incorrect');
  t.regex(verdictAt({ arguments: { m: '1' } }).reason, /no parameter of @f/);
  t.regex(verdictAt({ arguments: { out: '1' } }).reason, /does not fit a parameter of type ptr/);
  t.regex(verdictAt({ groupSize: [64, 1, 1] }).reason, /do not allow a workgroup of 64 x 1 x 1/);
});

/** Each has the GPU, and the operands of a call that gives %r. */
const ACROSS_LANES = [
  ['gfx942', 'readlane.i32(i32 %x, i32 7)'],
  ['gfx942', 'readfirstlane.i32(i32 %x)'],
  ['gfx942', 'writelane.i32(i32 %n, i32 9, i32 %x)'],
  ['gfx942', 'update.dpp.i32(i32 %id, i32 %x, i32 274, i32 7, i32 13, i1 false)'],
  ['gfx942', 'ds.bpermute(i32 %x, i32 %id)'],
  ['gfx942', 'ds.permute(i32 %x, i32 %id)'],
  ['gfx942', 'ds.swizzle(i32 %x, i32 1055)'],
  ['gfx942', 'wave.reduce.umax.i32(i32 %x, i32 1)'],
  ['gfx1100', 'permlanex16.i32(i32 %id, i32 %x, i32 %n, i32 305419896, i1 false, i1 false)'],
  ['gfx1100', 'mov.dpp8.i32(i32 %x, i32 6101213)'],
  ['gfx1200', 'permlane16.var(i32 %id, i32 %x, i32 %x, i1 false, i1 true)'],
];

testWithLlc("llc's code for each operation across lanes is right, and is not right for another operand", async (t, llvm) => {
  for (const [gpu, call] of ACROSS_LANES) {
    const declaration = `declare i32 @llvm.amdgcn.${call.replace(/ [^ ,)]+(?=[,)])/g, '')}`;
    const calling = (text) => `%c = icmp ne i32 %x, 3\n br i1 %c, label %then, label %done
      then:\n %r = call i32 @llvm.amdgcn.${text}\n ${STORE}\n br label %done\ndone:`;
    const [source, other] = [call, call.replaceAll('%x', '%n')].map((text) => kernel(calling(text), declaration));
    const [{ after: program }] = await (await llcPass(llvm, { gpu, toolOptions: [] })).run([source]);
    t.is(check(source, program, { inputs: 20 }).verdict, 'tested', call);
    t.is(check(other, program, { inputs: 20, explain: false }).verdict, 'incorrect', call);
  }
});

const machine = (...lines) =>
  parseMir(`---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`, 'f.mir', { gpu: 'gfx900' });
const MASK = '%0:sreg_64 = V_CMP_NE_U32_e64 0, $vgpr0, implicit $exec';

test('code that can count its lanes is run on a whole wave and never proved, unlike code that cannot', async (t) => {
  const count = '%1:sreg_32 = S_BCNT1_I32_B64 %0, implicit-def $scc';
  const limited = (most) =>
    machine(MASK, count, `%2:sreg_32 = S_MIN_U32 %1, ${most}, implicit-def $scc`, 'S_ENDPGM 0, implicit %2');
  const selecting = (...first) =>
    machine(MASK, ...first, '%3:vgpr_32 = V_CNDMASK_B32_e64 0, 1, 0, 2, %0, implicit $exec', 'S_ENDPGM 0, implicit %3');
  const pairs = [
    [limited(64), limited(5)],
    [limited(64), limited(65)],
    [selecting(), selecting('%2:sreg_64 = S_NOT_B64 %0, implicit-def $scc')],
  ];
  const [wrong, right, lanewise] = await decide(pairs.flatMap((pair) => comparePrograms(...pair)));
  t.is(wrong.verdict, 'incorrect');
  t.like(right, { verdict: 'tested', reason: 'S_BCNT1_I32_B64 depends on the number of lanes' });
  t.is(lanewise.verdict, 'proved');
});

test('the trials that did the most run again with larger sizes', (t) => {
  const storing = (value) =>
    kernel(`${BARRIER}
      %rows = urem i32 %n, 33
      %columns = urem i32 %n, 16
      %rests = or i32 %rows, %columns
      %isWhole = icmp eq i32 %rests, 0
      %last = sub i32 %n, 1
      %isSome = icmp ult i32 %last, 9000
      %isFull = and i1 %isWhole, %isSome
      %r = select i1 %isFull, i32 ${value}, i32 %x\n ${STORE}`);
  t.is(check(storing(0), storing(1), { inputs: undefined, explain: false }).verdict, 'incorrect');
});
