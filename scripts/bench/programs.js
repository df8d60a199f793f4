// Random functions of one kind, as text, so that the peers read the same files as refute does.

/** A small seeded generator: the benchmark takes a fresh seed and prints it. */
function randomFrom(seed) {
  let state = seed >>> 0;
  const next = () => {
    state = (state + 0x9e3779b9) >>> 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
  const below = (bound) => Math.floor(next() * bound);
  return { below, chance: (share) => next() < share, pick: (options) => options[below(options.length)] };
}

function integerConstant(random, width) {
  const power = 1n << BigInt(random.below(width));
  const any = Array.from({ length: Math.ceil(width / 16) }, () => BigInt(random.below(1 << 16))).reduce(
    (bits, part) => (bits << 16n) | part,
  );
  return String(BigInt.asIntN(width, random.pick([BigInt(random.below(17)), BigInt(random.below(17)), power, power - 1n, any])));
}

const INTEGER_STEPS = [
  'xor',
  'xor',
  'or',
  'or',
  'and',
  'and',
  'add',
  'add nsw',
  'add nuw',
  'sub',
  'mul',
  'shl',
  'lshr',
  'ashr',
  'select',
  'select',
];
const FLOAT_STEPS = ['fadd', 'fsub', 'fmul', 'fmul nnan', 'fdiv', 'select'];

/** Instructions that each use the one before, more often than not. `values` ends with the last result. */
function chain(random, { type, width, lanes, float }, values, length, prefix = 'v') {
  const spread = (scalar) => (lanes ? `splat (i${width} ${scalar})` : scalar);
  const literal = () =>
    float ? random.pick(['0.0', '-0.0', '1.0', '-1.0', '2.0', '0.5']) : spread(integerConstant(random, width));
  const recent = () => (random.chance(0.6) ? values.at(-1) : random.pick(values));
  const other = () => (random.chance(0.5) ? literal() : random.pick(values));
  return Array.from({ length }, (_, index) => {
    const [name, step] = [`%${prefix}${index}`, random.pick(float ? FLOAT_STEPS : INTEGER_STEPS)];
    const predicate = float ? `fcmp ${random.pick(['olt', 'oeq', 'ugt'])}` : `icmp ${random.pick(['eq', 'ne', 'ult', 'sgt'])}`;
    const lines =
      step === 'select'
        ? [
            `${name}.c = ${predicate} ${type} ${recent()}, ${other()}`,
            `${name} = select ${lanes ? `<${lanes} x i1>` : 'i1'} ${name}.c, ${type} ${recent()}, ${type} ${other()}`,
          ]
        : [`${name} = ${step} ${type} ${recent()}, ${step.includes('sh') ? spread(1 + random.below(width - 1)) : other()}`];
    values.push(name);
    return lines;
  }).flat();
}

const integers = (width, lanes) => ({ width, lanes, type: lanes ? `<${lanes} x i${width}>` : `i${width}` });

function straight(random, shape, accesses, length = 6 + random.below(11)) {
  const values = ['%a', '%b', '%c'];
  const lines = chain(random, shape, values, length);
  for (let index = 0; index < accesses; index++) {
    const { type } = shape;
    lines.push(`%g${index} = getelementptr ${random.pick(['', 'inbounds '])}${type}, ptr %p, ${type} ${values.at(-1)}`);
    lines.push(`%l${index} = load ${type}, ptr %g${index}`, `store ${type} ${random.pick(values)}, ptr %p`);
    values.push(`%l${index}`);
  }
  return [shape.type, [...lines, `ret ${shape.type} ${values.at(-1)}`]];
}

function loop(random) {
  const values = ['%b', '%i', '%s'];
  const body = chain(random, integers(32), values, 3 + random.below(5));
  return [
    'i32',
    [
      'entry:',
      '%n = and i32 %a, 15',
      'br label %loop',
      'loop:',
      '%i = phi i32 [ 0, %entry ], [ %next, %loop ]',
      `%s = phi i32 [ %c, %entry ], [ ${values.at(-1)}, %loop ]`,
      ...body,
      '%next = add i32 %i, 1',
      '%more = icmp ult i32 %i, %n',
      'br i1 %more, label %loop, label %exit',
      'exit:',
      `ret i32 ${values.at(-1)}`,
    ],
  ];
}

function diamonds(random, count) {
  const values = ['%a', '%b', '%c'];
  const lines = Array.from({ length: count }, (_, index) => {
    const [before, inner] = [values.at(-1), [...values.slice(-3)]];
    const arm = chain(random, integers(32), inner, 2, `d${index}.`).map((line) => line.replace(/ n[su]w/, ''));
    values.push(`%j${index}`);
    return [
      `%k${index} = icmp ult i32 ${before}, %b`,
      `br i1 %k${index}, label %arm${index}, label %b${index + 1}`,
      `arm${index}:`,
      ...arm,
      `br label %b${index + 1}`,
      `b${index + 1}:`,
      `%j${index} = phi i32 [ ${inner.at(-1)}, %arm${index} ], [ ${before}, %b${index} ]`,
    ];
  });
  return ['i32', ['b0:', ...lines.flat(), `ret i32 ${values.at(-1)}`]];
}

/** Every result is used, so that a long function stays long. */
function longChain(random, length) {
  const lines = Array.from(
    { length },
    (_, index) =>
      `%v${index + 1} = ${random.pick(['add', 'xor', 'sub'])} i32 %v${index}, ${index % 2 ? integerConstant(random, 32) : `%v${random.below(index + 1)}`}`,
  );
  return ['i32', ['%v0 = mul i32 %a, %b', ...lines, `ret i32 %v${length}`]];
}

function stores(count) {
  const lines = Array.from({ length: count }, (_, index) => [
    `%g${index} = getelementptr i32, ptr %p, i64 ${index}`,
    `store i32 %a, ptr %g${index}`,
  ]);
  return ['i32', [...lines.flat(), 'ret i32 %b']];
}

const KINDS = {
  integers: (random) => straight(random, integers(random.pick([8, 16, 32, 32, 64, 64])), random.chance(0.3) ? 1 : 0),
  wide: (random) => straight(random, integers(random.pick([128, 256])), 0),
  floats: (random) => straight(random, { type: random.pick(['float', 'double']), float: true }, 0, 3 + random.below(5)),
  vectors: (random) => straight(random, integers(random.pick([8, 16, 32]), random.pick([2, 4])), 0),
  memory: (random) => straight(random, integers(random.pick([8, 16, 32])), 3, 4),
  loops: loop,
  blocks: diamonds,
  instructions: longChain,
  stores: (_random, size) => stores(size),
};

/** `size` is for the kinds that make one large function. */
export function moduleOf(kind, count, seed, size) {
  const random = randomFrom(seed);
  return Array.from({ length: count }, (_, index) => {
    const [type, lines] = KINDS[kind](random, size);
    return `define ${type} @f${index}(${type} %a, ${type} %b, ${type} %c, ptr %p) {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
  }).join('\n');
}

export const INSTRUCTIONS_PER_TRIP = 17;

/** A hash loop with a load and a store. */
export function hashLoop(trips) {
  return `@table = internal global [1024 x i64] zeroinitializer
define i32 @main() {
entry:
  br label %loop
loop:
  %hash = phi i64 [ 1, %entry ], [ %mixed, %loop ]
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %high = lshr i64 %hash, 20
  %slot = and i64 %high, 1023
  %from = getelementptr inbounds i64, ptr @table, i64 %slot
  %old = load i64, ptr %from
  %input = xor i64 %old, %hash
  %product = mul i64 %input, -7046029254386353131
  %sum = add i64 %product, %i
  %top = lshr i64 %sum, 29
  %mixed = xor i64 %top, %sum
  %place = and i64 %i, 1023
  %to = getelementptr inbounds i64, ptr @table, i64 %place
  store i64 %mixed, ptr %to
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, ${trips}
  br i1 %done, label %exit, label %loop
exit:
  ret i32 0
}
`;
}

/** A long function around an index that the GEP-splitting pass of every release gets wrong. */
export function reducible(seed, length) {
  const random = randomFrom(seed);
  const values = ['%a', '%b', '%c'];
  const lines = chain(random, integers(8), values, length).map((line) => line.replace(/ n[su]w/, ''));
  return `target triple = "nvptx64-nvidia-cuda"
define ptr @f(ptr %p, ptr %q, i8 %a, i8 %b, i8 %c) {
${lines.map((line) => `  ${line}\n`).join('')}  store i8 ${values.at(-1)}, ptr %q
  %index = sub nsw i8 %a, -128
  %g = getelementptr i8, ptr %p, i8 %index
  ret ptr %g
}
`;
}
