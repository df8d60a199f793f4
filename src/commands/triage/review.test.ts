import test from 'ava';
import { printModule } from '../../llvm/syntax/print.ts';
import { verified } from '../../llvm/testing.ts';
import { reviewNotes } from './review.ts';

const TEST = verified(`define i8 @f(i8 %x, i8 %y) {
  %a = and i8 %x, %y
  %b = or i8 %x, %y
  %r = sub i8 %b, %a
  ret i8 %r
}`);

/** A build that rewrites the text, and then drops the first two values if they are dead. */
function build(rewrite) {
  function outcomeOf(program) {
    const before = printModule(program);
    let text = rewrite(before);
    for (const name of ['%a', '%b']) if (text.split(name).length === 2) text = text.replace(new RegExp(`${name} = .*`), '');
    return text === before ? { kind: 'unchanged' } : { kind: 'changed', after: verified(text) };
  }
  return { run: async (programs) => programs.map(outcomeOf) };
}

const unchanged = (text) => text;
const toXor = (text) => text.replace(/sub (.*) %b, %a/, 'xor $1 %x, %y');
const unless = (pattern, rewrite) => (text) => (pattern.test(text) ? text : rewrite(text));
const notesOn = async (bad, good = unchanged) => (await reviewNotes([TEST], build(bad), build(good))).map(({ text }) => text);

test('a fold that fires everywhere gets no note', async (t) => {
  t.deepEqual(await notesOn(toXor), []);
});

test('each form that a fold misses is named', async (t) => {
  t.deepEqual(await notesOn(unless(/and i8 %y, %x/, toXor)), ['the change does not fire with the operands of %a commuted']);
  t.deepEqual(await notesOn(unless(/use\(i8 %b/, toXor)), ['the change does not fire with another use of %b']);
  t.deepEqual(await notesOn(unless(/<2 x/, toXor)), ['the change does not fire on vectors']);
});

test('another use can make the code longer', async (t) => {
  const longWay = (text) => text.replace(/%r = sub (.*) %b, %a/, '%n = xor $1 %x, %y\n%m = and $1 %n, %n\n%r = or $1 %m, %m');
  t.deepEqual(await notesOn(longWay), [
    'with another use of %a, the change makes the code 1 instruction longer',
    'with another use of %b, the change makes the code 1 instruction longer',
  ]);
});

test('a flag that only one build infers does not hide a miss', async (t) => {
  const bad = (text) => unless(/and i8 %y, %x/, toXor)(text).replace('sub i8', 'sub nuw i8');
  t.deepEqual(await notesOn(bad), ['the change does not fire with the operands of %a commuted']);
});

test('a form that both builds fold is no miss', async (t) => {
  t.deepEqual(await notesOn(toXor, unless(/define i8/, toXor)), []);
});
