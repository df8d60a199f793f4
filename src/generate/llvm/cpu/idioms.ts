// What the combines and patterns of x86, AArch64 and RISC-V look for, in the notation of ../template.ts. They share much with
// those of AMDGPU, whose tables the themes use too.

/** BT, BEXTR, BZHI, BLSI and their kin; UBFX, BFI and EXTR; and the single-bit and `.uw` instructions of Zba and Zbs. */
export const BIT_IDIOMS = `
  LOGIC(x, shl(1, y)); and(x, not(shl(1, y))); and(lshr|ashr(x, y), 1); EXT(EQUAL(and(x, shl(1, y)), 0)); and(not(lshr(x, y)), 1)
  EXT(EQUAL(and(lshr(x, and(y, TOP)), 1), 0)); LOGIC(x, shl(1, and(y, L))); LOGIC(x, zext(shl(1, n))); and(x, FUNNEL(-2, -2, y))
  LOGIC(x, neg(x)); LOGIC(x, add(x, -1)); LOGIC(not(x), add(x, 1)); LOGIC(LOGIC2(x, y), add(x, -1)); and(x, and(neg(x), y))
  or(and(x, C), shl(and(y, L), S)); or(and(x, H), lshr(y, S)); or(and(x, not(shl(L, S))), and(shl(y, S), shl(L, S))); or(and(x, L), shl(y, S))
  or(and(x, C), D); or(shl(EXT(n), S), and(x, L)); or(lshr(x, S), shl(y, T)); or(and(lshr(x, S), L), and(y, H)); shl(and(lshr(x, S), C), T)
  SHIFT(SHIFT2(SHIFT3(x, S), T), K); SHIFT(and(SHIFT2(x, S), C), T); and(SHIFT(x, S), shl(L, T)); SHIFT(and(x, shl(L, T)), S)
  EXT(SHIFT(trunc:n(x), S)); EXT(and(SHIFT(n, S), C)); SHIFT(EXT(trunc:n(SHIFT2(x, S))), T); and(EXT(SHIFT(n, S)), C); trunc(and(SHIFT(w, S), C))
  ADDSUB(shl(EXT(n), K), x); ADDSUB(x, SHIFT(y, S)); add(and(SHIFT(x, S), shl(L, K)), y); add(shl(and(x, L), K), y); ashr(ADDSUB(shl(x, S), C), S)
  ashr(sub(C, shl(x, S)), T); ashr(shl(ADDSUB(x, y), S), T); COUNT(SHIFT(EXT(n), S)); COUNT(or(x, P)); COUNT(not(x)); xor|sub(TOP, ctlz(x))
  and(COUNT(x), TOP); select(EQUAL(x, 0), 0, COUNT(x)); add(ctlz(xor(x, ashr(x, TOP))), -1); EXT(COMPARE(ctpop(x), K)); and(ctpop(EXT(n)), 1)
`;

