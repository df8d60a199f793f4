// Two LLVM functions as one comparison.
import { compareResults } from './results.ts';
import { changedConvergence, compareWorkgroups, worksTogether } from '../workgroup/ir-pair.ts';
import { isAmdgpuTriple } from '../../llvm/triple.ts';
import type { Builder } from '../../core/builder/builder.ts';
import { TRUE } from '../../core/language/constant.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { sameFunctionAndReferences } from '../../llvm/edit.ts';
import { hasLocalLinkage } from '../../llvm/analysis/linkage.ts';
import { referencedByOthers } from '../../llvm/edit/references.ts';
import { findAttribute, hasValueAttributes, type Instruction, type LlvmFunction, type LlvmModule } from '../../llvm/ir.ts';
import { explainArguments, makeArguments } from '../../llvm/lower/values/arguments.ts';
import { applyAttributes } from '../../llvm/lower/calls/attributes.ts';
import { isLibraryFunction } from '../../llvm/lower/calls/callees.ts';
import { abandonResultSlots, requireSameException } from '../../llvm/lower/calls/exceptions.ts';
import { isExposed } from '../../llvm/analysis/exposure.ts';
import { Globals } from '../../llvm/lower/function/globals.ts';
import { requireSameErrno } from '../../llvm/lower/libc/errno.ts';
import { Pair } from '../../llvm/lower/function/pair.ts';
import { Survey } from '../../llvm/lower/function/survey.ts';
import { Unit } from '../../llvm/lower/function/unit.ts';
import type { Type } from '../../llvm/types.ts';
import { isUndefOrPoison } from '../../model/values/datum.ts';
import { Ending, ending, requireSameEvents } from '../../model/calls/events.ts';
import { explain, explains } from '../../model/explain.ts';
import type { Pardon } from '../../model/known-classes.ts';
import { input, UNIFORM } from '../../model/values/inputs.ts';
import { vscaleRangeOf } from '../../llvm/lower/promises/environment.ts';
import { nullIsValid } from '../../model/memory/addresses.ts';
import { capture } from '../../model/memory/escapes.ts';
import { requireDisjointObjects } from '../../model/memory/objects.ts';
import { compareFinalMemory, finalSnapshot } from '../../model/memory/visible.ts';
import { mismatch, Reason } from '../../model/outcomes.ts';
import type { Setting } from '../../model/setting.ts';
import type { CheckOptions, Comparison, Remarks, Trace } from '../comparison.ts';
import { pardonsThatMatter } from './known-causes.ts';
import { unprovableBecause } from './promises.ts';
import { mindsUndef, reusedArgument } from './undef-arguments.ts';
import { makesCalls } from '../../llvm/instructions.ts';
import { requireRead } from '../../llvm/module.ts';
import { bytesAsIntegers, requireProvenanceKept } from '../../llvm/lower/instructions/bytes.ts';

export interface LlvmSide {
  readonly module: LlvmModule;
  readonly fn: LlvmFunction;
}

/** A function on each side that stands for the callers of the one that is compared. */
export interface Scene {
  readonly source: LlvmSide;
  readonly target: LlvmSide;
  /** As in `Moment`. */
  readonly untouched: ReadonlySet<string>;
  readonly tidy: Comparison['tidy'];
}

/** What the rest of the modules adds to a comparison. */
export interface Surroundings {
  /** By default the source function's. */
  readonly name?: string;
  readonly untouched?: ReadonlySet<string>;
  readonly tidy?: Comparison['tidy'];
  /** Why they rule out a proof. */
  readonly obstacle?: string;
  /** Why a difference would not be a miscompile. */
  readonly excuse?: string;
  /** What a search runs in place of the bare functions, which have the same parameters. A proof covers any state anyway. */
  readonly firstCall?: Scene;
  laterCalls?(): Scene | undefined;
  /** The module as it is written refers to the function, be it only from a definition that the linker may replace. */
  isReferredTo?(): boolean;
  callers?(): Comparison[];
  sketch?: Comparison['sketch'];
}

const NO_HOST = {};
const VSCALES = [1, 2, 4];

