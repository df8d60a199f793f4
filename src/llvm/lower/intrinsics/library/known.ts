// The C library functions that LLVM may fold or rewrite. Calling one is no unknown event that a pass must keep.
import { isTextureWrite } from '../opaque.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Each also has a form for float and one for long double. */
const MATHS = `
  acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf exp exp10 exp2 expm1 fabs fdim floor fmax fmin
  fmaximum_num fminimum_num fmod hypot ilogb ldexp log log10 log1p log2 logb nearbyint nextafter nexttoward pow remainder rint
  round roundeven scalbln scalbn sin sinh sqrt tan tanh tgamma trunc __sinpi __cospi`;

const OTHER_PURE = `
  abs labs llabs ffs ffsl ffsll fls flsl flsll isascii isdigit toascii htonl htons ntohl ntohs __nvvm_reflect
  __sincospi_stret __sincospif_stret`;

const WITH_MEMORY = `
  frexp frexpf frexpl modf modff modfl remquo remquof remquol sincos sincosf sincosl nan nanf nanl
  atof atoi atol atoll strtod strtof strtol strtold strtoll strtoul strtoull
  bcmp bcopy bzero memccpy memchr memcmp memcpy memmove mempcpy memrchr memset memset_pattern4 memset_pattern8 memset_pattern16
  stpcpy stpncpy strcat strchr strcmp strcpy strcspn strdup strlcat strlcpy strlen strncat strncmp strncpy strndup strnlen
  strpbrk strrchr strspn strstr wcslen __strdup __strndup
  printf fprintf sprintf snprintf vsprintf vsnprintf iprintf fiprintf siprintf __small_printf __small_fprintf __small_sprintf
  puts putchar fputs fputc fwrite fputs_unlocked fputc_unlocked fwrite_unlocked putchar_unlocked
  aligned_alloc memalign posix_memalign valloc pvalloc reallocf reallocarray vec_malloc vec_calloc vec_realloc vec_free
  __kmpc_alloc_shared __kmpc_free_shared __cxa_atexit atexit`;

/** `_FORTIFY_SOURCE` calls these, and LLVM drops the check where it can. */
const CHECKED = `
  memccpy memcpy memmove mempcpy memset snprintf sprintf stpcpy stpncpy strcat strcpy strlcat strlcpy strlen strncat strncpy
  vsnprintf vsprintf`;

let purity: Map<string, boolean> | undefined;

/** A pure one depends on its arguments alone, and changes nothing but `errno`. */
export function libraryTraits(name: string): { readonly pure: boolean } | undefined {
  if (!purity) {
    const maths = words(MATHS).flatMap((base) => [base, `${base}f`, `${base}l`]);
    const pure = [...maths, ...maths.map((each) => `__${each}_finite`), ...words(OTHER_PURE)];
    const impure = [...words(WITH_MEMORY), ...words(CHECKED).map((each) => `__${each}_chk`)];
    purity = new Map([...pure.map((each) => [each, true] as const), ...impure.map((each) => [each, false] as const)]);
  }
  const pure = isTextureWrite(name) ? false : purity.get(name);
  return pure === undefined ? undefined : { pure };
}
