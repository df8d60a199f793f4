// Whether a promise of either side rules out a proof, as its row in the catalogue says. One without a row does.
import { isIntrinsicName } from '../../llvm/catalogue/names.ts';
import { promiseNamed } from '../../llvm/catalogue/promises/index.ts';
import type { Conduct } from '../../llvm/catalogue/promises/row.ts';
import type { Pair } from '../../llvm/lower/function/pair.ts';
import type { Survey } from '../../llvm/lower/function/survey.ts';
import { nullIsValidIn } from '../../llvm/lower/values/provenance.ts';
import { type MadePromise, PromisesMade } from './promises-made.ts';

function conductOf({ events, functions, calls, loops, reads, writes, observesAddresses, storesPointers }: Survey): Conduct {
  const callsOut = events || functions.size > 1 || [...calls.keys()].some((name) => !isIntrinsicName(name));
  return { calls: callsOut, loops, reads, writes, revealsAddresses: observesAddresses || storesPointers };
}

function describe({ kind, name }: MadePromise): string {
  if (kind === 'value' || kind === 'function') return `the attribute ${name}`;
  if (kind === 'metadata' || kind === 'loop') return `the metadata !${name}`;
  return kind === 'global' ? `the property ${name}` : `the ${kind} ${name}`;
}

function obstacleIn(own: PromisesMade, other: PromisesMade, conduct: Conduct, isTarget: boolean): string | undefined {
  for (const promise of own.all) {
    const row = promiseNamed(promise.kind, promise.name);
    if (!row) return `${describe(promise)} is not known`;
    const { stopsProof, unless } = row;
    const isOnCallOrResult = promise.kind === 'value' && (promise.place !== 'entry' || promise.detail.startsWith('result'));
    if (!stopsProof || (!isOnCallOrResult && unless?.(conduct))) continue;
    if (stopsProof === 'anywhere' || (stopsProof === 'in the target' && isTarget)) return `${describe(promise)} is not checked`;
    const differs = stopsProof === 'if changed' && other.hasPlace(promise) && !other.makes(promise);
    if (differs || (stopsProof === 'if added' && isTarget && !other.makes(promise)))
      return `${describe(promise)} differs and is not checked`;
  }
  return undefined;
}

export function unprovableBecause({ source, target, hasEvents, calleesWrite }: Pair): string | undefined {
  const [before, after] = [new PromisesMade(source), new PromisesMade(target)];
  const obstacle = obstacleIn(after, before, conductOf(target), true) ?? obstacleIn(before, after, conductOf(source), false);
  if (obstacle) return obstacle;
  const readingsOfNull = new Set([...source.functions, ...target.functions].map((fn) => nullIsValidIn({ fn }, 0)));
  if (readingsOfNull.size > 1) return 'null is valid in only some of the functions';
  return hasEvents && !calleesWrite ? 'what callees may do is approximated' : undefined;
}
