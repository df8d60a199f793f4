import { Flag, type Instruction } from '../ir.ts';
import type { PointerType } from '../types.ts';
import { quote } from './names.ts';
import { printAttachments, printAttributes, printFlags, typed, typedList, untyped, type Spelling } from './print-value.ts';

export function spellInstruction(instruction: Instruction, spelling: Spelling): string {
  const result = instruction.name === undefined ? '' : `${spelling.local(instruction.name)} = `;
  return result + printOperation(instruction, spelling) + printAttachments(instruction.metadata, ', ', spelling);
}

function printOperation(instruction: Instruction, spelling: Spelling): string {
  const { opcode, operands, type } = instruction;
  const head = opcode + printFlags(instruction.flags);
  switch (opcode) {
    case 'add':
    case 'sub':
    case 'mul':
    case 'udiv':
    case 'sdiv':
    case 'urem':
    case 'srem':
    case 'shl':
    case 'lshr':
    case 'ashr':
    case 'and':
    case 'or':
    case 'xor':
    case 'fadd':
    case 'fsub':
    case 'fmul':
    case 'fdiv':
    case 'frem':
      return `${head} ${typed(operands[0], spelling)}, ${untyped(operands[1], spelling)}`;
    case 'icmp':
    case 'fcmp':
      return `${head} ${instruction.predicate} ${typed(operands[0], spelling)}, ${untyped(operands[1], spelling)}`;
    case 'select':
    case 'fneg':
    case 'freeze':
    case 'resume':
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return `${head} ${typedList(operands, spelling)}`;
    case 'ret':
      return operands.length === 0 ? 'ret void' : `ret ${typed(operands[0], spelling)}`;
    case 'getelementptr':
      return `${head} ${instruction.elementType!.text}, ${typedList(operands, spelling)}`;
    case 'extractvalue':
    case 'insertvalue':
      return `${head} ${typedList(operands, spelling)}, ${instruction.indices!.join(', ')}`;
    case 'phi': {
      const incoming = operands.map(
        (value, index) => ` [ ${untyped(value, spelling)}, ${spelling.local(instruction.labels![index])} ]`,
      );
      return `${head} ${type.text}${incoming.join(',')}`;
    }
    case 'alloca':
    case 'load':
    case 'store':
    case 'fence':
    case 'cmpxchg':
    case 'atomicrmw':
      return printMemoryOperation(instruction, spelling);
    case 'call':
      return printCall('call', instruction, spelling);
    case 'br':
    case 'switch':
    case 'indirectbr':
    case 'invoke':
    case 'unreachable':
    case 'other':
      return printControl(instruction, spelling);
    case 'va_arg':
      return `va_arg ${typed(operands[0], spelling)}, ${type.text}`;
    case 'landingpad':
      return `landingpad ${type.text} ${spelling.verbatim(instruction.text ?? 'cleanup')}`;
    default:
      return `${head} ${typed(operands[0], spelling)} to ${type.text}`;
  }
}

function printMemoryOperation(instruction: Instruction, spelling: Spelling): string {
  const { opcode, type, ordering, text } = instruction;
  const operands = typedList(instruction.operands, spelling);
  const align = instruction.align === undefined ? '' : `, align ${instruction.align}`;
  if (opcode === 'fence') return `fence ${ordering}`;
  if (opcode === 'alloca') {
    const { space } = type as PointerType;
    const tail = `${operands && `, ${operands}`}${align}${space === 0 ? '' : `, addrspace(${space})`}`;
    return `alloca ${text ? `${text} ` : ''}${instruction.elementType!.text}${tail}`;
  }
  const atomic = ordering && (opcode === 'load' || opcode === 'store') ? ' atomic' : '';
  let subject = '';
  if (opcode === 'load') subject = ` ${type.text},`;
  else if (opcode === 'atomicrmw') subject = ` ${instruction.predicate}`;
  return `${opcode}${atomic}${printFlags(instruction.flags)}${subject} ${operands}${ordering ? ` ${ordering}` : ''}${align}`;
}

function printCall(keyword: string, { call, flags, operands }: Instruction, spelling: Spelling): string {
  const { callee, type, convention, attributes, bundles } = call!;
  const marker = tailMarker(flags);
  const space = callee.type.kind === 'pointer' ? callee.type.space : 0;
  const list = operands.map(
    (operand, index) => `${operand.type.text}${printAttributes(attributes.parameters[index])} ${untyped(operand, spelling)}`,
  );
  if (flags & Flag.musttail && type.variadic) list.push('...');
  const bundleList = bundles.map((bundle) => `${quote(bundle.tag)}(${typedList(bundle.operands, spelling)})`).join(', ');
  return (
    `${marker}${keyword}${printFlags(flags)}${convention ? ` ${convention}` : ''}${printAttributes(attributes.result)}` +
    `${space === spelling.programSpace ? '' : ` addrspace(${space})`} ${type.variadic ? type.text : type.result.text} ` +
    `${untyped(callee, spelling)}(${list.join(', ')})${spelling.functionAttributes(attributes.function)}` +
    (bundleList && ` [ ${bundleList} ]`)
  );
}

function printControl(instruction: Instruction, spelling: Spelling): string {
  const { opcode, operands } = instruction;
  const labels = (instruction.labels ?? []).map((label) => `label ${spelling.local(label)}`);
  const keyword = opcode === 'other' ? instruction.predicate : opcode;
  const first = operands.length > 0 && !instruction.call ? (opcode === 'other' ? untyped : typed)(operands[0], spelling) : '';
  switch (keyword) {
    case 'br':
      return `br ${first && `${first}, `}${labels.join(', ')}`;
    case 'switch': {
      const cases = operands.slice(1).map((value, index) => `    ${typed(value, spelling)}, ${labels[index + 1]}\n`);
      return `switch ${first}, ${labels[0]} [\n${cases.join('')}  ]`;
    }
    case 'indirectbr':
      return `indirectbr ${first}, [${labels.join(', ')}]`;
    case 'invoke':
      return `${printCall(keyword, instruction, spelling)} to ${labels[0]} unwind ${labels[1]}`;
    case 'callbr':
      return `${printCall(keyword, instruction, spelling)} to ${labels[0]} [${labels.slice(1).join(', ')}]`;
    case 'catchswitch': {
      const unwind = instruction.indices ? labels.pop() : 'to caller';
      return `catchswitch within ${first} [${labels.join(', ')}] unwind ${unwind}`;
    }
    case 'catchpad':
    case 'cleanuppad':
      return `${keyword} within ${first} [${typedList(operands.slice(1), spelling)}]`;
    case 'catchret':
      return `catchret from ${first} to ${labels[0]}`;
    case 'cleanupret':
      return `cleanupret from ${first} unwind ${labels[0] ?? 'to caller'}`;
    default:
      return instruction.text ?? opcode;
  }
}

function tailMarker(flags: number): string {
  if (flags & Flag.tail) return 'tail ';
  if (flags & Flag.musttail) return 'musttail ';
  return flags & Flag.notail ? 'notail ' : '';
}
