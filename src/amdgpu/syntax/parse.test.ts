import test from 'ava';
import { InputError } from '../../support/errors.ts';
import { instructionsOf, RegisterFlag } from '../mir.ts';
import { changesIn, findDumps } from './dump.ts';
import { successorsOf } from './flow.ts';
import { parseMir } from './parse.ts';
import { printMir } from './print.ts';
import { mirTextOf } from './yaml.ts';

const LIT_TEST = `# RUN: llc -mtriple=amdgcn \\
# RUN:   -mcpu=gfx1030 -mattr=+wavefrontsize64 -run-pass=none %s -o - | FileCheck %s
--- |
  @"a b" = addrspace(3) global i32 poison
  define void @f(ptr addrspace(1) %p) "target-cpu"="gfx900" { ret void }
...
---
# CHECK-LABEL: name: f
name: f
tracksRegLiveness: true
registers:
- { id: 0, class: vreg_64, preferred-register: '$vgpr0_vgpr1' }
stack:
  - { id: 0, size: 8,
      alignment: 4 }
machineFunctionInfo:
  isEntryFunction: true
  mode:
    ieee: false
body:             |
  bb.0.entry:
    liveins: $vgpr0_vgpr1:0x000000000000000F, $sgpr4

    ; CHECK: [[COPY:%[0-9]+]]:vreg_64 = COPY "
    %0 = COPY killed $vgpr0_vgpr1
    %sum:vgpr_32, dead %2:sreg_64 = nuw V_ADD_CO_U32_e64 %0.sub1, -5, 0 /* clamp */, implicit $exec ; why
    %3:sreg_32 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @"a b" + 4
    %4:sreg_32 = S_MOV_B32 %stack.0
    S_CBRANCH_EXECZ %bb.2, implicit $exec

  bb.1:
    BUNDLE implicit %0 {
      GLOBAL_STORE_DWORD %0, %sum, 0, 0, implicit $exec :: (volatile store (s32) into %ir.p + 4, align 8, addrspace 1)
    }

  bb.2 (align 64):
    S_ENDPGM 0, implicit %sum
...
`;

const withBody = (...lines) => `---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}`;

test('a hand-written test is read in full', (t) => {
  const module = parseMir(LIT_TEST, 'a.mir');
  const fn = module.functions.get('f');
  const [, add, address, frame, , bundle, store] = instructionsOf(fn);
  t.like(module, { gpu: 'gfx1030', triple: 'amdgcn', features: ['+wavefrontsize64'] });
  t.true(module.ir.globals.has('a b'));
  t.like(fn, { info: { isEntryFunction: true, mode: { ieee: false } }, stack: [{ id: 0, size: 8, alignment: 4 }] });
  t.deepEqual(fn.blocks[0].liveIns, [{ name: '$vgpr0_vgpr1', laneMask: 15n }, { name: '$sgpr4' }]);
  t.deepEqual(
    [0, 1, 2].map((index) => successorsOf(fn, index)),
    [[2, 1], [2], []],
  );
  t.is(fn.registers.get('%sum').class, 'vgpr_32');
  t.like(add, {
    flags: ['nuw'],
    defs: [{ name: '%sum' }, { flags: RegisterFlag.def | RegisterFlag.dead }],
    operands: [{ name: '%0', subregister: 'sub1' }, { value: -5n }, { value: 0n }],
    implicit: [{ name: '$exec' }],
    line: 26,
  });
  t.deepEqual(address.operands, [{ kind: 'global', name: 'a b', offset: 4n, targetFlags: 'amdgpu-abs32-lo' }]);
  t.deepEqual(frame.operands, [{ kind: 'stack', fixed: false, id: 0 }]);
  t.deepEqual(bundle.bundled, [store]);
  t.like(store.memory[0], { load: false, store: true, volatile: true, size: 4, align: 8, space: 1 });
});

