// The targets whose code can be run, one row each. A row must be for little-endian ELF with 64-bit pointers.
import type { Unrunnable } from '../pass.ts';

/** What the harness needs in assembly. `offset` is from the start of its own state, which `base` makes addressable. */
export interface Assembly {
  readonly base: string;
  store(register: string, offset: number): string;
  load(register: string, offset: number): string;
  /** These two take the return address of the running function away, and return to it. */
  saveReturn(offset: number): string;
  returnThrough(offset: number): string;
  callThrough(offset: number): string;
}

export interface SystemCalls {
  readonly instruction: string;
  /** For the result, for the number, and for each of six arguments. */
  readonly registers: readonly string[];
  readonly clobbers: readonly string[];
  readonly numbers: Readonly<Record<SystemCall, number>>;
}
export type SystemCall = 'read' | 'write' | 'mmap' | 'sigaction' | 'sigaltstack' | 'setitimer' | 'prctl' | 'exit';

export interface FeatureSet {
  readonly cpu?: string;
  readonly features?: string;
  /** As in `vscale_range`. With it, vectors of a fixed length use the scalable registers. */
  readonly vscale?: number;
  /** The first release that seldom crashes with it. */
  readonly since?: number;
  /** What /proc/cpuinfo must list, where qemu lacks the features. */
  readonly flag?: string;
}

export interface EmulatorFault {
  /** Finds the instruction in assembly. */
  readonly code: RegExp;
  readonly what: string;
  /** The first major version of qemu that is known to be right. */
  readonly fixedIn?: number;
}

export interface Target {
  /** As the triple of GNU's tools starts, and as qemu is called. */
  readonly name: string;
  /** What a triple or `-march` may start with. */
  readonly spellings: readonly string[];
  readonly libgccPackage: string;
  /** The features with which libgcc was compiled, and so the harness is. */
  readonly baseline: readonly string[];
  /** What generated functions are compiled for, unless the user names a processor or features. */
  readonly featureSets: readonly FeatureSet[];
  /** Values of qemu's `-cpu`, whose spelling differs between its releases. The first that it knows is used. */
  emulatedCpus(vectorBits: number): string[];
  /** For a target that is run natively where it can be: Node's name for it, and its number for seccomp. */
  readonly host?: {
    readonly architecture: string;
    readonly audit: number;
    /** Of /proc/cpuinfo. Without these a processor takes some instructions for others, and does not refuse them. */
    readonly flags: readonly string[];
  };

  readonly assembly: Assembly;
  readonly systemCalls: SystemCalls;
  readonly stackPointer: string;
  /** Callee-saved registers. Those for floats are so only under libgcc's convention. */
  readonly preserved: { readonly integers: readonly string[]; readonly floats: readonly string[] };
  /** How many bits of a register `signext` and `zeroext` settle. */
  readonly extendsTo: number;
  /** Whether an illegal instruction, of which these are the first four bytes, is the compiler's trap. */
  isTrap(instruction: bigint): boolean;

  /** Of scalable vectors: the bits for each unit of `vscale`, the usual length, and the longest that qemu has. */
  readonly vectors?: { readonly granule: number; readonly usual: number; readonly longest: number };
  readonly emulatorFaults?: readonly EmulatorFault[];
  /** What makes qemu abort, before the major version `fixedIn`. */
  readonly emulatorAborts?: Unrunnable & { readonly fixedIn: number };
  /** Features under which the emulator would run an instruction as another, or which the harness does not keep to. */
  readonly misread?: RegExp;
  /** Options and features under which floats may not be passed as libgcc expects. */
  readonly mayPassFloatsOtherwise: RegExp;
  /** Finds, in assembly, the register in which libgcc takes a second float. */
  readonly secondFloatArgument: RegExp;
  /** The further arguments of a variadic call are passed as integers, even if they are floats. */
  readonly hasIntegerVariadics?: boolean;
  /** Under every convention, so that libgcc's routines on `fp128` suit them all. */
  readonly passesQuadsAsIntegers?: boolean;
  /** Where the flags of an object tell its convention for floats: those bits, and what libgcc has in them. */
  readonly floatFlags?: { readonly mask: number; readonly libgcc: number };
  /** The first release of LLVM that passes `half` as libgcc expects. */
  readonly halfSince?: number;
}

const STATE = 'refute.state';
const numbered = (stem: string, first: number, last: number): string[] =>
  Array.from({ length: last - first + 1 }, (_, index) => `${stem}${first + index}`);

