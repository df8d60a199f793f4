// The GPUs whose machine code is modelled, and the facts about each that change what an instruction means.

export interface Gpu {
  readonly name: string;
  /** The leading digits of the name: 9 for gfx942, 11 for gfx1100. */
  readonly generation: number;
  /** The default. From generation 10 a function may ask for 64. */
  readonly waveSize: 32 | 64;
  /** The oldest major version of LLVM that knows the name. */
  readonly since: number;
  /** Private memory is reached with SCRATCH_* and plain offsets, not with BUFFER_* and offsets scaled by the wave size. */
  readonly flatScratch: boolean;
}

const gpu = (name: string, since: number, flatScratch = false): Gpu => {
  const generation = Number(name.slice('gfx'.length, -2));
  return { name, generation, waveSize: generation >= 10 ? 32 : 64, since, flatScratch };
};

/** One GPU for each instruction set that is tested. */
export const GPUS: readonly Gpu[] = [
  gpu('gfx600', 13),
  gpu('gfx900', 13),
  gpu('gfx942', 17, true),
  gpu('gfx950', 20, true),
  gpu('gfx1030', 13),
  gpu('gfx1100', 15, true),
  gpu('gfx1200', 18, true),
];

/** These differ from the GPUs above only in which opcodes they have, and lit tests often name them. */
const RELATIVES: readonly Gpu[] = [
  ...[
    '601',
    '602',
    '700',
    '701',
    '702',
    '703',
    '704',
    '705',
    '801',
    '802',
    '803',
    '805',
    '810',
    '902',
    '904',
    '906',
    '908',
    '909',
    '90a',
    '90c',
    '1010',
    '1011',
    '1012',
    '1013',
    '1031',
    '1032',
    '1033',
    '1034',
    '1035',
  ].map((id) => gpu(`gfx${id}`, 13)),
  gpu('gfx1036', 15),
  ...['940', '941'].map((id) => gpu(`gfx${id}`, 17, true)),
  ...['1101', '1102', '1103'].map((id) => gpu(`gfx${id}`, 15, true)),
  ...['1150', '1151', '1201'].map((id) => gpu(`gfx${id}`, 18, true)),
  ...['1152', '1153'].map((id) => gpu(`gfx${id}`, 20, true)),
];

const PRODUCT_NAMES = new Map(
  Object.entries({
    tahiti: 'gfx600',
    pitcairn: 'gfx601',
    verde: 'gfx601',
    hainan: 'gfx602',
    oland: 'gfx602',
    kaveri: 'gfx700',
    hawaii: 'gfx701',
    kabini: 'gfx703',
    mullins: 'gfx703',
    bonaire: 'gfx704',
    carrizo: 'gfx801',
    iceland: 'gfx802',
    tonga: 'gfx802',
    fiji: 'gfx803',
    polaris10: 'gfx803',
    polaris11: 'gfx803',
    tongapro: 'gfx805',
    stoney: 'gfx810',
  }),
);

/** `name` is what `-mcpu` takes. */
export function findGpu(name: string): Gpu | undefined {
  const wanted = PRODUCT_NAMES.get(name) ?? name;
  return [...GPUS, ...RELATIVES].find((candidate) => candidate.name === wanted);
}
