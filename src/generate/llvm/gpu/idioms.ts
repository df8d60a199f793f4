// What AMDGPU's combines and selection patterns look for, in the notation of ../template.ts.

/** V_BFE, V_BFI, V_BFM, V_ALIGNBIT and their scalar forms. */
export const FIELD_IDIOMS = `
  and(lshr|ashr(x, S), L); lshr|ashr(shl(x, S), T); lshr|ashr(and(x, C), S); and(shl(x, S), C); lshr|ashr(and(x, shl(L, S)), S)
  and(lshr(x, y), add(shl(1, z), -1)); and(x, add(shl(1, y), -1)); and(x, not(shl(-1, y))); and(x, lshr(-1, sub(W, y)))
  lshr|ashr(shl(x, sub(W, y)), sub(W, y)); lshr|ashr(shl(x, y), y); shl(add(shl(1, x), -1), y); and(lshr(x, and(y, TOP)), L)
  or(and(x, y), and(not(x), z)); xor(and(xor(y, z), x), z); or(and(x, C), and(y, not(C))); or(and(x, C), and(y, D))
  SHIFT(x, and(y, TOP)); SHIFT(x, and(y, L)); SHIFT(x, or(y, P)); SHIFT(x, sub(C, y)); SHIFT(x, xor(y, TOP)); SHIFT(x, add(y, C))
  FUNNEL(x, y, z); FUNNEL(x, x, y); FUNNEL(x, y, S); FUNNEL(x, C, y); or(shl(x, S), lshr(y, sub(W, S))); trunc(SHIFT(w, S))
  trunc(lshr|ashr(w, and(v, L))); trunc(SHIFT(w, zext:w(x))); EXT(trunc:n(SHIFT(x, S))); SHIFT(EXT(n), S); SHIFT(EXT(n), y)
  COUNT(x); COUNT(EXT(n)); ctpop(x); add(ctpop(x), y); REVERSE(x); REVERSE(EXT(n)); select(EQUAL(x, 0), C, COUNT(x))
  select(EQUAL(x, 0), -1, COUNT(x)); select(EQUAL(x, C), -1, COUNT(x)); umin(COUNT(x), C); trunc(COUNT(w)); ctlz(xor(x, ashr(x, TOP)))
`;

/** V_PERM, SDWA, the D16 loads and stores, and dot products. */
export const BYTE_IDIOMS = `
  BINARY(EXT(SHIFT(n, 8)), y); LOGIC(EXT(SHIFT(n, 8)), y); ARITH(EXT(lshr|ashr(n, 8)), EXT2(m)); MINMAX(EXT(SHIFT(n, 8)), y)
  ARITH(lshr|ashr(x, 16), y); ARITH(lshr|ashr(x, 24), and(y, 255)); LOGIC(and(x, 65535), lshr|ashr(y, 16)); MINMAX(EXT(n), EXT2(m))
  BINARY(and(lshr(x, 8), 255), and(lshr(y, 16), 255)); SHIFT(EXT(n), EXT2(m)); select(COMPARE(EXT(n), y), lshr|ashr(x, 16), z)
  shl(BINARY(x, y), 16); shl(BINARY(x, y), 24); or(shl(zext(BINARY(n, m)), N), zext(BINARY2(m, n))); or(shl(ARITH(x, y), 16), and(z, 65535))
  or(shl(x, 8), and(y, 255)); or(shl(x, 16), lshr|ashr(y, 16)); or(shl(x, 24), lshr(y, 8)); or(and(x, 65280), and(y, -65281))
  or(and(SHIFT(x, 8), 16711935), and(y, -16711936)); or(and(x, 16711935), -16711936); and(or(shl(x, 8), 255), or(y, -256))
  or(or(shl(and(x, 255), 8), and(SHIFT(y, 16), 255)), SHIFT2(z, 16)); or(shl(EXT(n), 16), EXT2(m)); or(shl(EXT(n), 8), lshr|ashr(x, 24))
  or(and(lshr|ashr(x, 24), 65280), and(y, 255)); or(and(bswap(x), 65535), shl(y, 16)); or(FUNNEL(x, y, 8), shl(z, 24))
  or(and(FUNNEL(x, y, 16), 65280), and(z, 255)); or(zext(trunc:n(SHIFT(x, 8))), shl(EXT(trunc:n(lshr(y, 16))), 16)); or(and(sext(n), 16711680), lshr(x, 24))
  add(add(mul(and(x, 255), and(y, 255)), mul(and(lshr(x, 8), 255), and(lshr(y, 8), 255))), z)
  add(add(mul(lshr|ashr(x, 24), lshr|ashr(y, 24)), mul(EXT(trunc:n(x)), EXT2(trunc:n(y)))), z); add(mul(EXT(n), EXT(m)), mul(EXT2(m), lshr|ashr(x, 24)))
`;

