// Small changes to a machine function, which may be somebody's test and use opcodes that refute cannot generate.
import {
  immediate,
  implicitUse,
  movedImmediate,
  onlyFunction,
  replaceInstruction,
  use,
  withFunction,
} from '../../amdgpu/assembly/edit.ts';
import { canEncode, type DataKind, kindOf } from '../../amdgpu/assembly/encoding.ts';
import { findForm, type Form, isField, refusesVector, takesImmediate } from '../../amdgpu/assembly/forms.ts';
import {
  instructionsOf,
  isDef,
  isVirtual,
  type MirFunction,
  type MirInstruction,
  type MirModule,
  type MirOperand,
  type MirTarget,
  type RegisterOperand,
} from '../../amdgpu/mir.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import { isPhi, isTerminator } from '../../amdgpu/syntax/flow.ts';
import type { Random, Weighted } from '../../core/random.ts';
import { drawField } from './constants.ts';
import { Draft, type Workshop } from './draft.ts';
import { COMPUTING, drawHabits, gpuOf } from './generate.ts';
import { emitFrom, formsOf } from './idioms.ts';
import { countEmptyReads, withTrueFlags } from './physical.ts';
import { underForm } from '../shrink/mir/respell.ts';
import { isControlPseudo, isObserver, Scopes, withOperand } from './scope.ts';
import { asSeed } from './seed.ts';
import { ODDS } from './odds.ts';

/** One instruction, and a draft whose code will stand just before it. */
interface Site {
  readonly fn: MirFunction;
  readonly old: MirInstruction;
  readonly form: Form | undefined;
  readonly draft: Draft;
  readonly scopes: Scopes;
  readonly donors: readonly MirModule[];
}

/** Returns what takes the instruction's place. */
type Mutation = (site: Site, random: Random) => MirInstruction | undefined;

function setOperand({ fn, old, draft }: Site, index: number, operand: MirOperand): MirInstruction | undefined {
  return withOperand({ ...fn, registers: draft.registers }, old, index, operand, draft.shop.gpu);
}

/** A source that holds data, with the kind of register that can stand there. */
function pickSource({ fn, old, form, scopes }: Site, random: Random): [index: number, kind: DataKind] | undefined {
  const sources = old.operands.flatMap((operand, index): [number, DataKind][] => {
    const slot = form?.slots[index];
    if (slot === 'global' || slot === 'local') return [];
    if (operand.kind === 'immediate' && slot && takesImmediate(slot)) {
      return [[index, `${refusesVector(slot) ? 's' : random.pick(['s', 'v'])}${slot.endsWith('64') ? 64 : 32}` as DataKind]];
    }
    const kind =
      operand.kind === 'register' &&
      isVirtual(operand.name) &&
      !isDef(operand) &&
      !scopes.masks.has(operand.name) &&
      kindOf(operand, fn.registers);
    return kind ? [[index, kind]] : [];
  });
  return sources.length > 0 ? random.pick(sources) : undefined;
}

/** A mutation that gives one source a new operand. */
const replacingSource =
  (make: (site: Site, kind: DataKind, present: MirOperand, random: Random) => MirOperand | undefined): Mutation =>
  (site, random) => {
    const source = pickSource(site, random);
    const operand = source && make(site, source[1], site.old.operands[source[0]], random);
    return operand && setOperand(site, source![0], operand);
  };

const changeImmediate: Mutation = (site, random) => {
  const { old, form, draft } = site;
  const index = random.below(old.operands.length);
  const [operand, slot] = [old.operands[index], form?.slots[index]];
  if (operand?.kind !== 'immediate' || slot === undefined || slot === 'zero') return undefined;
  const { gpu, llvmVersion } = draft.shop;
  if (isField(slot)) {
    const isSet = (gpu.generation >= 8 || form!.family === 'float') && random.chance(ODDS.modifierSet);
    return setOperand(site, index, immediate(drawField(slot, isSet, random, llvmVersion)));
  }
  const near = random.pick([operand.value + 1n, operand.value - 1n, ~operand.value, -operand.value]);
  return setOperand(
    site,
    index,
    immediate(
      random.chance(ODDS.nearbyImmediate) ? BigInt.asIntN(slot.endsWith('64') ? 64 : 32, near) : draft.drawConstant(slot),
    ),
  );
};