/** Typed pointers of one space are all alike. */
function shapeOf(type: Type): string {
  if (type.kind === 'pointer') return `ptr${type.space}`;
  if (type.kind === 'struct') return `{${type.fields.map(shapeOf)}}`;
  return type.kind === 'vector' || type.kind === 'array'
    ? `${type.text.slice(0, type.text.lastIndexOf(type.element.text))}${shapeOf(type.element)}`
    : type.text;
}

export function sameShape(x: Type, y: Type): boolean {
  return x === y || shapeOf(x) === shapeOf(y);
}

export function sameSignature(x: LlvmFunction, y: LlvmFunction): boolean {
  return (
    sameShape(x.result, y.result) &&
    x.parameters.length === y.parameters.length &&
    x.parameters.every(({ type }, index) => sameShape(type, y.parameters[index].type))
  );
}

/** Whether it accesses memory and has no pointer into the default address space, the only one whose null holds no object. */
function keepsToOtherSpaces({ reads, entry, functions }: Survey): boolean {
  const isDefault = (type: Type): boolean => /ptr(?! addrspace)|\*|%/.test(type.text);
  const hasDefault = ({ type, operands }: Instruction): boolean =>
    isDefault(type) || operands.some((operand) => isDefault(operand.type));
  if (!reads || entry.parameters.some(({ type }) => isDefault(type))) return false;
  return [...functions].every(({ blocks }) => blocks.every(({ instructions }) => !instructions.some(hasDefault)));
}

function denormalModes({ attributes }: LlvmFunction): string {
  if (attributes.function.length === 0) return '';
  const [all, float] = ['"denormal-fp-math"', '"denormal-fp-math-f32"'].map(
    (name) => findAttribute(attributes.function, name)?.argument,
  );
  const spelled = (mode = 'ieee'): string => (mode.includes(',') ? mode : `${mode},${mode}`).replace('ieee,ieee', '');
  return spelled(all) === '' && spelled(float) === '' ? '' : `${spelled(all)} ${spelled(float ?? all)}`;
}

export class LlvmComparison implements Comparison {
  readonly name: string;
  readonly #source: LlvmSide;
  readonly #target: LlvmSide;
  readonly #surroundings: Surroundings;
  #size: number | undefined;

  constructor(source: LlvmSide, target: LlvmSide, surroundings: Surroundings = {}) {
    this.name = surroundings.name ?? source.fn.name;
    this.#surroundings = surroundings;
    this.#source = source;
    this.#target = target;
  }

