// Each line of recorded/*.tsv has a GPU, a set of inputs, the registers to compare, some instructions, and the values that
// tinygrad's emulator gave, which executes the pseudocode of AMD's manuals. scripts/record-opcodes.py fills those in.
//
// A set has 32 rows of 8 dwords. Vector code runs once, with row i in v0 to v7 of lane i; scalar code runs once for each
// row, in s0 to s7. Lane 5 is off. v8 is 64 times the lane, v9 is 8, s[8:9] points to memory and v[10:11] v8 bytes further.
import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import { runWorkgroup } from '../../model/workgroup/schedule.ts';
import { settingFor } from '../../decide/settings.ts';
import { Builder } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { Witness } from '../../core/language/witness.ts';
import { interpret } from '../../engines/bigint/interpret.ts';
import { Entry } from '../convention/entry.ts';
import { Machine } from '../machine.ts';
import { physical } from '../registers.ts';
import { runMachine } from '../function/run.ts';
import { parseMir } from '../syntax/parse.ts';
import { lanesOfItem } from '../wave/lanes.ts';

const FOLDER = new URL('recorded/', import.meta.url);
const linesOf = (file) => readFileSync(new URL(file, FOLDER), 'utf8').trim().split(/\r?\n/);
const parseHex = (words) => words.map((word) => BigInt(`0x${word}`));
const INPUTS = linesOf('inputs.txt').map((line) => line.split(' '));
const rowsOf = (set) => INPUTS.filter(([name]) => name === set).map(([, ...words]) => parseHex(words));
const [ROWS, OFF_LANE, VCC, MEMORY] = [32, 5, 0x5a3cc3a5, 0x1234_0000_1000n];

function machineOf(gpu, code) {
  const body = code
    .split('; ')
    .map((line) => `    ${line}\n`)
    .join('');
  const frame = 'machineFunctionInfo: { isEntryFunction: true }\nstack:\n  - { id: 0, size: 256, alignment: 16 }';
  return new Machine(
    parseMir(`---\nname: f\n${frame}\nbody: |\n  bb.0:\n${body}    S_ENDPGM 0\n...\n`, 'recorded.mir', { gpu }),
    'f',
  );
}

const LIVE = (2n ** BigInt(ROWS) - 1n) ^ (1n << BigInt(OFF_LANE));

function runLanes(b, setting, lanes, machine, rows, scalarRow, end) {
  const entry = new Entry(b, setting, lanes);
  const ofLane = (values, { position }) =>
    values.reduce((otherwise, value, row) => b.select(b.eq(position, row), value, otherwise));
  const set = (name, numbers) => {
    const values = numbers.map((value) => constant(physical(name).width, value));
    entry.setInput(name, [ofLane(values, lanes.all[0])]);
  };
  [...rows[scalarRow], MEMORY, MEMORY >> 32n].forEach((value, index) => set(`$sgpr${index}`, [value]));
  const byLane = rows.map((row, lane) => [...row, 64 * lane, 8, MEMORY + BigInt(64 * lane), MEMORY >> 32n]);
  byLane[0].forEach((_, index) =>
    set(
      `$vgpr${index}`,
      byLane.map((row) => row[index]),
    ),
  );
  set('$vcc', [VCC]);
  set('$scc', [scalarRow & 1]);
  runMachine(b, setting.target, machine, {
    entry,
    staleRegisters: true,
    reachesCaller: false,
    excuses: (oddity) => typeof oddity === 'string',
    observe: (wave) => ({ end: () => end(wave) }),
  });
}

