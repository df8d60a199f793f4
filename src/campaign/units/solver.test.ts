import test from 'ava';
import { parseProgram, printProgram } from '../../compare/program.ts';
import { soundnessOf } from '../../findings/subjects/soundness.ts';
import { runUnit } from './unit.ts';

const BEFORE = `define i1 @f(i64 %x, i64 %unused) {
  %dead = mul i64 %unused, %x
  %h = lshr i64 %x, 23
  %m = xor i64 %x, %h
  %n = add i64 %m, %x
  %r = icmp eq i64 %n, 163971051008348395
  ret i1 %r
}
`;

/** Takes that one comparison for false, as it is on all but a few inputs. */
const pass = {
  name: 'needle',
  accepts: 'llvm',
  options: [],
  run: (programs) =>
    Promise.all(
      programs.map(async (program) => {
        const text = printProgram(program);
        const intact = BEFORE.split('\n').slice(2, 7).join('\n');
        if (!text.includes(intact)) return { kind: 'unchanged' };
        return { kind: 'changed', after: await parseProgram(text.replace('ret i1 %r', 'ret i1 false'), 'after.ll') };
      }),
    ),
};

test('a late unit finds and shrinks a fault that only the solver can reach', async (t) => {
  const seeds = Array(200).fill(await parseProgram(BEFORE, 'seed.ll'));
  const findingsOf = async (number, check) =>
    (await runUnit(soundnessOf(pass), seeds, { seed: 1, number, programs: 8 }, { check })).findings;
  t.deepEqual(await findingsOf(0), []);
  t.deepEqual(await findingsOf(24, { prove: false }), []);
  const findings = await findingsOf(24, { proofSeconds: 2 });
  t.like(findings, [{ kind: 'miscompile', reason: 'Value mismatch', instructions: 4 }]);
});
