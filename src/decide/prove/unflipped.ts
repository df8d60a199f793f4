// Finds the pairs on which a solver's time is best spent: those with a comparison that came out the same in every test.
import { Builder } from '../../core/builder/builder.ts';
import type { Table, Trap, Value } from '../../core/language/program.ts';
import type { CheckOptions, Comparison } from '../../compare/comparison.ts';
import { Judge } from '../confirm/judge.ts';
import { fillPool, profileOf } from '../inputs/constants.ts';
import { startTrial } from '../inputs/dice.ts';
import { Search } from '../search/search.ts';
import { settingFor } from '../settings.ts';
import { cachedRig } from '../search/rig.ts';

const MOST_WATCHED = 512;
/** Record `2n + outcome` is set once comparison `n` has had that outcome. */
const OUTCOMES: Table = { name: 'outcomes of comparisons', fields: 1, capacity: 2 * MOST_WATCHED };

class WatchingBuilder extends Builder {
  readonly watched: Value[] = [];
  /** Comparisons of one side's result with the other's, which flip only on a miscompile. */
  readonly verdicts = new Set<Value>();

  protected override append(value: Value): Value {
    super.append(value);
    if ((value.op === 'eq' || value.op === 'ult' || value.op === 'slt') && this.watched.length < MOST_WATCHED) {
      this.write(OUTCOMES, this.add(this.zext(value, 64), 2 * (this.watched.push(value) - 1)), 0, 1);
    }
    return value;
  }

  override trapIf(condition: Value, trap: Trap): void {
    const negated = condition.op === 'and' ? [condition.a!, condition.b!] : [condition];
    for (const { op, a } of trap.kind === 'fault' ? negated : []) {
      if (op === 'xor' && a!.op === 'eq' && a!.b!.bits === undefined) this.verdicts.add(a!);
    }
    super.trapIf(condition, trap);
  }
}

/** Tests as these options ask, and watches. The comparison must be one that could be tested. */
export function hasUnflippedComparison(comparison: Comparison, options: CheckOptions, rig = cachedRig()): boolean {
  const b = new WatchingBuilder({ name: comparison.name, parameters: [64] });
  startTrial(b, b.function.parameters[0]);
  comparison.build(b, settingFor('search', options, rig.randomInputs));
  const program = b.finish();
  const { engine } = rig;
  if (engine.load([program])[0]) return false;
  const { storage } = engine;
  for (let record = 0; record < 2 * b.watched.length; record++) storage.write(OUTCOMES, record, 0, 0n);
  const { constants, size } = profileOf(program);
  fillPool(storage, constants);
  new Search(rig, 0, new Judge(comparison, options)).explore(size, true);
  return b.watched.some(
    (value, index) => !b.verdicts.has(value) && storage.read(OUTCOMES, 2 * index, 0) !== storage.read(OUTCOMES, 2 * index + 1, 0),
  );
}
