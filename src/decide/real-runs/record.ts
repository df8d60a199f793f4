// Runs a program from its entry, and keeps the arguments and the memory of some of the calls that it makes.
import { Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import type { CoreFunction, Note, Port, Table, Value } from '../../core/language/program.ts';
import type { WasmEngine } from '../../engines/wasm/engine.ts';
import type { LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import { calleeKind } from '../../llvm/lower/calls/callees.ts';
import { Globals } from '../../llvm/lower/function/globals.ts';
import { Pair } from '../../llvm/lower/function/pair.ts';
import { Survey } from '../../llvm/lower/function/survey.ts';
import { Unit } from '../../llvm/lower/function/unit.ts';
import type { Context, Host, Lanes } from '../../llvm/lower/instructions/operation.ts';
import { lowerConstant } from '../../llvm/lower/values/constants.ts';
import { withoutTags } from '../../model/memory/provenance.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import { Unsupported } from '../../support/errors.ts';
import { settingFor } from '../settings.ts';
import { lastSnapshot, type Snapshot, takeSnapshot } from './snapshot.ts';

export interface RecordedCall extends Snapshot {
  /** The bits and the provenance of each parameter's first lane. */
  readonly arguments: readonly (readonly [bits: bigint, object: bigint])[];
}

export interface Recording {
  readonly calls: ReadonlyMap<LlvmFunction, readonly RecordedCall[]>;
  /** The names of the run's globals, by their object numbers. */
  readonly globalNames: ReadonlyMap<bigint, string>;
}

/** A run is cut short after so many blocks, and snapshots end after so many fields of words. */
const MOST_BLOCKS = 3_000_000;
const MOST_KEPT_FIELDS = 8_000_000;
/** Besides those that run a block for the first time: the first few calls, and then ever fewer. */
const SAMPLED_CALLS = { first: 8, growth: 1.4 };

/** Keyed by the function's number. It is read on each call, and says whether to keep that one. */
const IS_KEPT: Port = { name: 'call is kept', width: 1 };
const signal = (label: string): Note => ({ section: 'recording', label, show: () => undefined });
const [NEW_BLOCK, SNAPSHOT] = [signal('new block'), signal('snapshot')];
const BLOCKS_SEEN: Table = { name: 'blocks of a real run', fields: 1 };
const blocksRun = globalVariable(32);

const endBlock = routine({ name: 'endBlock', parameters: [64, 64] }, (b, block, fn) => {
  undecidedIf(b, b.eq(b.increment(blocksRun), MOST_BLOCKS), 'it runs long');
  b.when(b.eq(b.read(BLOCKS_SEEN, block), 0), () => {
    b.write(BLOCKS_SEEN, block, 0, 1);
    b.note(NEW_BLOCK, [fn]);
  });
});

const zeroOf = (context: Context, type: LlvmFunction['result']): Lanes =>
  type.kind === 'void' ? [] : lowerConstant(context, { kind: 'zero', type });

/** The variables that the function itself names. Its callees' are made up if no argument leads to them. */
function variablesOf(context: Context): Value[] {
  const operands = context.fn.blocks.flatMap(({ instructions }) => instructions.flatMap((instruction) => instruction.operands));
  const bases = operands.map((operand) => (operand.kind === 'expression' ? operand.instruction.operands[0] : operand));
  const variables = bases.filter((base) => base.kind === 'global' && context.module.globals.get(base.name)?.constant === false);
  return [...new Set(variables.flatMap((variable) => lowerConstant(context, variable)[0].object ?? []))];
}

function build(module: LlvmModule, entry: LlvmFunction, functions: LlvmFunction[]): { program: CoreFunction; globals: Globals } {
  const b = new Builder({ name: entry.name, parameters: [64] });
  const side = settingFor('run', {}).source;
  let blocks = 0;
  const host: Host = {
    // Any values will do as inputs, so the run goes on past output and the like as if they had answered zero.
    external: (name, { context, instruction }) =>
      calleeKind(module.functions.get(name)!) === 'unknown' ? zeroOf(context, instruction.type) : undefined,
    enter(context, parameters) {
      const inner = context.b;
      const number = constant(64, functions.push(context.fn) - 1);
      inner.when(inner.input(IS_KEPT, number), () => {
        const lanes = parameters.map(([first]) => first);
        takeSnapshot(inner, side, [...lanes.flatMap((lane) => lane?.object ?? []), ...variablesOf(context)]);
        const shown = lanes.flatMap((lane) => [
          lane?.bits ?? number,
          lane?.object ? withoutTags(inner, lane.object) : constant(32, 0),
        ]);
        inner.note(SNAPSHOT, [number, ...shown]);
      });
    },
    before(inner, { opcode, labels }) {
      if (labels || opcode === 'ret') inner.call(endBlock(), blocks++, functions.length - 1);
    },
  };
  const survey = new Survey(module, entry);
  const pair = new Pair(survey, survey);
  const globals = new Globals(pair, side, host);
  const unit = new Unit({ pair, globals, side, host, vscale: 1 });
  unit.prepare(b);
  unit.initialiseGlobals(b);
  unit.run(
    b,
    entry.parameters.map(({ type }) => zeroOf(unit.context(b), type)),
  );
  return { program: b.finish(), globals };
}

/** However the run ends, the calls up to there are inputs. */
function runWith(
  engine: WasmEngine,
  isKept: (fn: number, call: number) => boolean,
  note: (note: Note, values: readonly bigint[], call: number) => void,
): void {
  const calls: number[] = [];
  engine.host = {
    input(_port, key) {
      const fn = Number(key);
      calls[fn] = (calls[fn] ?? 0) + 1;
      return isKept(fn, calls[fn]) ? 1n : 0n;
    },
    note: (shown, values) => note(shown, values, calls[Number(values[0])]),
  };
  try {
    engine.run(0, 0n, 1);
  } catch (error) {
    // The program's calls nest too deep for the stack.
    if (!(error instanceof RangeError)) throw error;
  } finally {
    engine.host = {};
  }
}

function isSampled(call: number): boolean {
  const rung = (count: number): number => Math.floor(Math.log(count) / Math.log(SAMPLED_CALLS.growth));
  return call <= SAMPLED_CALLS.first || rung(call) !== rung(call - 1);
}

function record(engine: WasmEngine, module: LlvmModule, entry: LlvmFunction): Recording {
  const functions: LlvmFunction[] = [];
  const { program, globals } = build(module, entry, functions);
  const [refusal] = engine.load([program]);
  if (refusal) throw refusal;
  // A run that finds no room starts again, which would count its calls twice.
  engine.useAllRecords();

  // A snapshot is taken as a call starts, and only a first run can tell whether that call will do something new.
  const novel = functions.map(() => new Set<number>());
  runWith(
    engine,
    () => false,
    (note, [fn], call) => void (note === NEW_BLOCK && novel[Number(fn)].add(call)),
  );

  const calls = new Map(functions.map((fn) => [fn, [] as RecordedCall[]]));
  let fields = 0;
  const keep = (note: Note, [fn, ...values]: readonly bigint[]): void => {
    if (note !== SNAPSHOT) return;
    const owner = functions[Number(fn)];
    const snapshot = lastSnapshot(engine.storage);
    fields += snapshot.words.length;
    calls
      .get(owner)!
      .push({ ...snapshot, arguments: owner.parameters.map((_, index) => [values[2 * index], values[2 * index + 1]]) });
  };
  runWith(engine, (fn, call) => fields < MOST_KEPT_FIELDS && (novel[fn].has(call) || isSampled(call)), keep);
  return { calls, globalNames: globals.names };
}

/** Only a cache: one run serves all functions of the module. */
const recordings = new WeakMap<LlvmModule, Map<LlvmFunction, Recording | undefined>>();

/** Undefined if the program uses what is not modelled. It replaces the engine's programs. */
export function recordingOf(engine: WasmEngine, module: LlvmModule, entry: LlvmFunction): Recording | undefined {
  const known = recordings.get(module) ?? new Map<LlvmFunction, Recording | undefined>();
  recordings.set(module, known);
  try {
    if (!known.has(entry)) known.set(entry, record(engine, module, entry));
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    known.set(entry, undefined);
  }
  return known.get(entry);
}
