// scripts/record-matrices.py writes recorded/matrices.txt, and says where its expected results come from.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import test from 'ava';
import { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { Witness } from '../../core/language/witness.ts';
import { settingFor } from '../../decide/settings.ts';
import { interpret } from '../../engines/bigint/interpret.ts';
import { runWorkgroup } from '../../model/workgroup/schedule.ts';
import { Entry } from '../convention/entry.ts';
import { runMachine } from '../function/run.ts';
import { Machine } from '../machine.ts';
import { dwordNames, physical } from '../registers.ts';
import { parseMir } from '../syntax/parse.ts';
import { lanesOfItem } from '../wave/lanes.ts';

const REGISTERS = { name: 'registers', fields: 1, capacity: 64 * 64 };

/** The dwords of one lane's part of a matrix. */
function dwordsOf(fill, matrix, lane, place) {
  const [width, patterns] = fill.split(':');
  const pick = (element) => ((lane * lane * 5 + lane * 3 + element * (lane + 7) + matrix * 11) % 61) % 7;
  const elements = Array.from({ length: place.width / width }, (_, element) => BigInt(`0x${patterns.split(',')[pick(element)]}`));
  const bits = elements.reduceRight((higher, element) => (higher << BigInt(width)) | element);
  return dwordNames(place).map((_, dword) => BigInt.asUintN(32, bits >> BigInt(32 * dword)));
}

function resultsByLane(gpu, waveSize, code, fills) {
  const text = `---\nname: f\nbody: |\n  bb.0:\n    ${code}\n    S_ENDPGM 0\n...\n`;
  const machine = new Machine(parseMir(text, 'f.mir', { gpu, features: [`+wavefrontsize${waveSize}`] }), 'f');
  const [result, ...sources] = code.match(/\$vgpr\w+/g).map(physical);
  const names = sources.flatMap(dwordNames);
  const b = new Builder({ name: 'product' });
  for (let lane = 0; lane < waveSize; lane++) {
    const copied = (matrix) => (gpu === 'gfx1100' && matrix < 2 ? lane % 16 : lane);
    b.preset(
      REGISTERS,
      sources.flatMap((place, matrix) => dwordsOf(fills[matrix], matrix, copied(matrix), place)),
    );
  }
  const setting = settingFor('prove', { poisonInputs: false }).forWorkgroup();
  const shape = { waveSize, waves: constant(32, 1), liveLanes: () => constant(64, 2n ** BigInt(waveSize) - 1n) };
  runWorkgroup(b, setting, shape, (inner, item) => {
    const entry = new Entry(inner, setting, lanesOfItem(inner, waveSize, item, false));
    const first = inner.mul(item.key, names.length);
    names.forEach((name, at) => entry.setInput(name, [inner.zext(inner.read(REGISTERS, inner.add(first, at)), 32)]));
    const observe = (wave) => ({ end: () => inner.note({ isResult: true }, [item.position, wave.registers.read(result, 0)]) });
    runMachine(inner, setting.target, machine, { entry, staleRegisters: true, excuses: () => false, observe });
  });
  const found = [];
  interpret(b.finish(), new Witness(), [], ({ isResult }, [position, bits]) => {
    if (isResult) found[position] = bits;
  });
  return { found, width: result.width };
}

const LINES = readFileSync(new URL('recorded/matrices.txt', import.meta.url), 'utf8')
  .trim()
  .split(/\r?\n/);

function isRight(line) {
  const [gpu, waveSize, , code, fills, written, digest] = line.split('\t');
  const { found, width } = resultsByLane(gpu, Number(waveSize), code, fills.split(' '));
  const size = parseInt(fills.split(' ')[2]);
  const [start, step] = written.split(' ').map(Number);
  const lows = Array.from({ length: width / size / step }, (_, index) => BigInt((start + index * step) * size));
  const text = found.flatMap((bits) => lows.map((low) => BigInt.asUintN(size, bits >> low).toString(16))).join(' ');
  return createHash('sha256').update(text).digest('hex').startsWith(digest);
}

for (const gpu of ['gfx942', 'gfx950', 'gfx1100', 'gfx1200']) {
  test(`the matrix products of ${gpu} have their elements where AMD says`, (t) => {
    const lines = LINES.filter((line) => line.startsWith(gpu));
    t.true(lines.length >= 3);
    t.deepEqual(
      lines.filter((line) => !isRight(line)).map((line) => /V_\w+/.exec(line)[0]),
      [],
    );
  });
}
