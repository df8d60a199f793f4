import test from 'ava';
import fc from 'fast-check';
import { printFloatLiteral } from '../../src/llvm/syntax/float-literal.ts';
import { parseModule } from '../../src/llvm/syntax/parse.ts';
import { FLOAT_TYPES } from '../../src/llvm/types.ts';

const SETTINGS = { seed: 23, numRuns: 1000 };
const read = (type, literal) => parseModule(`@g = global ${type} ${literal}`, 'test.ll').globals.get('g').initializer.bits;

/** Runs of ones and zeros, which make infinities, NaNs and denormals common. */
function patterns(width) {
  const run = fc.nat(width).map((length) => (1n << BigInt(length)) - 1n);
  const runs = fc.array(run, { maxLength: 5 }).map((masks) => masks.reduce((bits, mask) => bits ^ mask, 0n));
  return fc.oneof(runs, fc.bigInt(0n, (1n << BigInt(width)) - 1n));
}

for (const type of Object.values(FLOAT_TYPES)) {
  test(`a ${type.text} survives printing and parsing in both syntaxes`, (t) => {
    const survives = (all) =>
      [22, 23].every((release) => {
        const elements = all.map((bits) => `${type.text} ${printFloatLiteral(bits, type, release)}`);
        const { globals } = parseModule(`@g = global [${all.length} x ${type.text}] [${elements}]`, 'test.ll');
        return globals.get('g').initializer.elements.every(({ bits }, index) => bits === all[index]);
      });
    if (type.width === 16) t.true(survives(Array.from({ length: 1 << 16 }, (_, bits) => BigInt(bits))));
    else t.notThrows(() => fc.assert(fc.property(fc.array(patterns(type.width)), survives), SETTINGS));
  });
}

test('a double in hexadecimal, or with all its decimal digits, becomes the float that the processor rounds it to', (t) => {
  const magnitudes = fc.tuple(fc.integer({ min: 1, max: 2 ** 30 }), fc.integer({ min: -149, max: 96 }));
  const agrees = ([digits, power]) => {
    const expected = BigInt(new Uint32Array(Float32Array.of(digits * 2 ** power).buffer)[0]);
    const decimal = power < 0 ? `${BigInt(digits) * 5n ** BigInt(-power)}.0e${power}` : `${BigInt(digits) << BigInt(power)}.0`;
    return read('float', `0x${digits.toString(16)}.p${power}`) === expected && read('float', decimal) === expected;
  };
  t.notThrows(() => fc.assert(fc.property(magnitudes, agrees), SETTINGS));
});

test('each form has its value, and a decimal is rounded once', (t) => {
  const expected = [
    ['float', '1.00000005960464477539062500000001', 0x3f800001n],
    ['half', '65519.0', 0x7bffn],
    ['bfloat', '-qnan', 0xffc0n],
    ['half', '+nan(0x5)', 0x7e05n],
    ['double', '-snan(0x0)', 0xfff4n << 48n],
    ['x86_fp80', '0.1', 0x3ffbcccccccccccccccdn],
    ['x86_fp80', '-inf', 0xffff8n << 60n],
    ['x86_fp80', '0x1.0p-16445', 1n],
    ['fp128', '0.1', 0x3ffb999999999999999999999999999an],
    ['ppc_fp128', '0x1.00000000000000001p0', (0x3bbn << 116n) | (0x3ffn << 52n)],
    ['ppc_fp128', '+inf', 0x7ffn << 52n],
  ];
  for (const [type, literal, bits] of expected) t.is(read(type, literal), bits, `${type} ${literal}`);
});

test('what LLVM refuses is an error', (t) => {
  const refused = [
    ['half', '65520.0', /overflows type half/],
    ['fp128', '1.0e999999999999', /overflows/],
    ['float', '1.0e-46', /underflows type float/],
    ['float', 'f0x3C00', /must have 8 digits/],
    ['i32', '+inf', /expected a value of type i32/],
    ['float', '+nan', /is no float/],
  ];
  for (const [type, literal, message] of refused) t.throws(() => read(type, literal), { message });
});
