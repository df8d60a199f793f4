// Globals with the same contents, which the compiler or the linker may merge into one.
import type { Builder } from '../../core/builder/builder.ts';
import { FALSE } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import type { Side } from '../setting.ts';
import { ObjectRecord } from './objects.ts';
import { isKind, Kind } from './provenance.ts';

/** A global has no partner, so that field holds the number of its first twin, and above it these bits. */
const INSIGNIFICANT_ADDRESS = { source: 1n << 32n, target: 1n << 33n };

/** `roles` are the sides on which nobody may rely on its address. */
export function declareTwin(b: Builder, side: Side, object: Value, first: Value, roles: readonly Side['role'][]): void {
  const marked = roles.reduce((bits, role) => bits | INSIGNIFICANT_ADDRESS[role], first.bits!);
  new ObjectRecord(b, side, object).set('partner', marked);
}

/** Whether the source may put the object where another lies. */
export function mayTakeTwinsPlace(b: Builder, side: Side, object: Value): Value {
  const marks = new ObjectRecord(b, side, object).get('partner');
  return b.and(isKind(b, object, Kind.global), b.ne(b.and(marks, INSIGNIFICANT_ADDRESS.source), 0));
}

/** Whether two pointers into different globals would be equal if the side merged what it may. */
export function mayBeMerged(b: Builder, side: Side, left: Value, leftAddress: Value, right: Value, rightAddress: Value): Value {
  const ask = (): Value[] => {
    const [one, other] = [new ObjectRecord(b, side, left), new ObjectRecord(b, side, right)];
    const [first, second] = [one.get('partner'), other.get('partner')];
    return [
      b.all(
        b.ne(one.number, other.number),
        b.eq(b.zext(first, 32), b.zext(second, 32)),
        b.ne(b.and(b.or(first, second), INSIGNIFICANT_ADDRESS[side.role]), 0),
        b.eq(b.sub(leftAddress, one.get('low')), b.sub(rightAddress, other.get('low'))),
      ),
    ];
  };
  return b.either(b.and(isKind(b, left, Kind.global), isKind(b, right, Kind.global)), ask, () => [FALSE])[0];
}
