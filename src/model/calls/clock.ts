// The two sides run one after the other. What they have in common for a time is how many events each has begun.
import { globalVariable } from '../../core/builder/builder.ts';

export const eventCount = { source: globalVariable(64), target: globalVariable(64) };
