// A given pair at other types. What its constants mean there is a guess, so a failure counts only where the guess is borne out.
import type { Result } from '../../../compare/comparison.ts';
import { isTimeUp } from '../../../support/deadline.ts';
import { comparisonOf, type Decider, type Fold, screen } from '../fold.ts';
import { isRight } from '../record.ts';
import { asVectors, type Attempt, poisonLanesOf } from './attempt.ts';
import { familiesOf, type Family, type Variant } from './families.ts';
import { inWords, kindsIn, type Reading, readingsOf, retyped, withPoisonLane } from './readings.ts';
import { TypeSurvey } from './survey.ts';

/** So many readings are followed through all the types. */
const MOST_FOLLOWED = 3;
const GUESSED = 'it may rest on the given types or constants';
const REUSED_LANE = 'it fails only if the target reuses the constant';

/** One reading at one variant. */
interface Instance {
  readonly variant: Variant;
  readonly fold: Fold;
  result: Result;
}

interface Course {
  readonly reading: Reading;
  readonly instances: readonly Instance[];
}

function instancesOf({ source, target }: Fold, reading: Reading, variants: readonly Variant[], decider: Decider): Instance[] {
  const written = variants.flatMap((variant) => {
    const [newSource, newTarget] = isTimeUp() ? [] : [source, target].map((side) => retyped(side, variant.type, reading));
    return newSource && newTarget ? { variant, fold: { source: newSource, target: newTarget } } : [];
  });
  const results = screen(
    written.map(({ fold }) => fold),
    decider.options,
  );
  return written.map((instance, index) => ({ ...instance, result: results[index] }));
}

const fails = ({ result }: Instance): boolean => result.verdict === 'incorrect';
const holds = ({ result }: Instance): boolean => isRight(result);

/** The readings that hold at all the usual sizes, or else the one that comes nearest. */
function likeliest(fold: Fold, family: Family, readings: readonly Reading[], decider: Decider): Reading[] {
  if (readings.length === 1) return [...readings];
  const usual = family.variants.filter(({ isUsual }) => isUsual);
  const sound: Reading[] = [];
  let nearest = { reading: readings[0], score: -Infinity };
  for (const reading of readings) {
    if (sound.length === MOST_FOLLOWED || isTimeUp()) break;
    const instances = instancesOf(fold, reading, usual, decider);
    const score = instances.filter(holds).length;
    if (score > 0 && !instances.some(fails)) sound.push(reading);
    if (score > nearest.score) nearest = { reading, score };
  }
  return sound.length > 0 ? sound : [nearest.reading];
}

/** Whether the pair that this reading gives at `size` is surely the author's fold. */
function isBorneOut({ reading, instances }: Course, family: Family, size: number): boolean {
  const kinds = kindsIn(reading);
  // Lanes that do not meet are the same fold at any length.
  const keepsConstants = family.kind === 'vector' || (!kinds.has('landmark') && !kinds.has('number'));
  if (keepsConstants && !family.isGuess) return true;
  const usual = instances.filter(({ variant }) => variant.isUsual);
  const held = usual.filter(holds).map(({ variant }) => variant.size);
  if (held.length === 0 || usual.some(fails)) return false;
  if (!kinds.has('number') && !family.isGuess) return true;
  // A number, or a type that stays, can set a bound on the size, but cannot leave a gap.
  return size > Math.min(family.size, ...held) && size < Math.max(family.size, ...held);
}

/** Of the readings at one variant, one that holds if there is any. */
const bestAt = (courses: readonly Course[], variant: Variant): { course: Course; instance: Instance }[] =>
  courses
    .flatMap((course) => course.instances.filter((each) => each.variant === variant).map((instance) => ({ course, instance })))
    .sort((a, b) => Number(holds(b.instance)) - Number(holds(a.instance)));

async function attemptsIn(family: Family, readings: readonly Reading[], fold: Fold, decider: Decider): Promise<Attempt[]> {
  const courses = readings.map((reading) => ({ reading, instances: instancesOf(fold, reading, family.variants, decider) }));
  for (const variant of family.variants) {
    for (const { instance } of bestAt(courses, variant)) {
      if (!fails(instance) && !isTimeUp()) instance.result = await decider.decide(comparisonOf(instance.fold));
      if (holds(instance)) break;
    }
  }
  return family.variants.flatMap((variant): Attempt | [] => {
    const written = bestAt(courses, variant);
    if (written.length === 0) return [];
    const [{ course, instance }] = written;
    const { verdict, reason, knownClass } = instance.result;
    const attempt = { type: variant.label, verdict, reason, knownClass, constants: inWords(course.reading), ...instance.fold };
    const isSure =
      written.length === courses.length &&
      written.every((each) => fails(each.instance) && isBorneOut(each.course, family, variant.size));
    return verdict !== 'incorrect' || isSure ? attempt : { ...attempt, verdict: 'doubtful', reason: GUESSED };
  });
}

/** A poison lane in the source alone can break nothing. The pair does not say whether the target has the same constant or a new one. */
async function poisonAttempts(fold: Fold, survey: TypeSurvey, decider: Decider): Promise<Attempt[]> {
  const [source, target] = [asVectors(fold.source, survey), asVectors(fold.target, survey)];
  if (!source || !target) return [];
  const attempts: Attempt[] = [];
  for (const { type, lane } of poisonLanesOf(source, survey)) {
    if (isTimeUp()) break;
    const poisoned = { source: withPoisonLane(source, lane), target: withPoisonLane(target, lane) };
    const { verdict, reason, defined } = await decider.decide(comparisonOf(poisoned));
    // A poison divisor leaves the source no meaning, so there is no fold to speak of.
    if (verdict === 'inconclusive' && defined === 0 && !isTimeUp()) continue;
    attempts.push({
      type,
      ...poisoned,
      ...(verdict === 'incorrect' ? { verdict: 'doubtful', reason: REUSED_LANE } : { verdict, reason }),
    });
  }
  return attempts;
}

/** If the pair is wrong as it is, a reading that holds is no better than another, so the first is taken. */
export async function attemptsOnPair(fold: Fold, isRightAsGiven: boolean, decider: Decider): Promise<Attempt[]> {
  const survey = new TypeSurvey([fold.source.program, fold.target.program]);
  const attempts: Attempt[] = [];
  for (const family of familiesOf(survey, true)) {
    const readings = readingsOf([fold.source, fold.target], [...survey.numbers.values()], family.variants);
    const followed = isRightAsGiven ? likeliest(fold, family, readings, decider) : readings.slice(0, 1);
    attempts.push(...(await attemptsIn(family, followed, fold, decider)));
  }
  return isRightAsGiven ? [...attempts, ...(await poisonAttempts(fold, survey, decider))] : attempts;
}