/** V_BITOP3, V_OR3, V_AND_OR and the N2 forms. A shared operand is what makes their truth tables hard. */
export const LOGIC_IDIOMS = `
  LOGIC(LOGIC2(x, y), z); LOGIC(LOGIC2(x, y), LOGIC3(x, z)); LOGIC(LOGIC2(LOGIC3(x, y), x), z); LOGIC(not(x), y); not(LOGIC(x, y))
  LOGIC(LOGIC2(LOGIC3(x, y), LOGIC4(LOGIC3(x, y), y)), x); LOGIC(LOGIC2(LOGIC3(x, y), z), LOGIC3(x, y)); LOGIC(LOGIC2(x, C), y)
  LOGIC(LOGIC2(LOGIC3(x, y), z), LOGIC4(LOGIC3(x, y), x)); LOGIC(not(LOGIC2(x, y)), LOGIC3(not(y), z)); LOGIC(LOGIC2(x, C), LOGIC3(y, D))
  LOGIC(shl(x, S), y); add(xor(x, y), z); LOGIC(x, EXT(c)); LOGIC(x, C); LOGIC(x, -1); LOGIC(x, 0); LOGIC(LOGIC2(x, C), x)
`;

/** 24-bit multiplies, multiply-adds, and divisions that are narrow enough for a float. */
export const PRODUCT_IDIOMS = `
  mul(and(x, L), and(y, L)); mul(lshr|ashr(x, S), lshr|ashr(y, T)); mul(EXT(n), EXT2(m)); mul(EXT(n), C); mul(and(x, 16777215), C)
  mul(ashr(shl(x, 8), 8), ashr(shl(y, 8), 8)); ADDSUB(mul(EXT(n), EXT2(m)), x); add(mul(x, y), z); add(mul(x, C), D); mul(add(x, 1), y)
  add(mul(lshr|ashr(x, S), C), x); trunc(lshr|ashr(mul(EXT:w(x), EXT:w(y)), X)); trunc(lshr|ashr(mul(EXT:w(x), C), S)); add(shl(x, S), y)
  trunc(lshr|ashr(mul(EXT:w(lshr|ashr(x, 8)), EXT:w(lshr|ashr(y, 8))), X)); shl(add(x, y), S); shl(OFFSET(x, C), S); result(CHECKED(x, C))
  select(overflow(CHECKED(x, P)), C, result(CHECKED(x, P))); select(overflow(CHECKED(x, y)), z, result(CHECKED(x, y)))
`;

export const DIVISION_IDIOMS = `
  DIVREM(and(x, L), and(y, L)); DIVREM(lshr|ashr(x, S), lshr|ashr(y, S)); DIVREM(lshr|ashr(x, 8), lshr|ashr(y, S)); DIVREM(EXT(n), EXT2(m))
  DIVREM(and(x, 16777215), and(y, L)); DIVREM(lshr|ashr(x, 9), lshr|ashr(y, 9)); DIVREM(C, and(x, L)); DIVREM(C, EXT(n)); DIVREM(EXT(n), y)
  DIVREM(x, C); DIVREM(x, P); DIVREM(x, shl(P, y)); DIVREM(EXT(n), C); DIVREM(lshr|ashr(x, S), C); DIVREM(x, select(c, C, D))
  DIVREM(C, select(c, D, E)); DIVREM(or(x, H), or(y, H)); select(EQUAL(REMAINDER(x, C), 0), y, z); select(EQUAL(REMAINDER(x, C), K), y, z)
`;

/** Carries, medians, saturation and selects. */
export const CARRY_IDIOMS = `
  ADDSUB(x, EXT(COMPARE(y, z))); ADDSUB(ADDSUB2(x, y), EXT(COMPARE(y, z))); ADDSUB(ADDSUB2(x, EXT(COMPARE(x, C))), y); add(add(x, y), z)
  ADDSUB(z, EXT(overflow(CHECKED(x, y)))); ADDSUB(result(CHECKED(x, y)), EXT(overflow(CHECKED(x, y)))); select(ORDER(ADDSUB(x, y), x), z, ADDSUB(x, y))
  select(EQUAL(add(x, 1), 0), y, add(x, 1)); ADDSUB(ADDSUB2(x, EXT(COMPARE(y, z))), EXT2(COMPARE2(x, z))); sub(EXT(COMPARE(x, y)), z)
  MINMAX(MINMAX2(x, C), D); MINMAX(MINMAX2(x, y), z); MINMAX(MINMAX2(x, y), MINMAX2(MINMAX(x, y), z)); trunc(MINMAX(MINMAX2(w, C), D))
  trunc(smin(smax(w, neg(shl(1, sub(X, 1)))), sub(shl(1, sub(X, 1)), 1))); SAT(x, y); SAT(x, C); SAT(EXT(n), EXT2(m)); abs(x); abs(sub(x, y))
  add(sub(MINMAX(x, y), MINMAX2(x, y)), z); select(ORDER(x, y), sub(x, y), sub(y, x)); abs(sub(EXT(n), EXT(m))); THREEWAY(x, y)
  select(COMPARE(x, C), C, y); select(COMPARE(x, C), x, D); select(COMPARE(EXT(c), C), x, y); select(COMPARE(select(c, C, D), C), x, y)
  select(EQUAL(and(x, P), 0), y, z); select(COMPARE(and(x, P), P), y, z); select(JOIN(COMPARE(x, C), COMPARE2(y, D)), x, z)
  BINARY(select(c, C, D), E); BINARY(E, select(c, C, D)); lshr|ashr(add(add(EXT(n), EXT(m)), 1), 1); select(COMPARE(BINARY(x, y), 0), z, BINARY(x, y))
`;

