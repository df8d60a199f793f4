// Short sequences that instruction selection writes and that machine passes look for. Chance alone would rarely spell them.
import { immediate, implicitDef, use } from '../../amdgpu/assembly/edit.ts';
import { allForms, type Family, findForm, type Form } from '../../amdgpu/assembly/forms.ts';
import type { Gpu } from '../../amdgpu/gpus.ts';
import type { MirOperand, RegisterOperand } from '../../amdgpu/mir.ts';
import type { Draft } from './draft.ts';
import { ODDS } from './odds.ts';

type Idiom = (draft: Draft) => unknown;

const formsByGpu = new Map<string, Form[]>();

export function formsOf(family: Family, gpu: Gpu): Form[] {
  const key = `${family} ${gpu.name}`;
  if (!formsByGpu.has(key)) {
    formsByGpu.set(
      key,
      [...allForms().values()].filter((form) => form.family === family && form.isOn(gpu)),
    );
  }
  return formsByGpu.get(key)!;
}

function apply(draft: Draft, opcode: string, ...operands: (MirOperand | undefined)[]): RegisterOperand {
  return draft.apply(findForm(opcode)!, operands);
}

/** As an immediate or through a move, as the passes before may have left it. */
function constant(draft: Draft, value: number): MirOperand {
  const { random } = draft.shop;
  return random.chance(0.5) ? immediate(value) : draft.constant(random.pick(['s32', 'v32'] as const), BigInt(value));
}

function operation(draft: Draft, families: readonly Family[], first?: MirOperand): RegisterOperand {
  const { random, gpu } = draft.shop;
  const forms = families.flatMap((family) => formsOf(family, gpu)).filter(({ defs }) => defs[0] === 'v32');
  const form = random.pick(forms.length > 0 ? forms : formsOf('vector logic', gpu));
  const given: MirOperand[] = [];
  if (first) {
    given[random.pick([...form.slots.keys()].filter((index) => /^(?:[IFP](?:16|32)|v32)$/.test(form.slots[index])))] = first;
  }
  return draft.apply(form, given);
}

const encoding = (draft: Draft): string => draft.shop.random.pick(['e32', 'e64']);

const plainLogic: Idiom = (draft) => {
  const { random } = draft.shop;
  const name = `${random.pick(['AND', 'OR', 'XOR'])}_B32`;
  return apply(draft, random.chance(ODDS.scalarLogic) ? `S_${name}` : `V_${name}_${encoding(draft)}`);
};

function lowHalf(draft: Draft, source = operation(draft, ['half'])): RegisterOperand {
  return apply(draft, `V_AND_B32_${encoding(draft)}`, constant(draft, 0xffff), source);
}

/** What SDWA can select from a source. */
function extractField(draft: Draft): RegisterOperand {
  const { random, gpu } = draft.shop;
  switch (random.below(gpu.generation === 8 || gpu.generation === 9 ? 4 : 3)) {
    case 0:
      return apply(draft, `V_AND_B32_${encoding(draft)}`, constant(draft, random.pick([0xff, 0xffff])));
    case 1:
      return apply(
        draft,
        `V_${random.pick(['LSHRREV_B32', 'ASHRREV_I32'])}_${encoding(draft)}`,
        constant(draft, random.pick([16, 24])),
      );
    case 2:
      return apply(
        draft,
        `V_BFE_${random.pick(['U', 'I'])}32_e64`,
        undefined,
        immediate(8 * random.below(4)),
        immediate(random.pick([8, 16])),
      );
    default:
      return apply(draft, `V_${random.pick(['LSHRREV_B16', 'ASHRREV_I16'])}_${encoding(draft)}`, constant(draft, 8));
  }
}

const useField: Idiom = (draft) =>
  operation(draft, ['vector logic', 'vector arithmetic', 'half', 'carry', 'select'], extractField(draft));

const insertField: Idiom = (draft) => {
  const { random } = draft.shop;
  const result = operation(draft, ['vector logic', 'vector arithmetic', 'half', 'sdwa']);
  const shifted = apply(draft, `V_LSHLREV_B32_${encoding(draft)}`, constant(draft, random.pick([16, 24])), result);
  if (random.chance(ODDS.fieldMerged))
    apply(draft, 'V_OR_B32_e64', shifted, random.chance(0.5) ? lowHalf(draft) : operation(draft, ['sdwa']));
};

