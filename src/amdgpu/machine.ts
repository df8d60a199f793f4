// A machine function with everything that its meaning depends on: the GPU, the wave size and the float mode.
import { type Stage, stageOf } from './function/stage.ts';
import { InputError, Unsupported } from '../support/errors.ts';
import { findAttribute, type LlvmFunction } from '../llvm/ir.ts';
import type { Denormals, FloatMode } from '../model/gpu/float-unit.ts';
import { findGpu, type Gpu } from './gpus.ts';
import type { MirFunction, MirModule, MirTarget } from './mir.ts';
import { type RegisterPlace, placeOfRegister } from './registers.ts';
import { type MirSurvey, surveyFunction } from './function/survey.ts';
import { targetOfIr } from './syntax/target.ts';
import { requireRead } from '../llvm/module.ts';

const KERNELS = new Set(['amdgpu_kernel', 'spir_kernel']);
const SHADERS = /^amdgpu_(ps|vs|gs|hs|ls|es|cs)$/;

export type Role = 'kernel' | 'shader' | 'function';

export function roleOf(fn: Pick<LlvmFunction, 'convention'> | undefined): Role {
  const convention = fn?.convention ?? '';
  if (KERNELS.has(convention)) return 'kernel';
  return SHADERS.test(convention) ? 'shader' : 'function';
}

function floatMode({ info: { mode = {} } }: MirFunction, ir: LlvmFunction | undefined, gpu: Gpu): FloatMode {
  requireRead(ir);
  const attribute = (name: string): string | undefined => findAttribute(ir?.attributes.function, `"${name}"`)?.argument;
  const denormals = (prefix: string, written = 'ieee'): Denormals => {
    const [output, input = output] = written.split(',').map((word) => word === 'ieee' || word === 'dynamic');
    return { input: mode[`${prefix}-input-denormals`] ?? input, output: mode[`${prefix}-output-denormals`] ?? output };
  };
  const ieee = mode.ieee ?? (attribute('amdgpu-ieee') ?? String(roleOf(ir) !== 'shader')) === 'true';
  return {
    ieee: ieee && gpu.generation < 12,
    dx10Clamp: gpu.generation >= 12 || (mode['dx10-clamp'] ?? attribute('amdgpu-dx10-clamp') !== 'false'),
    gpu,
    single: denormals('fp32', attribute('denormal-fp-math-f32') ?? attribute('denormal-fp-math')),
    others: denormals('fp64-fp16', attribute('denormal-fp-math')),
    rounding: 0,
  };
}

export class Machine {
  readonly module: MirModule;
  readonly fn: MirFunction;
  /** The IR function that it was made from, if the module has it. */
  readonly ir: LlvmFunction | undefined;
  readonly gpu: Gpu;
  readonly waveSize: number;
  readonly mode: FloatMode;
  readonly survey: MirSurvey;
  #stage: Stage | undefined;
  readonly #features: readonly string[];
  readonly #places = new Map<string, RegisterPlace>();

  /** `fallback` is the other side's module, for a file that does not name its target. */
  constructor(module: MirModule, name: string, fallback?: MirTarget) {
    this.module = module;
    this.fn = module.functions.get(name)!;
    this.ir = module.ir?.functions.get(name);
    const own = targetOfIr(module.ir, name);
    const gpuName = own.gpu ?? module.gpu ?? fallback?.gpu;
    if (!gpuName) throw new InputError('no GPU is named: give --mcpu, a RUN line or "target-cpu"', { file: module.file });
    const gpu = findGpu(gpuName);
    if (!gpu) throw new Unsupported(`GPU ${gpuName}`);
    this.gpu = gpu;
    this.#features = own.features ?? module.features ?? fallback?.features ?? [];
    this.waveSize = this.hasFeature('wavefrontsize64') ? 64 : gpu.waveSize;
    this.mode = floatMode(this.fn, this.ir, gpu);
    this.survey = surveyFunction(this.fn, (register) => this.placeOf(register));
  }

  /** Whether `ir` is the function's true source, and not the stub that llc makes up for hand-written MIR. */
  get compiled(): boolean {
    const ir = this.ir;
    return (
      ir !== undefined && (ir.blocks.length > 1 || (ir.blocks[0]?.instructions.length ?? 0) > 1 || ir.result.kind !== 'void')
    );
  }

  get stage(): Stage {
    this.#stage ??= stageOf(this.fn, this.survey.all, this.module.llvmVersion);
    return this.#stage;
  }

  /** Whether the hardware starts it, so that it has no caller. */
  get isEntry(): boolean {
    return this.fn.info.isEntryFunction ?? roleOf(this.ir) !== 'function';
  }

  hasFeature(name: string): boolean {
    return this.#features.lastIndexOf(`+${name}`) > this.#features.lastIndexOf(`-${name}`);
  }

  lacksFeature(name: string): boolean {
    return this.#features.lastIndexOf(`-${name}`) > this.#features.lastIndexOf(`+${name}`);
  }

  /** How many units of the stack pointer make a byte of one lane. */
  get stackScale(): number {
    return this.gpu.flatScratch || this.hasFeature('enable-flat-scratch') ? 1 : this.waveSize;
  }

  placeOf(name: string): RegisterPlace {
    let place = this.#places.get(name);
    if (!place) {
      place = placeOfRegister(this.fn, this.waveSize, name);
      this.#places.set(name, place);
    }
    return place;
  }
}