/** Those of every architecture that Linux has taken up since 2011. */
const GENERIC_NUMBERS = {
  read: 63,
  write: 64,
  mmap: 222,
  sigaction: 134,
  sigaltstack: 132,
  setitimer: 103,
  prctl: 167,
  exit: 94,
};

const X86_64: Target = {
  name: 'x86_64',
  spellings: ['x86_64', 'x86-64', 'amd64'],
  libgccPackage: process.arch === 'x64' ? 'libgcc-12-dev' : 'libgcc-12-dev-amd64-cross',
  baseline: [],
  featureSets: [
    { cpu: 'x86-64' },
    { cpu: 'x86-64-v2' },
    { cpu: 'sandybridge' },
    { cpu: 'x86-64-v3' },
    { features: '+avx512f', flag: 'avx512f' },
    { cpu: 'x86-64-v4', flag: 'avx512vl' },
    { cpu: 'icelake-server', flag: 'avx512_bitalg' },
  ],
  emulatedCpus: () => ['max'],
  host: { architecture: 'x64', audit: 0xc000003e, flags: ['abm', 'bmi1'] },
  assembly: {
    base: `leaq ${STATE}(%rip), %r11`,
    store: (register, offset) => `movq %${register}, ${offset}(%r11)`,
    load: (register, offset) => `movq ${offset}(%r11), %${register}`,
    saveReturn: (offset) => `popq ${offset}(%r11)`,
    returnThrough: (offset) => `pushq ${offset}(%r11); retq`,
    callThrough: (offset) => `callq *${offset}(%r11)`,
  },
  systemCalls: {
    instruction: 'syscall',
    registers: ['rax', 'rax', 'rdi', 'rsi', 'rdx', 'r10', 'r8', 'r9'],
    clobbers: ['rcx', 'r11', 'flags'],
    numbers: { read: 0, write: 1, mmap: 9, sigaction: 13, sigaltstack: 131, setitimer: 38, prctl: 157, exit: 231 },
  },
  stackPointer: 'rsp',
  preserved: { integers: ['rbx', 'rbp', ...numbered('r', 12, 15)], floats: [] },
  extendsTo: 32,
  isTrap: (instruction) => (instruction & 0xffffn) === 0x0b0fn,
  mayPassFloatsOtherwise: /soft|-(?:sse2?|x87)(?![\w.])/,
  secondFloatArgument: /%xmm1\b/,
  halfSince: 15,
};

const AARCH64: Target = {
  name: 'aarch64',
  spellings: ['aarch64', 'arm64'],
  libgccPackage: 'libgcc-12-dev-arm64-cross',
  baseline: ['-mattr=+neon'],
  featureSets: [
    { features: '+neon' },
    { features: '+neon,+fullfp16,+dotprod,+i8mm,+lse,+sha3,+bf16' },
    { features: '+neon,+sve' },
    { features: '+neon,+sve2,+sve2-bitperm,+i8mm', vscale: 2, since: 16 },
  ],
  emulatedCpus: (bits) => [`max,pauth-impdef=on,sve-default-vector-length=${bits / 8}`],
  assembly: {
    base: `adrp x16, ${STATE}; add x16, x16, :lo12:${STATE}`,
    store: (register, offset) =>
      register === 'sp' ? `mov x17, sp; str x17, [x16, ${offset}]` : `str ${register}, [x16, ${offset}]`,
    load: (register, offset) =>
      register === 'sp' ? `ldr x17, [x16, ${offset}]; mov sp, x17` : `ldr ${register}, [x16, ${offset}]`,
    saveReturn: (offset) => `str x30, [x16, ${offset}]`,
    returnThrough: (offset) => `ldr x30, [x16, ${offset}]; ret`,
    callThrough: (offset) => `ldr x17, [x16, ${offset}]; blr x17`,
  },
  systemCalls: { instruction: 'svc 0', registers: ['x0', 'x8', ...numbered('x', 0, 5)], clobbers: [], numbers: GENERIC_NUMBERS },
  stackPointer: 'sp',
  preserved: { integers: numbered('x', 19, 29), floats: numbered('d', 8, 15) },
  extendsTo: 32,
  isTrap: (instruction) => instruction >> 16n === 0n,
  vectors: { granule: 128, usual: 256, longest: 2048 },
  // The runtime would have to preserve these registers too.
  misread: /\+call-saved-x\d+/,
  mayPassFloatsOtherwise: /soft|-fp-armv8/,
  secondFloatArgument: /\b[sdv]1\b/,
};

