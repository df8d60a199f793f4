// All that machine code may have besides its opcodes. Whatever is not listed here stops a proof.
import { isDeepStrictEqual } from 'node:util';
import { findAttribute } from '../../llvm/ir.ts';
import type { Machine } from '../machine.ts';
import { isDef, isVirtual, type MirInstruction, RegisterFlag, registersOf, type YamlMap, type YamlValue } from '../mir.ts';
import { rowOf } from '../opcodes/index.ts';
import { findPhysical } from '../registers.ts';
import { printMirOperand } from '../syntax/print.ts';
import { usesStack } from '../wave/frame.ts';
import { type Hazard, hazardsIn } from './hazards.ts';
import { lostValues, unitsOf, untrueFlags } from './liveness.ts';

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** The promises about operands that opcodes/flags.ts gives a meaning, and then marks that bear on no value. */
const INSTRUCTION_FLAGS = words(`
  nuw nsw exact disjoint samesign nnan ninf nsz contract reassoc arcp afn
  nofpexcept frame-setup frame-destroy nomerge unpredictable noconvergent nneg nusw inbounds`);

/** Of the function's document. None says anything that the instructions do not. */
const PROPERTIES = words(`
  alignment legalized regBankSelected selected failedISel tracksRegLiveness noPhis isSSA noVRegs hasFakeUses debugInstrRef
  failsVerification tracksDebugUserValues frameInfo callSites debugValueSubstitutions entry_values machineMetadataNodes`);

/** Fields of `machineFunctionInfo` that say how the function starts. Both sides start as the source says. */
const FIELDS_OF_ENTRY = words('isEntryFunction argumentInfo explicitKernArgSize ldsSize numKernargPreloadSGPRs');

/** Those that each side follows for itself, and then llc's notes to its own later passes. */
const OTHER_FIELDS = words(`
  mode scratchRSrcReg frameOffsetReg stackPtrOffsetReg
  maxKernArgAlign dynLDSAlign memoryBound waveLimiter hasSpilledSGPRs hasSpilledVGPRs numWaveDispatchSGPRs numWaveDispatchVGPRs
  bytesInStackArgArea returnsVoid psInputAddr psInputEnable maxMemoryClusterDWords occupancy spillPhysVGPRs wwmReservedRegs
  scavengeFI vgprForAGPRCopy sgprForEXECCopy longBranchReservedReg`);

const MODE_FIELDS = words(`
  ieee dx10-clamp fp32-input-denormals fp32-output-denormals fp64-fp16-input-denormals fp64-fp16-output-denormals`);

const STACK_IDS = words('default sgpr-spill');

/** What llc writes for a feature that is not in use. */
const isUnset = (value: YamlValue | undefined): boolean =>
  !value || (typeof value === 'object' && Object.keys(value).length === 0);

function unlistedKey(map: YamlMap, ...lists: ReadonlySet<string>[]): string | undefined {
  return Object.keys(map).find((key) => !isUnset(map[key]) && !lists.some((list) => list.has(key)));
}

function* ofDocument({ fn, ir, survey }: Machine): Generator<string | undefined | false> {
  const property = unlistedKey(fn.properties, PROPERTIES);
  yield property && `the property ${property}`;
  const field =
    unlistedKey(fn.info, FIELDS_OF_ENTRY, OTHER_FIELDS) ?? Object.keys(fn.info.mode ?? {}).find((key) => !MODE_FIELDS.has(key));
  yield field && `${field} of machineFunctionInfo`;
  const stack = fn.stack.map(({ properties }) => String(properties['stack-id'] ?? 'default')).find((id) => !STACK_IDS.has(id));
  yield stack && `the stack ${stack}`;
  const denormals = ['"denormal-fp-math"', '"denormal-fp-math-f32"'].map((name) => findAttribute(ir?.attributes.function, name));
  yield survey.floatWidths.size > 0 && denormals.some((given) => given?.argument?.includes('dynamic')) && 'a dynamic float mode';
}

