// llc writes out where a function finds its special inputs. Code that is written by hand leaves that to the convention.
import type { LlvmFunction } from '../../llvm/ir.ts';
import { roleOf } from '../machine.ts';
import type { MachineFunctionInfo, MirFunction, MirModule } from '../mir.ts';
import { dwordNames, physical } from '../registers.ts';
import { declaredLiveIns } from './live-ins.ts';

const idField = (axis: number) => ({ reg: '$vgpr31', mask: 1023 << (10 * axis) });

/** Every caller of the default convention uses these registers. */
const FIXED_INPUTS: NonNullable<MachineFunctionInfo['argumentInfo']> = {
  dispatchPtr: { reg: '$sgpr4_sgpr5' },
  queuePtr: { reg: '$sgpr6_sgpr7' },
  implicitArgPtr: { reg: '$sgpr8_sgpr9' },
  dispatchID: { reg: '$sgpr10_sgpr11' },
  workGroupIDX: { reg: '$sgpr12' },
  workGroupIDY: { reg: '$sgpr13' },
  workGroupIDZ: { reg: '$sgpr14' },
  LDSKernelId: { reg: '$sgpr15' },
  workItemIDX: idField(0),
  workItemIDY: idField(1),
  workItemIDZ: idField(2),
};

const isPointer = (register: string): boolean => physical(register).width === 64;

function completed(fn: MirFunction, ir: LlvmFunction): MirFunction {
  const role = roleOf(ir);
  const hasFixedInputs = role === 'function' && ir.convention !== 'amdgpu_gfx';
  const argumentInfo = fn.info.argumentInfo ?? (hasFixedInputs ? FIXED_INPUTS : {});
  const live = declaredLiveIns({ fn });
  const special = Object.values(argumentInfo)
    .flatMap((location) => location?.reg ?? [])
    .filter((name) => isPointer(name) && dwordNames(physical(name)).every((dword) => live.has(dword)))
    .map((name) => ({ name }));
  // All that a kernel finds in its registers is a special input, so one that is not accounted for has to be refused.
  const ofKernel = role === 'kernel' && fn.liveIns.length === 0 ? fn.blocks[0].liveIns : [];
  return { ...fn, liveIns: [...fn.liveIns, ...special, ...ofKernel], info: { ...fn.info, argumentInfo } };
}

/** The module, with what its code for `ir` does not say about its special inputs filled in. */
export function withImpliedInputs(module: MirModule, name: string, ir: LlvmFunction): MirModule {
  const fn = module.functions.get(name)!;
  if (module.llvmVersion !== undefined && fn.info.argumentInfo) return module;
  return { ...module, functions: new Map(module.functions).set(name, completed(fn, ir)) };
}
