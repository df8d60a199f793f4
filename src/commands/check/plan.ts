// From the paths on a command line to the files that belong together.
import { existsSync } from 'node:fs';
import { InputError } from '../../support/errors.ts';
import { namesPass, type PassSpec } from '../../passes/spec.ts';
import { filesBelow, isFolder, STANDARD_INPUT } from '../../passes/input-files.ts';

/** A file on its own, or with the file that should refine it. */
export interface CheckJob {
  readonly path: string;
  readonly against?: string;
}

/** For MIR, `--mcpu` alone only says what the code runs on. */
export function appliesPass(spec: PassSpec, gpuIsTarget: boolean): boolean {
  return namesPass(gpuIsTarget ? { ...spec, gpu: undefined, triple: undefined } : spec);
}

function partnerOf(path: string, exists: (path: string) => boolean): string | undefined {
  const [, stem, extension] = /^(.*[./\\]|)src\.(ll|bc|mir)$/s.exec(path) ?? [];
  if (stem === undefined) return undefined;
  return [extension, 'll', 'bc', 'mir'].map((other) => `${stem}tgt.${other}`).find(exists);
}

export function planJobs(paths: readonly string[], spec: PassSpec): CheckJob[] {
  if (paths.filter((path) => path === STANDARD_INPUT).length > 1)
    throw new InputError('standard input can be only one of the inputs');
  const folders = new Set(paths.filter(isFolder));
  if (!appliesPass(spec, true) && paths.length === 2 && folders.size === 0) return [{ path: paths[0], against: paths[1] }];
  const files = new Set(paths.flatMap((path) => (folders.has(path) ? filesBelow(path) : path)));
  if (files.size === 0) throw new InputError(`there is no .ll, .bc or .mir file in ${paths.join(' or ')}`);
  const exists = (path: string): boolean => files.has(path) || existsSync(path);
  const jobs = [...files].map((path) => {
    const partner = partnerOf(path, exists);
    const hasMir = [path, partner].some((side) => side?.endsWith('.mir'));
    return { path, against: appliesPass(spec, hasMir) ? undefined : partner };
  });
  const targets = new Set(jobs.map(({ against }) => against));
  return jobs.filter(({ path }) => !targets.has(path));
}
