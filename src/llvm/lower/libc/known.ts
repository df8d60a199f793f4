// The C library functions that LLVM may fold or rewrite, or whose effects it knows by their name alone.
import { intrinsicNamed } from '../../catalogue/index.ts';

const words = (text: string): string[] => text.trim().split(/\s+/);

/** Each also has a form for float and one for long double. */
const MATHS = `
  acos acosh asin asinh atan atan2 atanh cabs cbrt ceil copysign cos cosh erf exp exp10 exp2 expm1 fabs fdim floor fmax fmin
  fmaximum_num fminimum_num fmod hypot ilogb ldexp log log10 log1p log2 logb nearbyint nextafter nexttoward pow remainder rint
  round roundeven scalbln scalbn sin sinh sqrt tan tanh tgamma trunc sinpi cospi`;

const OTHER_PURE = `
  abs labs llabs ffs ffsl ffsll fls flsl flsll isascii isdigit toascii htonl htons ntohl ntohs nvvm_reflect
  sincospi_stret sincospif_stret`;

/** After a colon stands the argument through which the function writes; with a `+`, the later ones too. */
const IMPURE = `
  frexp:1 frexpf:1 frexpl:1 modf:1 modff:1 modfl:1 remquo:2 remquof:2 remquol:2 sincos:1+ sincosf:1+ sincosl:1+ nan nanf nanl
  atof atoi atol atoll strtod:1 strtof:1 strtol:1 strtold:1 strtoll:1 strtoul:1 strtoull:1
  bcmp bcopy:1 bzero:0 memccpy:0 memchr memcmp memcpy:0 memmove:0 mempcpy:0 memrchr memset:0
  memset_pattern4:0 memset_pattern8:0 memset_pattern16:0 stpcpy:0 stpncpy:0 strcasecmp strcat:0 strchr strcmp strcoll strcpy:0
  strcspn strdup strlcat:0 strlcpy:0 strlen strncasecmp strncat:0 strncmp strncpy:0 strndup strnlen strpbrk strrchr strspn
  strstr strtok strtok_r:2 strxfrm:0 wcslen
  printf fprintf sprintf:0 snprintf:0 vprintf vfprintf vsprintf:0 vsnprintf:0 iprintf fiprintf siprintf:0
  small_printf small_fprintf small_sprintf:0 scanf:1+ fscanf:2+ sscanf:2+ vscanf vfscanf vsscanf
  puts putc putchar fputs fputc fwrite getc getchar gets:0 fgetc fgets:0 fread:0 ungetc perror
  clearerr fclose fdopen feof ferror fflush fgetpos:1 fileno flockfile fopen fseek fseeko fsetpos ftell ftello ftrylockfile
  funlockfile pclose popen remove rename rewind setbuf setvbuf tmpfile
  access chmod chown closedir ctermid:0 fstat:1 fstatvfs:1 getenv getitimer:1 getlogin_r:0 getpwnam gettimeofday:0+ lchown
  lstat:1 mkdir mktime:0 open opendir pread:1 pwrite read:1 readlink:1 realpath:1 rmdir setitimer:2 stat:1 statvfs:1 system
  times:0 uname:0 unlink unsetenv utime utimes write qsort:0 atexit cxa_atexit
  aligned_alloc memalign posix_memalign:0 valloc pvalloc reallocf reallocarray vec_malloc vec_calloc vec_realloc vec_free
  kmpc_alloc_shared kmpc_free_shared kmpc_fork_call:3+ omp_get_partition_place_nums:0`;

/** The queries of the OpenMP runtime that LLVM merges and hoists. */
const OPENMP_QUERIES = `
  kmpc_global_thread_num omp_get_num_threads omp_in_parallel omp_get_cancellation omp_get_thread_limit
  omp_get_supported_active_levels omp_get_level omp_get_ancestor_thread_num omp_get_team_size omp_get_active_level omp_in_final
  omp_get_proc_bind omp_get_num_places omp_get_num_procs omp_get_place_num omp_get_partition_num_places`;

/** Variants of a function, such as those that `_FORTIFY_SOURCE` calls. */
const DECORATION = /^(?:__isoc99_|_IO_|__)|(?:_chk|_finite|_unlocked|(?<=open|stat|vfs|seeko|tello|tmpfile)64)$/g;

/** The forms of `operator new` and `operator delete`, in both manglings. */
const OPERATOR =
  /^(?:_Z(?:n[wa][jm]|d[la]Pv[jm]?)(?:St11align_val_t)?(?:RKSt9nothrow_t)?(?:12__hot_cold_t)?$|\?\?(?:[23]|_[UV])@YA|__size_returning_new)/;

const OPENCL_ONLY = 'acospi asinpi atanpi divide erfc fma mad pown powr recip rootn rsqrt sincos tanpi';

/** The plain name of a mangled OpenCL maths function, which LLVM's AMDGPU passes rewrite as it does libm. */
export function openClBuiltin(name: string): string | undefined {
  const [, length, rest] = /^_Z(\d+)(.*)$/.exec(name) ?? [];
  if (!length || !/^(Dv\d+_)?(f|d|Dh)/.test(rest.slice(Number(length)))) return undefined;
  const plain = rest.slice(0, Number(length));
  return [...words(MATHS), ...words(OPENCL_ONLY)].includes(plain.replace(/^(native|half)_/, '')) ? plain : undefined;
}

export interface LibraryTraits {
  /** It depends on its arguments alone, and changes nothing but `errno`. */
  readonly pure: boolean;
  writesThrough(argument: number): boolean;
}

const PURE: LibraryTraits = { pure: true, writesThrough: () => false };

function impure(written = ''): LibraryTraits {
  const first = parseInt(written);
  return { pure: false, writesThrough: (argument) => argument === first || (written.endsWith('+') && argument > first) };
}

let known: Map<string, LibraryTraits> | undefined;

export function libraryTraits(name: string): LibraryTraits | undefined {
  known ??= new Map([
    ...[...words(MATHS).flatMap((base) => [base, `${base}f`, `${base}l`]), ...words(OTHER_PURE), ...words(OPENMP_QUERIES)].map(
      (each) => [each, PURE] as const,
    ),
    ...words(IMPURE)
      .map((entry) => entry.split(':'))
      .map(([each, written]) => [each, impure(written)] as const),
  ]);
  const builtin = openClBuiltin(name);
  if (builtin) return builtin === 'sincos' ? impure('1') : PURE;
  if (OPERATOR.test(name) || intrinsicNamed(name)?.effect === 'opaque texture write') return impure();
  return known.get(name.replace(DECORATION, ''));
}
