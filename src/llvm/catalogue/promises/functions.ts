// Attributes of functions and calls, calling conventions, and the attributes that say how a value is passed.
import { type Conduct, noMeaning, notModelled, type PromiseTable, rule } from './row.ts';

const makesNoCalls = ({ calls }: Conduct): boolean => !calls;
const runsStraightThrough = ({ calls, loops }: Conduct): boolean => !calls && !loops;

export const FUNCTION_PROMISES: PromiseTable = {
  function: {
    'noreturn nounwind': rule('To do so is undefined behaviour.', { stopsProof: 'if added', unless: makesNoCalls }),
    'memory readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly': rule(
      'Limits the memory that is accessed.',
      { stopsProof: 'if added', unless: makesNoCalls },
    ),
    'willreturn mustprogress nofree nosync norecurse nocallback': notModelled('Not followed.', {
      stopsProof: 'if added',
      unless: runsStraightThrough,
    }),
    'speculatable nocreateundeforpoison nodivergencesource allockind allocsize "alloc-family" vscale_range builtin': notModelled(
      'Not followed.',
      { stopsProof: 'if added' },
    ),
    'null_pointer_is_valid nobuiltin "no-builtins" "no-builtin-* convergent noduplicate returns_twice': notModelled(
      'Not followed.',
      { stopsProof: 'if changed' },
    ),
    'naked presplitcoroutine coro_only_destroy_when_complete coro_elide_safe preallocated': notModelled(
      'The body is not an ordinary function.',
    ),
    'cold hot flatten noipa noinline alwaysinline inlinehint minsize optsize optnone optdebug optforfuzzing nomerge nooutline':
      noMeaning('It guides optimisation.'),
    ['sanitize_* nosanitize_* disable_sanitizer_instrumentation noprofile skipprofile ssp sspreq sspstrong safestack ' +
    'shadowcallstack speculative_load_hardening nocf_check "profile-sample-accurate" "use-sample-profile"']:
      noMeaning('It guides instrumentation.'),
    ['alignstack uwtable noredzone noimplicitfloat nonlazybind jumptable fn_ret_thunk_extern hybrid_patchable ' +
    '"no-jump-tables" "no-inline-line-tables" "loader-replaceable" "marked_for_windows_hot_patching" ' +
    '"allow_direct_access_in_hot_patch_function" "target-cpu" "target-features" "tune-cpu" "frame-pointer" ' +
    '"min-legal-vector-width" "prefer-vector-width" "stack-protector-buffer-size" "probe-stack" "stack-probe-size" ' +
    '"disable-tail-calls" "amdgpu-waves-per-eu"']: noMeaning('It guides the code generator.'),
    '"amdgpu-* "nvvm.* "uniform-work-group-size"': notModelled('It describes the launch of a kernel.', {
      stopsProof: 'if added',
    }),
  },
  value: {
    'zeroext signext noext inreg nest alignstack swiftself swiftasync': notModelled('It says how the value is passed.', {
      stopsProof: 'if changed',
    }),
    'allocalign allocptr': notModelled('Not followed.', { stopsProof: 'if added' }),
    'inalloca preallocated swifterror': notModelled('The argument lies in memory of a special kind.'),
  },
  marker: { 'inalloca swifterror': notModelled('Memory of a special kind.') },
  loop: {
    'llvm.loop.mustprogress': notModelled('Not followed.', { stopsProof: 'in the target', unless: ({ loops }) => !loops }),
  },
  bundle: { convergencectrl: notModelled('Says which threads run a call together.') },
  convention: { '*': notModelled('Caller and callee must agree.', { stopsProof: 'if changed' }) },
};
