// Target intrinsics that the optimiser knows only by their attributes, so that they can be treated as unknown calls.
import type { Effect, Family } from '../../catalogue/row.ts';

/** The first pattern that a name matches gives its effect. */
const PATTERNS: readonly (readonly [RegExp, Effect])[] = [
  [/^amdgcn\.(image|(raw|struct)(\.ptr)?\.t?buffer)\.(store|atomic)\./, 'opaque texture write'],
  [/^amdgcn\.s\.(barrier\.signal$|wait(cnt|\.\w+cnt)|sleep$|setprio|nop)/, 'opaque wait'],
  [/^amdgcn\.((sched|sched\.group)\.barrier|iglp\.opt)/, 'opaque wait'],
  [/^amdgcn\.(mfma\.(?!scale)|smfmac\.|swmmac\.|wmma\.(?!scale|f32\.16x16x128\.f8f6f4))/, 'opaque without memory'],
  [/^(amdgcn\.interp\b|nvvm\.mma\.)/, 'opaque without memory'],
  [/^amdgcn\.s\.(barrier|wait|sleep|sendmsg|sethalt|[dl]cache|[a-z]+perflevel|mem(real)?time|ttracedata)/, 'opaque'],
  [/^amdgcn\.(ds\.(append|consume|ordered|gws|read\.tr)|buffer\.wb[il])/, 'opaque'],
  [/^nvvm\.(bar(rier)?\d?\b|membar\.|fence\.|shfl\.|vote\.|match\.|redux\.|activemask|wmma\.|ldmatrix\.|cp\.async\.)/, 'opaque'],
  [/^(read(cycle|steady)counter|x86\.(rdtscp?|sse2?\.[lms]fence|sse2\.pause)$)/, 'opaque'],
];

export const opaqueFamily: Family = (name) => {
  const effect = PATTERNS.find(([pattern]) => pattern.test(name))?.[1];
  return effect && { effect };
};