const swapSources: Mutation = (site, random) => {
  const { fn, old, form, draft } = site;
  if (old.opcode === 'REG_SEQUENCE' && old.operands.length === 4) {
    const swapped = setOperand(site, 0, old.operands[2]) && setOperand(site, 2, old.operands[0]);
    return swapped && { ...old, operands: swapped.operands.with(0, old.operands[2]) };
  }
  const [a, b] = random.shuffled(
    [...(form?.slots.keys() ?? [])].filter((index) => takesImmediate(form!.slots[index]) || form!.slots[index] === 'v32'),
  );
  if (b === undefined || form!.tied) return undefined;
  const operands = old.operands.with(a, old.operands[b]).with(b, old.operands[a]);
  return canEncode(form!, operands, fn.registers, draft.shop.gpu) ? { ...old, operands } : undefined;
};

const changeOpcode: Mutation = ({ fn, old, form, draft }, random) => {
  const { gpu } = draft.shop;
  const others = form ? formsOf(random.chance(ODDS.sameFamily) ? form.family : random.pick(COMPUTING), gpu) : [];
  for (const other of random.shuffled(others)) {
    const changed = underForm(fn, old, other, gpu);
    if (changed) return changed;
  }
  return undefined;
};

const otherHalf = replacingSource((_site, _kind, present) =>
  present.kind === 'register' && /^sub[01]$/.test(present.subregister ?? '')
    ? use(present.name, present.subregister === 'sub0' ? 'sub1' : 'sub0')
    : undefined,
);

const otherValue = replacingSource(({ draft }, kind) => draft.data(kind));

const newConstant = replacingSource(({ draft }, kind, _present, random) => {
  const value = draft.drawConstant(kind);
  return random.chance(ODDS.foldedConstant) ? immediate(value) : draft.constant(kind, value);
});

/** The same value, by a longer route. */
const reroute = replacingSource(({ draft, scopes }, kind, present, random) => {
  const known = present.kind === 'immediate' ? present.value : undefined;
  const moved =
    present.kind === 'register' && !present.subregister ? movedImmediate(scopes.definitions.get(present.name)) : undefined;
  if (moved !== undefined && random.chance(ODDS.shortcut)) return immediate(moved);
  const register = known === undefined ? (present as RegisterOperand) : draft.constant(kind, known);
  return kind.endsWith('32') && random.chance(ODDS.throughSequence)
    ? draft.detour(kind, register)
    : draft.materialize(kind, register);
});

/** Puts an operation between a source and its reader. A donor's opcodes are preferred, since they are known to matter. */
const interpose = replacingSource(({ draft, donors }, kind, present, random) => {
  const { gpu } = draft.shop;
  const donated =
    donors.length > 0 && random.chance(0.5)
      ? instructionsOf(onlyFunction(random.pick(donors))).flatMap(({ opcode }) => findForm(opcode) ?? [])
      : [];
  const forms = (donated.length > 0 ? donated : formsOf(random.pick(COMPUTING), gpu)).filter(
    (form) => form.defs[0] === kind && form.family !== 'memory' && form.isOn(gpu),
  );
  if (forms.length === 0 || present.kind !== 'register') return undefined;
  const form = random.pick(forms);
  const places = [...form.slots.keys()].filter(
    (index) =>
      !isField(form.slots[index]) && form.slots[index].endsWith('64') === kind.endsWith('64') && form.slots[index] !== 'mask',
  );
  const given: MirOperand[] = [];
  if (places.length > 0) given[random.pick(places)] = use(present.name, present.subregister);
  return draft.apply(form, given);
});

