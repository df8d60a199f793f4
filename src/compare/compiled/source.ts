// The IR that machine code was compiled from: what it uses, and what the hardware tells it.
import { keyIn } from '../workgroup/carried.ts';
import { takingValues } from './by-value.ts';
import { Callees, withoutCalleeBodies } from './callees.ts';
import { CompiledCalls } from './calls.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { callsIntrinsic, type Hardware, hostFor } from '../workgroup/host.ts';
import type { Signature } from '../../amdgpu/convention/signature.ts';
import type { Machine } from '../../amdgpu/machine.ts';
import { Space } from '../../amdgpu/wave/address-spaces.ts';
import { intrinsicNamed } from '../../llvm/catalogue/index.ts';
import type { FloatMode } from '../../model/gpu/float-unit.ts';
import { Unsupported } from '../../support/errors.ts';
import type { GlobalVariable, LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import { calleeKind } from '../../llvm/lower/calls/callees.ts';
import type { Host } from '../../llvm/lower/instructions/operation.ts';
import { notComputed } from '../../llvm/lower/intrinsics/uncomputed.ts';
import { Pair } from '../../llvm/lower/function/pair.ts';
import { Survey } from '../../llvm/lower/function/survey.ts';
import { withoutEmptyAssembly } from './empty-assembly.ts';

const OTHER_SPACE = /addrspace\(([2679]|\d\d+)\)/;

export class CompiledSource {
  readonly module: LlvmModule;
  readonly fn: LlvmFunction;
  readonly pair: Pair;
  readonly callees: Callees;
  readonly calls: CompiledCalls;
  /** The variables in LDS that it uses. */
  readonly lds: readonly GlobalVariable[];
  /** The machine code has them, or temporaries of its own, in an order that llc chose. Otherwise the only one is at 0. */
  readonly hasOwnLds: boolean;
  readonly #floatMode: FloatMode;

  constructor(given: LlvmModule, { name }: LlvmFunction, machine: Machine, signature: Signature) {
    const module = withoutEmptyAssembly(given);
    // llc imposes its own data layout.
    this.module = { ...withoutCalleeBodies(module, machine), triple: 'amdgcn', dataLayout: undefined };
    this.fn = takingValues(module.functions.get(name)!);
    this.#floatMode = machine.mode;
    const survey = new Survey(this.module, this.fn);
    this.callees = new Callees(module, survey, machine);
    this.calls = new CompiledCalls(this.callees, survey, machine.gpu);
    this.pair = new Pair(survey, survey);
    this.lds = [...survey.globals].flatMap(({ name, space }) => (space === Space.lds ? (module.globals.get(name) ?? []) : []));
    const ldsSize = machine.fn.info.ldsSize ?? 0;
    this.hasOwnLds = this.lds.length > 1 || ldsSize !== (this.lds[0] ? this.pair.layout.allocSize(this.lds[0].type) : 0);
    this.#requireModelled(signature);
  }

  #requireModelled({ role }: Signature): void {
    const { calls, functions, reads } = this.pair.source;
    for (const name of calls.keys()) {
      if (this.callees.get(name)) continue;
      const callee = this.module.functions.get(name);
      const kind = callee ? calleeKind(callee) : 'unknown';
      const row = intrinsicNamed(name);
      // The machine code would read memory of which the IR knows nothing.
      if (row?.rule === notComputed && /\.(image|t?buffer)\./.test(name))
        throw new Unsupported(`a call to @${name} in machine code`);
      if (kind === 'defined' || kind === 'computed' || row?.inWave || row?.effect === 'opaque wait') continue;
      throw new Unsupported(name ? `a call to @${name} in machine code` : 'inline assembly');
    }
    if (this.lds.length > 0 && role !== 'kernel') throw new Unsupported('an LDS variable outside a kernel');
    const instructions = [...functions].flatMap(({ blocks }) => blocks.flatMap((block) => block.instructions));
    if (
      this.hasOwnLds &&
      this.lds.length > 0 &&
      (this.pair.storesPointers || instructions.some(({ opcode }) => opcode === 'ptrtoint'))
    ) {
      throw new Unsupported('the address of one of several LDS variables');
    }
    const odd = instructions.flatMap(({ operands }) => operands).find(({ type }) => OTHER_SPACE.test(type.text));
    if (odd && reads) throw new Unsupported(`${odd.type.text} in machine code`);
  }

  get readsSegments(): boolean {
    return callsIntrinsic(this.pair.source, ({ segment }) => segment);
  }

  get readsGrid(): boolean {
    return this.readsSegments || callsIntrinsic(this.pair.source, ({ gridId }) => gridId);
  }

  /** The IR of one lane has no meaning without the others. */
  get needsWholeWave(): boolean {
    return callsIntrinsic(this.pair.source, ({ inWave }) => inWave);
  }

  hardwareFor(b: Builder, hardware: Hardware): Host {
    return {
      ...hostFor(b, { ...hardware, isCompiled: true }, this.pair.source.functions.size > 1),
      floatMode: this.#floatMode,
      globalAddress: (name) => (!this.hasOwnLds && name === this.lds[0]?.name ? 0n : undefined),
      call: (operation, callee, address) =>
        this.calls.inSource(operation, () => keyIn(operation.b, hardware.lane.key), callee?.name, address),
    };
  }
}
