// Options that several commands share. This file is loaded on every start, so it imports next to nothing.
import { availableParallelism } from 'node:os';
import type { Argv, InferredOptionTypes, Options } from 'yargs';
import type { CheckOptions } from '../compare/comparison.ts';
import { InputError } from '../support/errors.ts';
import type { PassSpec } from '../passes/spec.ts';

/** As in LLVM's tools, the last of a repeated option counts. */
const last = <T>(value: T | T[]): T => (Array.isArray(value) ? value.at(-1)! : value);

export function textOption(describe: string, group?: string) {
  const coerce = (given: string | string[]): string => {
    // An unset shell variable must not turn a check into one that passes.
    if (last(given) === '') throw new InputError('an option has an empty value');
    return last(given);
  };
  return { type: 'string', requiresArg: true, describe, group, coerce } as const satisfies Options;
}

interface NumberRule {
  readonly least?: number;
  readonly whole?: boolean;
  readonly group?: string;
}

export function numberOption(name: string, describe: string, { least = 0, whole = true, group }: NumberRule = {}) {
  const coerce = (given: string | string[]): number => {
    const value = last(given) === '' ? NaN : Number(last(given));
    if (value >= least && (whole ? Number.isSafeInteger(value) : Number.isFinite(value))) return value;
    throw new InputError(`--${name} takes a ${whole ? 'whole ' : ''}number of at least ${least}, not \`${last(given)}\``);
  };
  return { requiresArg: true, describe, group, coerce } as const satisfies Options;
}

const PASS = 'The pass:';
export const FUNCTIONS = 'Functions:';
const INPUTS = 'Inputs and proofs:';

export const targetOptions = {
  passes: textOption('A pipeline for opt, or passes for llc -run-pass if the input is MIR', PASS),
  mtriple: textOption('The target triple. Code for x86_64, aarch64 and riscv64 can be run', PASS),
  mcpu: textOption('The GPU or CPU. Without --passes, IR is checked against what llc makes of it', PASS),
} as const;

/** Options after `--` go to opt or llc. */
export const passOptions = {
  pass: textOption('A reference pass, such as xor-bits-draft', PASS),
  ...targetOptions,
  command: textOption('Any command that reads IR on standard input and writes IR. No shell runs it', PASS),
  llvm: textOption('A version (19 finds opt-19), or a build, an install or its bin. Default: the newest on the PATH', PASS),
} as const;

export const inputOptions = {
  seed: numberOption('seed', 'The same seed gives the same run', { group: INPUTS }),
  inputs: numberOption('inputs', 'How many inputs to try on each function', { least: 1, group: INPUTS }),
  'undef-input': { type: 'boolean', describe: 'Let arguments be undef', group: INPUTS },
  'disable-undef-input': { type: 'boolean', describe: 'Never try undef arguments', group: INPUTS },
  'disable-poison-input': { type: 'boolean', describe: 'Never try poison arguments', group: INPUTS },
  prove: { type: 'boolean', describe: 'Ask the solver when testing finds nothing; --no-prove only tests', group: INPUTS },
  solver: textOption('A native SMT-LIB solver to run in place of the bundled Z3', INPUTS),
  'smt-to': numberOption('smt-to', "The solver's time for one function, in milliseconds", { least: 1, group: INPUTS }),
} as const;

export const allValuesOption = {
  'all-values': {
    type: 'boolean',
    describe: 'Show every value of a long counterexample, not only those that lead to the difference',
  },
} as const;

export const strictOption = {
  strict: { type: 'boolean', describe: 'Also fail on a fault that LLVM knowingly lives with, when its pass made the target' },
} as const;

export const functionOption = {
  func: { type: 'string', array: true, nargs: 1, describe: 'Only this function. It may be repeated', group: FUNCTIONS },
} as const;
export const withoutSigil = (name: string): string => name.replace(/^@/, '');

export const timeOption = {
  time: numberOption('time', 'Stop after this many seconds, with what is known by then', { least: 0.001, whole: false }),
} as const;
export const jobsOption = {
  jobs: { ...numberOption('jobs', 'How many workers or tools to run at once', { least: 1 }), alias: 'j' },
} as const;
export const outOption = { out: textOption('A folder for the findings') } as const;
export const jsonOption = { json: { type: 'boolean', describe: 'Print JSON Lines' } } as const;

/** What a command's handler gets from its builder. */
export type ArgumentsOf<Builder> = Builder extends (yargs: Argv) => Argv<infer Arguments> ? Arguments : never;

type Given<T extends Record<string, Options>> = Partial<InferredOptionTypes<T>>;

export function wordsAfterDashes(given: object): string[] {
  return '--' in given && Array.isArray(given['--']) ? given['--'].map(String) : [];
}

/** An option is either used or refused. `--` stands for the words after it. */
export function refuseOptions(given: object, names: readonly string[], reason: string): void {
  const values = given as Record<string, unknown>;
  const name = names.find((one) => (Array.isArray(values[one]) ? values[one].length > 0 : values[one] !== undefined));
  if (name === undefined) return;
  const option = name === '--' ? 'the options after --' : `--${values[name] === false ? 'no-' : ''}${name}`;
  throw new InputError(`${option} would have no effect ${reason}`);
}

/** `resolvePass` turns this into a Pass, on any thread. */
export function passSpecOf(given: Given<typeof passOptions> & { '--'?: unknown }): PassSpec {
  const { pass, passes, command, llvm, mtriple: triple, mcpu: gpu } = given;
  if ([pass, passes, command].filter((way) => way !== undefined).length > 1) {
    throw new InputError('give only one of --pass, --passes and --command');
  }
  if (llvm !== undefined && !/^\d+$/.test(llvm) && !process.getBuiltinModule('node:fs').existsSync(llvm)) {
    throw new InputError(`--llvm: \`${llvm}\` is neither an LLVM version, such as 22, nor a folder`);
  }
  return { pass, passes, command, llvm, triple, gpu, toolOptions: wordsAfterDashes(given) };
}

/** What was not given is left out, so that a command can spread this over its own defaults. */
export function checkOptionsOf(given: Given<typeof inputOptions & typeof allValuesOption>): CheckOptions {
  if (given.prove === false) refuseOptions(given, ['solver', 'smt-to'], 'with --no-prove');
  if (given['disable-undef-input'] && given['undef-input']) refuseOptions(given, ['undef-input'], 'with --disable-undef-input');
  const options: CheckOptions = {
    seed: given.seed,
    inputs: given.inputs,
    poisonInputs: given['disable-poison-input'] ? false : undefined,
    undefInputs: given['disable-undef-input'] ? false : given['undef-input'],
    prove: given.prove,
    allValues: given['all-values'],
    solver: given.solver,
    proofSeconds: given['smt-to'] && given['smt-to'] / 1000,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

export function jobsOf({ jobs }: Given<typeof jobsOption>): number {
  return jobs ?? availableParallelism();
}
