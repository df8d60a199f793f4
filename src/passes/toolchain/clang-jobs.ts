// What a command line of clang compiles. The driver itself says so, which settles response files, languages and modes.
import { runProcess } from '../../support/processes/process.ts';
import { splitWords } from './words.ts';

/** One source file on its way through the optimiser. */
export interface CompileJob {
  /** The program that takes `-cc1`. */
  readonly compiler: string;
  /** Without the input, the action, debug information and all that writes a file. */
  readonly options: readonly string[];
  /** A path, or `-`. */
  readonly input: string;
  readonly language: string;
}

const DRIVER_SECONDS = 60;
const COMMAND = /^(?: "(?:[^"\\]|\\.)*")+$/gms;
const MAKES_CODE = /^-(?:emit-obj|S|emit-llvm|emit-llvm-bc)$/;
/** The word after each of these is its value. */
const WRITES_NAMED_FILE = new Set(
  `-o -dependency-file -dependency-dot -module-dependency-dir -header-include-file -serialize-diagnostic-file
  -diagnostic-log-file -opt-record-file -split-dwarf-file -split-dwarf-output -stack-usage-file`.split(/\s+/),
);
const WRITES_FILE = /^-(?:ftime-trace|stats-file=|fthin-link-bitcode=|fmodule-output|-symbol-graph-dir=)/;
const HINDERS_READING = /^-(?:debug-info-kind=|discard-value-names$|emit-llvm-uselists$|fembed-bitcode)/;
/** With these, passes add code or calls on purpose, so the result is not meant to do the same. */
const INSTRUMENTS =
  /^-(?:fsanitize=.*\b(?:(?:hw)?address|memory|thread|dataflow|type|realtime|numerical|local-bounds|alloc-token)\b|fsanitize-coverage|fprofile-instrument=(?!clang|none)|fprofile-arcs|coverage-data-file|finstrument-function|fmemory-profile$|fpass-plugin|fopenmp$|pg$)/;

function jobOf([compiler, mode, ...words]: readonly string[]): CompileJob[] {
  const start = words.lastIndexOf('-x');
  const optimises = words.some((word) => MAKES_CODE.test(word)) && !words.includes('-disable-llvm-passes');
  if (mode !== '-cc1' || start < 0 || !optimises) return [];
  const [, language, input] = words.splice(start, 3);
  const options = words.filter(
    (word, index) =>
      ![word, words[index - 1]].some((one) => WRITES_NAMED_FILE.has(one)) &&
      ![MAKES_CODE, WRITES_FILE, HINDERS_READING].some((pattern) => pattern.test(word)),
  );
  return [{ compiler, options, input, language }];
}

/** Nothing is compiled or written. `complaints` are the driver's errors. */
export async function compileJobs(
  driver: string,
  words: readonly string[],
): Promise<{ jobs: CompileJob[]; complaints: string[] }> {
  const { stderr } = await runProcess(driver, ['-###', ...words], { seconds: DRIVER_SECONDS });
  const commands = (stderr.match(COMMAND) ?? []).map((line) => splitWords(line).map(({ text }) => text));
  return { jobs: commands.flatMap(jobOf), complaints: stderr.replace(COMMAND, '').match(/^.*\berror: .*$/gm) ?? [] };
}

/** The option that makes the optimiser change what the code does, if there is one. */
export function instrumentationOf({ options }: CompileJob): string | undefined {
  return options.find((option) => INSTRUMENTS.test(option));
}

/** The pipeline of `opt` that is nearest to the job's. */
export function usualPipelineOf({ options }: CompileJob): string {
  const level = options.findLast((option) => /^-O(?:\d*|[szg]|fast)$/.test(option))?.slice(2) ?? '0';
  if (level === '' || level === 'g') return 'default<O1>';
  return `default<O${/^[0-2sz]$/.test(level) ? level : '3'}>`;
}

export function llvmOptionsOf({ options }: CompileJob): string[] {
  return options.filter((_, index) => options[index - 1] === '-mllvm');
}