/** BSWAP, MOVBE, REV16, REV8, ORC.B, rotates and double shifts, whole or in pieces. */
export const SWAP_IDIOMS = `
  or(shl(x, 8), lshr(x, 8)); or(and(shl(x, 8), 65280), and(lshr(x, 8), 255)); or(shl(and(x, 255), 8), lshr(and(x, C), 8))
  SHIFT(shl(or(shl(x, 8), lshr(x, 8)), 16), 16); EXT(trunc:n(or(shl(x, 8), lshr(x, 8)))); and(or(shl(x, 8), lshr(x, 8)), L)
  or(and(shl(x, 8), -16711936), and(lshr(x, 8), 16711935)); or(and(shl(x, 8), C), and(lshr(x, 8), D)); or(or(shl(x, 24), lshr(x, 24)), and(SHIFT(x, 8), C))
  SHIFT(REVERSE(x), S); SHIFT(bswap(x), 16); SHIFT(bswap(EXT(n)), N); REVERSE(SHIFT(x, S)); REVERSE(SHIFT(x, 8)); REVERSE(SHIFT(REVERSE(x), y))
  FUNNEL(bswap(x), bswap(x), 16); trunc(REVERSE(w)); EXT(REVERSE(n)); REVERSE(REVERSE2(x)); LOGIC(REVERSE(x), C); REVERSE(LOGIC(x, REVERSE(y)))
  sub(shl(and(x, C), 8), and(x, C)); or|add|xor(shl(x, y), lshr(x, sub(W, y))); or(shl(x, and(y, L)), lshr(x, and(neg(y), L)))
  or(shl(x, S), lshr(y, sub(W, S))); or(and(shl(x, S), C), lshr(x, sub(W, S))); or(shl(mul(x, K), S), lshr(mul(x, C), T)); or(add(x, x), lshr(x, TOP))
  or(shl(x, z), lshr(lshr(y, 1), xor(z, TOP))); or(or(shl(x, S), z), lshr(y, sub(W, S))); FUNNEL(x, x, ADDSUB(C, y)); FUNNEL(x, y, EXT(n))
  FUNNEL(FUNNEL2(x, x, C), FUNNEL2(x, x, C), D); FUNNEL(x, 0, y); FUNNEL(0, x, C); FUNNEL(x, y, C); or(FUNNEL(x, y, z), SHIFT(x, z)); EXT(FUNNEL(n, m, C))
  EXT(EQUAL(FUNNEL(x, x, y), 0)); EXT(EQUAL(FUNNEL(or(x, y), x, S), 0)); EXT(EQUAL(and(x, L), lshr(x, S))); trunc(FUNNEL(w, w, S))
`;

/** What reuses the flags of an earlier instruction, and what chains comparisons: ADC, SBB, CCMP, CSINC, CSNEG, CMN and TST. */
export const FLAG_IDIOMS = `
  select(COMPARE(ADDSUB(x, y), 0), z, ADDSUB(x, y)); select(COMPARE(LOGIC(x, y), 0), z, LOGIC(x, y)); select(COMPARE(x, y), sub(x, y), z)
  select(COMPARE(x, C), ADDSUB(x, C), y); select(COMPARE(ADDSUB(x, C), D), y, z); select(COMPARE(SHIFT(x, S), 0), SHIFT(x, S), y)
  select(COMPARE(x, neg(y)), z, x); select(COMPARE(neg(x), y), C, z); select(COMPARE(UNARY(x), 0), UNARY(x), y); select(SIGN(BINARY(x, y)), z, y)
  select(COMPARE(and(x, C), D), y, z); select(COMPARE(and(x, y), y), z, x); select(COMPARE(and(ADDSUB(x, C), L), D), y, z); select(COMPARE(EXT(n), EXT2(m)), x, y)
  select(JOIN(COMPARE(x, y), COMPARE2(y, z)), x, z); select(JOIN(JOIN2(COMPARE(x, C), COMPARE2(y, neg(z))), COMPARE3(z, K)), x, y)
  select(JOIN(COMPARE(x, C), COMPARE(x, D)), y, z); select(JOIN(COMPARE(x, z), COMPARE(y, z)), y, C); select(JOIN(COMPARE(x, 0), COMPARE2(y, -1)), x, z)
  select(JOIN(FCOMPARE(f, g), COMPARE(x, y)), x, z); select(FCOMPARE(f, g), x, C); select(JOIN(FCOMPARE(f, g), FCOMPARE2(g, h)), C, x); EXT(FCOMPARE(f, C))
  select(c, add(x, 1), y); select(c, not(x), y); select(c, neg(x), x); select(c, C, add(C, 1)); select(c, C, not(C)); select(c, add(C, P), C); select(c, -1, x)
  select(COMPARE(x, C), select(COMPARE2(x, D), y, z), y); select(COMPARE(x, y), select(COMPARE2(x, y), C, z), D); select(COMPARE(x, K), K, BINARY(y, z))
  select(EQUAL(and(x, 1), 0), y, BINARY(y, z)); select(COMPARE(x, 0), -1, y); select(COMPARE(select(COMPARE2(x, y), C, D), E), x, z)
  ADDSUB(x, EXT(COMPARE(y, C))); ADDSUB(C, EXT(COMPARE(x, y))); LOGIC(EXT(COMPARE(x, y)), EXT2(COMPARE2(y, z))); ADDSUB(x, and(lshr(y, z), 1))
  ADDSUB(ADDSUB2(x, y), EXT(overflow(CHECKED(z, x)))); EXT(JOIN(overflow(CHECKED(x, y)), overflow(CHECKED(result(CHECKED(x, y)), zext(c)))))
  ADDSUB(EXT(ORDER(add(x, y), x)), EXT(ORDER(add(add(x, y), z), z))); EXT(overflow(CHECKED(EXT(n), C))); EXT(overflow(CHECKED(not(x), 1))); result(CHECKED(x, EXT(c)))
  trunc(lshr(ADDSUB(ADDSUB2(EXT:w(x), EXT:w(y)), zext:w(c)), X)); add(or(shl(x, S), 1), y); add(xor(x, MIN), y); THREEWAY(x, C); THREEWAY(n, m)
`;

