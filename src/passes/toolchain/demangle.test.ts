import { demangle } from './demangle.ts';
import { testWithLlvm } from './testing.ts';

const test = await testWithLlvm({ tools: ['llvm-cxxfilt'] });

test("C++ and both of Rust's schemes are demangled, and nothing else", async (t) => {
  const symbols = [
    'main',
    '_Zz',
    '_ZN1n1fEPKc',
    '_RNvCs1234_3foo3bar',
    '_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE',
  ];
  t.deepEqual([...(await demangle(symbols, '22')).values()], ['n::f(char const*)', 'foo::bar', 'core::ptr::drop_in_place<u8>']);
});
