// The C functions through which a running program prints and exits. The core hands their arguments to the host.
import { type Builder, routine } from '../../core/builder/builder.ts';
import { constant, TRUE } from '../../core/language/constant.ts';
import type { Note, Port, Trap, Value } from '../../core/language/program.ts';
import { pointerOf } from '../../llvm/lower/values/memory.ts';
import type { Lanes, Operation } from '../../llvm/lower/instructions/operation.ts';
import { datum, isUndefOrPoison } from '../../model/values/datum.ts';
import { characterAt } from '../../model/memory/strings.ts';
import { undecidedIf, undefinedIf } from '../../model/outcomes.ts';
import { sideRoutine } from '../../model/setting.ts';
import { formatting, type Scalar } from './printf.ts';

const signal = (label: string): Note => ({ section: 'console', label, show: () => undefined });
const [BYTE, FORMAT, STRING, SCALAR, EXIT] = ['byte', 'format', 'string', 'scalar', 'exit'].map(signal);
/** One more than the most bytes to read if the next argument is a string, and otherwise zero. */
const WANTED: Port = { name: 'wanted', width: 64 };
/** How many bytes were printed, or all ones if the format could not be followed. */
const PRINTED: Port = { name: 'printed', width: 32 };

export const EXITED: Trap = { kind: 'limit', reason: 'exit' };

const sendString = sideRoutine({ name: 'sendString', parameters: [32, 64, 64] }, (b, side, object, address, limit) => {
  b.forRange(0, limit, (offset, exit) => {
    const byte = characterAt(b, side, { object, address }, offset);
    b.jumpIf(b.eq(byte, 0), exit);
    b.note(BYTE, [byte]);
  });
});

const sendScalar = routine({ name: 'sendScalar', parameters: [64, 8] }, (b, bits, width) => b.note(SCALAR, [bits, width]));

function print(operation: Operation, fixedFormat?: string): Value {
  const { b, side, context, instruction, operands } = operation;
  const send = (index: number, limit: Value): void => {
    const { object, address } = pointerOf(context, operands[index][0], instruction.operands[index].type);
    b.call(sendString(side), object, address, limit);
  };
  for (const character of fixedFormat ?? '') b.note(BYTE, [constant(8, character.charCodeAt(0))]);
  if (!fixedFormat) send(0, constant(64, -1));
  b.note(FORMAT, []);
  operands.forEach(([value], index) => {
    if (index === 0 && !fixedFormat) return;
    undefinedIf(b, side, isUndefOrPoison(b, value), 'prints poison or undef');
    const wanted = value.object ? b.input(WANTED) : constant(64, 0);
    b.when(
      b.ne(wanted, 0),
      () => {
        send(index, b.sub(wanted, 1));
        b.note(STRING, []);
      },
      () => b.call(sendScalar(), b.zext(value.bits, 64), Math.min(value.bits.width, 64)),
    );
  });
  const printed = b.input(PRINTED);
  undecidedIf(b, b.eq(printed, -1), 'printf has a conversion that is not modelled, or too few arguments');
  return printed;
}

function exit(b: Builder, status: Value): Value {
  b.note(EXIT, [status]);
  b.trapIf(TRUE, EXITED);
  return status;
}

/** What a shell reports for a program that SIGABRT ended. */
const ABORTED = 134;

const FUNCTIONS = new Map<string, (operation: Operation) => Value>([
  ['printf', print],
  ['puts', (operation) => print(operation, '%s\n')],
  [
    'putchar',
    (operation) => {
      print(operation, '%c');
      return operation.b.zext(operation.operands[0][0].bits, 8);
    },
  ],
  ['fflush', () => constant(32, 0)],
  ['exit', ({ b, operands }) => exit(b, operands[0][0].bits)],
  ...['abort', 'llvm.trap'].map((name) => [name, ({ b }: Operation) => exit(b, constant(32, ABORTED))] as const),
]);

export function consoleCall(name: string, operation: Operation): Lanes | undefined {
  const {
    b,
    instruction: { type },
    operands,
  } = operation;
  if (operands.some((lanes) => lanes.length !== 1) || (operands.length === 0 && !/abort|trap/.test(name))) return undefined;
  const result = FUNCTIONS.get(name)?.(operation);
  return result && (type.kind === 'int' ? [datum(b.zext(result, type.width))] : []);
}

/** The host's end. */
export class Console {
  status: number | undefined;
  readonly #write: (bytes: string) => void;
  #bytes = '';
  #printing!: ReturnType<typeof formatting>;
  #state!: IteratorResult<number | undefined, string | undefined>;

  constructor(write: (bytes: string) => void) {
    this.#write = write;
  }

  #takeBytes(): string {
    const bytes = this.#bytes;
    this.#bytes = '';
    return bytes;
  }

  #feed(argument: Scalar | string): void {
    if (!this.#state.done) this.#state = this.#printing.next(argument);
  }

  note(note: Note, [value, width]: readonly bigint[]): void {
    if (note === BYTE) this.#bytes += String.fromCharCode(Number(value));
    else if (note === FORMAT) {
      this.#printing = formatting(this.#takeBytes());
      this.#state = this.#printing.next();
    } else if (note === STRING) this.#feed(this.#takeBytes());
    else if (note === SCALAR) this.#feed({ bits: value, width: Number(width) });
    else if (note === EXIT) this.status = Number(value & 0xffn);
  }

  input(port: Port): bigint {
    if (port !== WANTED && port !== PRINTED) return 0n;
    const { done, value } = this.#state;
    if (port === WANTED) return done || value === undefined ? 0n : BigInt(Math.min(value, 2 ** 52)) + 1n;
    if (!done || value === undefined) return 0xffffffffn;
    this.#write(value);
    return BigInt(value.length);
  }
}
