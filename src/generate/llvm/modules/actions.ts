// Accesses and computations.
import { type Body, typed, type Value, words } from './body.ts';
import { type Access, aliasMetadata, SCOPES, valueMetadata } from './metadata.ts';

/** Its operands are settled. Each run writes the instruction once more, with promises of its own. */
export type Action = () => Value | undefined;

export const metadataFor = (body: Body, access: Access): string[] =>
  aliasMetadata(access, body.draft.nodes, body.style, body.promises());

/** One integer, or a pair of four bytes each. It is filled, since reading it would otherwise give undef. */
export function stackObject(body: Body, isPair = false): Value {
  const { random, style } = body;
  const holds = !isPair && random.chance(0.5) ? style.int : undefined;
  const filling = holds ? typed(body.value(holds)) : `i64 ${random.pick([0, 1, 2 ** 32 + 2])}`;
  const object = body.define('ptr', `alloca ${holds ?? '[2 x i32]'}, align 8`, { holds, isLocal: true });
  body.write(`store ${filling}, ${typed(object)}, align 8`);
  return object;
}

function offsetOf(body: Body, base: Value): Value {
  const { uses, isLocal, isConstant } = base;
  const flag = body.promises().chance(0.6) ? 'inbounds' : '';
  return body.define('ptr', words('getelementptr', flag, `i8, ${typed(base)}, i64 4`), { uses, isLocal, isConstant });
}

function place(body: Body, isWritten: boolean): Value | undefined {
  const base = body.value('ptr', 0);
  if (base.text === 'null' || (isWritten && base.isConstant)) return undefined;
  return base.holds === undefined && body.random.chance(0.2) ? offsetOf(body, base) : base;
}

/** Pointers are kept only where no integer was put, since faults of provenance are a known class. */
function typeAt({ random, style }: Body, address: Value): string {
  const type = address.holds ?? random.pick([style.int, ...style.types]);
  return type === 'ptr' && !address.holds && !address.uses ? style.int : type;
}

function accessKind({ style }: Body, random: Body['random']): { before: string; after: string } {
  const isVolatile = random.chance(0.15) && style.has('volatile');
  const ordering = random.chance(0.15) && style.has('atomic') ? random.pick(['unordered', 'monotonic', 'seq_cst']) : '';
  return { before: words(ordering && 'atomic', isVolatile ? 'volatile' : ''), after: ordering };
}

export function load(body: Body): Action | undefined {
  const address = place(body, false);
  if (!address) return undefined;
  const type = typeAt(body, address);
  body.note('read', address);
  return () => {
    const { before, after } = accessKind(body, body.promises());
    const metadata = [...valueMetadata(type, body.draft.nodes, body.style, body.promises()), ...metadataFor(body, 'load')];
    const access = words('load', before, `${type},`, typed(address), after);
    return body.define(type, [access, `align ${body.style.align}`, ...metadata].join(', '));
  };
}

export function store(body: Body): Action | undefined {
  const address = place(body, true);
  if (!address) return undefined;
  const type = typeAt(body, address);
  const first = body.value(type);
  body.note('write', address);
  return () => {
    const value = body.random.chance(0.6) ? first : body.value(type);
    const { before, after } = accessKind(body, body.promises());
    body.note('capture', value);
    body.write(
      `${words('store', before, `${typed(value)},`, typed(address), after)}, align ${body.style.align}`,
      metadataFor(body, 'store'),
    );
    return undefined;
  };
}

export function transfer(body: Body): Action | undefined {
  const { random, draft } = body;
  const [to, from] = [place(body, true), random.chance(0.7) ? place(body, false) : undefined];
  if (!to) return undefined;
  const copies = from !== undefined && from.text !== to.text;
  const name = copies ? `${random.pick(['memcpy', 'memcpy', 'memmove'])}.p0.p0` : 'memset.p0';
  const source = copies ? typed(from) : `i8 ${random.below(2)}`;
  const holds = to.holds ?? from?.holds;
  const length = holds === undefined ? random.pick([4, 8, 8]) : ({ i8: 1, ptr: 8 }[holds] ?? 4);
  body.note('write', to);
  if (copies) body.note('read', from);
  draft.parts.add(`declare void @llvm.${name}.i64(ptr, ${copies ? 'ptr' : 'i8'}, i64, i1)`);
  return () => {
    body.write(`call void @llvm.${name}.i64(${typed(to)}, ${source}, i64 ${length}, i1 false)`, metadataFor(body, 'copy'));
    return undefined;
  };
}

/** Each with the flags that every release reads. */
const INTEGER_OPERATIONS = [
  ['add', 'nsw', 'nuw'],
  ['sub', 'nsw', 'nuw'],
  ['mul', 'nsw'],
  ['and'],
  ['xor'],
  ['lshr', 'exact'],
  ['udiv', 'exact'],
];
const FLOAT_OPERATIONS = [
  ['fadd', 'nnan', 'ninf'],
  ['fmul', 'nnan', 'ninf'],
];

export function compute(body: Body): Action {
  const { random, style } = body;
  const type = random.pick(style.types);
  const [left, right] = [body.value(type, 0), body.value(type, 0.5)];
  if (random.chance(0.12)) return () => body.define(type, `freeze ${typed(left)}`, left);
  if (type === 'ptr' && left.holds === undefined && random.chance(0.5)) return () => offsetOf(body, left);
  if (type === 'ptr' || random.chance(0.2)) {
    const condition = body.condition();
    return () => body.define(type, `select ${typed(condition)}, ${typed(left)}, ${typed(right)}`, left);
  }
  const [operation, ...flags] = random.pick(type === 'float' ? FLOAT_OPERATIONS : INTEGER_OPERATIONS);
  return () => {
    const promises = body.promises();
    const present = flags.filter(() => promises.chance(style.flagRate));
    return body.define(type, words(operation, present, `${typed(left)},`, right.text));
  };
}

export function assume(body: Body): Action {
  const condition = body.condition();
  body.draft.parts.add('declare void @llvm.assume(i1)');
  return () => {
    body.write(`call void @llvm.assume(${typed(condition)})`);
    return undefined;
  };
}

/** From here on, the scope is a new one. In a loop, it then says nothing about accesses of different iterations. */
export function declareScope(body: Body): void {
  const { random, style, draft } = body;
  if (!style.hasAliasMetadata || !style.has('alias.scope') || !random.chance(0.4)) return;
  draft.parts.add('declare void @llvm.experimental.noalias.scope.decl(metadata)');
  body.write(`call void @llvm.experimental.noalias.scope.decl(metadata ${draft.nodes.scopes([random.pick(SCOPES)])})`);
}