test('the GPU comes from the options, then the RUN line, then target-cpu', (t) => {
  t.is(parseMir(LIT_TEST, 'a.mir', { gpu: 'gfx1100' }).gpu, 'gfx1100');
  t.is(parseMir(LIT_TEST, 'a.mir', { gpu: undefined }).gpu, 'gfx1030');
  t.is(parseMir(LIT_TEST.replace(/^# RUN.*\n/gm, ''), 'a.mir').gpu, 'gfx900');
});

test('what is printed reads back as itself, with its target', (t) => {
  const printed = printMir(parseMir(LIT_TEST, 'a.mir'));
  t.is(printMir(parseMir(printed, 'b.mir')), printed);
  t.is(parseMir(printed, 'b.mir').gpu, 'gfx1030');
});

test('line ends, a byte-order mark, tabs and trailing blanks change nothing', (t) => {
  const code = (text) => printMir({ ...parseMir(text, 'a.mir'), irText: undefined });
  const variants = [
    LIT_TEST.replaceAll('\n', '\r\n'),
    `\uFEFF${LIT_TEST}`,
    LIT_TEST.replace(/^ {4}(?=[%S])/gm, '\t\t\t'),
    LIT_TEST.replaceAll('\n', ' \n'),
  ];
  for (const variant of variants) t.is(code(variant), code(LIT_TEST));
});

test('a key of machineFunctionInfo with nothing after it is left out', (t) => {
  const { functions } = parseMir(`${withBody('S_ENDPGM 0')}machineFunctionInfo:\n  mode:\n  ldsSize: 4\n`, 'a.mir');
  t.deepEqual(functions.get('f').info, { ldsSize: 4 });
});

test('a name that looks like a number or a keyword stays as written', (t) => {
  for (const name of ['1e3', '007', 'null', 'true']) {
    const module = parseMir(withBody('S_ENDPGM 0').replace('name: f', `name: ${name}`), 'a.mir');
    t.deepEqual([...parseMir(printMir(module), 'b.mir').functions.keys()], [name]);
  }
});

for (const [text, message] of [
  [withBody('%0:vgpr_32 = V_MOV_B32_e32 0x10'), /^a.mir:5:32: expected an operand.*decimal/],
  [withBody('%0:vgpr_32 V_MOV_B32_e32 1'), /^a.mir:5:5: expected `=`/],
  [withBody('S_NOP 0,'), /^a.mir:5:13: expected an operand, found nothing/],
  [withBody('S_NOP 0 1'), /^a.mir:5:11: expected an operand/],
  [withBody('$sgpr0 = S_MOV_B32 18446744073709551616'), /does not fit in 64 bits/],
  [withBody('%0 = IMPLICIT_DEF'), /^a.mir:5:5: %0 has no register class/],
  [withBody('%0:vgpr_32 = IMPLICIT_DEF', '%0:sreg_32 = IMPLICIT_DEF'), /^a.mir:6:5: %0 has the class sreg_32 here/],
  [withBody('S_ENDPGM 0, implicit %3'), /%3 is read, but nothing writes it/],
  [withBody('S_BRANCH %bb.7'), /%bb.7 is not defined/],
  [withBody('$sgpr0 = S_MOV_B32 %stack.1'), /%stack.1 is not defined/],
  [withBody('BUNDLE {', 'S_NOP 0'), /expected `}`/],
  [`${withBody('%0:vgpr_32 = IMPLICIT_DEF')}  bb.1:\n    %1:vgpr_32 = PHI %0, %bb.1\n`, /^a.mir:7:5: .*predecessor %bb.0/],
  [withBody('S_NOP 0') + withBody('S_NOP 0'), /f is defined twice/],
  [withBody('S_NOP 0') + withBody('S_NOP 0').slice(4), /`---` missing/],
  ['---\nname: f\nstack:\n  - { id: 0, size: [ }\n', /^a.mir:4:\d+: bad YAML/],
  ['---\nname: f\nstack:\n  - { id: 0, size: big }\n', /`size` must be a whole number/],
  [`---\nname: f\nstack: ${'['.repeat(5000)}\n`, /nested too deeply/],
  ['--- |\n  define void @f() {\n    frobnicate\n  }\n...\n', /^a.mir:3:5: /],
  [`\`\`\`\n${withBody('S_NOP 0')}\`\`\``, /code fence/],
  [withBody('liveins: $sgpr499999999999999999999', 'S_NOP 0'), /^a.mir:4: no GPU has a register like/],
  [withBody('\u001b[1mS_NOP 0'), /colour codes/],
]) {
  test(`bad input is refused: ${message.source}`, (t) => {
    t.throws(() => parseMir(text, 'a.mir'), { instanceOf: InputError, message });
  });
}

const DUMPS = `*** IR Dump After Early CSE (early-cse) ***
define i32 @f() { ret i32 0 }
# *** IR Dump After Register Coalescer (register-coalescer) ***:
# Machine code for function f: NoPHIs, TracksLiveness
Frame Objects:
  fi#-2: size=4, align=4, fixed, at location [SP+4]
  fi#-1: size=4, align=16, fixed, at location [SP]
  fi#0: dead
  fi#1: size=16, align=4, at location [SP+12]
Function Live Ins: $vgpr0 in %1, $vgpr1 in %2

0B\tbb.0.odd: name:
\t  successors: %bb.1(0x80000000); %bb.1(100.00%)
16B\t  %1:vgpr_32 = COPY $vgpr0

32B\tbb.1:
\t; predecessors: %bb.0
48B\t  %1:vgpr_32 = V_MAC_F32_e32 0, undef %5:vgpr_32, %1:vgpr_32(tied-def 0), implicit $exec

# End machine code for function f.

*** IR Dump After SI Shrink Instructions (si-shrink-instructions) on f ***
# Machine code for function f: NoPHIs
bb.0:
  S_DELAY_ALU .id0_VALU_DEP_1
# End machine code for function f.
`;

test('dumps give their pass, frame, live-ins and code', (t) => {
  const dumps = findDumps(mirTextOf(DUMPS, 'log'));
  t.deepEqual(
    dumps.map(({ pass }) => pass),
    ['register-coalescer', 'si-shrink-instructions'],
  );
  const fn = dumps[0].read();
  t.deepEqual(
    fn.stack.map(({ fixed, id, offset }) => [fixed, id, offset]),
    [
      [true, 0, 4],
      [true, 1, 0],
      [false, 1, 12],
    ],
  );
  t.deepEqual(fn.liveIns, [{ name: '$vgpr0', virtual: '%1' }, { name: '$vgpr1' }]);
  t.like(instructionsOf(fn)[1].operands, [{ value: 0n }, { name: '%5', flags: RegisterFlag.undef }, { tiedDef: 0 }]);
  t.is(instructionsOf(parseMir(DUMPS, 'log').functions.get('f'))[0].opcode, 'S_DELAY_ALU');
  t.throws(() => parseMir(DUMPS.slice(0, 500), 'log'), { message: /cut short/ });
});

test('a change belongs to the pass that ran between two dumps', (t) => {
  const dump = ([when, pass, value]) =>
    `# *** IR Dump ${when} Some Pass (${pass}) ***:\n# Machine code for function f: IsSSA\nbb.0:\n  S_NOP ${value}\n# End machine code for function f.\n`;
  const passesOf = (...dumps) => changesIn(findDumps(mirTextOf(dumps.map(dump).join(''), 'log'))).map(({ pass }) => pass);
  t.deepEqual(passesOf(['After', 'amdgpu-isel', 0], ['After', 'finalize-isel', 1], ['After', 'a', 1], ['After', 'b', 2]), ['b']);
  t.deepEqual(passesOf(['Before', 'a', 0], ['Before', 'b', 1], ['Before', 'c', 1]), ['a']);
  t.deepEqual(passesOf(['Before', 'a', 0], ['After', 'a', 1], ['Before', 'a', 2], ['After', 'a', 2]), ['a', 'llc']);
});
