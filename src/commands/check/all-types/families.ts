// The other types to try. A family changes one thing, such as one width, from its smallest size to its largest.
import { FLOAT_TYPES, intType, scalarOf, shapedLike, type Type, vectorType } from '../../../llvm/types.ts';
import type { NumberType, TypeSurvey } from './survey.ts';

export interface Variant {
  readonly label: string;
  /** The width or the length that sets it apart in its family. */
  readonly size: number;
  /** A size that every author has in mind. A guess at what a fold means is tried on these first. */
  readonly isUsual: boolean;
  readonly type: (type: Type) => Type;
}

export interface Family {
  readonly kind: 'integer' | 'float' | 'vector';
  /** The size as it was given. */
  readonly size: number;
  readonly variants: readonly Variant[];
  /** The fold may rest on something that does not move along, such as another type or an offset. */
  readonly isGuess: boolean;
}

const WIDTHS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 128, 129];
const USUAL_WIDTHS = [8, 16, 32, 64, 128];
const FLOATS = (['half', 'bfloat', 'float', 'double', 'x86_fp80', 'fp128'] as const).map((name) => FLOAT_TYPES[name]);
const LENGTHS = [1, 2, 3, 4, 8];
const USUAL_LENGTHS = [2, 4, 8];
/** Wider arithmetic costs much and shows nothing new. */
const WIDEST = 520;

type Change = readonly [from: Type, to: Type];

function replacing(changes: readonly Change[]): Variant['type'] {
  const replacements = new Map(changes.map(([from, to]) => [from.text, to]));
  return (type) => shapedLike(type, replacements.get(scalarOf(type).text) ?? scalarOf(type));
}

/** The narrowest type gets each width. The others stay its multiples, or else keep their distance. */
function widthVariants(moved: readonly NumberType[], label: (changes: readonly Change[]) => string): Variant[] {
  const given = moved[0].width;
  const areMultiples = moved.every(({ width }) => width % given === 0);
  // One usual width is always above the given one, where a constant that is short of the width shows.
  const usual = given < Math.max(...USUAL_WIDTHS) ? USUAL_WIDTHS : [...USUAL_WIDTHS, 2 * given];
  return [...new Set([...WIDTHS, ...usual])].flatMap((size) => {
    const widths = moved.map(({ width }) => (areMultiples ? (width / given) * size : width - given + size));
    if (size === given || Math.max(...widths) > WIDEST) return [];
    const changes = moved.map((type, index): Change => [type, intType(widths[index])]);
    return { label: label(changes), size, isUsual: usual.includes(size), type: replacing(changes) };
  });
}

const newTypes = (changes: readonly Change[]): string => changes.map(([, to]) => to.text).join(' and ');
const oneOfSeveral = ([[from, to]]: readonly Change[]): string => `${to.text} for ${from.text}`;

function integerFamilies(survey: TypeSurvey, indexWidths: readonly number[]): Family[] {
  const all = [...survey.numbers.values()];
  const tied = all.filter(({ text }) => survey.reinterpreted.has(text)).map(({ width }) => width);
  const integers = all.filter(({ kind }) => kind === 'int').sort((a, b) => a.width - b.width);
  const free = integers.filter(({ text, width }) => !survey.pinned.has(text) && ![...tied, ...indexWidths].includes(width));

  function family(moved: readonly NumberType[], label: (changes: readonly Change[]) => string): Family {
    const staying = [...integers.filter((type) => !moved.includes(type)).map(({ width }) => width), ...indexWidths];
    const keepsOrder = ({ type }: Variant): boolean =>
      moved.every((old) =>
        staying.every((other) => Math.sign(old.width - other) === Math.sign((type(old) as NumberType).width - other)),
      );
    const isGuess = survey.dependsOnSizes || moved.length < all.length || (moved.length > 1 && survey.countsBits);
    return { kind: 'integer', size: moved[0].width, variants: widthVariants(moved, label).filter(keepsOrder), isGuess };
  }

  if (free.length === 0) return [];
  if (free.length === 1) return [family(free, integers.length === 1 ? newTypes : oneOfSeveral)];
  return [family(free, newTypes), ...free.map((type) => family([type], oneOfSeveral))];
}

function floatFamilies(survey: TypeSurvey): Family[] {
  const floats = [...survey.numbers.values()].filter(({ kind }) => kind === 'float');
  return floats
    .filter(({ text }) => !survey.pinned.has(text) && FLOATS.some((type) => type.text === text))
    .map((old) => {
      const isTied = survey.reinterpreted.has(old.text);
      const variants = FLOATS.filter(({ text }) => !survey.numbers.has(text)).map((type) => {
        const changes: Change[] = [[old, type]];
        if (isTied) changes.push([intType(old.width), intType(type.width)]);
        const label = floats.length === 1 ? type.text : oneOfSeveral(changes);
        return { label, size: type.width, isUsual: type.name === 'float' || type.name === 'double', type: replacing(changes) };
      });
      // The bits of a float differ in more than their number: an x86_fp80 stores its leading one.
      return { kind: 'float', size: old.width, variants, isGuess: survey.dependsOnSizes || survey.numbers.size > 1 || isTied };
    });
}

/** Vectors of this length in the place of scalars, or of vectors of the length `old`. */
export function withLength(length: number, old?: number): Variant['type'] {
  return (type) => {
    if (type.kind !== 'vector') return old === undefined ? vectorType(length, type) : type;
    return type.length === old ? vectorType(length, type.element, type.scalable) : type;
  };
}

function vectorFamilies(survey: TypeSurvey): Family[] {
  if (!survey.canReshape || survey.lengths.size > 1) return [];
  const [old]: (number | undefined)[] = [...survey.lengths];
  const [element = intType(1)] = survey.numbers.values();
  const variants = LENGTHS.filter((size) => size !== old && size >= survey.leastLength).map((size) => ({
    label: vectorType(size, element).text,
    size,
    isUsual: USUAL_LENGTHS.includes(size),
    type: withLength(size, old),
  }));
  return [{ kind: 'vector', size: old ?? 1, variants, isGuess: survey.crossesLanes }];
}

/** In a given pair, an integer as wide as an address stays so: a narrower index is extended, which is another fold. */
export function familiesOf(survey: TypeSurvey, isGivenPair: boolean): Family[] {
  const indexWidths = isGivenPair ? [...survey.indexWidths] : [];
  return [...integerFamilies(survey, indexWidths), ...floatFamilies(survey), ...vectorFamilies(survey)];
}
