// Rewrites of LLVM's whose source is undefined under one reading of LangRef, or cannot be followed. None is a fault.
import test from 'ava';
import { check, parseProgram } from '../../src/library/index.ts';

const COPYING = 'define void @h(ptr byval(i32) %p) { call void @pure(ptr %p)  ret void }  declare void @pure(ptr) memory(none)';
const DYING = 'define void @h(ptr dead_on_return %p) null_pointer_is_valid { store i8 1, ptr %p  ret void }';

/** What the two sides share, their heading, and their bodies. */
const PAIRS = {
  'the inliner leaves out a copy that only a pure callee sees': [
    COPYING,
    '(ptr %p)',
    'call void @h(ptr byval(i32) %p)',
    'call void @pure(ptr %p)',
  ],
  'a store through a null that is dead on return goes': [DYING, '() null_pointer_is_valid', 'call void @h(ptr null)', ''],
  'what a callee calls dereferenceable becomes nonnull': [
    'declare void @h(ptr dereferenceable(1))',
    '() null_pointer_is_valid',
    'call void @h(ptr null)',
    'call void @h(ptr nonnull null)',
  ],
};

for (const [title, [shared, heading, ...bodies]] of Object.entries(PAIRS)) {
  test(title, async (t) => {
    const texts = bodies.map((body) => `${shared}\ndefine void @f${heading} {\n${body}\nret void\n}`);
    const results = await check(...(await Promise.all(texts.map((text) => parseProgram(text, 'a.ll')))), { prove: false });
    t.regex(results.find((result) => result.function === 'f').verdict, /^(tested|inconclusive)$/);
  });
}
