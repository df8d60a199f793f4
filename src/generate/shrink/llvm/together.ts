// Candidates that change several functions alike. A pass that merges two functions or calls fires only while they match.
import { changeInstruction, mapInstructions, signatureOf, withFunctions } from '../../../llvm/edit.ts';
import type { Attribute, AttributeList, Instruction, LlvmFunction, LlvmModule } from '../../../llvm/ir.ts';
import { commit, definitionsOf, ifValid, instructionsOf } from '../../llvm/surgery.ts';
import { structuralReductions } from './structure.ts';

const attributesIn = ({ function: own, result, parameters }: AttributeList): Attribute[] => [own, result, ...parameters].flat();

function withoutAttribute({ function: own, result, parameters }: AttributeList, name: string): AttributeList {
  const others = (list: readonly Attribute[]): Attribute[] => list.filter((attribute) => attribute.name !== name);
  return { function: others(own), result: others(result), parameters: parameters.map(others) };
}

function withoutPromise(fn: LlvmFunction, name: string): LlvmFunction {
  const edit = (instruction: Instruction): Instruction => {
    const { call, metadata } = instruction;
    return changeInstruction(instruction, {
      call: call && { ...call, attributes: withoutAttribute(call.attributes, name) },
      metadata: metadata && new Map([...metadata].filter(([kind]) => `!${kind}` !== name)),
    });
  };
  return { ...mapInstructions(fn, edit), attributes: withoutAttribute(fn.attributes, name) };
}

/** An attribute or a kind of metadata that stands in several places goes from all. */
export function* fewerPromises(module: LlvmModule): Iterable<LlvmModule | undefined> {
  const functions = [...module.functions.values()];
  const instructions = functions.flatMap(instructionsOf);
  const carriers = [...functions, ...instructions.flatMap(({ call }) => call ?? [])];
  const counts = new Map<string, number>();
  for (const name of [
    ...carriers.flatMap(({ attributes }) => attributesIn(attributes).map((attribute) => attribute.name)),
    ...instructions.flatMap(({ metadata }) => [...(metadata?.keys() ?? [])].map((kind) => `!${kind}`)),
  ])
    counts.set(name, (counts.get(name) ?? 0) + 1);
  for (const [name, count] of counts)
    if (count > 1) yield ifValid(withFunctions(module, ...functions.map((fn) => withoutPromise(fn, name))));
}

const outlineOf = (fn: LlvmFunction): string => [signatureOf(fn).text, ...instructionsOf(fn).map(({ opcode }) => opcode)].join();

/** Functions with the same instructions have the same candidates, in the same order. */
export function* smallerClones(module: LlvmModule): Iterable<LlvmModule | undefined> {
  const latest = new Map<string, LlvmFunction>();
  for (const fn of definitionsOf(module)) {
    const clone = latest.get(outlineOf(fn));
    latest.set(outlineOf(fn), fn);
    if (!clone) continue;
    const others = structuralReductions(clone, module)[Symbol.iterator]();
    for (const edited of structuralReductions(fn, module)) {
      const other = others.next();
      const half = other.done ? undefined : commit(module, other.value);
      yield half && commit(half, edited);
    }
  }
}

/** Whether each call copies the arguments that its callee takes by value, and no others. LangRef leaves open what happens if not. */
export function agreesOnCopies(module: LlvmModule): boolean {
  const copied = ({ parameters }: AttributeList): string =>
    parameters.flatMap((list, position) => (list.some(({ name }) => name === 'byval') ? position : [])).join();
  return definitionsOf(module).every((fn) =>
    instructionsOf(fn).every(({ call }) => {
      const callee = call?.callee.kind === 'global' ? module.functions.get(call.callee.name) : undefined;
      return !call || !callee || copied(call.attributes) === copied(callee.attributes);
    }),
  );
}
