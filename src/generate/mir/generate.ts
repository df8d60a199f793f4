// Makes machine functions from nothing.
import { immediate, implicitUse, use, withoutDeadCode } from '../../amdgpu/assembly/edit.ts';
import { type Family, findForm } from '../../amdgpu/assembly/forms.ts';
import { findGpu, type Gpu, GPUS } from '../../amdgpu/gpus.ts';
import type { MirFunction, MirModule, MirTarget, RegisterOperand } from '../../amdgpu/mir.ts';
import { rowOf } from '../../amdgpu/opcodes/index.ts';
import { InputError } from '../../support/errors.ts';
import type { Random } from '../../core/random.ts';
import { allocateRegisters } from './allocate.ts';
import { Layout } from './control.ts';
import { Draft, type Habits, type Workshop } from './draft.ts';
import { emitFrom } from './idioms.ts';
import { withTrueFlags } from './physical.ts';
import { renumbered } from './tidy.ts';
import { ODDS } from './odds.ts';

interface Theme {
  /** In every mix. */
  readonly core: readonly Family[];
  /** Each is in some mixes. */
  readonly extra: readonly Family[];
  readonly control?: 'branches' | 'loops';
  readonly allocated?: boolean;
}

const INTEGER: readonly Family[] = [
  'move',
  'scalar logic',
  'scalar arithmetic',
  'scalar condition',
  'vector logic',
  'vector arithmetic',
  'carry',
  'compare',
  'select',
  'wide',
];
export const COMPUTING: readonly Family[] = [...INTEGER, 'half', 'packed', 'sdwa', 'float'];

export const THEMES: Readonly<Record<string, Theme>> = {
  logic: { core: ['vector logic', 'scalar logic'], extra: ['move', 'wide'] },
  scalar: { core: ['scalar condition'], extra: ['scalar logic', 'scalar arithmetic', 'wide', 'lanes'] },
  arithmetic: { core: ['vector arithmetic', 'carry'], extra: ['compare', 'select', 'scalar arithmetic'] },
  wide: { core: ['wide'], extra: INTEGER },
  halves: { core: ['half'], extra: ['packed', 'sdwa', 'vector logic'] },
  fields: { core: ['sdwa'], extra: ['half', 'vector logic', 'vector arithmetic'] },
  floats: { core: ['float'], extra: ['select', 'move', 'vector logic'] },
  memory: { core: ['memory'], extra: ['vector arithmetic', 'move'] },
  branches: { core: ['vector arithmetic'], extra: [...INTEGER, 'memory'], control: 'branches' },
  loops: { core: ['move', 'vector arithmetic'], extra: INTEGER, control: 'loops' },
  mixed: { core: [], extra: [...COMPUTING, 'lanes'] },
  allocated: { core: [], extra: COMPUTING, allocated: true },
};

/** The most idioms in a function. Folds span few instructions, and short functions are quick to check. */
const SIZES = [2, 3, 5, 8];
const DEFAULT_GPU = 'gfx900';
const PROPERTIES = { tracksRegLiveness: true };
const DEFAULT_INFO = {};

export function gpuOf({ gpu = DEFAULT_GPU }: MirTarget): Gpu {
  const found = findGpu(gpu);
  if (found) return found;
  throw new InputError(`MIR cannot be generated for ${gpu}. The GPUs include ${GPUS.map(({ name }) => name).join(', ')}.`);
}

/** Habits differ between mixes, and some are absent, because a feature that is everywhere hides the folds that it blocks. */
export function drawHabits(random: Random): Habits {
  return {
    constants: random.pick([0.2, 0.35, 0.5]),
    detours: random.pick([0, 0.15, 0.3, 0.45]),
    modifiers: random.pick([0, 0.1, 0.3]),
    scalars: random.pick([0.1, 0.3, 0.5]),
  };
}

/** Whatever is still unread becomes an implicit operand of S_ENDPGM, which is what the simulator compares. */
function observe(draft: Draft): void {
  const { random } = draft.shop;
  const select = (opcode: string, mask?: RegisterOperand): unknown =>
    draft.apply(findForm(opcode)!, mask && [immediate(0), immediate(0), immediate(0), immediate(1), mask]);
  const last = draft.code.at(-1);
  const onlySetsCondition = last?.defs.length === 0 && (findForm(last.opcode)?.writes.length ?? 0) > 0;
  if (onlySetsCondition) {
    select(rowOf(last.opcode).unit === 'scalar' ? 'S_CSELECT_B32' : 'V_CNDMASK_B32_e32');
  }
  for (const { name, kind } of [...draft.values]) {
    if (kind === 'mask' && draft.unread.has(name) && random.chance(ODDS.maskObserved)) select('V_CNDMASK_B32_e64', use(name));
  }
  const data = draft.values.filter(({ kind }) => kind !== 'mask');
  const observed = data
    .filter(({ name }) => draft.unread.has(name) || random.chance(ODDS.readValueObserved))
    .map(({ name }) => name);
  if (observed.length === 0) observed.push(draft.value('v32').name);
  draft.emit('S_ENDPGM', [], [immediate(0)], observed.map(implicitUse));
}

function makeFunction(shop: Workshop, families: readonly Family[], size: number, control: Theme['control']): MirFunction {
  const { random } = shop;
  const draft = new Draft(shop);
  const layout = new Layout(draft);
  const straight = (count: number): void => {
    for (let made = 0; made < count; made++) emitFrom(random.pick(families), draft);
  };
  const construct = (depth: number): void => {
    const body = (): void => {
      straight(random.between(1, 2));
      if (depth === 0 && random.chance(ODDS.nestedConstruct)) construct(1);
    };
    if (control === 'loops' && (depth === 0 || random.chance(ODDS.innerLoop)))
      layout.loop(body, random.chance(ODDS.divergentLoop));
    else if (random.chance(ODDS.uniformBranch)) layout.uniformIf(body);
    else layout.divergentIf(body, random.chance(ODDS.elseArm));
  };
  straight(control ? random.below(3) : random.between(1, size));
  if (control) {
    construct(0);
    straight(random.between(1, 2));
  }
  observe(draft);

  const header = { name: 'f', liveIns: [], stack: [], info: DEFAULT_INFO, properties: PROPERTIES };
  return draft.finish({ ...header, registers: draft.registers, blocks: layout.blocks });
}

export function mirGenerator(themeName: string, target: MirTarget, random: Random): (random: Random) => MirModule {
  const { core, extra, control, allocated } = THEMES[themeName];
  // Core families are drawn twice as often, so that a mix stays true to its theme.
  const families = [...core, ...core, ...random.subset(extra, ODDS.extraFamily)];
  const size = random.pick(SIZES);
  const { llvmVersion, triple = 'amdgcn' } = target;
  const [gpu, habits] = [gpuOf(target), drawHabits(random)];
  return (random) => {
    const virtual = withoutDeadCode(withTrueFlags(makeFunction({ random, gpu, llvmVersion, habits }, families, size, control)));
    const physical = allocated ? allocateRegisters(virtual, random) : undefined;
    const fn = physical ? withTrueFlags(physical) : renumbered(virtual);
    return { language: 'mir', file: 'generated.mir', gpu: gpu.name, triple, llvmVersion, functions: new Map([[fn.name, fn]]) };
  };
}
