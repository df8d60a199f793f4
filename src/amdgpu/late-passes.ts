// The passes of llc that only make sense on code that the passes before them have prepared.

const ALLOCATORS = /^(?:greedy|regalloc(?:fast|basic)|virtregrewriter)$/;
const LAYING_OUT =
  /^(?:stack-slot-coloring|si-lower-sgpr-spills|si-pre-allocate-wwm-regs|si-lower-wwm-copies|amdgpu-reserve-wwm-regs|si-optimize-exec-masking(?:-pre-ra)?|shrink-wrap|prologepilog)$/;
const FINISHING =
  /^(?:si-memory-legalizer|si-insert-waitcnts|si-insert-hard-clauses|si-late-branch-lowering|si-pre-emit-peephole|branch-relaxation)$/;

export const isAllocator = (pass: string): boolean => ALLOCATORS.test(pass);

/** Whether it works on spills, frames, lowered branches or waits, which generated MIR does not have. */
export const isLatePass = (pass: string): boolean => [ALLOCATORS, LAYING_OUT, FINISHING].some((names) => names.test(pass));

/** The options that take llc through these passes, to a place where the code can be run. */
export function optionsThrough(passes: readonly string[]): string[] {
  const isLaidOut = (pass: string): boolean => ALLOCATORS.test(pass) || LAYING_OUT.test(pass);
  return [
    ...(passes.includes('regallocfast') ? ['-O0'] : []),
    ...(passes.includes('regallocbasic') ? ['-sgpr-regalloc=basic', '-vgpr-regalloc=basic'] : []),
    `-stop-after=${passes.every(isLaidOut) ? 'prologepilog' : 'branch-relaxation'}`,
  ];
}