function* ofInstruction(instruction: MirInstruction, next: MirInstruction | undefined): Generator<string | undefined | false> {
  const { opcode, flags, operands, defs } = instruction;
  const row = rowOf(opcode);
  if (row.isDebug || opcode === 'CFI_INSTRUCTION') return;
  const flag = flags.find((word) => !INSTRUCTION_FLAGS.has(word));
  yield flag && `the flag ${flag}`;
  const register = registersOf(instruction).find(({ name }) => !isVirtual(name) && !findPhysical(name) && name !== '$mode');
  yield register && `the register ${register.name}`;
  const other = operands.find(
    (operand) => operand.kind === 'other' && !row.calls && !operand.text.includes('SCRATCH_RSRC_DWORD'),
  );
  yield other && opcode !== 'INLINEASM' && `the operand ${printMirOperand(other)}`;
  const early = defs
    .filter((def) => def.flags & RegisterFlag.earlyClobber && !isVirtual(def.name))
    .flatMap(({ name }) => unitsOf(name));
  const overlaps = operands.some(
    (operand) =>
      operand.kind === 'register' &&
      !isDef(operand) &&
      operand.tiedDef === undefined &&
      unitsOf(operand.name).some((unit) => early.includes(unit)),
  );
  yield overlaps && `an early-clobber result of ${opcode} that overlaps an operand`;
  yield opcode === 'S_SENDMSG' && next?.opcode !== 'S_ENDPGM' && 'code after S_SENDMSG has released the vector registers';
}

/** On these GPUs a kernel tells the hardware where its private memory lies, and the simulator takes that on trust. */
function dependsOnFlatScratch(machine: Machine): boolean {
  const { gpu, survey, isEntry, stage } = machine;
  const setsIt = survey.all.some(({ defs }) => defs.some(({ name }) => name.startsWith('$flat_scr')));
  const mustSetIt = isEntry && stage === 'lowered' && !gpu.flatScratch && usesStack(machine);
  return (setsIt || mustSetIt) && survey.all.some(({ opcode }) => /^(SCRATCH|FLAT)_/.test(opcode));
}

function* unmodelledIn(machine: Machine): Generator<string | undefined | false> {
  const { all } = machine.survey;
  yield* ofDocument(machine);
  for (const [index, instruction] of all.entries()) yield* ofInstruction(instruction, all[index + 1]);
  yield dependsOnFlatScratch(machine) && 'the setting of FLAT_SCRATCH';
}

/** What is wrong with a target only if its source did not have it already. */
function flawsIn(machine: Machine): string[] {
  const hazard = ({ first, second }: Hazard): string => `a possible hazard between ${first.opcode} and ${second.opcode}`;
  const untrue = (word: 'dead' | 'killed'): string[] =>
    [...untrueFlags(machine, RegisterFlag[word]).keys()]
      .filter((instruction) => word === 'killed' || !lostValues(machine).has(instruction))
      .map(({ opcode }) => `a ${word} register of ${opcode} that is read again`);
  return [...hazardsIn(machine).map(hazard), ...untrue('dead'), ...untrue('killed')];
}

/** Names something on which the target's being right may depend, and which the simulator does not follow. */
export function unmodelledState(source: Machine | undefined, target: Machine): string | undefined {
  for (const machine of source ? [source, target] : [target]) for (const what of unmodelledIn(machine)) if (what) return what;
  const inherited = source ? flawsIn(source) : [];
  for (const flaw of flawsIn(target)) {
    if (!inherited.includes(flaw)) return flaw;
    inherited.splice(inherited.indexOf(flaw), 1);
  }
  // llc writes out what a hand-written source leaves to its defaults.
  const given = [...FIELDS_OF_ENTRY].filter((key) => source?.fn.info[key] !== undefined);
  const changed = given.find((key) => !agrees(source?.fn.info[key], target.fn.info[key]));
  return changed && `a change to ${changed} of machineFunctionInfo`;
}

function agrees(given: YamlValue | undefined, found: YamlValue | undefined): boolean {
  if (!given || typeof given !== 'object' || !found || typeof found !== 'object') {
    return (isUnset(given) && isUnset(found)) || isDeepStrictEqual(given, found);
  }
  return Object.entries(given).every(([key, value]) => agrees(value, (found as YamlMap)[key]));
}
