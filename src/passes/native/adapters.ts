// The IR that stands between the harness and a function of any type. A caller takes arguments from the exchange area and puts the
// result there, and a stub does the opposite.
import { layOut, type Leaf, type Passed } from '../../compare/native/exchange.ts';
import { parametersOf, resultOf, type Stub } from '../../compare/native/pair.ts';
import type { Attribute, LlvmFunction } from '../../llvm/ir.ts';
import type { Sizing } from '../../llvm/lower/values/lanes.ts';
import { printAttributes } from '../../llvm/syntax/print-value.ts';
import { arrayType, intType, pointerType, scalarOf, shapedLike, structType, type Type, vectorType } from '../../llvm/types.ts';
import { featuresAmong, passingAmong } from './attributes.ts';
import type { Target } from './targets.ts';

export const ADAPTERS_DECLARE = 'declare void @refute.enter()\ndeclare void @refute.arrive(i64)\n';

/** Without the names of the module that it comes from. */
function anonymous(type: Type): Type {
  if (type.kind === 'struct') return structType(type.fields.map(anonymous), type.packed);
  if (type.kind === 'array') return arrayType(type.length, anonymous(type.element));
  if (type.kind === 'vector') return vectorType(type.length, anonymous(type.element), type.scalable);
  return type.kind === 'pointer' ? pointerType() : type;
}

const spelled = (type: Type): string => anonymous(type).text;

/** Only the address of an `sret` is passed, so its type is of no account. */
function spelledPassing(attributes: readonly Attribute[] | undefined): string {
  return printAttributes(passingAmong(attributes).map(({ name, type }) => ({ name, type: type && intType(8) })));
}

/** What a leaf is loaded and stored as. */
function containerOf({ type, stride }: Leaf): string {
  return spelled(scalarOf(type).kind === 'int' ? shapedLike(type, intType(stride)) : type);
}

const placeOf = ({ address }: Leaf): string => `ptr inttoptr (i64 ${address} to ptr), align 8`;

class Body {
  readonly lines: string[] = [];

  value(instruction: string): string {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${instruction}`);
    return name;
  }

  /** With its type. A narrow integer comes with what lies above it. */
  load({ type, leaves, isNarrow }: Passed): { type: string; value: string } {
    let whole = 'undef';
    for (const leaf of leaves) {
      const [container, own] = [containerOf(leaf), spelled(leaf.type)];
      const loaded = this.value(`load ${container}, ${placeOf(leaf)}`);
      const part = container === own || isNarrow ? loaded : this.value(`trunc ${container} ${loaded} to ${own}`);
      whole = leaf.path.length === 0 ? part : this.value(`insertvalue ${spelled(type)} ${whole}, ${own} ${part}, ${leaf.path}`);
    }
    return { type: isNarrow ? 'i64' : spelled(type), value: whole };
  }

  store({ type, leaves, extension = 'zext' }: Passed, whole: string): void {
    for (const leaf of leaves) {
      const [container, own] = [containerOf(leaf), spelled(leaf.type)];
      const part = leaf.path.length === 0 ? whole : this.value(`extractvalue ${spelled(type)} ${whole}, ${leaf.path}`);
      const wide = container === own ? part : this.value(`${extension} ${own} ${part} to ${container}`);
      this.lines.push(`store ${container} ${wide}, ${placeOf(leaf)}`);
    }
  }

  /** The rest of a definition after its parameters. */
  after({ attributes }: LlvmFunction): string {
    return `nounwind${printAttributes(featuresAmong(attributes.function))} {\n  ${this.lines.join('\n  ')}\n}\n`;
  }
}

/** A definition that lacks only its name. Equal ones are compiled once. */
export interface Adapter {
  readonly head: string;
  readonly rest: string;
}

export const spellAdapter = ({ head, rest }: Adapter, name: string): string => `define ${head} @"${name}"${rest}`;

/** It calls `refute.enter`, which goes on to the function with the same arguments. */
export function callerOf(sizing: Sizing, fn: LlvmFunction): Adapter {
  const body = new Body();
  const given = parametersOf(sizing, fn).map((passed, index) => {
    const { type, value } = body.load(passed);
    return `${type}${passed.isNarrow ? '' : spelledPassing(fn.attributes.parameters[index])} ${value}`;
  });
  const call = `call ${fn.convention ?? ''}${spelledPassing(fn.attributes.result)} ${spelled(fn.result)} @refute.enter(${given.join(', ')})`;
  if (fn.result.kind === 'void') body.lines.push(call);
  else body.store(resultOf(sizing, fn), body.value(call));
  body.lines.push('ret void');
  return { head: 'void', rest: `() ${body.after(fn)}` };
}

/** It takes the further arguments of a variadic call as parameters of its own. */
export function stubFor(sizing: Sizing, target: Target, { declaration, called }: Stub, event: number): Adapter {
  const body = new Body();
  const asReceived = (type: Type, index: number): Type =>
    target.hasIntegerVariadics && index >= declaration.parameters.length && type.kind === 'float' ? intType(64) : type;
  const types = called.parameters.map(({ type }, index) => asReceived(type, index));
  const parameters = layOut(sizing, types, called.attributes.parameters).map((passed, index) => {
    body.store(passed, `%p${index}`);
    return `${spelled(passed.type)}${spelledPassing(called.attributes.parameters[index])} %p${index}`;
  });
  body.lines.push(`call void @refute.arrive(i64 ${event})`);
  const { type, value } = body.load(resultOf(sizing, called));
  body.lines.push(type === 'void' ? 'ret void' : `ret ${type} ${value}`);
  return { head: `${called.convention ?? ''} ${type}`, rest: `(${parameters.join(', ')}) ${body.after(called)}` };
}