/** Computes something more from the function's values, or only exposes one of them. */
const observeMore: Mutation = ({ old, draft }, random) => {
  if (!isObserver(old)) return undefined;
  const isNew = random.chance(ODDS.newObservation);
  if (isNew) emitFrom(random.pick(COMPUTING), draft);
  const data = draft.values.filter(({ kind }) => kind !== 'mask');
  return data.length === 0
    ? undefined
    : { ...old, implicit: [...old.implicit, implicitUse((isNew ? data.at(-1)! : random.pick(data)).name)] };
};

const MUTATIONS: Weighted<Mutation> = [
  // A fold's conditions are mostly on immediates. Many draws also miss, by landing on a register.
  [6, changeImmediate],
  // A fold that is right for one opcode gets applied to its relatives.
  [3, changeOpcode],
  // Commuted operands take other paths through a fold.
  [2, swapSources],
  // Few instructions read a subregister.
  [1, otherHalf],
  // These two change what a fold finds, and often lose the pattern that the seed was written for.
  [2, otherValue],
  [2, newConstant],
  // It keeps the pattern, and makes the pass look through copies and subregisters for it.
  [3, reroute],
  // These two add readers, which a fold that assumes a single use forgets.
  [2, interpose],
  [2, observeMore],
];

function mutateOnce(fn: MirFunction, shop: Workshop, donors: readonly MirModule[]): MirFunction | undefined {
  const { random } = shop;
  const block = random.weighted(fn.blocks.map(({ instructions }, position) => [instructions.length, position]));
  const index = random.below(fn.blocks[block].instructions.length);
  const old = fn.blocks[block].instructions[index];
  if (!old || old.bundled || isPhi(old) || isControlPseudo(old) || (isTerminator(old) && !isObserver(old))) return undefined;
  const scopes = new Scopes(fn);
  if (old.defs.length === 1 && scopes.masks.has(old.defs[0].name) && rowOf(old.opcode).unit !== 'vector') return undefined;

  const draft = new Draft(shop, fn);
  draft.values = scopes.valuesAt({ block, index });
  const form = findForm(old.opcode);
  const site = { fn, old, draft, scopes, donors, form: form?.slots.length === old.operands.length ? form : undefined };
  const changed = random.weighted(MUTATIONS)(site, random);
  // Code that has physical registers only must stay so.
  if (!changed || (fn.registers.size === 0 && draft.registers.size > 0)) return undefined;

  const mutant = draft.finish(replaceInstruction(fn, old, ...draft.code, changed));
  return countEmptyReads(mutant) <= countEmptyReads(fn) ? mutant : undefined;
}

/** Mostly one, so that a mutant stays near the fold that its seed reaches. */
const MUTATION_COUNTS = [1, 1, 2, 3];
/** Many draws find nothing to change. */
const DRAWS = 24;

export function mutateMir(
  module: MirModule,
  audience: MirTarget,
  random: Random,
  donors: readonly MirModule[],
): MirModule | undefined {
  const gpu = gpuOf({ gpu: audience.gpu ?? module.gpu });
  const shop = { random, gpu, llvmVersion: audience.llvmVersion ?? module.llvmVersion, habits: drawHabits(random) };
  // What has been mutated before has no lines, and has been a seed already.
  const given = onlyFunction(module);
  const original = given.line === undefined ? given : { ...asSeed(given, gpu), line: undefined };
  let fn = original;
  for (let wanted = random.pick(MUTATION_COUNTS), draws = 0; wanted > 0 && draws < DRAWS; draws++) {
    const mutant = mutateOnce(fn, shop, donors);
    if (mutant) [fn, wanted] = [mutant, wanted - 1];
  }
  return fn === original ? undefined : withFunction(module, withTrueFlags(fn));
}
