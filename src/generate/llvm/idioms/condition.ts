// Idioms that give a boolean, in the notation of ../template.ts.

export const CONDITION_BASICS = `
  COMPARE(x, y); COMPARE(x, C); EQUAL(x, 0); SIGN(x); ORDER(x, C); EQUAL(and(x, C), D); EQUAL(and(x, P), 0); ult(add(x, C), D)
  ANDOR(c, d); xor(c, d); not(c); trunc:c(x); select(c, d, b); freeze(c)
`;

export const COMPARISON_IDIOMS = `
  COMPARE(BINARY(x, C), D); COMPARE(BINARY(C, x), D); COMPARE(BINARY(x, y), C); COMPARE(BINARY(x, y), 0); SIGN(BINARY(x, y))
  COMPARE(BINARY(x, y), x); COMPARE(BINARY(x, y), y); COMPARE(BINARY(x, C), x); COMPARE(BINARY(x, C), y); COMPARE(BINARY(C, x), x)
  COMPARE(BINARY(x, y), BINARY(x, z)); COMPARE(BINARY(x, z), BINARY(y, z)); COMPARE(BINARY(x, C), BINARY(y, C)); SIGN(BINARY(x, C))
  COMPARE(BINARY(x, C), BINARY(y, D)); COMPARE(BINARY(x, C), BINARY2(x, D)); COMPARE(BINARY(x, y), BINARY2(x, y)); COMPARE(SHIFT(x, S), C)
  COMPARE(BINARY(BINARY2(x, C), D), E); COMPARE(and(SHIFT(x, S), C), D); COMPARE(and(SHIFT(C, x), y), 0); COMPARE(SHIFT(P, x), y)
  EQUAL(and(SHIFT(x, y), SHIFT2(z, S)), 0); COMPARE(SHIFT(SHIFT2(x, S), S), x); COMPARE(and(x, lshr(-1, y)), x); COMPARE(and(x, L), x)
  COMPARE(add(shl(1, y), -1), x); COMPARE(not(shl(-1, y)), x); COMPARE(and(x, H), C); COMPARE(and(x, add(x, -1)), 0); COMPARE(and(x, neg(x)), x)
  COMPARE(xor(x, add(x, -1)), x); COMPARE(xor(x, ashr(x, S)), P); SIGN(LOGIC(x, add(x, -1))); SIGN(LOGIC(x, neg(x))); COMPARE(neg(x), x)
  EQUAL(or(xor|sub(x, y), xor|sub(z, x)), 0); COMPARE(not(x), not(y)); COMPARE(not(x), y); COMPARE(neg(x), neg(y)); COMPARE(sub(x, y), sub(y, x))
  COMPARE(DIVIDE(mul(x, y), x), y); COMPARE(udiv(-1, x), y); COMPARE(REMAINDER(x, P), C); COMPARE(DIVIDE(x, C), D); COMPARE(mul(x, x), C)
  COMPARE(EXT(n), EXT2(m)); COMPARE(EXT(n), C); COMPARE(EXT(c), x); COMPARE(ADDSUB(EXT(c), EXT2(d)), C); COMPARE(BINARY(x, EXT(c)), x)
  COMPARE(trunc(w), C); COMPARE(trunc(w), trunc(v)); COMPARE(trunc(w), EXT(n)); COMPARE(trunc(SHIFT(w, S)), C); COMPARE(trunc(SHIFT(C, w)), D)
  COMPARE(and(trunc(w), C), D); COMPARE(EXT(trunc:n(x)), x); COMPARE(ARITH(EXT(n), EXT(m)), sub(shl(1, N), 1)); COMPARE(EXT(COMPARE2(x, C)), x)
  ugt(add(add(sext(n), sext(m)), shl(1, sub(N, 1))), sub(shl(1, N), 1)); trunc:c(BINARY(x, C)); trunc:c(SHIFT(C, x)); trunc:c(BINARY(x, y))
  COMPARE(UNARY(x), C); COMPARE(UNARY(x), S); COMPARE(UNARY(x), x); COMPARE(UNARY(x), UNARY(y)); COMPARE(trunc(UNARY(w)), S)
  COMPARE(INTRINSIC(x, y), x); COMPARE(INTRINSIC(x, y), z); COMPARE(INTRINSIC(x, C), D); COMPARE(INTRINSIC(x, y), 0); COMPARE(INTRINSIC(x, C), x)
  COMPARE(MINMAX(x, y), MINMAX2(x, z)); COMPARE(SAT(x, y), ADDSUB(x, y)); COMPARE(FUNNEL(x, x, y), C); COMPARE(FUNNEL(x, x, y), FUNNEL(z, z, S))
  COMPARE(THREEWAY(x, y), C); overflow(CHECKED(x, y)); overflow(CHECKED(x, C)); overflow(CHECKED(x, x)); overflow(CHECKED(ARITH(x, C), D))
  COMPARE(result(CHECKED(x, y)), x); overflow(CHECKED(EXT(n), EXT(m))); COMPARE(select(c, x, C), D); COMPARE(select(c, C, D), x)
  COMPARE(select(c, x, y), x); COMPARE(select(c, x, y), select(c, z, x)); COMPARE(select(COMPARE2(x, C), x, D), E); COMPARE(freeze(x), x)
  COMPARE(select(EQUAL(x, y), C, select(ORDER(x, y), D, E)), C); freeze(COMPARE(x, C)); freeze(COMPARE(BINARY(x, C), D))
`;