function run(machine, rows, scalarRow, outputs) {
  const b = new Builder({ name: 'recorded' });
  const setting = settingFor('prove', { poisonInputs: false }).forWorkgroup();
  const { waveSize } = machine;
  const found = [];
  const note = {
    show([position, ...values]) {
      found[position] = values;
    },
  };
  const end = (wave) =>
    wave.b.note(note, [wave.scalar.position, ...outputs.map((name) => wave.registers.read(physical(name), 0))]);
  runWorkgroup(b, setting, { waveSize, waves: constant(32, 1), liveLanes: () => constant(64, LIVE) }, (inner, item) =>
    runLanes(inner, setting, lanesOfItem(inner, waveSize, item, false), machine, rows, scalarRow, end),
  );
  const outcome = interpret(b.finish(), new Witness(), [], (shown, values) => shown.show(values));
  if (outcome.kind !== 'return') return [outcome.reason];
  return outputs.flatMap((name, index) => found.slice(0, physical(name).vector ? ROWS : 1).map((values) => values[index]));
}

const NAN_ABOVE = { f16: 0x7c00n, f32: 0x7f800000n, f64: 0x7ff00000n };

/** The payload of a NaN, and the other half of a 16-bit result, are not for the emulator to say. */
function show(value, type) {
  if (typeof value === 'string') return value;
  if (type === 'f16x2') return `${show(value >> 16n, 'f16')}:${show(value, 'f16')}`;
  const bits = type?.endsWith('16') ? value & 0xffffn : value;
  const magnitude = bits & (type === 'f16' ? 0x7fffn : 0x7fffffffn);
  return magnitude > NAN_ABOVE[type] ? 'NaN' : bits.toString(16);
}

