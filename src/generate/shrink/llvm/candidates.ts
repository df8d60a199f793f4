// Smaller programs, for any parsed module.
import { intrinsicNamed } from '../../../llvm/catalogue/index.ts';
import { extractGlobals, withFunctions } from '../../../llvm/edit.ts';
import type { LlvmFunction, LlvmModule } from '../../../llvm/ir.ts';
import { Dialect } from '../../llvm/dialect.ts';
import { weightOf } from '../../llvm/measure.ts';
import { familyOf, operationOf, withOperation } from '../../llvm/operations.ts';
import { fewerAnnotations, plainerDeclarations, plainerOperands, plainerTypes } from './details.ts';
import { byKnownBits, runsOf, structuralReductions } from './structure.ts';
import { fewerSymbols, plainerCallees } from './symbols.ts';
import { agreesOnCopies, fewerPromises, smallerClones } from './together.ts';
import { commit, definitionsOf, instructionsOf, replaceInstruction, usedNames, withoutOrphans } from '../../llvm/surgery.ts';

function* fewerDefinitions(module: LlvmModule): Iterable<LlvmModule> {
  const names = definitionsOf(module).map(({ name }) => name);
  yield extractGlobals(module, names);
  if (names.length === 1) return;
  for (const run of runsOf(names, 1)) yield extractGlobals(module, run);
  for (const fn of definitionsOf(module)) {
    const declared = { ...fn, blocks: [], linkage: 'external', comdat: undefined, constants: undefined, metadata: undefined };
    if (module.aliases.size === 0)
      yield extractGlobals(
        withFunctions(module, declared),
        names.filter((name) => name !== fn.name),
      );
  }
}

function* committed(
  module: LlvmModule,
  edits: (fn: LlvmFunction, module: LlvmModule) => Iterable<LlvmFunction>,
): Iterable<LlvmModule | undefined> {
  for (const fn of definitionsOf(module)) for (const edited of edits(fn, module)) yield commit(module, edited);
}

function* allReductions(module: LlvmModule): Iterable<LlvmModule | undefined> {
  yield* fewerDefinitions(module);
  yield* fewerSymbols(module);
  yield* smallerClones(module);
  yield* fewerPromises(module);
  yield* committed(module, structuralReductions);
  yield* plainerCallees(module);
  yield* committed(module, fewerAnnotations);
  for (const fn of definitionsOf(module)) yield* plainerTypes(fn, module);
  yield* committed(module, plainerOperands);
  yield* plainerDeclarations(module);
  // The layout decides the type of a pointer's mask.
  const masksPointers = [...module.functions.keys()].some((name) => intrinsicNamed(name)?.masksAddress);
  if (module.triple === undefined && !masksPointers) yield { ...module, dataLayout: undefined };
}

function* otherOperations(fn: LlvmFunction, module: LlvmModule): Iterable<LlvmFunction> {
  const used = usedNames(fn);
  for (const edited of byKnownBits(fn, module)) yield withoutOrphans(edited, used);
  // The version of the pass is not known here, so no flag is added that some release lacks.
  const [newest, oldest] = [new Dialect({}), new Dialect({ llvmVersion: 0 })];
  for (const instruction of instructionsOf(fn)) {
    const family = familyOf(instruction);
    const earlier = family.slice(0, Math.min(family.indexOf(operationOf(instruction)), 8));
    for (const operation of new Set(family.includes('and') ? ['and', 'or', 'xor', ...earlier] : earlier)) {
      const respelled = withOperation(instruction, operation, (made) => newest.flagsFor(made));
      yield replaceInstruction(fn, instruction, respelled);
      if (instruction.flags !== 0 && respelled.flags === 0 && oldest.flagsFor(respelled) !== 0) {
        yield replaceInstruction(fn, instruction, { ...respelled, flags: oldest.flagsFor(respelled) });
      }
    }
  }
}

function* lighter(module: LlvmModule, candidates: Iterable<LlvmModule | undefined>): Iterable<LlvmModule> {
  const mustAgree = module.functions.size > 1 && agreesOnCopies(module);
  for (const candidate of candidates)
    if (candidate && weightOf(candidate) < weightOf(module) && (!mustAgree || agreesOnCopies(candidate))) yield candidate;
}

export const shrinkModule = (module: LlvmModule): Iterable<LlvmModule> => lighter(module, allReductions(module));
export const respellModule = (module: LlvmModule): Iterable<LlvmModule> => lighter(module, committed(module, otherOperations));