/** Widening and narrowing arithmetic: PMADDWD, PMULH, PAVG, PSADBW and PACK; UHADD, UABD, SQXTN and RSHRN; VWADD and VNCLIP. */
export const WIDENING_IDIOMS = `
  ARITH(EXT(n), EXT2(m)); ARITH(EXT(n), x); ADDSUB(mul(EXT(n), EXT2(m)), x); mul(EXT(n), C); mul(and(x, L), lshr|ashr(y, S)); shl(EXT(n), S); shl(EXT(n), EXT2(m))
  trunc(lshr|ashr(mul(EXT:w(x), EXT2:w(y)), X)); trunc(lshr|ashr(mul(EXT:w(x), C), S)); lshr|ashr(mul(EXT(n), EXT(m)), S); trunc(ashr(mul(sext:w(x), sext:w(y)), sub(X, 1)))
  trunc(lshr|ashr(add(EXT:w(x), EXT:w(y)), 1)); trunc(lshr|ashr(add(add(EXT:w(x), EXT:w(y)), 1), 1)); lshr|ashr(add(add(EXT(n), C), EXT2(m)), 1)
  add(and(x, y), lshr|ashr(xor(x, y), 1)); sub(or(x, y), lshr|ashr(xor(x, y), 1)); lshr|ashr(ADDSUB(x, y), 1); lshr|ashr(sub(x, not(y)), 1)
  trunc(lshr|ashr(add(w, shl(1, sub(S, 1))), S)); lshr|ashr(add(x, shl(1, sub(S, 1))), S); add(lshr|ashr(x, S), y); trunc(lshr|ashr(ADDSUB(w, v), X))
  abs(sub(EXT(n), EXT2(m))); trunc(abs(sub(EXT:w(x), EXT:w(y)))); add(abs(sub(EXT(n), EXT(m))), x); sub(MINMAX(x, y), MINMAX2(x, y)); abs(ADDSUB(x, C))
  select(ORDER(x, y), sub(x, y), sub(y, x)); neg(abs(sub(x, y))); EXT(abs(sub(n, m))); sub(MINMAX(x, y), y); select(ORDER(x, C), add(x, neg(C)), 0)
  trunc(MINMAX(MINMAX2(w, 0), sub(shl(1, X), 1))); trunc(MINMAX(w, sub(shl(1, X), 1))); trunc(MINMAX(MINMAX2(w, neg(shl(1, sub(X, 1)))), sub(shl(1, sub(X, 1)), 1)))
  trunc(MINMAX(MINMAX2(w, C), sub(shl(1, X), 1))); trunc(MINMAX(ADDSUB(EXT:w(x), EXT:w(y)), L)); trunc(SAT(EXT:w(x), w)); trunc(sub(umax(zext:w(x), w), w))
  SAT(x, y); SAT(x, C); SAT(EXT(n), EXT2(m)); ushl.sat|sshl.sat(x, y); trunc(SHIFT(w, S)); trunc(SHIFT(EXT:w(x), EXT2:w(y))); SHIFT(x, umin(y, TOP))
  select(ORDER(y, W), SHIFT(x, y), 0); LOGIC(EXT(COMPARE(x, y)), z); and(sext(COMPARE(n, m)), C); mul(and(lshr(x, S), C), L); EXT(LOGIC(trunc:n(x), trunc:n(y)))
`;

