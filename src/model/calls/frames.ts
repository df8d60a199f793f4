// The calls under way that limit the memory they may access. Each has a frame, which knows the objects of its arguments.
import { type Builder, globalVariable } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { isOlderThan, markLocals } from '../memory/locals.ts';
import { hasAny, WILD, withoutTags } from '../memory/provenance.ts';
import { undecidedIf } from '../outcomes.ts';
import { type Side, sideRoutine } from '../setting.ts';

export const Limit = { readArgument: 1, writeArgument: 2, readOther: 4, writeOther: 8, free: 16 } as const;

const frames = (role: string): Table => ({ name: `frames of the ${role}`, fields: 3, capacity: 1 << 10 });
const FRAMES = { source: frames('source'), target: frames('target') };
const [LIMITS, OLDER_LOCALS, SERIAL] = [0, 1, 2];

/** By depth and object: the serial of the last frame there that came by the object in each way. */
const GIVEN = {
  source: { name: 'arguments of the source', fields: 3 } as Table,
  target: { name: 'arguments of the target', fields: 3 } as Table,
};
const [AS_ARGUMENT, AS_COPY, OTHERWISE] = [0, 1, 2];

export const frameCount = { source: globalVariable(64), target: globalVariable(64) };
const framesMade = globalVariable(64);

const keyOf = (b: Builder, depth: Value, provenance: Value): Value =>
  b.or(b.shl(depth, 32), b.zext(withoutTags(b, provenance), 64));

export interface FrameArgument {
  readonly object: Value;
  /** The call copies it, which no limit forbids. */
  readonly isCopied: boolean;
}

/** To end the frame, set `frameCount` to the result. */
export function beginFrame(b: Builder, side: Side, limits: number, given: readonly FrameArgument[]): Value {
  const table = FRAMES[side.role];
  const depth = b.increment(frameCount[side.role]);
  undecidedIf(b, b.eq(depth, table.capacity!), 'calls nest too deep');
  const serial = b.add(b.increment(framesMade), 1);
  b.write(table, depth, LIMITS, limits);
  b.write(table, depth, OLDER_LOCALS, markLocals(b, side));
  b.write(table, depth, SERIAL, serial);
  for (const { object, isCopied } of given)
    b.write(GIVEN[side.role], keyOf(b, depth, object), isCopied ? AS_COPY : AS_ARGUMENT, serial);
  return depth;
}

const meet = sideRoutine({ name: 'meetPointer', parameters: [32] }, (b, side, provenance) => {
  b.forRange(0, b.get(frameCount[side.role]), (depth) =>
    b.write(GIVEN[side.role], keyOf(b, depth, provenance), OTHERWISE, b.read(FRAMES[side.role], depth, SERIAL)),
  );
});

const doubtsOtherWays = ({ policy }: Side): boolean => policy.isForgiven && policy.scrutinises;

/** A global's name, a loaded pointer or an unknown callee's answer may reach an argument's object without being based on it. */
export function meetOutsidePointers(b: Builder, side: Side, values: readonly { readonly object: Value | undefined }[]): void {
  if (doubtsOtherWays(side)) for (const { object } of values) if (object) b.call(meet(side), object);
}

const forbid = sideRoutine({ name: 'framesForbid', parameters: [32, 64], results: [1] }, (b, side, object, access) => {
  const table = FRAMES[side.role];
  const forbidden = b.variable(1, FALSE);
  b.forRange(0, b.get(frameCount[side.role]), (depth) => {
    const limits = b.and(b.read(table, depth, LIMITS), access);
    b.when(b.ne(limits, 0), () => {
      const wasGiven = (provenance: Value, field: number): Value =>
        b.eq(b.read(GIVEN[side.role], keyOf(b, depth, provenance), field), b.read(table, depth, SERIAL));
      const asArgument = hasAny(b, limits, Limit.readArgument | Limit.writeArgument);
      const asOther = hasAny(b, limits, Limit.readOther | Limit.writeOther);
      // An argument's object can also be reached in other ways, and which pointer was used is not known here.
      const hasOtherWay = doubtsOtherWays(side) ? wasGiven(object, OTHERWISE) : FALSE;
      const otherWayIsLikely = side.policy.coversAll ? asOther : b.and(asOther, hasOtherWay);
      const inDoubt = side.policy.mayDoMore ? b.or(asArgument, otherWayIsLikely) : b.and(asArgument, asOther);
      const mayBeArgument = b.any(wasGiven(object, AS_ARGUMENT), wasGiven(WILD, AS_ARGUMENT), b.eq(object, WILD));
      const broken = b.or(b.select(mayBeArgument, inDoubt, asOther), hasAny(b, limits, Limit.free));
      const isCopied = b.or(wasGiven(object, AS_COPY), wasGiven(WILD, AS_COPY));
      const counts = b.andNot(isOlderThan(b, object, b.read(table, depth, OLDER_LOCALS)), isCopied);
      b.set(forbidden, b.or(b.get(forbidden), b.and(counts, broken)));
    });
  });
  return [b.get(forbidden)];
});

const LIMITS_ON = {
  read: Limit.readArgument | Limit.readOther,
  write: Limit.writeArgument | Limit.writeOther,
  free: Limit.writeArgument | Limit.writeOther | Limit.free,
};

/** Whether a call under way has promised not to do that to the object. What a call allocated itself is not covered. */
export function framesForbid(b: Builder, side: Side, provenance: Value, access: keyof typeof LIMITS_ON): Value {
  return b.either(
    b.eq(b.get(frameCount[side.role]), 0),
    () => [FALSE],
    () => b.call(forbid(side), withoutTags(b, provenance), constant(64, LIMITS_ON[access])),
  )[0];
}
