// Simpler neighbours of a machine function.
import {
  immediate,
  implicitUse,
  instruction,
  isMove,
  mapInstructions,
  movedImmediate,
  moveOf,
  onlyFunction,
  replaceInstruction,
  use,
  withFunction,
} from '../../../amdgpu/assembly/edit.ts';
import { type DataKind, kindOf } from '../../../amdgpu/assembly/encoding.ts';
import { findForm, isField, widthOfSlot } from '../../../amdgpu/assembly/forms.ts';
import { findGpu, type Gpu } from '../../../amdgpu/gpus.ts';
import {
  allRegistersOf,
  instructionsOf,
  isDef,
  isVirtual,
  type MirFunction,
  type MirInstruction,
  type MirModule,
  type MirOperand,
  RegisterFlag,
  type RegisterOperand,
  registersOf,
} from '../../../amdgpu/mir.ts';
import { isPhi, isTerminator } from '../../../amdgpu/syntax/flow.ts';
import { toSigned } from '../../../core/integer/bits.ts';
import { Draft } from '../../mir/draft.ts';
import { gpuOf } from '../../mir/generate.ts';
import { countEmptyReads } from '../../mir/physical.ts';
import { respellings } from './respell.ts';
import { isControlPseudo, isObserver, type Point, Scopes, withOperand } from '../../mir/scope.ts';
import { straightened } from './straighten.ts';
import { tidy } from '../../mir/tidy.ts';
import { weightOf } from './weight.ts';

const NEAREST_VALUES = 3;

class Shrinker {
  readonly #fn: MirFunction;
  readonly #gpu: Gpu;
  readonly #scopes: Scopes;
  /** Last first, since what comes late has the most to take with it. */
  readonly #points: readonly (Point & { readonly old: MirInstruction })[];

  constructor(fn: MirFunction, gpu: Gpu) {
    this.#fn = fn;
    this.#gpu = gpu;
    this.#scopes = new Scopes(fn);
    this.#points = fn.blocks
      .flatMap(({ instructions }, block) => instructions.map((old, index) => ({ block, index, old })))
      .reverse();
  }

