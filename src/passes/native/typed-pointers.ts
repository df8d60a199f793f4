// LLVM 13 cannot compile a global with opaque pointers. For it, each `ptr` becomes `i8*`, with a cast wherever the pointee matters.
import {
  changeInstruction,
  findGlobal,
  localValue,
  makeInstruction,
  mapInstructions,
  mapOperands,
  nameSupply,
  signatureOf,
  valueOf,
} from '../../llvm/edit.ts';
import { byKind } from '../../llvm/edit/extract.ts';
import { indexedType } from '../../llvm/instructions.ts';
import type { GlobalVariable, Instruction, LlvmFunction, LlvmModule, Operand } from '../../llvm/ir.ts';
import { parseModule } from '../../llvm/syntax/parse.ts';
import { printModule } from '../../llvm/syntax/print.ts';
import { pointerType, type PointerType, scalarOf, shapedLike, type Type } from '../../llvm/types.ts';

type Cast = (operand: Operand, type: Type) => Operand;

const OPAQUE_OR_QUOTED = /"[^"]*"|(?<![\w%@.$!-])ptr( addrspace\(\d+\))?(?![\w.:-])/g;

const pointingTo = (pointer: Type, pointee: Type): Type =>
  shapedLike(pointer, pointerType((scalarOf(pointer) as PointerType).space, pointee));

const asConstant = (instruction: Instruction): Operand => ({ kind: 'expression', type: instruction.type, instruction });
const castConstant: Cast = (operand, type) => asConstant(makeInstruction('bitcast', undefined, [operand], { type }));

/** Which operand is the address, and what it must point to. */
function accessOf({ opcode, type, operands, elementType }: Instruction): [number, Type] | undefined {
  if (opcode === 'load') return [0, type];
  if (opcode === 'store') return [1, operands[0].type];
  if (opcode === 'atomicrmw' || opcode === 'cmpxchg') return [0, operands[1].type];
  return opcode === 'getelementptr' ? [0, elementType!] : undefined;
}

/** With its address and its callee cast. The type of its result may be another than before. */
function withPointees(instruction: Instruction, cast: Cast): Instruction {
  const { opcode, type, elementType, call } = instruction;
  if (call && call.callee.kind !== 'other' && call.callee.kind !== 'global')
    return changeInstruction(instruction, {
      call: { ...call, callee: cast(call.callee, pointingTo(call.callee.type, call.type)) },
    });
  if (opcode === 'alloca') return changeInstruction(instruction, { type: pointingTo(type, elementType!) });
  const [position, pointee] = accessOf(instruction) ?? [];
  if (!pointee) return instruction;
  const operands = instruction.operands.map((operand, index) =>
    index === position ? cast(operand, pointingTo(operand.type, pointee)) : operand,
  );
  const result = opcode === 'getelementptr' ? pointingTo(type, indexedType(pointee, operands)!) : type;
  return changeInstruction(instruction, { operands, type: result });
}

function typedConstant(module: LlvmModule, operand: Operand): Operand {
  const typed = (part: Operand): Operand => typedConstant(module, part);
  if (operand.kind === 'aggregate') return { ...operand, elements: operand.elements.map(typed) };
  if (operand.kind === 'expression') {
    const inner = asConstant(withPointees(mapOperands(operand.instruction, typed), castConstant));
    return inner.type === operand.type ? inner : castConstant(inner, operand.type);
  }
  if (operand.kind !== 'global') return operand;
  const fn = module.functions.get(operand.name);
  const pointee = fn ? signatureOf(fn) : (findGlobal(module, operand.name) as GlobalVariable).type;
  return castConstant({ ...operand, type: pointingTo(operand.type, pointee) }, operand.type);
}

function typedFunction(module: LlvmModule, fn: LlvmFunction): LlvmFunction {
  const freshName = nameSupply(fn);
  return mapInstructions(fn, (given) => {
    const casts: Instruction[] = [];
    const cast: Cast = (operand, type) => {
      if (operand.kind !== 'local') return castConstant(operand, type);
      casts.push(makeInstruction('bitcast', freshName('cast'), [operand], { type }));
      return valueOf(casts.at(-1)!);
    };
    const { callee, type: called } = given.call ?? {};
    const direct = callee?.kind === 'global' ? module.functions.get(callee.name) : undefined;
    const staysDirect = (operand: Operand): boolean =>
      operand === callee && direct !== undefined && signatureOf(direct).text === called!.text;
    const typed = withPointees(
      mapOperands(given, (operand) => (staysDirect(operand) ? operand : typedConstant(module, operand))),
      cast,
    );
    if (typed.type === given.type) return [...casts, typed];
    const name = freshName('typed');
    const back = makeInstruction('bitcast', given.name, [localValue(typed.type, name)], { type: given.type });
    return [...casts, changeInstruction(typed, { name }), back];
  });
}

export function withTypedPointers(text: string): string {
  const module = parseModule(text, '<input of llc>');
  const variables = [...module.globals.values()].map((variable) => ({
    ...variable,
    initializer: variable.initializer && typedConstant(module, variable.initializer),
  }));
  const functions = [...module.functions.values()].map((fn) => typedFunction(module, fn));
  return printModule({ ...module, ...byKind([...variables, ...functions, ...module.aliases.values()]) }).replace(
    OPAQUE_OR_QUOTED,
    (match, space = '') => (match.startsWith('"') ? match : `i8${space}*`),
  );
}