export const CONNECTIVE_IDIOMS = `
  JOIN(COMPARE(x, C), COMPARE2(x, D)); JOIN(COMPARE(x, y), COMPARE2(x, y)); JOIN(COMPARE(x, C), COMPARE(y, C)); JOIN(COMPARE(x, C), COMPARE2(y, x))
  JOIN(COMPARE(x, 0), COMPARE2(y, 0)); JOIN(SIGN(x), SIGN2(y)); JOIN(SIGN(x), ORDER(x, y)); JOIN(ORDER(x, y), SIGN(x)); JOIN(SIGN(x), ORDER(x, and(y, L)))
  JOIN(COMPARE(ADDSUB(x, C), D), COMPARE2(x, E)); JOIN(COMPARE(x, E), COMPARE2(BINARY(x, C), D)); JOIN(EQUAL(x, 0), COMPARE(BINARY(x, y), z))
  JOIN(EQUAL(x, C), ORDER(y, ADDSUB(x, C))); JOIN(EQUAL(ADDSUB(x, y), 0), ORDER(x, y)); JOIN(EQUAL(add(x, y), 0), ORDER(add(x, y), x))
  JOIN(EQUAL(and(x, C), D), EQUAL2(and(x, E), 0)); JOIN(EQUAL(and(x, y), 0), EQUAL(and(x, z), 0)); JOIN(EQUAL(and(x, y), y), EQUAL(and(x, z), z))
  JOIN(EQUAL(and(x, P), 0), EQUAL2(and(x, Q), 0)); JOIN(EQUAL(and(x, shl(1, y)), 0), EQUAL(and(x, shl(1, z)), 0)); JOIN(EQUAL(and(x, C), 0), COMPARE(x, D))
  JOIN(EQUAL(and(x, y), x), EQUAL(and(x, z), x)); JOIN(trunc:c(x), EQUAL(and(x, C), D)); JOIN(SIGN(trunc:n(x)), ult(add(x, P), shl(P, 1)))
  JOIN(EQUAL(x, 0), COMPARE(ctpop(x), K)); JOIN(COMPARE(ctpop(x), K), EQUAL(x, 0)); JOIN(EQUAL(x, 0), EQUAL2(and(x, add(x, -1)), 0))
  JOIN(EQUAL(x, 0), overflow(CHECKED(x, y))); JOIN(overflow(CHECKED(x, y)), COMPARE(result(CHECKED(x, y)), C)); JOIN(EQUAL(x, C), COMPARE(UNARY(x), D))
  JOIN(EQUAL(trunc:n(x), trunc:n(y)), EQUAL(trunc:n(lshr(x, N)), trunc:n(lshr(y, N)))); JOIN(EQUAL(trunc:n(x), C), EQUAL(and(x, H), D))
  JOIN(EQUAL(x, 0), EQUAL(x, shl(1, y))); JOIN(EQUAL(x, y), COMPARE(x, z)); JOIN(JOIN(COMPARE(x, C), c), COMPARE2(x, D))
  JOIN(COMPARE(x, C), JOIN2(c, COMPARE2(x, D))); JOIN(JOIN2(COMPARE(x, y), c), COMPARE2(x, y)); not(JOIN(COMPARE(x, y), c))
  JOIN(JOIN2(c, d), JOIN3(c, b)); JOIN(JOIN2(c, d), JOIN2(b, d)); JOIN(JOIN2(c, d), JOIN2(not(c), b)); JOIN(JOIN2(c, d), c); JOIN(JOIN2(c, d), d)
  JOIN(c, JOIN2(d, c)); JOIN(c, JOIN2(not(c), d)); JOIN(not(c), not(d)); JOIN(JOIN2(c, not(d)), JOIN3(not(c), d)); JOIN(not(JOIN2(c, d)), JOIN3(c, d))
  JOIN(c, select(c, d, b)); JOIN(select(c, d, b), c); select(c, JOIN(d, b), d); select(JOIN(c, d), d, b); select(c, not(d), d); select(c, d, not(c))
  select(COMPARE(x, C), COMPARE2(y, D), COMPARE3(y, D)); select(c, COMPARE(x, y), COMPARE(x, z)); select(COMPARE(x, y), COMPARE2(x, z), COMPARE2(y, z))
`;
