// Finds the linker, the emulator and libgcc, and names the package of one that is missing.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MissingTool } from '../../support/errors.ts';
import { findProgram, findTool, type Llvm } from '../toolchain/llvm.ts';
import type { Target } from './targets.ts';

export interface Tools {
  readonly linker: string;
  readonly libgcc: string;
  readonly runsNatively: boolean;
  /** There is one unless the code runs natively. */
  readonly emulator: string | undefined;
}

const GCC_FOLDERS = ['/usr/lib/gcc', '/usr/lib/gcc-cross'];

function missing(what: string, { name }: Target, debianPackage: string): MissingTool {
  return new MissingTool(`to run code for ${name}, refute needs ${what}. On Debian or Ubuntu: \`apt install ${debianPackage}\``);
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** The newest, from a folder such as `aarch64-linux-gnu/12`. */
function findLibgcc({ name }: Target): string | undefined {
  const found = GCC_FOLDERS.flatMap((root) =>
    namesIn(root)
      .filter((triple) => triple.startsWith(`${name}-`) && triple.includes('linux'))
      .flatMap((triple) =>
        namesIn(join(root, triple)).map((version) => ({ version, path: join(root, triple, version, 'libgcc.a') })),
      ),
  );
  return found.filter(({ path }) => existsSync(path)).sort((a, b) => parseInt(b.version) - parseInt(a.version))[0]?.path;
}

/** Whether the host is such a processor, and has all these flags. */
export function hostHas({ host }: Target, wanted: readonly string[]): boolean {
  if (host?.architecture !== process.arch || process.platform !== 'linux') return false;
  const flags = /^flags\s*:(.*)/m.exec(readFileSync('/proc/cpuinfo', 'utf8'))?.[1].split(' ') ?? [];
  return [...host.flags, ...wanted].every((flag) => flags.includes(flag));
}

export function findTools(llvm: Llvm, target: Target): Tools {
  if (process.platform !== 'linux') throw new MissingTool(`code for ${target.name} can be run on Linux only`);
  // An old linker does not know the relocations of a new llc, and any new one knows those of an old llc.
  const linker = findTool(llvm, 'ld.lld') ?? findProgram('ld.lld');
  if (linker === undefined) throw missing('the linker ld.lld', target, 'lld');
  const runsNatively = hostHas(target, []);
  const emulator = findProgram(`qemu-${target.name}`) ?? findProgram(`qemu-${target.name}-static`);
  if (emulator === undefined && !runsNatively) throw missing(`qemu-${target.name}`, target, 'qemu-user');
  const libgcc = findLibgcc(target);
  if (libgcc === undefined) throw missing('its libgcc.a', target, target.libgccPackage);
  return { linker, libgcc, runsNatively, emulator };
}