for (const file of readdirSync(FOLDER).filter((name) => name.endsWith('.tsv'))) {
  test(`${file.replace('.tsv', '')} opcodes give the values of AMD's pseudocode`, (t) => {
    const wrong = [];
    for (const [gpu, set, registers, code, values] of linesOf(file).map((line) => line.split('\t'))) {
      const rows = rowsOf(set);
      const outputs = registers.split(' ').map((output) => output.split(':'));
      const types = outputs.flatMap(([name, type]) => new Array(physical(name).vector ? ROWS : 1).fill(type));
      const machine = machineOf(gpu, code);
      const found = rows.slice(0, code.includes('$vgpr') ? 1 : ROWS).flatMap((_, row) =>
        run(
          machine,
          rows,
          row,
          outputs.map(([name]) => name),
        ),
      );
      const differences = parseHex(values.split(' '))
        .map((value, index) => [
          index,
          ...[found[index] ?? 'nothing', value].map((bits) => show(bits, types[index % types.length])),
        ])
        .filter(([, ours, theirs]) => ours !== theirs);
      if (differences.length > 0)
        wrong.push(
          `${code}: ${differences
            .map(([index, ours, theirs]) => `#${index} is ${ours}, not ${theirs}`)
            .slice(0, 4)
            .join('; ')}`,
        );
    }
    t.deepEqual(wrong, []);
  });
}

// Where the emulator departs from the manuals or lacks an opcode. These values are model-labelled: they were worked out from
// the manuals' pseudocode and notes. Each line runs on the first row of `integer`, and shows lane 0 unless it names another.
const FROM_THE_MANUALS = [
  ['gfx900', '$sgpr6 = S_ABSDIFF_I32 -2147483648, 1', '$sgpr6', 0x7fffffff],
  ['gfx900', '$sgpr6 = S_ABSDIFF_I32 -2147483648, -1', '$sgpr6', 0x7fffffff],
  ['gfx900', '$sgpr6 = S_BFE_U32 -2, 2097153', '$sgpr6', 0x7fffffff],
  ['gfx900', '$sgpr6_sgpr7 = S_BITSET0_B64 35, -1', '$sgpr7', 0xfffffff7],
  ['gfx900', '$sgpr6_sgpr7 = S_BITSET1_B64 99, 0', '$sgpr7', 8],
  ['gfx900', '$sgpr6_sgpr7 = S_WQM_B64 33', '$sgpr6', 0xff],
  ['gfx900', '$sgpr6_sgpr7 = S_BITREPLICATE_B64_B32 327680', '$sgpr7', 0x33],
  ['gfx900', '$sgpr6_sgpr7 = S_MOV_B64 -4096', '$sgpr7', 0],
  ['gfx900', '$sgpr6_sgpr7 = S_ASHR_I64 -4096, 4', '$sgpr7', 0xffffffff],
  ['gfx900', '$vgpr6 = V_MUL_U32_U24_e64 16777219, 5, 0', '$vgpr6', 15],
  ['gfx900', '$vgpr6 = V_MAD_I32_I24_e64 16777215, 5, 1, 0', '$vgpr6', 0xfffffffc],
  ['gfx900', '$vgpr6 = V_MUL_HI_U32_U24_e64 -1, -1', '$vgpr6', 0xffff],
  ['gfx900', '$vgpr6 = V_MUL_HI_I32_I24_e64 8388608, 1024', '$vgpr6', 0xfffffffe],
  ['gfx900', '$vgpr6_vgpr7, $sgpr6_sgpr7 = V_MAD_U64_U32_e64 1, 1, -1, 0', '$sgpr6', 0xffffffdf],
  ['gfx900', '$vgpr6 = V_CVT_PK_U16_U32_e64 65536, 7', '$vgpr6', 0x7ffff],
  ['gfx900', '$vgpr6 = V_CVT_PK_I16_I32_e64 -40000, 40000', '$vgpr6', 0x7fff8000],
  ['gfx900', '$vgpr6 = V_ADD_U16_e64 65535, 2, 0', '$vgpr6', 1],
  ['gfx900', '$vgpr6 = V_PK_SUB_I16 8, 2147450880, 8, -65535, 1, 0, 0, 0, 0', '$vgpr6', 0x7fff8000],
  ['gfx900', '$vgpr6 = V_MOV_B32_sdwa 0, 128, 0, 1, 1, 6', '$vgpr6', 0xffff8000],
  ['gfx900', '$vgpr6 = V_MOV_B32_sdwa 1, 128, 0, 6, 0, 0', '$vgpr6', 0xffffff80],
  ['gfx600', '$vgpr6 = V_LSHL_B32_e32 3, 33', '$vgpr6', 6],
  ['gfx600', '$vgpr6_vgpr7 = V_ASHR_I64_e64 -16, 66', '$vgpr6', 0xfffffffc],
  // (1 + 2^-12)^2 - (1 + 2^-11) is 2^-24, which is lost if the product is rounded.
  ['gfx900', '$vgpr6 = V_MAD_F32_e64 0, 1065355264, 0, 1065355264, 1, 1065357312, 0, 0', '$vgpr6', 0],
  ['gfx900', '$vgpr6 = V_FMA_F32_e64 0, 1065355264, 0, 1065355264, 1, 1065357312, 0, 0', '$vgpr6', 0x33800000],
  ['gfx900', '$vgpr6 = V_ADD_F32_e64 0, 1065353216, 0, 1073741824, 0, 3', '$vgpr6', 0x40400000],
  ['gfx1200', '$vgpr6 = V_ADD_F32_e64 0, 1065353216, 0, 1073741824, 0, 3', '$vgpr6', 0x3fc00000],
  ['gfx1200', '$vgpr6 = V_MUL_F32_e64 1, 0, 0, 1073741824, 0, 1', '$vgpr6', 0],
  ['gfx600', '$vgpr6, $vcc = V_ADD_CO_U32_e64 -1, 2, 1', '$vgpr6', 1],
  ['gfx942', '$vgpr6_vgpr7 = V_LSHL_ADD_U64_e64 3, 5, 1', '$vgpr6', 4],
  ['gfx900', '$vgpr6 = V_MUL_F32_e64 0, 2143289344, 0, 1065353216, 1, 0', '$vgpr6', 0],
  ['gfx900', '$vgpr6 = V_MAX_F32_e32 2139095041, 1065353216', '$vgpr6', 0x7fc00001],
  ['gfx1200', '$vgpr6 = V_MAX_F32_e32 2139095041, 1065353216', '$vgpr6', 0x3f800000],
  ['gfx900', '$vgpr6 = V_CVT_I32_F32_e32 2143289344', '$vgpr6', 0],
  ['gfx900', '$vgpr6 = V_CVT_I32_F32_e32 2139095040', '$vgpr6', 0x7fffffff],
  ['gfx900', '$vgpr6 = V_CVT_U32_F32_e32 -1082130432', '$vgpr6', 0],
  ['gfx900', '$vgpr6 = V_CVT_PKRTZ_F16_F32_e64 0, 1065361407, 0, 2139095039, 0, 0', '$vgpr6', 0x7bff3c00],
  ['gfx900', '$vgpr6 = V_FRACT_F32_e32 -2147483647', '$vgpr6', 0x3f7fffff],
  ['gfx900', '$vgpr6 = V_RCP_F32_e32 1', '$vgpr6', 0x7f800000],
  ['gfx900', '$vgpr6 = V_RSQ_F32_e32 1082130432', '$vgpr6', 0x3f000000],
  ['gfx900', '$vgpr6 = V_MOV_B32_dpp 7, $vgpr8, 273, 15, 15, 0', '$vgpr6', 7],
  ['gfx900', '$vgpr6 = V_MOV_B32_dpp 7, $vgpr8, 273, 15, 15, 0', '$vgpr6', 7, 6],
  ['gfx900', '$vgpr6 = V_MOV_B32_dpp 7, $vgpr8, 273, 15, 15, 0', '$vgpr6', 64, 2],
  ['gfx900', '$vgpr6 = V_MOV_B32_dpp 7, $vgpr8, 322, 10, 15, 0', '$vgpr6', 960, 20],
  ['gfx900', '$vgpr6 = V_MOV_B32_dpp 7, $vgpr8, 320, 15, 14, 1', '$vgpr6', 7, 3],
  // Lane n sends to lane 16 n + 2, modulo 64. The highest lane that sends to lane 18 is 29, and none sends to lane 3.
  ['gfx900', '$vgpr6 = DS_PERMUTE_B32 $vgpr8, $vgpr8, 8, 0', '$vgpr6', 1856, 18],
  ['gfx900', '$vgpr6 = DS_PERMUTE_B32 $vgpr8, $vgpr8, 8, 0', '$vgpr6', 0, 3],
  ['gfx950', '$vgpr6, $vgpr7 = V_PERMLANE16_SWAP_B32_e32 $vgpr9, $vgpr8', '$vgpr6', 128, 18],
  ['gfx950', '$vgpr6, $vgpr7 = V_PERMLANE16_SWAP_B32_e32 $vgpr8, $vgpr9', '$vgpr7', 1152, 2],
  ['gfx900', '$vgpr6 = DS_SWIZZLE_B32 $vgpr8, 16415, 0', '$vgpr6', 1024],
  [
    'gfx600',
    'BUFFER_STORE_DWORD_OFFSET $vgpr8, $private_rsrc_reg, 512, 4, 0, 0; $vgpr6 = BUFFER_LOAD_DWORD_OFFEN $vgpr9, $private_rsrc_reg, 0, 4, 0, 0',
    '$vgpr6',
    192,
    3,
  ],
  [
    'gfx600',
    '$sgpr0_sgpr1 = S_MOV_B64 -6; BUFFER_STORE_DWORD_ADDR64 $vgpr8, $vgpr10_vgpr11, $sgpr0_sgpr1_sgpr2_sgpr3, 2, 4, 0, 0; $sgpr6 = S_LOAD_DWORD_IMM $sgpr8_sgpr9, 32, 0',
    '$sgpr6',
    128,
  ],
];

test("corner cases give the values that AMD's manuals describe", (t) => {
  const rows = rowsOf('integer');
  for (const [gpu, code, register, expected, lane = 0] of FROM_THE_MANUALS) {
    t.is(run(machineOf(gpu, code), rows, 0, [register])[lane], BigInt(expected), code);
  }
});
