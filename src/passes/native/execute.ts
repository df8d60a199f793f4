// Starts a linked program within limits, natively or under qemu.
import { dirname } from 'node:path';
import type { Executor } from '../../decide/native/perform.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { type ProcessResult, runProcess } from '../../support/processes/process.ts';
import { Exit } from './harness-system.ts';
import type { Target } from './targets.ts';
import type { Tools } from './tools.ts';

/** Kilobytes of address space. The harness takes 64 MB for its script, and qemu some hundreds for translated code. */
const MOST_MEMORY = 1 << 20;
const STACK = 1 << 14;
/** For starting, mapping and copying, on top of the harness's own limit. */
const SPARE_SECONDS = 10;

/** Only a shell can set limits between Node and a program. Its script is fixed, and the command comes as arguments. */
const WITH_LIMITS = `ulimit -c 0 && ulimit -f 0 && ulimit -v ${MOST_MEMORY} && ulimit -t "$0" || exit ${Exit.cannotConfine}
ulimit -s ${STACK} 2>/dev/null; exec "$@"`;

const OBSTACLES: Record<number, string | undefined> = {
  [Exit.cannotMap]: 'its memory could not be mapped',
  [Exit.cannotCatch]: 'its signals could not be caught',
  [Exit.cannotConfine]: 'this system does not let it be confined by seccomp and ulimit',
};

/** With no environment, in the program's own folder, and with limits on time, memory and files. */
export function runConfined(command: readonly string[], input: Uint8Array, seconds: number): Promise<ProcessResult> {
  const limit = Math.ceil(seconds + SPARE_SECONDS);
  const options = { input, seconds: limit + 1, folder: dirname(command.at(-1)!), writesBytes: true, isStranger: true };
  return runProcess('/bin/sh', ['-c', WITH_LIMITS, String(limit), ...command], options);
}

function answerOf({ status, code, signal, stderr, bytes }: ProcessResult, size: number): Uint32Array | undefined {
  if (code === Exit.interrupted) return undefined;
  if (status === 'succeeded' && bytes?.length === size) {
    const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
    return new Uint32Array(aligned.buffer, aligned.byteOffset, size / 4);
  }
  const obstacle = OBSTACLES[code ?? 0] ?? (code === 126 ? `it cannot be started (${stderr.trim()}). Set TMPDIR` : undefined);
  if (obstacle !== undefined) throw new InputError(`the code cannot be run: ${obstacle}`);
  // Code that is wrong can wreck the harness, and qemu has crashes of its own.
  throw new Unsupported(
    `the harness ended with ${signal ?? `exit code ${code}`}${stderr && `: ${stderr.trim().split('\n')[0]}`}`,
  );
}

const bytesOf = ({ buffer, byteOffset, byteLength }: Uint32Array): Uint8Array => new Uint8Array(buffer, byteOffset, byteLength);

/** By the emulator: the position of the spelling of `-cpu` that it knows. */
const knownSpellings = new Map<string, number>();

function emulating(emulator: string, target: Target, program: string, vectorBits: number): Executor {
  const cpus = target.emulatedCpus(vectorBits);
  return {
    name: `qemu-${target.name}`,
    isEmulator: true,
    async run(script, seconds) {
      for (let spelling = knownSpellings.get(emulator) ?? 0; ; spelling++) {
        const result = await runConfined([emulator, '-cpu', cpus[spelling], program], bytesOf(script), seconds);
        knownSpellings.set(emulator, spelling);
        const isUnknown = result.code === 1 && /can't apply global|unable to find CPU/i.test(result.stderr);
        if (!isUnknown || spelling === cpus.length - 1) return answerOf(result, script.byteLength);
      }
    },
  };
}

/** In the order in which to try them. */
export function executorsFor({ runsNatively, emulator }: Tools, target: Target, program: string, vectorBits: number): Executor[] {
  const host: Executor = {
    name: 'host',
    isEmulator: false,
    run: async (script, seconds) => answerOf(await runConfined([program], bytesOf(script), seconds), script.byteLength),
  };
  return [...(runsNatively ? [host] : []), ...(emulator === undefined ? [] : [emulating(emulator, target, program, vectorBits)])];
}
