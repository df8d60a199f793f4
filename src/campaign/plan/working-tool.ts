// Tells a tool that is broken from a pass that has a fault.
import { InputError } from '../../support/errors.ts';
import type { Pass } from '../../passes/pass.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { programOf } from '../../passes/input-files.ts';

const EMPTY_FUNCTION = {
  llvm: 'define void @f() {\n  ret void\n}\n',
  mir: '---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n',
};

/** Throws if the pass cannot run at all, so that a broken tool does not pass for thousands of findings. */
export async function requireWorking(pass: Pass, spec: PassSpec): Promise<void> {
  if (pass.llvmVersion === undefined) return;
  const empty = await programOf(EMPTY_FUNCTION[pass.accepts], 'empty', spec);
  let [outcome] = await pass.run([empty]);
  // One slow moment of a busy machine should not cost a night.
  if (outcome.kind === 'hung') [outcome] = await pass.run([empty]);
  // A machine pass may insist on properties that the empty function lacks.
  if (outcome.kind === 'hung' || ('message' in outcome && pass.accepts === 'llvm')) {
    throw new InputError(
      `${outcome.kind === 'hung' ? 'the tool hangs' : 'the tool fails'} even on an empty function: ${outcome.message}`,
    );
  }
}