  /** Made anew each time, since keeping thousands costs more in garbage collection. */
  #pair({ source, target } = { source: this.#source, target: this.#target }): Pair {
    return new Pair(new Survey(source.module, source.fn), new Survey(target.module, target.fn));
  }

  #sceneFor({ policy }: Setting): Scene | undefined {
    return policy.coversAll ? undefined : this.#surroundings.firstCall;
  }

  tidy(trace: Trace): Trace {
    return (this.#surroundings.firstCall ?? this.#surroundings).tidy?.(trace) ?? trace;
  }

  isKernel(): boolean {
    return this.#source.fn.convention === 'amdgpu_kernel';
  }

  /** A launch says nothing to one work-item alone. */
  runsWorkgroup({ launch }: Pick<CheckOptions, 'launch'>): boolean {
    return launch !== undefined && this.isKernel();
  }

  /** One work-item alone takes the others for unknown code. */
  #asWorkgroup(): Comparison | undefined {
    const { module, fn } = this.#source;
    if (fn.convention !== 'amdgpu_kernel' && !isAmdgpuTriple(module.triple)) return undefined;
    const pair = this.#pair();
    const isWanted = (worksTogether(pair.source) || worksTogether(pair.target)) && !this.identical;
    return isWanted ? compareWorkgroups(this.name, pair) : undefined;
  }

  sequel(options: CheckOptions): Comparison | undefined {
    if (this.runsWorkgroup(options)) return undefined;
    const workgroup = this.#asWorkgroup();
    if (workgroup) return workgroup;
    // A fault in a sequence goes to the functions that have changed.
    const scene = this.#surroundings.laterCalls && !this.identical ? this.#surroundings.laterCalls() : undefined;
    return (
      scene && new LlvmComparison(scene.source, scene.target, { ...scene, name: this.name, excuse: this.#surroundings.excuse })
    );
  }

  sketch(options: CheckOptions): Comparison | undefined {
    return this.#surroundings.sketch?.(options);
  }

  callers(): Comparison[] {
    return this.#surroundings.callers?.() ?? [];
  }

  get origin(): LlvmSide {
    return this.#source;
  }

  get size(): number {
    if (this.#size !== undefined) return this.#size;
    const { module, fn } = this.#source;
    const functions = makesCalls(fn) ? [...new Survey(module, fn).functions] : [fn];
    this.#size = 0;
    for (const { blocks } of functions) for (const { instructions } of blocks) this.#size += instructions.length;
    return this.#size;
  }

  get isUnprovable(): boolean {
    return (this.#surroundings.obstacle ?? unprovableBecause(this.#pair())) !== undefined;
  }

  get reusedArgument(): string | undefined {
    return reusedArgument(this.#source.fn, this.#target.fn);
  }

  get mindsUndef(): boolean {
    return mindsUndef(this.#source.fn, this.#target.fn) && !this.identical;
  }

  get hasAssumptions(): boolean {
    return this.#pair().source.calls.has('llvm.assume');
  }

  get identical(): boolean {
    const { source, target } = this.#surroundings.firstCall ?? { source: this.#source, target: this.#target };
    return sameFunctionAndReferences(source.fn, target.fn, [source.module, target.module]);
  }

  /** Whether only its own module can call it. */
  get #isInternal(): boolean {
    return (
      hasLocalLinkage(this.#source.fn) && ![this.#source, this.#target].every(({ module, fn }) => isExposed(module, fn.name))
    );
  }

  /** An interprocedural pass may rely on what an internal function's callers pass and use. */
  get #hasKnownCallers(): boolean {
    const { module, fn } = this.#source;
    if (!this.#isInternal || module === this.#target.module) return false;
    const isReferredTo = this.#surroundings.isReferredTo?.() ?? referencedByOthers(module).has(fn.name);
    return isReferredTo || this.#target.fn.blocks[0].instructions[0].opcode === 'unreachable';
  }

  excuse({ perFunction }: CheckOptions): string | undefined {
    if (this.#surroundings.excuse) return this.#surroundings.excuse;
    if (isLibraryFunction(this.#source.fn))
      return 'it has the name of a C library function, so LLVM assumes that it is that function';
    const { source, target } = this.#pair();
    const replaced = [...source.functions].find(
      (fn) =>
        !hasLocalLinkage(fn) &&
        isLibraryFunction(fn) &&
        (target.calls.get(fn.name)?.length ?? 0) < (source.calls.get(fn.name)?.length ?? 0),
    );
    if (replaced) return `LLVM may have taken @${replaced.name} for the library function of that name, whatever its body is`;
    if (perFunction || !this.#hasKnownCallers) return undefined;
    return 'it is internal and differs on an input that its callers, which are checked with it, may never give';
  }

  get pardons(): Pardon[] {
    return pardonsThatMatter(this.#pair());
  }

  #buildAt(b: Builder, setting: Setting, pair: Pair, vscale: number): Globals {
    const moment = { untouched: (this.#sceneFor(setting) ?? this.#surroundings).untouched, isInternal: this.#isInternal };
    const globals = new Globals(pair, setting.source, NO_HOST, moment);
    const host = this.#sceneFor(setting) ? { subject: this.#source.fn.name } : NO_HOST;
    const source = new Unit({ pair, globals, side: setting.source, host, vscale });
    const target = new Unit({ pair, globals, side: setting.target, host, vscale });
    const [sourceContext, targetContext] = [source.context(b), target.context(b)];
    const matters = ({ entry, usedInEntry }: Survey, index: number): boolean =>
      usedInEntry.has(entry.parameters[index].name) || entry.attributes.parameters[index]?.length > 0;

    source.prepare(b);
    if (keepsToOtherSpaces(pair.source)) b.set(nullIsValid, TRUE);
    const values = makeArguments(
      sourceContext,
      'argument',
      (index) => matters(pair.source, index) || matters(pair.target, index),
    );
    // What the target says of its parameters was inferred from the callers, which are checked too, or from its name.
    const mayHaveInferred = hasValueAttributes(this.#target.fn.attributes) && !setting.policy.coversAll;
    if (mayHaveInferred && (this.#hasKnownCallers || isLibraryFunction(pair.source.entry))) {
      this.#target.fn.attributes.parameters.forEach((inferred, index) => {
        if (inferred.length > 0)
          applyAttributes(
            sourceContext,
            pair.source.entry.parameters[index].type,
            values[index],
            [...inferred, { name: 'noundef' }],
            true,
          );
      });
    }
    source.initialiseGlobals(b);
    target.initialiseGlobals(b);
    const { result } = pair.source.entry;
    const rawBefore = source.run(b, values);
    const before = bytesAsIntegers(sourceContext, result, rawBefore);
    const returned = pair.mayStop ? b.eq(b.get(ending.source), Ending.returned) : TRUE;
    b.when(returned, () =>
      before.forEach(
        (lane) => lane.object && b.when(b.not(isUndefOrPoison(b, lane)), () => capture(b, setting.source, lane.object!)),
      ),
    );
    abandonResultSlots(sourceContext, values);
    const changesMemory = pair.source.writes || pair.target.writes || moment.untouched !== undefined;
    const snapshot = changesMemory ? finalSnapshot(b, setting, pair.storesPointers) : undefined;
    if (!snapshot) requireDisjointObjects(b, setting.source);
    explainArguments(sourceContext, values);

    globals.turnToTarget(b, setting.target);
    const after = target.run(b, values);
    if (
      denormalModes(pair.source.entry) !== denormalModes(pair.target.entry) &&
      !denormalModes(pair.source.entry).includes('dynamic')
    ) {
      b.trapIf(TRUE, mismatch(Reason.attributes, 'assumes another denormal mode'));
    }
    if (pair.mayStop) requireSameEvents(b, setting.target);
    requireSameException(sourceContext, targetContext);
    b.when(returned, () => {
      requireSameErrno(b, pair, setting.target);
      compareResults(sourceContext, targetContext, before, bytesAsIntegers(targetContext, result, after));
      requireProvenanceKept(sourceContext, result, rawBefore, after);
    });
    if (snapshot)
      b.when(pair.mayStop ? b.ne(b.get(ending.source), Ending.exited) : TRUE, () =>
        compareFinalMemory(b, setting, snapshot, pair.storesPointers),
      );
    return globals;
  }

  #requireComparable(): void {
    const [source, target] = [this.#source, this.#target];
    requireRead(source.fn);
    requireRead(target.fn);
    if (!sameSignature(source.fn, target.fn)) {
      throw new InputError(`@${source.fn.name} and @${target.fn.name} have different signatures`, {
        file: target.module.file,
        line: target.fn.line,
      });
    }
    const layouts = [source, target].map(({ module }) => module.dataLayout);
    if (layouts[0] !== layouts[1] && layouts[0] && layouts[1] && layouts[0].includes('E') !== layouts[1].includes('E')) {
      throw new Unsupported('a change of byte order');
    }
  }

  build(b: Builder, setting: Setting): Remarks {
    this.#requireComparable();
    if (this.runsWorkgroup(setting)) return compareWorkgroups(this.name, this.#pair()).build(b, setting) ?? {};
    const pair = this.#pair(this.#sceneFor(setting));
    if (!pair.source.scalable && !pair.target.scalable) {
      const globals = this.#buildAt(b, setting, pair, 1);
      return setting.policy.coversAll
        ? { incomplete: this.#surroundings.obstacle ?? globals.incomplete ?? unprovableBecause(pair) ?? changedConvergence(pair) }
        : {};
    }
    const { least, most } = vscaleRangeOf(this.#source.fn);
    const vscales = VSCALES.map((factor) => factor * least).filter((vscale) => vscale <= most);
    const chosen = b.urem(input(b, setting, 'vscale', 8, UNIFORM), vscales.length);
    vscales.forEach((vscale, index) =>
      b.when(b.eq(chosen, index), () => {
        if (explains(setting)) explain(b, 'input', 'vscale', [], () => String(vscale));
        this.#buildAt(b, setting, pair, vscale);
      }),
    );
    return { incomplete: 'only some values of vscale are tried' };
  }
}
