// Executes one function from the module's initial state, on the fast engine, and stops at undefined behaviour.
import { TRUE } from '../../core/language/constant.ts';
import { Builder, globalVariable } from '../../core/builder/builder.ts';
import { InputError } from '../../support/errors.ts';
import type { CoreFunction, Note, Trap } from '../../core/language/program.ts';
import { didYouMean } from '../../support/spelling.ts';
import { WasmEngine } from '../../engines/wasm/engine.ts';
import { optimiseAtOnce } from '../../support/v8-flags.ts';
import { symbolsIn } from '../../llvm/analysis/symbol-graph.ts';
import type { Instruction, LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import { applyAttributes } from '../../llvm/lower/calls/attributes.ts';
import { explainValue } from '../../llvm/lower/values/display.ts';
import { Globals } from '../../llvm/lower/function/globals.ts';
import type { Host } from '../../llvm/lower/instructions/operation.ts';
import { Pair } from '../../llvm/lower/function/pair.ts';
import { Survey } from '../../llvm/lower/function/survey.ts';
import { Unit } from '../../llvm/lower/function/unit.ts';
import { printInstruction } from '../../llvm/syntax/print.ts';
import type { Line } from '../../compare/comparison.ts';
import { settingFor } from '../../decide/settings.ts';
import { argumentsFrom } from './arguments.ts';
import { Console, consoleCall, EXITED } from './console.ts';

export interface RunOptions {
  /** Default `main`. */
  readonly function?: string;
  readonly arguments?: readonly string[];
  /** Gets what the program prints. */
  readonly write?: (bytes: Buffer) => void;
  /** Gets each instruction that runs, with its value. */
  readonly trace?: (line: Line) => void;
  /** The run stops after so many branches and calls. By default it never does. */
  readonly mostBranches?: number;
  /** Also hold the program to `noalias` and its alias metadata. */
  readonly audits?: boolean;
  /** Stop where the program uses a variable that another module defines. By default that holds zeros. */
  readonly stopsAtOthersVariables?: boolean;
}

export interface Location {
  readonly function: string;
  readonly instruction: string;
  readonly line?: number;
  readonly column?: number;
  /** `file:line` in the user's program, if there is debug information. */
  readonly at?: string;
}

export type Execution =
  | { readonly kind: 'returned'; readonly value?: string }
  | { readonly kind: 'exited'; readonly status: number }
  /** `stopped` is at something that is not modelled, or at a limit. */
  | { readonly kind: 'undefined' | 'stopped'; readonly reason: string; readonly place?: Location };

/** Words of memory, and objects, that a program can have. Only the pages that it touches cost anything. */
const RECORDS = 1 << 23;
/** An audit has more tables, and wider ones. */
const AUDITED_RECORDS = 1 << 19;

/** A program first runs as compiled in haste. One that takes more branches than this starts again, optimised. */
const BRANCHES_IN_HASTE = 3_000_000;
/** Instructions in one function. Past this, optimising would take more memory than it is worth. */
const LARGEST_OPTIMISED = 3000;
const RUNS_LONG: Trap = { kind: 'limit', reason: 'it runs long' };
const [currentSite, branches] = [globalVariable(32), globalVariable(32)];

/** These cannot end a run, so they need not say where they are. */
const HARMLESS =
  /^(add|sub|mul|and|or|xor|shl|[al]shr|icmp|select|trunc|[sz]ext|getelementptr|bitcast|freeze|\w+(value|element|vector))$/;

/** These are only ever handed to the C library. */
const HANDLES = /^(?:(?:__)?std(?:in|out|err)p?|__dso_handle)$/;

function othersVariableIn(module: LlvmModule, { operands }: Instruction): string | undefined {
  return operands.flatMap(symbolsIn).find((name) => {
    const variable = module.globals.get(name);
    return variable !== undefined && variable.initializer === undefined && !HANDLES.test(name);
  });
}

function build(
  module: LlvmModule,
  fn: LlvmFunction,
  options: RunOptions,
  sites: [Instruction, LlvmFunction][],
  inHaste: boolean,
): CoreFunction {
  const b = new Builder({ name: fn.name, parameters: [64] });
  const side = settingFor(options.audits ? 'audit' : 'run', {}).source;
  const most = inHaste ? Math.min(BRANCHES_IN_HASTE, options.mostBranches ?? Infinity) : options.mostBranches;
  const host: Host = {
    traced: options.trace !== undefined,
    external: consoleCall,
    before(inner, instruction, owner) {
      const unknown = options.stopsAtOthersVariables ? othersVariableIn(module, instruction) : undefined;
      if (unknown === undefined && HARMLESS.test(instruction.opcode)) return;
      inner.set(currentSite, sites.push([instruction, owner]));
      if (unknown !== undefined) inner.trapIf(TRUE, { kind: 'limit', reason: `it uses @${unknown}, which is defined elsewhere` });
      if (most !== undefined && (instruction.labels || instruction.call))
        inner.trapIf(inner.eq(inner.increment(branches), most), RUNS_LONG);
    },
  };
  const survey = new Survey(module, fn);
  const pair = new Pair(survey, survey);
  const unit = new Unit({ pair, globals: new Globals(pair, side, host), side, host, vscale: 1 });
  const context = unit.context(b);
  unit.prepare(b);
  unit.initialiseGlobals(b);
  const values = argumentsFrom(context, options.arguments ?? []).map((lanes, index) =>
    applyAttributes(context, fn.parameters[index].type, lanes, fn.attributes.parameters[index]),
  );
  const result = unit.run(b, values);
  if (result.length > 0) explainValue(context, 'difference', 'result', fn.result, result);
  return b.finish();
}

function attempt(
  module: LlvmModule,
  fn: LlvmFunction,
  options: RunOptions,
  write: (bytes: string) => void,
  inHaste: boolean,
): Execution | undefined {
  const sites: [Instruction, LlvmFunction][] = [];
  const program = build(module, fn, options, sites, inHaste);
  const engine = new WasmEngine(options.audits ? AUDITED_RECORDS : RECORDS);
  const console = new Console(write);
  let value: string | undefined;
  let announced: Line | undefined;
  const note = (shown: Note, values: readonly bigint[]): void => {
    const text = shown.show(values);
    if (text === undefined) return console.note(shown, values);
    if (shown.section === 'difference') {
      value = text;
      return;
    }
    // An instruction is announced before it runs, and shown then only if no value follows at once.
    if (announced && (announced.label !== shown.label || text === '')) options.trace!(announced);
    announced = text === '' ? { label: shown.label, text } : void options.trace!({ label: shown.label, text });
  };
  engine.host = { note, input: (port) => console.input(port) };
  const [refusal] = engine.load([program]);
  if (refusal) throw refusal;

  let end: Trap | undefined;
  try {
    end = engine.run(0, 0n, 1).last;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    end = { kind: 'limit', reason: 'calls nest too deep for the stack' };
  }
  if (announced) options.trace!(announced);
  if (!end) return { kind: 'returned', value };
  if (end.reason === RUNS_LONG.reason && inHaste && (options.mostBranches ?? Infinity) > BRANCHES_IN_HASTE) return undefined;
  if (end.reason === EXITED.reason) return { kind: 'exited', status: console.status! };
  const [instruction, owner] = sites[Number(engine.storage.get(currentSite)) - 1] ?? [];
  const place = instruction && {
    function: owner.name,
    instruction: printInstruction(instruction),
    line: instruction.line,
    column: instruction.column,
    at: instruction.origin?.place,
  };
  return { kind: end.kind === 'limit' ? 'stopped' : 'undefined', reason: end.detail ?? end.reason, place };
}

export function execute(module: LlvmModule, options: RunOptions = {}): Execution {
  const name = options.function ?? 'main';
  const fn = module.functions.get(name);
  if (!fn?.blocks.length) {
    const defined = [...module.functions.values()].filter(({ blocks }) => blocks.length > 0).map((other) => other.name);
    throw new InputError(`@${name} is not defined.${didYouMean(name, defined) || ' Name a function with --func.'}`, {
      file: module.file,
    });
  }
  let [printed, repeated] = [0, 0];
  const write = (bytes: string): void => {
    if (repeated++ < printed) return;
    printed++;
    options.write?.(Buffer.from(bytes, 'latin1'));
  };
  const quick = attempt(module, fn, options, write, !options.trace);
  repeated = 0;
  const again = (): Execution => attempt(module, fn, options, write, false)!;
  const sizeOf = ({ blocks }: LlvmFunction): number => blocks.reduce((size, block) => size + block.instructions.length, 0);
  return (
    quick ??
    ([...new Survey(module, fn).functions].some((other) => sizeOf(other) > LARGEST_OPTIMISED) ? again() : optimiseAtOnce(again))
  );
}
