// Finds an LLVM by version or by folder.
import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { InputError } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';

export interface Llvm {
  /** What `--llvm` takes to find it again. */
  readonly name: string;
  /** The major version. */
  readonly version: number;
  /** Such as `22.1.8`. */
  readonly release: string;
  /** Where its tools are. */
  readonly folders: readonly string[];
  /** What the first folder puts after a tool's name, such as `-22`. */
  readonly suffix: string;
}

const MAIN_TOOLS = ['opt', 'llc'];
const EXTENSION = process.platform === 'win32' ? '.exe' : '';

function howToGet(version = '22'): string {
  return (
    `Install one with \`apt install llvm-${version}\` (see https://apt.llvm.org), \`brew install llvm@${version}\` or ` +
    `\`conda install -c conda-forge llvm-tools=${version}\`, or name a build with --llvm FOLDER.`
  );
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function programsIn(folders: readonly string[], names: readonly string[]): string[] {
  return folders.flatMap((folder) => names.map((name) => resolve(folder, name + EXTENSION))).filter(isProgram);
}

function searchPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
}

/** The versions that have one of the tools in the folders, as `opt-N`, newest first. */
function versionsIn(folders: readonly string[], tools: readonly string[] = MAIN_TOOLS): string[] {
  const names = folders.flatMap((folder) => {
    try {
      return readdirSync(folder);
    } catch {
      return [];
    }
  });
  const versions = names.flatMap((name) => {
    const [, tool, version] = /^(.+)-(\d+)$/.exec(name) ?? [];
    return tools.includes(tool) ? version : [];
  });
  return [...new Set(versions)].sort((a, b) => Number(b) - Number(a));
}

async function identify(program: string, name?: string): Promise<Llvm> {
  const { stdout, stderr, status } = await runProcess(program, ['--version'], { seconds: 20 });
  const match = /LLVM version ((\d+)\S*)/.exec(stdout);
  if (!match) {
    const cause = status === 'timed out' ? 'it does not answer' : stderr.trim().split('\n')[0] || 'it names no LLVM version';
    throw new InputError(`\`${program} --version\` failed: ${cause}`);
  }
  const folders = [...new Set([dirname(program), dirname(realpathSync(program))])];
  const suffix = /-\d+$/.exec(program)?.[0] ?? '';
  return { name: name ?? folders.at(-1)!, version: Number(match[2]), release: match[1], folders, suffix };
}

async function findUnversioned(): Promise<Llvm | undefined> {
  const [program] = programsIn(searchPath(), MAIN_TOOLS);
  // Another program may go by the name of `opt`.
  return program === undefined
    ? undefined
    : identify(program).catch((error) => (error instanceof InputError ? undefined : Promise.reject(error)));
}

async function findVersion(version: string): Promise<Llvm> {
  const packages = [
    `/usr/lib/llvm-${version}`,
    `/usr/lib64/llvm${version}`,
    `/opt/homebrew/opt/llvm@${version}`,
    `/usr/local/opt/llvm@${version}`,
  ];
  const [program] = [
    ...programsIn(
      searchPath(),
      MAIN_TOOLS.map((tool) => `${tool}-${version}`),
    ),
    ...programsIn(
      packages.map((folder) => join(folder, 'bin')),
      MAIN_TOOLS,
    ),
  ];
  if (program) return identify(program, version);
  const plain = await findUnversioned();
  if (plain?.version === Number(version)) return { ...plain, name: version };
  const installed = versionsIn(searchPath());
  const others = installed.length > 0 ? ` The PATH has ${installed.join(', ')}.` : '';
  throw new InputError(`LLVM ${version} was not found: there is no opt-${version} on the PATH.${others} ${howToGet(version)}`);
}

async function findInFolder(name: string): Promise<Llvm> {
  if (!existsSync(name)) throw new InputError(`\`${name}\` is neither an LLVM version, such as 22, nor a folder. ${howToGet()}`);
  if (isProgram(name) && /^(opt|llc)\b/.test(basename(name))) return identify(resolve(name), name);
  const folders = [join(name, 'bin'), name, join(name, 'build', 'bin')];
  const versioned = versionsIn(folders).flatMap((version) => MAIN_TOOLS.map((tool) => `${tool}-${version}`));
  const [program] = [...programsIn(folders, MAIN_TOOLS), ...programsIn(folders, versioned)];
  if (!program) throw new InputError(`there is no opt or llc in ${name} or its bin folder. In a build, run \`ninja opt llc\`.`);
  return identify(program, name);
}

async function findNewest(): Promise<Llvm> {
  const [newest] = versionsIn(searchPath());
  const [plain, versioned] = await Promise.all([findUnversioned(), newest === undefined ? undefined : findLlvm(newest)]);
  const found = plain && plain.version >= (versioned?.version ?? 0) ? plain : versioned;
  if (!found) throw new InputError(`this needs LLVM, and there is no opt on the PATH. ${howToGet()}`);
  return found;
}

const findNamed = (name: string): Promise<Llvm> => (/^\d+$/.test(name) ? findVersion(name) : findInFolder(name));

const known = new Map<string | undefined, Promise<Llvm>>();

/** `name` is a major version, or a build, an install or its `bin`. Without one, it is the newest on the PATH. */
export function findLlvm(name?: string): Promise<Llvm> {
  let llvm = known.get(name);
  if (!llvm) {
    llvm = name === undefined ? findNewest() : findNamed(name);
    known.set(name, llvm);
  }
  return llvm;
}

/** The path of a tool such as `opt`, `llc` or `llvm-dis`, if this LLVM has it. */
export function findTool(llvm: Llvm, tool: string): string | undefined {
  const [first, ...linked] = llvm.folders;
  return [...programsIn([first], [tool + llvm.suffix]), ...programsIn(linked, [`${tool}-${llvm.version}`, tool])][0];
}

export function toolPath(llvm: Llvm, tool: string): string {
  const path = findTool(llvm, tool);
  if (!path)
    throw new InputError(`LLVM ${llvm.release} in ${llvm.folders[0]} has no ${tool}. In a build, run \`ninja ${tool}\`.`);
  return path;
}

/** A program on the PATH, under its plain name or else with the highest version after it, as in `ld.lld-22`. */
export function findProgram(name: string): string | undefined {
  const [plain] = programsIn(searchPath(), [name]);
  if (plain !== undefined) return plain;
  const versions = versionsIn(searchPath(), [name]).map((version) => `${name}-${version}`);
  return versions.flatMap((versioned) => programsIn(searchPath(), [versioned]))[0];
}