const addPairs: Idiom = (draft) => {
  const { random } = draft.shop;
  const kind = random.pick(['s64', 'v64', 'v64'] as const);
  const [a, b] = [
    draft.data(kind),
    random.chance(ODDS.constantAddend) ? draft.constant(kind, draft.drawConstant('I64')) : draft.data(kind),
  ];
  const halves = (index: string): RegisterOperand[] => [a, b].map(({ name }) => use(name, index));
  const [first, second] = random.pick([
    ['ADD', 'ADDC'],
    ['SUB', 'SUBB'],
  ]);
  const low = apply(draft, kind === 's64' ? `S_${first}_U32` : `V_${first}_CO_U32_e64`, ...halves('sub0'), immediate(0));
  const carry = use(draft.values.at(-1)!.name);
  draft.sequence(kind, [low, apply(draft, kind === 's64' ? `S_${second}_U32` : `V_${second}_U32_e64`, ...halves('sub1'), carry)]);
};

const selectOnScc: Idiom = (draft) => {
  const { random, gpu } = draft.shop;
  const result = draft.apply(random.pick(formsOf(random.pick(['scalar logic', 'scalar arithmetic'] as const), gpu)));
  if (random.chance(0.5)) {
    apply(draft, `S_CMP_${random.pick(['EQ_U32', 'LG_U32', 'GT_U32', 'GE_I32'])}`, result, immediate(random.pick([0, 0, 1])));
  }
  apply(draft, 'S_CSELECT_B32');
};

const testBit: Idiom = (draft) => {
  const { random } = draft.shop;
  const bit = immediate(1 << random.below(32));
  const masked = apply(draft, 'S_AND_B32', undefined, bit);
  apply(
    draft,
    `S_CMP_${random.pick(['EQ', 'LG', 'GT', 'GE'])}_${random.pick(['U32', 'I32'])}`,
    masked,
    random.pick([bit, immediate(0)]),
  );
  apply(draft, 'S_CSELECT_B32');
};

const combineMasks: Idiom = (draft) => {
  const { random, gpu } = draft.shop;
  const operands = [draft.value('mask'), random.chance(ODDS.secondMask) ? draft.value('mask') : immediate(random.pick([0, -1]))];
  draft.emit(`S_${random.pick(['AND', 'OR', 'XOR', 'ANDN2'])}_B${gpu.waveSize}`, ['mask'], operands, [implicitDef('$scc')]);
  draft.conditions.add('$scc');
  apply(draft, 'V_CNDMASK_B32_e64');
};

/** `max(x, x)` with the clamp bit is how selection spells a clamp. */
const clampResult: Idiom = (draft) => {
  const result = operation(draft, ['float']);
  apply(draft, 'V_MAX_F32_e64', undefined, result, undefined, result, immediate(1));
};

/** Accesses near each other through one address, which can merge, perhaps around one that may overlap them. */
const neighbours: Idiom = (draft) => {
  const { random, gpu } = draft.shop;
  const forms = formsOf('memory', gpu);
  if (forms.length === 0) return;
  const form = random.pick(forms.filter(({ accessBits = 0 }) => accessBits >= 32));
  const address = draft.value(form.slots[0] as 'global' | 'local');
  const step = [...form.defs, ...form.slots].includes('v64') ? 8 : 4;
  const first = random.pick([0, 0, 8, 256, 1016, 2048]);
  const distance = form.slots[0] === 'global' ? step : step * random.pick([1, 1, 3, 64, 255, 256]);
  for (const offset of random.shuffled([first, first + distance])) {
    const given = form.slots.map((slot): MirOperand | undefined => (slot === 'offset' ? immediate(offset) : undefined));
    draft.apply(form, given.with(0, address));
    if (random.chance(ODDS.accessBetween)) draft.apply(random.pick(forms));
  }
};

const copyOfScalar: Idiom = (draft) => draft.materialize('v32', draft.value('s32'));

const IDIOMS: Readonly<Partial<Record<Family, readonly Idiom[]>>> = {
  move: [copyOfScalar],
  'scalar logic': [plainLogic],
  'vector logic': [plainLogic],
  'scalar condition': [selectOnScc, selectOnScc, testBit],
  carry: [addPairs],
  select: [combineMasks],
  half: [(draft) => lowHalf(draft)],
  sdwa: [useField, useField, insertField],
  float: [clampResult],
  memory: [neighbours],
};

/** One instruction or idiom of the family. */
export function emitFrom(family: Family, draft: Draft): void {
  const { random, gpu } = draft.shop;
  const [forms, idioms] = [formsOf(family, gpu), IDIOMS[family]];
  if (idioms && (forms.length === 0 || random.chance(family === 'sdwa' ? ODDS.sdwaIdiom : ODDS.idiom)))
    random.pick(idioms)(draft);
  else draft.apply(random.pick(forms.length > 0 ? forms : formsOf('vector arithmetic', gpu)));
}
