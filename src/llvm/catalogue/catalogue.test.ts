// Holds the rows against the releases of LLVM that are installed.
import { spawnSync } from 'node:child_process';
import test from 'ava';
import { toolPath } from '../../passes/toolchain/llvm.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { InputError } from '../../support/errors.ts';
import { verified } from '../testing.ts';
import { intrinsicNamed, listedRows } from './index.ts';
import { demangle } from './names.ts';
import { call, isAccepted, moduleOf, samplesOf, variantsOf } from './testing.ts';

const VERSIONS = [13, 14, 16, 19, 20, 21, 22];
const withReleases = await Promise.all(VERSIONS.map((version) => testWithLlvm({ versions: [version] })));
const withNewest = withReleases.at(-1);

const X86 = `sse2.psll.w sse2.psrai.d sse2.pavg.b sse2.pmadd.wd sse2.packsswb.128 sse2.psad.bw sse.movmsk.ps ssse3.pshuf.b.128
  ssse3.phadd.sw.128 sse41.blendvpd avx.vpermilvar.pd avx.blendv.ps.256 avx2.psrl.q avx2.psllv.d avx2.psrav.d.256 avx2.permps
  avx2.pmovmskb avx512.psra.q.128 avx512.pternlog.d.512 avx512.permvar.df.256 avx512.vpermi2var.ps.128 avx512.pmaddubs.w.512
  bmi.pext.64 tbm.bextri.u32`;
const ROWS = [...listedRows(), ...X86.split(/\s+/).map((name) => [`x86.${name}`, intrinsicNamed(`llvm.x86.${name}`)])];

const isIn = ({ since = 0, until = Infinity }, version) => since <= version && version <= until;

/** Older releases ask more of these than a signature says: a constant length, or typed pointers to certain types. */
function asksMore(name, { effect }, version) {
  if (name.endsWith('.inline')) return version < 19;
  return version < 15 && (effect === 'masked access' || name.startsWith('invariant.'));
}

/** LLVM's verifier overlooks a vector where LangRef has a scalar, and it rewrites old forms before it checks them. */
const slipsThrough = ({ name, types }) => types.some((type) => type.startsWith('<2 x')) || name.startsWith('lifetime.');

const opt = (llvm, text, ...options) => spawnSync(toolPath(llvm, 'opt'), options, { input: text, encoding: 'utf8' });

/** The calls in which the verifier finds no fault. It names each function in which it finds one. */
function acceptedBy(llvm, calls) {
  const { status, stderr } = opt(llvm, moduleOf(calls, llvm.version), '-disable-output');
  if (status === 0) return calls;
  const blamed = new Set([...stderr.matchAll(/@(llvm\.[\w.]+)/g)].map(([, name]) => intrinsicNamed(name) && rowName(name)));
  const rest = calls.filter(({ name }) => !blamed.has(name));
  if (rest.length < calls.length) return acceptedBy(llvm, rest);
  if (calls.length === 1) return [];
  const half = calls.length >> 1;
  return [...acceptedBy(llvm, calls.slice(0, half)), ...acceptedBy(llvm, calls.slice(half))];
}

const NAMES = new Set(ROWS.map(([name]) => name));
const rowName = (mangled) => demangle(mangled).find((name) => NAMES.has(name));

/** A module can declare each intrinsic once, so the calls go to `opt` in rounds. */
function acceptedAmong(llvm, callsByRow) {
  const rounds = Math.max(...callsByRow.map(({ length }) => length));
  const round = (index) => callsByRow.flatMap((calls) => calls[index] ?? []);
  return new Set(Array.from({ length: rounds }, (_, index) => acceptedBy(llvm, round(index))).flat());
}

test('no name has two rows, and each row has a signature and a meaning', (t) => {
  t.is(NAMES.size, ROWS.length);
  t.deepEqual(
    ROWS.filter(([, row]) => !row.signature || !(row.rule || row.effect)),
    [],
  );
});

test('a name is found whether it ends in types or only seems to', (t) => {
  const rows = new Map(ROWS);
  t.is(intrinsicNamed('llvm.amdgcn.mul.i24.i64'), rows.get('amdgcn.mul.i24'));
  t.is(intrinsicNamed('llvm.memcpy.inline.p0i8.p0i8.i64'), rows.get('memcpy.inline'));
  t.is(intrinsicNamed('llvm.experimental.vector.reverse.nxv4bf16'), rows.get('vector.reverse'));
  t.is(intrinsicNamed('llvm.ssa.copy.s_struct.a.0s'), rows.get('ssa.copy'));
  t.is(intrinsicNamed('llvm.abs.of.something.i8'), undefined);
  t.is(intrinsicNamed('abs'), undefined);
});

test('an ill-typed call is an error in the input', (t) => {
  const text = moduleOf([call('vector.interleave2', {}, ['<2 x i8>', '<2 x i8>', '<2 x i8>'], [])], 22);
  t.throws(() => verified(text), { instanceOf: InputError, message: /cannot have/ });
});

for (const [index, version] of VERSIONS.entries()) {
  const withLlvm = withReleases[index];

  withLlvm(`LLVM ${version} has the intrinsics whose rows say so, and no others`, (t, llvm) => {
    // Until these releases, LLVM takes the name for an overload of a shorter one.
    const toldApartFrom = { 'vector.extract.last.active': 15, 'amdgcn.permlane16.swap': 20 };
    const rows = ROWS.filter(([name]) => version >= (toldApartFrom[name] ?? 0));
    const declared = (form) =>
      opt(
        llvm,
        moduleOf(
          rows.flatMap(([name, row]) => samplesOf(name, row)[form] ?? []),
          version,
        ),
        '-S',
        '-disable-verify',
      ).stdout;
    const stdout = declared(0) + declared(1);
    // LLVM gives attributes to the intrinsics that it knows.
    const known = new Set([...stdout.matchAll(/^declare .*@(llvm\.[\w.]+)\(.* #\d+$/gm)].map(([, name]) => rowName(name)));
    t.deepEqual(
      rows.filter(([name, row]) => isIn(row, version) !== known.has(name)).map(([name]) => name),
      [],
    );
  });

  withLlvm(`LLVM ${version} accepts a form of each signature`, (t, llvm) => {
    const samples = ROWS.filter(([name, row]) => isIn(row, version) && !asksMore(name, row, version)).map(([name, row]) =>
      samplesOf(name, row),
    );
    const accepted = acceptedAmong(llvm, samples);
    t.deepEqual(
      samples.filter((forms) => !forms.some((form) => accepted.has(form))).map(([{ text }]) => text),
      [],
    );
  });
}

withNewest('with one type or constant changed, the verifier agrees with that of LLVM', (t, llvm) => {
  // The type of `get.dynamic.area.offset` depends on the data layout, and its value is not computed.
  const samples = ROWS.filter(([name, row]) => isIn(row, llvm.version) && name !== 'get.dynamic.area.offset').map(([name, row]) =>
    samplesOf(name, row),
  );
  const current = acceptedAmong(llvm, samples);
  const variants = samples.map((forms) =>
    forms
      .filter((form) => current.has(form))
      .slice(0, 1)
      .flatMap(variantsOf),
  );
  const accepted = acceptedAmong(llvm, variants);
  const texts = (calls) => calls.map(({ text }) => text);
  t.deepEqual(texts(variants.flat().filter((each) => isAccepted(each) && !accepted.has(each))), [], 'only refute accepts');
  t.deepEqual(
    texts(variants.flat().filter((each) => !isAccepted(each) && accepted.has(each) && !slipsThrough(each))),
    [],
    'only LLVM accepts',
  );
});
