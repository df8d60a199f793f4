// Simpler neighbours of a machine function.
import {
  immediate,
  implicitUse,
  instruction,
  isMove,
  mapInstructions,
  movedImmediate,
  onlyFunction,
  replaceInstruction,
  use,
  withFunction,
} from '../../amdgpu/assembly/edit.ts';
import { canEncode, type DataKind, kindOf } from '../../amdgpu/assembly/encoding.ts';
import { allForms, findForm, isField } from '../../amdgpu/assembly/forms.ts';
import { findGpu, type Gpu } from '../../amdgpu/gpus.ts';
import {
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
} from '../../amdgpu/mir.ts';
import { isPhi, isTerminator } from '../../amdgpu/syntax/flow.ts';
import { bitLength, toSigned } from '../../core/bits.ts';
import { Random } from '../random.ts';
import { Draft } from './draft.ts';
import { drawHabits, gpuOf } from './generate.ts';
import { underForm } from './mutate.ts';
import { countEmptyReads, unitsNamedIn } from './physical.ts';
import { isControlPseudo, isObserver, type Point, Scopes, withOperand } from './scope.ts';
import { straightened } from './straighten.ts';
import { tidy } from './tidy.ts';

const INSTRUCTION_WEIGHT = 2 ** 24;
const NEAREST_VALUES = 3;
const RESPELLINGS = 12;

export function countInstructions({ functions }: MirModule): number {
  return [...functions.values()].flatMap(instructionsOf).filter((present) => !isTerminator(present)).length;
}

let ranks: Map<string, number> | undefined;
const rankOf = (opcode: string): number =>
  opcode === 'COPY'
    ? 0
    : ((ranks ??= new Map([...allForms().keys()].map((name, index) => [name, index + 1]))).get(opcode) ?? ranks.size);

function weightOfOperand(operand: MirOperand): number {
  if (operand.kind === 'immediate')
    return 2 * bitLength(operand.value < 0n ? -operand.value : operand.value) + Number(operand.value < 0n);
  return operand.kind === 'register' && operand.subregister ? 200 : 150;
}

