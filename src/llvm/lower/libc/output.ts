// Writing to streams and buffers. LLVM turns these functions into one another, so what is compared is the bytes written.
import { constant, TRUE } from '../../../core/language/constant.ts';
import type { Value } from '../../../core/language/program.ts';
import { digest, unknown } from '../../../model/values/choice.ts';
import { type Datum, datum } from '../../../model/values/datum.ts';
import { beginEvent, passPointer, passScalar } from '../../../model/calls/events.ts';
import { advance, plainBytes } from '../../../model/memory/access.ts';
import { copyBytes, fillBytes, requireApart } from '../../../model/memory/bulk.ts';
import type { FlatPointer } from '../../../model/memory/pointers.ts';
import { Tag } from '../../../model/memory/provenance.ts';
import { byteAt, characterAt } from '../../../model/memory/strings.ts';
import { approximatedIf, undecidedIf } from '../../../model/outcomes.ts';
import type { LlvmFunction, Operand } from '../../ir.ts';
import type { Lanes, Operation } from '../instructions/operation.ts';
import { resultWidth } from '../intrinsics/operands.ts';
import { clear, integer, lengthOf, pointer, requireDefinedArguments, UNLIMITED } from './arguments.ts';
import { hasPrototype } from './prototype.ts';

type Piece = { readonly from: FlatPointer; readonly size: Value } | { readonly byte: Value };

const stringPiece = (operation: Operation, index: number): Piece => ({
  from: pointer(operation, index),
  size: lengthOf(operation, index),
});
const characterPiece = (operation: Operation, index: number): Piece => ({ byte: integer(operation, index, 8) });
const NEWLINE: Piece = { byte: constant(8, 10) };

function constantString({ context }: Operation, operand: Operand): string | undefined {
  const isStart =
    operand.kind === 'expression' &&
    ['getelementptr', 'bitcast'].includes(operand.instruction.opcode) &&
    operand.instruction.operands.slice(1).every((index) => index.kind === 'int' && index.bits === 0n);
  const base = isStart ? operand.instruction.operands[0] : operand;
  const global = base.kind === 'global' ? context.module.globals.get(base.name) : undefined;
  if (!global?.constant) return undefined;
  if (global.initializer?.kind === 'zero') return '';
  return global.initializer?.kind === 'string'
    ? /^[^\0]*(?=\0)/.exec(Buffer.from(global.initializer.bytes).toString('latin1'))?.[0]
    : undefined;
}

/** Undefined unless the format is a constant with no conversions but `%s`, `%c` and `%%`, the only ones that LLVM rewrites. */
function formatted(operation: Operation, at: number): Piece[] | undefined {
  const {
    b,
    instruction: { operands },
  } = operation;
  const parts = constantString(operation, operands[at])?.match(/%[^]?|[^%]+|^$/g);
  const kinds = parts?.filter((part) => part[0] === '%' && part !== '%%').map((part) => ({ '%s': 'pointer', '%c': 'int' })[part]);
  if (!kinds?.every((kind, index) => kind && operands[at + 1 + index]?.type.kind === kind)) return undefined;
  let [offset, next] = [0, at + 1];
  return parts!.map((part) => {
    const from = advance(b, pointer(operation, at), offset);
    offset += part.length;
    if (part === '%s' || part === '%c') return (part === '%s' ? stringPiece : characterPiece)(operation, next++);
    return { from, size: constant(64, part === '%%' ? 1 : part.length) };
  });
}