/** Conversions in both directions and at each width, the sign tricks on floats, and the minimum and maximum of each processor. */
export const CONVERSION_IDIOMS = `
  ITOF:f(x); ITOF:f(n); ITOF:f(w); ITOF:f(c); ITOF:f(EXT(n)); ITOF:f(and(x, L)); ITOF:f(SHIFT(x, S)); ITOF:f(trunc(w)); ITOF:f(and(sext(c), C)); ITOF:f(FTOI(f))
  FTOI(f); FTOI(e); FTOI(ROUND(f)); FTOI(fmul(f, C)); FTOI(ITOF:f(n)); EXT(FTOI:n(f)); trunc(FTOI:w(f)); MINMAX(MINMAX2(FTOI(f), C), D); FTOI(FMINMAX(FMINMAX2(f, C), D))
  fptosi.sat|fptoui.sat(f); fptosi.sat|fptoui.sat(e); fptosi.sat|fptoui.sat(ROUND(f)); fptosi.sat|fptoui.sat(fmul(f, C)); fmul|fdiv(ITOF:f(x), C)
  trunc(smin(smax(fptosi:w(f), neg(shl(1, sub(X, 1)))), sub(shl(1, sub(X, 1)), 1))); trunc(umin(FTOI:w(f), sub(shl(1, X), 1))); RESIZE:f(ITOF:e(x))
  fmul|fdiv(C, ITOF:f(shl(P, x))); RESIZE:f(e); RESIZE:f(RESIZE:e(f)); RESIZE:f(FARITH(RESIZE:e(f), RESIZE:e(g))); FARITH(RESIZE:f(e), RESIZE:f(a))
  copysign(f, RESIZE:f(e)); copysign(C, f); copysign(f, FSIGN(g)); FSIGN(FARITH(FSIGN2(f), g)); FARITH(f, C); fsub(C, f); sqrt(FSIGN(f)); ROUND(f); ROUND(FSIGN(f))
  bitcast:f(LOGIC(bitcast(f), C)); bitcast:f(LOGIC(x, MIN)); LOGIC(bitcast(f), bitcast(g)); SHIFT(bitcast(FSIGN(f)), TOP); EXT(SIGN(bitcast(f))); bitcast(select(c, f, C))
  select(FCOMPARE(f, g), f, g); select(FCOMPARE(f, g), g, f); select(FCOMPARE(f, C), f, C); select(FCOMPARE(f, 0), FSIGN(f), f); select(FCOMPARE(f, g), h, C)
  select(COMPARE(x, y), f, g); FMINMAX(f, g); FMINMAX(f, C); FMINMAX(FSIGN(f), FMINMAX2(g, C)); FCOMPARE(f, g); FCOMPARE(FSIGN(f), C); FCOMPARE(ITOF:f(x), C)
  FCOMPARE(RESIZE:f(e), C); JOIN(FCOMPARE(f, C), FCOMPARE2(g, C)); JOIN(FCOMPARE(f, g), FCOMPARE2(f, g)); is.fpclass(f); is.fpclass(FSIGN(f)); is.fpclass(ITOF:f(x))
`;
