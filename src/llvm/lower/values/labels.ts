// The addresses of blocks, which `blockaddress` gives and `indirectbr` takes. Both sides give a label the same address.
import { constant, FALSE, TRUE } from '../../../core/language/constant.ts';
import { Unsupported } from '../../../support/errors.ts';
import { NO_OBJECT } from '../../../model/memory/provenance.ts';
import { approximatedIf } from '../../../model/outcomes.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';
import type { Pair } from '../function/pair.ts';
import type { Context } from '../instructions/operation.ts';

const FIRST_ADDRESS = 0x1000;
const SPACING = 16;

/** A pass may rename a block or give up its address, which is no fault. So such an address must not be seen outside. */
function requireComparable({ source, target }: Pair): void {
  if (source.labels.size === target.labels.size && [...source.labels].every((label) => target.labels.has(label))) return;
  const passesPointers = [...source.calls.values()]
    .flat()
    .some(({ type }) => type.parameters.some(({ kind }) => kind === 'pointer'));
  if (source.storesPointers || source.observesAddresses || passesPointers || source.entry.result.kind === 'pointer')
    throw new Unsupported('blockaddress of a block that only one side has');
}

/** `label` is as it is printed, without the `%`. A block whose address nothing takes has none. */
export function addressOfLabel({ b, side, unit: { pair } }: Context, label: string, width: number): Datum | undefined {
  approximatedIf(b, side, TRUE, 'the address of a block');
  requireComparable(pair);
  const index = [...new Set([...pair.source.labels, ...pair.target.labels])].indexOf(label);
  return index < 0 ? undefined : datum(constant(width, FIRST_ADDRESS + SPACING * index), FALSE, constant(width, 0), NO_OBJECT);
}

/** The label in the text of a `blockaddress`. */
export function labelIn(text: string): string | undefined {
  return /^blockaddress\(.*, %(.*)\)$/.exec(text)?.[1];
}
