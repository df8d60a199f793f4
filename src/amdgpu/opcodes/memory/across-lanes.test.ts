import { comparePrograms } from '../../../compare/pairs.ts';
import { testComparisons } from '../../../decide/search/examine.ts';
import { parseModule } from '../../../llvm/syntax/parse.ts';
import { llcPass } from '../../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../../passes/toolchain/testing.ts';

const test = await testWithLlvm();
const check = (before, after) => testComparisons(comparePrograms(before, after), { inputs: 8, prove: false, guided: false })[0];

/** Each of 64 lanes fills 16 bytes of the tile with `copy`, and then stores the four halves that `read` leaves in `%column`. */
const kernel = (copy, read) =>
  parseModule(
    `@tile = addrspace(3) global [1024 x i8] poison, align 16
    define amdgpu_kernel void @f(ptr addrspace(1) %in, ptr addrspace(1) %out) "amdgpu-flat-work-group-size"="64,64" {
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %from = getelementptr <4 x i32>, ptr addrspace(1) %in, i32 %lane
      ${copy}
      fence syncscope("workgroup") release
      call void @llvm.amdgcn.s.barrier()
      fence syncscope("workgroup") acquire
      ${read}
      %to = getelementptr <4 x i16>, ptr addrspace(1) %out, i32 %lane
      store <4 x i16> %column, ptr addrspace(1) %to
      ret void
    }
    declare i32 @llvm.amdgcn.workitem.id.x()
    declare void @llvm.amdgcn.s.barrier()
    declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)
    declare <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3))`,
    'tile.ll',
  );

const WITH_INTRINSICS = kernel(
  'call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %from, ptr addrspace(3) @tile, i32 16, i32 0, i32 0)',
  `%own = getelementptr <4 x i16>, ptr addrspace(3) @tile, i32 %lane
  %read = call <4 x i16> @llvm.amdgcn.ds.read.tr16.b64.v4i16(ptr addrspace(3) %own)
  %column = call <4 x i16> asm "", "=v,0"(<4 x i16> %read)`,
);

// Sixteen lanes share four rows of sixteen halves, and each takes a column.
const BY_HAND = kernel(
  `%bytes = load <4 x i32>, ptr addrspace(1) %from, align 1
  %slot = getelementptr <4 x i32>, ptr addrspace(3) @tile, i32 %lane
  store <4 x i32> %bytes, ptr addrspace(3) %slot`,
  `%group = lshr i32 %lane, 4
  %x = and i32 %lane, 15
  ${[0, 1, 2, 3]
    .map(
      (y) => `%at${y} = getelementptr [4 x [16 x i16]], ptr addrspace(3) @tile, i32 %group, i32 ${y}, i32 %x
      %half${y} = load i16, ptr addrspace(3) %at${y}
      ${y === 3 ? '%column' : `%part${y}`} = insertelement <4 x i16> ${y === 0 ? 'poison' : `%part${y - 1}`}, i16 %half${y}, i32 ${y}`,
    )
    .join('\n')}`,
);

test('a load to LDS and a transposing read do what plain accesses do, once they are waited for', async (t, llvm) => {
  const [{ after }] = await (await llcPass(llvm, { gpu: 'gfx950', triple: 'amdgcn-amd-amdhsa' })).run([WITH_INTRINSICS]);
  t.is(check(BY_HAND, after).verdict, 'tested');
  t.is(check(WITH_INTRINSICS, after).verdict, 'tested');

  const fn = after.functions.get('f');
  const [{ instructions }] = fn.blocks;
  const wait = instructions.findIndex(({ opcode }) => opcode.includes('LOAD_LDS')) + 1;
  const waited = instructions.findIndex(({ opcode }, index) => index >= wait && opcode === 'S_WAITCNT');
  const blocks = [{ ...fn.blocks[0], instructions: instructions.toSpliced(waited, 1) }];
  t.regex(check(WITH_INTRINSICS, { ...after, functions: new Map([['f', { ...fn, blocks }]]) }).detail, /reads LDS/);
});
