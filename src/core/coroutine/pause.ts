// The mark at which a coroutine stops, so that others can run.
import { type Builder, routine } from '../builder/builder.ts';
import type { Value } from '../language/program.ts';

/** The low bits of a site say why the coroutine stopped there. The reason is 0 before a loop's next trip. */
export const REASON_BITS = 3;

const marker = routine({ name: 'pause', parameters: [32] }, () => {});

export function pause(b: Builder, reason: number): void {
  b.call(marker(), reason);
}

export const isPause = ({ op, detail }: Value): boolean => op === 'call' && detail === marker();

export const reasonOf = ({ list }: Value): number => Number(list![0].bits);