export function weightOf(module: MirModule): number {
  let weight = countInstructions(module) * INSTRUCTION_WEIGHT + Number(module.ir !== undefined) + module.functions.size;
  for (const fn of module.functions.values()) {
    weight +=
      2000 * fn.blocks.length + fn.stack.length + fn.liveIns.length + Object.keys({ ...fn.info, ...fn.properties }).length;
    for (const present of instructionsOf(fn)) {
      weight += rankOf(present.opcode) + present.flags.length + (isObserver(present) ? 100 * present.implicit.length : 0);
      for (const { name } of present.defs) weight += /_32/.test(fn.registers.get(name)?.class ?? '') ? 0 : 100;
      for (const operand of present.operands) weight += weightOfOperand(operand);
    }
  }
  return weight;
}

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
    for (const { old, ...point } of this.#points.filter(({ old }) => isObserver(old))) {
      const observing = (implicit: readonly RegisterOperand[]): MirFunction =>
        replaceInstruction(this.#fn, old, { ...old, implicit });
      if (old.implicit.length > 1) for (const operand of old.implicit) yield observing([operand]);
      for (const { name } of this.#scopes.valuesAt(point)) yield observing([implicitUse(name)]);
      for (const operand of old.implicit) yield observing(old.implicit.filter((other) => other !== operand));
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
      for (const source of isPhi(old) ? [] : sources.filter(({ name }) => this.#scopes.masks.has(name)))
        yield this.#forward(old, source);
      return;
    }
    const inScope = this.#scopes.valuesAt(isPhi(old) ? { ...point, index: 0 } : point);
    const nearest = inScope
      .filter((value) => value.kind === kind)
      .slice(-NEAREST_VALUES)
      .map(({ name }) => use(name));
    for (const source of [...sources.filter(({ name }) => inScope.some((value) => value.name === name)), ...nearest])
      yield this.#forward(old, source);
    if (isPhi(old)) return;
    if (sources.length > 0 || !(old.opcode === 'COPY' || isMove(old))) yield this.#replaceByArgument(old, kind);
    const constants = old.operands.map((operand) => this.#constantOf(operand)).filter((value) => value !== undefined);
    for (const value of new Set([...constants, 0n, 1n, -1n]))
      yield this.#rewrite(old, (draft) => draft.materialize(kind, immediate(toSigned(Number(kind.slice(1)), value))));
  }

  /** What `make` writes last takes the instruction's place and its first result. */
  #rewrite(old: MirInstruction, make: (draft: Draft) => unknown): MirFunction {
    const random = new Random(0);
    const draft = new Draft({ random, gpu: this.#gpu, habits: drawHabits(random) }, this.#fn.registers, unitsNamedIn(this.#fn));
    make(draft);
    const retarget = (made: MirInstruction): MirInstruction => ({ ...made, defs: [old.defs[0]] });
    const [entry, ...rest] = replaceInstruction(this.#fn, old, ...draft.code.map(retarget)).blocks;
    const liveIns = [
      ...entry.liveIns,
      ...draft.prologue.map(({ operands }) => ({ name: (operands[0] as RegisterOperand).name })),
    ];
    return {
      ...this.#fn,
      blocks: [{ ...entry, liveIns, instructions: [...draft.prologue.map(retarget), ...entry.instructions] }, ...rest],
    };
  }

  #replaceByArgument(old: MirInstruction, kind: DataKind): MirFunction {
    return this.#rewrite(old, (draft) => draft.argument(kind));
  }

  /** The readers of the instruction's result read the source, directly where they can, and else through a copy. */
  #forward(old: MirInstruction, source: RegisterOperand): MirFunction | undefined {
    const fn = this.#fn;
    const { name } = old.defs[0];
    const [from, to] = [source, old.defs[0]].map((operand) => kindOf(operand, fn.registers));
    if (!from || (from !== to && to !== `v${from.slice(1)}`)) return undefined;
    const forwarded = mapInstructions(fn, (reader) => {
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
    return forwarded;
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
    if (old.flags.some((flag) => flag !== 'nofpexcept'))
      yield replaceInstruction(fn, old, { ...old, flags: old.flags.filter((flag) => flag === 'nofpexcept') });
    for (const [index, operand] of old.operands.entries()) {
      for (const simpler of this.#simplerOperands(old, index, point)) {
        const changed = simpler === operand ? undefined : withOperand(fn, old, index, simpler, this.#gpu);
        if (changed) yield replaceInstruction(fn, old, changed);
      }
      const constant = operand.kind === 'register' && operand.subregister ? this.#constantOf(operand) : undefined;
      if (constant !== undefined) yield* this.#narrowMove(old, index, constant);
    }
  }

  /** A move of 32 bits in place of half of a wider one. */
  *#narrowMove(old: MirInstruction, index: number, value: bigint): Iterable<MirFunction> {
    const random = new Random(0);
    const draft = new Draft({ random, gpu: this.#gpu, habits: drawHabits(random) }, this.#fn.registers);
    const kind = kindOf(old.operands[index] as RegisterOperand, draft.registers);
    const fn = { ...this.#fn, registers: draft.registers };
    const changed = kind && withOperand(fn, old, index, draft.materialize(kind, immediate(value)), this.#gpu);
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
  const operands = instructionsOf(fn)
    .flatMap(registersOf)
    .filter(({ name }) => isVirtual(name));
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
  for (const key of Object.keys(fn.info))
    yield { ...fn, info: Object.fromEntries(Object.entries(fn.info).filter(([other]) => other !== key)) };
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

export function respellMir(module: MirModule): Iterable<MirModule> {
  const [fn, gpu] = [onlyFunction(module), gpuFor(module)];
  const forms = [...allForms().values()].filter((form) => form.isOn(gpu));
  return lighter(
    module,
    instructionsOf(fn).flatMap((old) => {
      const form = findForm(old.opcode);
      if (form?.slots.length !== old.operands.length) return [];
      const stem = (opcode: string): string => opcode.replace(/_e(?:32|64)$/, '');
      const others = forms.flatMap((other) => {
        const changed = rankOf(other.opcode) < rankOf(old.opcode) ? underForm(old, form, other) : undefined;
        return changed && canEncode(other, changed.operands, fn.registers, gpu) ? changed : [];
      });
      const firstOfFamily = (changed: MirInstruction): boolean =>
        others.find(({ opcode }) => findForm(opcode)!.family === findForm(changed.opcode)!.family) === changed;
      return others
        .filter((changed, index) => index < RESPELLINGS || firstOfFamily(changed) || stem(changed.opcode) === stem(old.opcode))
        .map((changed) => replaceInstruction(fn, old, changed));
    }),
  );
}
