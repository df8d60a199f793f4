// AMDGPU triples. Up to LLVM 22 they start with `amdgcn`; later ones start with `amdgpu` and may name a GPU, as `amdgpu9.42` does.

const VERSIONED_ARCHITECTURE = /^amdgpu(\d+(?:\.[\da-f]+)?)?(?=-|$)/;

/** Code for a family runs on each of its members, so the first stands for it. */
const FIRST_OF_FAMILY: Readonly<Record<string, string | undefined>> = { '8': '801', '9.4': '942', '10': '1010', '13': '1310' };

export function isAmdgpuTriple(triple: string | undefined): boolean {
  return triple !== undefined && (triple.startsWith('amdgcn') || VERSIONED_ARCHITECTURE.test(triple));
}

/** What `-mcpu` would be, if the triple says. */
export function gpuOfTriple(triple: string | undefined): string | undefined {
  const version = VERSIONED_ARCHITECTURE.exec(triple ?? '')?.[1];
  if (version === undefined) return undefined;
  const [major, minor = ''] = version.split('.');
  return `gfx${FIRST_OF_FAMILY[version] ?? major + minor.padEnd(2, '0')}`;
}

/** The spelling that every release reads. It names no GPU. */
export function portableTriple(triple: string): string {
  return triple.replace(VERSIONED_ARCHITECTURE, 'amdgcn');
}