/** 64-bit operations, which are split into halves that may then be constant. */
export const PAIR_IDIOMS = `
  LOGIC(x, H); LOGIC(x, L); LOGIC(x, shl(C, 32)); LOGIC(x, or(shl(-1, 32), C)); LOGIC(x, LOGIC2(EXT(n), H)); LOGIC(x, or(zext(n), shl(C, 32)))
  ADDSUB(x, shl(C, 32)); ADDSUB(x, EXT(n)); ADDSUB(x, shl(y, 32)); ADDSUB(x, C); mul(x, EXT(n)); mul(x, C); add(mul(lshr(x, 32), C), x)
  SHIFT(x, or(y, 32)); SHIFT(x, 32); SHIFT(x, add(32, K)); SHIFT(C, y); SHIFT(LOGIC(x, C), S); LOGIC(SHIFT(x, S), C); or(shl(EXT(n), 32), zext(m))
  select(COMPARE(x, C), y, z); select(COMPARE(x, shl(C, 32)), y, D); select(COMPARE(and(x, H), C), y, z); select(COMPARE(EXT(n), C), x, y)
  select(c, C, D); MINMAX(x, C); add(shl(x, K), y); select(COMPARE(ADDSUB(x, y), x), z, C); select(COMPARE(or(x, L), or(y, L)), x, z)
`;

/** Source modifiers, clamps, medians, conversions and mixed precision. Every operation here has one right result. */
export const GPU_FLOAT_IDIOMS = `
  fadd|fsub|fmul(f, g); fadd|fsub|fmul(FSIGN(f), C); FSIGN(fadd|fsub|fmul(f, FSIGN2(g))); fma(FSIGN(f), g, C); fneg(fma(f, C, g)); fadd(fadd(f, f), g)
  fadd|fsub(fmul(f, g), h); fmul(f, select(c, C, D)); FMINMAX(f, g); FMINMAX(FMINMAX2(f, C), D); FMINMAX(FMINMAX2(fmul(f, g), 0), 1); FSIGN(FMINMAX(f, C))
  FMINMAX(FMINMAX2(f, g), h); FMINMAX(fadd(f, g), fneg(fadd(f, g))); select(FCOMPARE(f, g), f, g); select(FCOMPARE(f, C), f, C); select(c, FSIGN(f), C)
  FSIGN(select(FCOMPARE(f, C), FSIGN2(f), D)); select(c, FSIGN(f), FSIGN2(g)); copysign(f, g); copysign(C, RESIZE:f(e)); copysign(RESIZE:f(e), g); ROUND(FSIGN(f))
  RESIZE:f(FSIGN(e)); RESIZE:f(fadd|fmul(RESIZE:e(f), e)); RESIZE:f(fma(RESIZE:e(f), RESIZE:e(g), e)); fma(RESIZE:f(e), g, FSIGN(RESIZE:f(a))); ldexp(f, k)
  ITOF:f(x); ITOF:f(and(lshr(x, S), 255)); ITOF:f(EXT(n)); ITOF:f(lshr|ashr(x, 24)); ITOF:f(c); ITOF:f(w); FTOI(f); FTOI(ROUND(f)); FTOI(floor(fadd(f, 0.5)))
  fptosi.sat|fptoui.sat(f); bitcast(FSIGN(f)); bitcast:f(LOGIC(bitcast(f), MIN)); LOGIC(bitcast(select(c, f, g)), C); select(c, LOGIC(x, MIN), LOGIC2(y, MAX))
  FCOMPARE(fabs(f), INFINITY); FCOMPARE(FSIGN(f), C); is.fpclass(FSIGN(f)); JOIN(is.fpclass(f), FCOMPARE(f, f)); JOIN(FCOMPARE(f, C), FCOMPARE(g, C)); canonicalize(FSIGN(f))
`;