/** Each byte is an event. `streamAt` is left out for the standard output. */
function write(operation: Operation, pieces: readonly Piece[] | undefined, streamAt?: number): Lanes | undefined {
  if (!pieces) return undefined;
  const { b, side, operands } = operation;
  const put = (byte: Datum): void => {
    const callee = digest(b, streamAt === undefined ? 'standard output' : 'stream', [TRUE]);
    beginEvent(b, side, { callee, shape: 0, lenient: false, promises: 0 });
    if (streamAt !== undefined) {
      passPointer(b, side, operands[streamAt][0], pointer(operation, streamAt).address, Tag.noRead | Tag.noWrite | Tag.noCapture);
    }
    passScalar(b, side, byte);
  };
  for (const piece of pieces) {
    if ('byte' in piece) put(datum(piece.byte));
    else b.forRange(0, piece.size, (offset) => put(byteAt(b, side, piece.from, offset)));
  }
  // Writing nothing cannot fail.
  const silent = b.all(...pieces.map((piece) => b.eq('byte' in piece ? UNLIMITED : piece.size, 0)));
  const width = resultWidth(operation);
  return [datum(b.select(silent, constant(width, 0), unknown(b, side, 'the result of writing', width, [])))];
}

function writeRecords(operation: Operation): Lanes | undefined {
  const { b, side } = operation;
  const [each, count] = [integer(operation, 1), integer(operation, 2)];
  undecidedIf(b, b.overflows('mul', false, each, count), 'the size given to fwrite overflows');
  const size = b.mul(each, count);
  const from = pointer(operation, 0, size);
  // LLVM passes a single byte to `fputc`, as a `noundef` argument.
  if (side.policy.mayDoMore) b.when(b.eq(size, 1), () => characterAt(b, side, from, constant(64, 0)));
  return write(operation, [{ from, size }], 3);
}

/** `room` counts the terminator. */
function print(operation: Operation, pieces: readonly Piece[] | undefined, room: Value): Lanes | undefined {
  if (!pieces) return undefined;
  const { b, side } = operation;
  const [start, last] = [pointer(operation, 0, room), b.sub(b.umax(room, 1), 1)];
  let total = constant(64, 0);
  for (const piece of pieces) {
    const [to, size] = [advance(b, start, total), 'byte' in piece ? constant(64, 1) : piece.size];
    const kept = b.umin(size, b.sub(last, b.umin(total, last)));
    if ('byte' in piece) fillBytes(b, side, to, plainBytes(piece.byte), kept);
    else {
      // The terminator counts too, since LLVM copies it with the string.
      requireApart(b, side, to, piece.from, b.umin(b.add(size, 1), room));
      copyBytes(b, side, to, piece.from, kept);
    }
    total = b.add(total, size);
  }
  clear(operation, advance(b, start, b.umin(total, last)), b.umin(room, 1));
  return [datum(b.zext(total, resultWidth(operation)))];
}

const OUTPUT: Readonly<Record<string, readonly [prototype: string, lower: (operation: Operation) => Lanes | undefined]>> = {
  putchar: ['ii', (operation) => write(operation, [characterPiece(operation, 0)])],
  puts: ['ip', (operation) => write(operation, [stringPiece(operation, 0), NEWLINE])],
  printf: ['ip.', (operation) => write(operation, formatted(operation, 0))],
  fputc: ['iip', (operation) => write(operation, [characterPiece(operation, 0)], 1)],
  fputs: ['ipp', (operation) => write(operation, [stringPiece(operation, 0)], 1)],
  fprintf: ['ipp.', (operation) => write(operation, formatted(operation, 1), 0)],
  fwrite: ['lpllp', writeRecords],
  sprintf: ['ipp.', (operation) => print(operation, formatted(operation, 1), UNLIMITED)],
  snprintf: ['iplp.', (operation) => print(operation, formatted(operation, 2), integer(operation, 1))],
};

/** Undefined if this call is not modelled. */
export function lowerOutput(operation: Operation, callee: LlvmFunction): Lanes | undefined {
  const name = callee.name.replace(/_unlocked$/, '');
  if (!Object.hasOwn(OUTPUT, name) || !hasPrototype(callee, OUTPUT[name][0])) return undefined;
  approximatedIf(operation.b, operation.side, TRUE, `@${name}`);
  if (operation.side.policy.mayDoMore) requireDefinedArguments(operation, callee);
  return OUTPUT[name][1](operation);
}
