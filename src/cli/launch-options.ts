// The options that fix how an AMDGPU kernel is launched.
import type { InferredOptionTypes, Options } from 'yargs';
import type { FixedLaunch } from '../model/workgroup/fixed-launch.ts';
import { InputError } from '../support/errors.ts';
import { textOption } from './options.ts';

const KERNELS = 'AMDGPU kernels:';

export const launchOptions = {
  'workgroup-size': textOption('Work-items along x, y and z, as 256 or 16,16', KERNELS),
  'workgroup-id': textOption('Which workgroup of the grid runs, as 3 or 3,1', KERNELS),
  argument: {
    type: 'string',
    array: true,
    nargs: 1,
    describe: 'NAME=NUMBER, for the parameter of that name or position. It may be repeated',
    group: KERNELS,
  },
} as const satisfies Record<string, Options>;

/** Axes that are left out get the `least` value. */
function axesOf(option: string, text: string | undefined, least: number, most: number): number[] | undefined {
  if (text === undefined) return undefined;
  const numbers = text.split(',').map((word) => (/^\d+$/.test(word) ? Number(word) : NaN));
  if (numbers.length > 3 || !numbers.every((number) => number >= least && number <= most)) {
    throw new InputError(`--${option} takes up to three numbers from ${least} to ${most}, with commas between, not \`${text}\``);
  }
  return [...numbers, least, least].slice(0, 3);
}

function assignmentOf(text: string): [string, string] {
  const [, name, value] = /^%?([^=]+)=(.+)$/.exec(text) ?? [];
  if (!name) throw new InputError(`--argument takes NAME=NUMBER, not \`${text}\``);
  return [name, value];
}

export function launchOf(given: Partial<InferredOptionTypes<typeof launchOptions>>): { launch?: FixedLaunch } {
  const launch = {
    groupSize: axesOf('workgroup-size', given['workgroup-size'], 1, 1024),
    groupId: axesOf('workgroup-id', given['workgroup-id'], 0, 65535),
    arguments: given.argument && Object.fromEntries(given.argument.map(assignmentOf)),
  };
  return Object.values(launch).some(Boolean) ? { launch } : {};
}