const RISCV_EXTENSIONS = 'v zba zbb zbc zbs zbkb zbkc zbkx rvv_ta_all_1s rvv_ma_all_1s'.split(' ').map((name) => `${name}=true`);

const RISCV64: Target = {
  name: 'riscv64',
  spellings: ['riscv64'],
  libgccPackage: 'libgcc-12-dev-riscv64-cross',
  baseline: ['-mattr=+m,+a,+f,+d,+c', '-target-abi=lp64d'],
  featureSets: [
    { features: '+m,+a,+f,+d,+c,+zfh' },
    { features: '+m,+a,+f,+d,+c,+zfh,+zba,+zbb,+zbs,+zbkb' },
    { features: '+m,+a,+f,+d,+c,+zfh,+v' },
    // An old llc cannot pad between code that is compressed and code that is not.
    { features: '+m,+a,+f,+d,+zfh,+v,+zba,+zbb,+zbs', vscale: 2, since: 16 },
  ],
  emulatedCpus: (bits) =>
    ['rv64,Zfh=true,vext_spec=v1.0', 'max'].map((cpu) => [cpu, ...RISCV_EXTENSIONS, `vlen=${bits}`, 'elen=64'].join()),
  assembly: {
    base: `lla t1, ${STATE}`,
    store: (register, offset) => `${register.startsWith('f') ? 'fsd' : 'sd'} ${register}, ${offset}(t1)`,
    load: (register, offset) => `${register.startsWith('f') ? 'fld' : 'ld'} ${register}, ${offset}(t1)`,
    saveReturn: (offset) => `sd ra, ${offset}(t1)`,
    returnThrough: (offset) => `ld ra, ${offset}(t1); ret`,
    callThrough: (offset) => `ld t1, ${offset}(t1); jalr t1`,
  },
  systemCalls: {
    instruction: 'ecall',
    registers: ['x10', 'x17', ...numbered('x', 10, 15)],
    clobbers: [],
    numbers: GENERIC_NUMBERS,
  },
  stackPointer: 'sp',
  preserved: { integers: numbered('s', 0, 11), floats: numbered('fs', 0, 11) },
  extendsTo: 64,
  isTrap: (instruction) => (instruction & 0xffffn) === 0n || instruction === 0xc0001073n,
  vectors: { granule: 64, usual: 128, longest: 1024 },
  // A function's own processor implies features that the object does not list.
  misread: /rv64e|[+_](?:e\b|z[fdh]inx|zcm[pt]|zce\b)|cpu=(?!generic)\S+/,
  emulatorFaults: [{ code: /\bctzw\b/, what: 'lets ctzw count past 32 bits', fixedIn: 8 }],
  // It fails an assertion on the conversions that round towards zero, such as `vfcvt.rtz.x.f.v`.
  emulatorAborts: { features: /\+(?:v|zve\w+)(?:,|$)/, operations: /^(?:fpto[su]i(?:\.sat)?|trunc)$/, fixedIn: 8 },
  mayPassFloatsOtherwise: /^/,
  secondFloatArgument: /\bfa1\b/,
  hasIntegerVariadics: true,
  passesQuadsAsIntegers: true,
  floatFlags: { mask: 6, libgcc: 4 },
};

export const TARGETS: readonly Target[] = [X86_64, AARCH64, RISCV64];

/** Their objects, conventions or pointers are not those of Linux. */
const OTHER_SYSTEMS = /darwin|apple|macos|[it]os|windows|win32|mingw|cygwin|uefi|macho|coff|x32|ilp32/;

export interface Named {
  readonly target: Target | undefined;
  /** In a spelling that `-mtriple` takes, which not every value of `-march` is. */
  readonly triple: string;
}

/** The target of a triple, if its code can be run. */
export function targetNamed(triple: string): Named {
  for (const target of TARGETS) {
    const spelling = target.spellings.find((start) => triple === start || triple.startsWith(`${start}-`));
    if (spelling === undefined) continue;
    const rest = triple.slice(spelling.length);
    return OTHER_SYSTEMS.test(rest) ? { target: undefined, triple } : { target, triple: target.name + rest };
  }
  return { target: undefined, triple: triple === 'x86' ? 'i386' : triple };
}