  *candidates(): Iterable<MirFunction | undefined> {
    yield this.#fn;
    yield* this.#observeLess();
    yield* straightened(this.#fn);
    for (const point of this.#points) yield* this.#remove(point.old, point);
    for (const point of this.#points) yield* this.#simplifyOperands(point.old, point);
  }

  *#observeLess(): Iterable<MirFunction> {
    const hasStore = this.#points.some(({ old }) => old.memory.some(({ store }) => store));
    for (const { old, ...point } of this.#points.filter(({ old }) => isObserver(old))) {
      const observing = (implicit: readonly RegisterOperand[]): MirFunction =>
        replaceInstruction(this.#fn, old, { ...old, implicit });
      if (old.implicit.length > 1) for (const operand of old.implicit) yield observing([operand]);
      for (const { name } of this.#scopes.valuesAt(point)) yield observing([implicitUse(name)]);
      if (old.implicit.length > 1 || hasStore) {
        for (const operand of old.implicit) yield observing(old.implicit.filter((other) => other !== operand));
      }
      if (this.#fn.registers.size > 0) continue;
      const written = this.#fn.blocks[point.block].instructions.slice(0, point.index).flatMap(({ defs }) => defs);
      for (const { name } of written) yield observing([implicitUse(name)]);
    }
  }

  *#remove(old: MirInstruction, point: Point): Iterable<MirFunction | undefined> {
    const fn = this.#fn;
    if (isTerminator(old) || isControlPseudo(old)) return;
    if (registersOf(old).every((operand) => !isDef(operand) || !isVirtual(operand.name))) yield replaceInstruction(fn, old);
    const [result] = old.defs;
    const kind = result && this.#scopes.definitions.has(result.name) ? kindOf(result, fn.registers) : undefined;
    if (!kind) return;
    const sources = old.operands.filter((operand) => operand.kind === 'register').filter(({ name }) => isVirtual(name));
    if (this.#scopes.masks.has(result.name)) {
      for (const source of isPhi(old) ? [] : sources.filter(({ name }) => this.#scopes.masks.has(name))) {
        yield this.#forward(old, source);
      }
      return;
    }
    const inScope = this.#scopes.valuesAt(isPhi(old) ? { ...point, index: 0 } : point);
    const nearest = inScope
      .filter((value) => value.kind === kind)
      .slice(-NEAREST_VALUES)
      .map(({ name }) => use(name));
    for (const source of [...sources.filter(({ name }) => inScope.some((value) => value.name === name)), ...nearest]) {
      yield this.#forward(old, source);
    }
    if (isPhi(old)) return;
    if (sources.length > 0 || !(old.opcode === 'COPY' || isMove(old))) yield this.#forwardArgument(old, kind);
    // Folds reach a constant in a REG_SEQUENCE by other code than one in a wide move, so that would be another fault.
    if (old.opcode === 'REG_SEQUENCE') return;
    const constants = old.operands.map((operand) => this.#constantOf(operand)).filter((value) => value !== undefined);
    for (const value of new Set([...constants, 0n, 1n, -1n])) {
      yield replaceInstruction(fn, old, moveOf(kind, result, toSigned(widthOfSlot(kind), value)));
    }
  }

  #forwardArgument(old: MirInstruction, kind: DataKind): MirFunction | undefined {
    const draft = Draft.plain(this.#fn, this.#gpu);
    const argument = draft.argument(kind);
    return this.#forward(old, argument, draft.finish(this.#fn));
  }

  /** The readers of the instruction's result read the source, directly where they can, and else through a copy. */
  #forward(old: MirInstruction, source: RegisterOperand, fn = this.#fn): MirFunction | undefined {
    const { name } = old.defs[0];
    const [from, to] = [source, old.defs[0]].map((operand) => kindOf(operand, fn.registers));
    if (!from || (from !== to && to !== `v${from.slice(1)}`)) return undefined;
    return mapInstructions(fn, (reader) => {
      if (reader === old) return isPhi(old) ? old : instruction('COPY', [old.defs[0]], [use(source.name, source.subregister)]);
      let result = reader;
      reader.operands.forEach((operand, index) => {
        if (operand.kind !== 'register' || operand.name !== name || (operand.subregister && source.subregister)) return;
        result = withOperand(fn, result, index, use(source.name, operand.subregister ?? source.subregister), this.#gpu) ?? result;
      });
      if (!isObserver(reader) || source.subregister) return result;
      return {
        ...result,
        implicit: result.implicit.map((operand) => (operand.name === name ? { ...operand, name: source.name } : operand)),
      };
    });
  }

  /** The element of a REG_SEQUENCE that a subregister reads, or else the operand itself. */
  #throughSequence(operand: MirOperand): MirOperand {
    const source = operand.kind === 'register' ? this.#scopes.definitions.get(operand.name) : undefined;
    if (operand.kind !== 'register' || source?.opcode !== 'REG_SEQUENCE') return operand;
    const position = source.operands.findIndex((index) => index.kind === 'subregister' && index.name === operand.subregister);
    return source.operands[position - 1] ?? operand;
  }

  #constantOf(operand: MirOperand): bigint | undefined {
    const source = this.#throughSequence(operand);
    if (source.kind !== 'register') return undefined;
    const value = movedImmediate(this.#scopes.definitions.get(source.name));
    return value === undefined || !source.subregister
      ? value
      : toSigned(32, source.subregister === 'sub1' ? value >> 32n : value);
  }

  *#simplifyOperands(old: MirInstruction, point: Point): Iterable<MirFunction> {
    const fn = this.#fn;
    if (isPhi(old) || isControlPseudo(old)) return;
    if (old.flags.some((flag) => flag !== 'nofpexcept')) {
      yield replaceInstruction(fn, old, { ...old, flags: old.flags.filter((flag) => flag === 'nofpexcept') });
    }
    for (const [index, operand] of old.operands.entries()) {
      for (const simpler of this.#simplerOperands(old, index, point)) {
        const changed = simpler === operand ? undefined : withOperand(fn, old, index, simpler, this.#gpu);
        if (changed) yield replaceInstruction(fn, old, changed);
      }
      if (operand.kind === 'register' && operand.subregister) yield* this.#narrow(old, index, operand);
    }
  }

  /** A move or an argument of 32 bits in place of half of a wider register. */
  *#narrow(old: MirInstruction, index: number, half: RegisterOperand): Iterable<MirFunction> {
    const draft = Draft.plain(this.#fn, this.#gpu);
    const [kind, value] = [kindOf(half, draft.registers), this.#constantOf(half)];
    if (!kind) return;
    const whole = value === undefined ? draft.argument(kind) : draft.materialize(kind, immediate(value));
    const fn = draft.finish(this.#fn);
    const changed = withOperand(fn, old, index, whole, this.#gpu);
    if (changed) yield replaceInstruction(fn, old, ...draft.code, changed);
  }

  #simplerOperands(old: MirInstruction, index: number, point: Point): MirOperand[] {
    const operand = old.operands[index];
    const slot = findForm(old.opcode)?.slots[index];
    if (operand.kind === 'immediate') {
      if (slot === undefined || isField(slot)) return [immediate(0)];
      const { value } = operand;
      return [...new Set([0n, 1n, -1n, toSigned(32, value), value & 0xffffn, value & (value - 1n), value / 2n, value - 1n])].map(
        immediate,
      );
    }
    if (operand.kind !== 'register' || isDef(operand) || this.#scopes.masks.has(operand.name)) return [];
    const kind = kindOf(operand, this.#fn.registers);
    const others = this.#scopes.valuesAt(point).filter((value) => value.kind === kind);
    const nearest = [...others.slice(0, 1), ...others.slice(-NEAREST_VALUES)].map(({ name }) => use(name));
    return [
      this.#throughSequence(operand),
      ...[...new Set([this.#constantOf(operand) ?? 0n, 0n, 1n])].map(immediate),
      ...nearest,
    ];
  }
}

/** How many reads of virtual registers have no write. */
function countOrphans(fn: MirFunction): number {
  const operands = allRegistersOf(fn).filter(({ name }) => isVirtual(name));
  const written = new Set(operands.filter(isDef).map(({ name }) => name));
  return operands.filter(({ name, flags }) => !written.has(name) && !(flags & RegisterFlag.undef)).length;
}

/** Tidies the candidates, and keeps those that are valid and lighter. */
function* lighter(module: MirModule, candidates: Iterable<MirFunction | undefined>): Iterable<MirModule> {
  const [weight, emptyReads] = [weightOf(module), countEmptyReads(onlyFunction(module))];
  for (const candidate of candidates) {
    const fn = candidate && tidy(candidate);
    if (!fn || countOrphans(fn) > 0 || countEmptyReads(fn) > emptyReads) continue;
    const result = withFunction(module, fn);
    if (weightOf(result) < weight) yield result;
  }
}

function* plainerHeaders(fn: MirFunction): Iterable<MirFunction> {
  const { tracksRegLiveness } = fn.properties;
  const plain = { ...fn, liveIns: [], properties: tracksRegLiveness ? { tracksRegLiveness } : {} };
  yield { ...plain, info: {} };
  yield plain;
  for (const key of Object.keys(fn.info)) {
    yield { ...fn, info: Object.fromEntries(Object.entries(fn.info).filter(([other]) => other !== key)) };
  }
  if (!instructionsOf(fn).some(({ operands }) => operands.some(({ kind }) => kind === 'stack'))) yield { ...fn, stack: [] };
}

const gpuFor = (module: MirModule): Gpu => findGpu(module.gpu ?? '') ?? gpuOf({});

export function* shrinkMir(module: MirModule): Iterable<MirModule> {
  if (module.functions.size > 1) {
    for (const fn of module.functions.values()) yield withFunction(module, fn);
    return;
  }
  const fn = onlyFunction(module);
  if (!fn) return;
  const namesGlobal = instructionsOf(fn).some(({ operands }) => operands.some(({ kind }) => kind === 'global'));
  if (module.ir && !namesGlobal) yield { ...module, ir: undefined, irText: undefined };
  yield* lighter(module, new Shrinker(fn, gpuFor(module)).candidates());
  yield* lighter(module, plainerHeaders(fn));
}

export const respellMir = (module: MirModule): Iterable<MirModule> =>
  lighter(module, respellings(onlyFunction(module), gpuFor(module)));
