import test from 'ava';
import { sameFunctionAndReferences } from '../edit.ts';
import { verified } from '../testing.ts';
import { parseModule } from './parse.ts';
import { printModule } from './print.ts';

const PLAIN = 'define i8 @plain(i8 %x) {\n  ret i8 %x\n}\n';
const withBody = (body, header = '') => `define void @f(i8 %x, ptr %p) ${header} {\n  ${body}\n  ret void\n}\n`;
const unreadIn = ({ functions }) => [...functions.values()].filter(({ unread }) => unread).map(({ name }) => name);

/** Each has the text, what is unknown in it, and its line and column. */
const NEW = [
  [withBody('%y = frobnicate i8 %x'), 'frobnicate', '2:8'],
  [withBody('%y = add saturating i8 %x, 1'), 'saturating', '2:12'],
  [withBody('%y = icmp fancy eq i8 %x, 1'), 'fancy', '2:13'],
  [withBody('%y = load f8e4m3, ptr %p'), 'f8e4m3', '2:13'],
  [withBody('store float +largest, ptr %p'), '+largest', '2:15'],
  [withBody('store float 0xZ12, ptr %p'), '0xZ12', '2:15'],
  [withBody('%y = atomicrmw rotate ptr %p, i8 %x monotonic'), 'rotate', '2:18'],
  [withBody('', 'shiny(1, 2)'), 'shiny', '1:31'],
  [withBody('', 'memory(gpumem: read)'), 'gpumem', '1:38'],
  [`${withBody('', '#0')}attributes #0 = { nounwind shiny }\n`, 'shiny', '5:28'],
  [`%T = type { i8, q7 }\n${withBody('%y = getelementptr %T, ptr %p, i32 0, i32 1')}`, 'q7', '1:17'],
  [`@g = global q7 zeroinitializer\n@h = global ptr @g\n${withBody('store i8 %x, ptr @h')}`, 'q7', '1:13'],
  [`${withBody('store i8 %x, ptr %p, !hint !0')}!0 = !{!1}\n!1 = !Shape(sides: 3)\n`, '!Shape', '6:6'],
  [`resource @r = "texture"\n${withBody('store i8 %x, ptr @r')}`, 'resource', '1:1'],
];

test('unknown syntax costs the function that uses it, and is named with its place', (t) => {
  for (const [text, word, place] of NEW) {
    const module = verified(text + PLAIN);
    t.deepEqual(unreadIn(module), ['f'], text);
    t.is(module.functions.get('f').unread.reason, `'${word}' at test.ll:${place}, which refute does not know`);
    t.deepEqual(unreadIn(verified(printModule(module))), ['f'], printModule(module));
  }
});

test('it spreads from a declaration to all that can reach it', (t) => {
  const text = `declare void @d() shiny\n${withBody('call void @d()')}define ptr @g() {\n  ret ptr @f\n}\n${PLAIN}`;
  t.deepEqual(unreadIn(verified(text)), ['d', 'f', 'g']);
});

test('a mistake stays an error, even beside unknown syntax', (t) => {
  const bodies = [
    '%y = addd i8 %x, 1',
    '%y = add nws i8 %x, 1',
    '%y = add exact i8 %x, 1',
    '%y = add i8 x, 1',
    '%y = add i8 %x 1',
    '%y = add int %x, 1',
    '%y = icmp below i8 %x, 1',
    'store float inf, ptr %p',
    'store float 1.0f, ptr %p',
    'store float 0xH3C00, ptr %p',
    'store float +nan, ptr %p',
    '%y = frobnicate (i8 %x',
    '%y = frobnicate i8 %nowhere',
    '%y = frobnicate i8 %x\n  %z = add i8 %x 1',
  ];
  const texts = [
    ...bodies.map((body) => withBody(body)),
    withBody('', 'nounwnd'),
    withBody('', 'shiny').replace('}', ''),
    `${withBody('', 'shiny')}declare void @g(i8,)\n`,
    'this pass is wrong\n',
  ];
  for (const text of texts) t.throws(() => verified(text + PLAIN), { name: 'InputError' }, text);
});

test('in text that LLVM wrote, nothing is a mistake', (t) => {
  const module = parseModule(withBody('%y = add exact i8 %x, 1') + PLAIN, 'test.ll', { isValid: true });
  t.deepEqual(unreadIn(module), ['f']);
});

test('an unread function is the same only if its text and all that it refers to are', (t) => {
  const text = `${withBody('%y = frobnicate ptr @g, !hint !0', '#0')}@g = global i8 1\nattributes #0 = { cold }\n!0 = !{i8 2}\n`;
  const isSame = (other) => {
    const modules = [verified(text), verified(other)];
    return sameFunctionAndReferences(...modules.map(({ functions }) => functions.get('f')), modules);
  };
  t.true(isSame(`; a comment\n${text}`));
  for (const [from, to] of [
    ['frobnicate', 'twiddle'],
    ['i8 1', 'i8 3'],
    ['cold', 'hot'],
    ['i8 2', 'i8 3'],
  ])
    t.false(isSame(text.replace(from, to)), to);
});
