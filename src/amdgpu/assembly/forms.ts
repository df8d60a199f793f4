// The operand lists of the opcodes that refute writes, gathered from their rows in `opcodes/`.
import type { Gpu } from '../gpus.ts';
import type { FormEncoding, FormQuirks, FormRow } from '../opcodes/fuzzed.ts';
import { arithmeticRows, rowOf, spelledRows } from '../opcodes/index.ts';

/** A scalar or vector register of that many bits, or a scalar register with a bit for each lane. */
export type ValueKind = 's32' | 's64' | 'v32' | 'v64' | 'mask';

/** A kind stands for a register of that kind, and nothing else. */
export type Slot =
  | ValueKind
  /** A scalar register or an immediate. */
  | 'S32'
  | 'S64'
  /** A register of either bank or an immediate: an integer, a float, or two packed halves. */
  | 'I16'
  | 'I32'
  | 'I64'
  | 'F16'
  | 'F32'
  | 'P16'
  /** A vector register that holds an address. */
  | 'global'
  | 'local'
  | Field;

/** Immediates that are part of the encoding. */
export type Field = 'negabs' | 'opsel' | 'sext' | 'clamp' | 'omod' | 'select' | 'unused' | 'offset' | 'zero';

/** The plainest first. */
const FAMILIES = [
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
  'half',
  'packed',
  'sdwa',
  'float',
  'lanes',
  'memory',
] as const;
export type Family = (typeof FAMILIES)[number];

export interface Form extends FormQuirks {
  readonly opcode: string;
  readonly encoding: FormEncoding;
  readonly family: Family;
  readonly defs: readonly ValueKind[];
  readonly slots: readonly Slot[];
  /** The physical registers of the implicit operands. */
  readonly writes: readonly string[];
  readonly reads: readonly string[];
  /** The last source is also the result's register. */
  readonly tied: boolean;
  readonly isOn: (gpu: Gpu) => boolean;
}

function spell(name: string, encoding: FormEncoding): string {
  if (encoding === 'plain') return name;
  return encoding === 'packed' ? name.replace('V_', 'V_PK_') : `${name}_${encoding}`;
}

const isScalar = (opcode: string): boolean => rowOf(opcode).unit === 'scalar';

function formOf(name: string, { signature, ...facts }: FormRow, tied = false): Form {
  const opcode = spell(name, facts.encoding);
  const [results, sources] = signature.split('=').map((side) => side.split(' ').filter(Boolean));
  const marked = (mark: string): string[] => sources.filter((word) => word[0] === mark).map((word) => `$${word.slice(1)}`);
  return {
    ...facts,
    opcode,
    defs: results as ValueKind[],
    slots: sources.filter((word) => !'<>'.includes(word[0])) as Slot[],
    writes: marked('>'),
    reads: isScalar(opcode) ? marked('<') : [...marked('<'), '$exec'],
    tied,
  };
}

const VECTOR_ENCODINGS: readonly FormEncoding[] = ['e32', 'e64', 'plain', 'packed', 'sdwa'];

/** Scalar opcodes come first, then short encodings, plain families and few sources. Among equals, the tables' order holds. */
function byPlainness(one: Form, other: Form): number {
  const encoding = (form: Form): number => (isScalar(form.opcode) ? -1 : VECTOR_ENCODINGS.indexOf(form.encoding));
  const family = (form: Form): number => FAMILIES.indexOf(form.family);
  const sources = (form: Form): number => (isScalar(form.opcode) ? 0 : form.slots.filter((slot) => !isField(slot)).length);
  return encoding(one) - encoding(other) || family(one) - family(other) || sources(one) - sources(other);
}

function gatherForms(): Form[] {
  return [
    ...[...arithmeticRows()].flatMap(([name, { forms = [], accumulates }]) =>
      forms.map((form) => formOf(name, form, accumulates)),
    ),
    ...[...spelledRows()].flatMap(([name, { forms = [] }]) => forms.map((form) => formOf(name, form))),
  ];
}

let gathered: ReadonlyMap<string, Form> | undefined;

/** The plainest first, which is the order that shrinking prefers. */
export function allForms(): ReadonlyMap<string, Form> {
  gathered ??= new Map(
    gatherForms()
      .sort(byPlainness)
      .map((form) => [form.opcode, form]),
  );
  return gathered;
}

export const findForm = (opcode: string): Form | undefined => allForms().get(opcode);

const FIELDS = new Set<Slot>(['negabs', 'opsel', 'sext', 'clamp', 'omod', 'select', 'unused', 'offset', 'zero']);
export const isField = (slot: Slot): slot is Field => FIELDS.has(slot);
const REGISTER_OR_IMMEDIATE = new Set<Slot>(['S32', 'S64', 'I16', 'I32', 'I64', 'F16', 'F32', 'P16']);
export const takesImmediate = (slot: Slot): boolean => REGISTER_OR_IMMEDIATE.has(slot);
const SCALAR_SLOTS = new Set<Slot>(['s32', 's64', 'S32', 'S64']);
export const refusesVector = (slot: Slot): boolean => SCALAR_SLOTS.has(slot);
export const widthOfSlot = (slot: Slot): 32 | 64 => (slot.endsWith('64') || slot === 'global' ? 64 : 32);
