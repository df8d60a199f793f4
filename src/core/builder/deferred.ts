// A function whose body is built when an engine first looks at it. One run of a large program calls few of its functions.
import type { CoreFunction } from '../language/program.ts';

const BODY = ['blocks', 'valueCount'] as const;

/** `build` must finish the function's builder. */
export function deferBody(fn: CoreFunction, build: () => void): void {
  const unbuilt = { ...fn };
  function buildNow(): CoreFunction {
    for (const field of BODY) Object.defineProperty(fn, field, { value: unbuilt[field], writable: true });
    build();
    return fn;
  }
  for (const field of BODY) Object.defineProperty(fn, field, { get: () => buildNow()[field] });
}
