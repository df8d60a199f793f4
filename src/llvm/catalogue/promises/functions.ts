// Attributes of functions and calls, calling conventions, and the attributes that say how a value is passed.
import { type Conduct, noMeaning, notModelled, type PromiseTable, rule } from './row.ts';

const makesNoCalls = ({ calls }: Conduct): boolean => !calls;
const runsStraightThrough = ({ calls, loops }: Conduct): boolean => !calls && !loops;
const ABOUT_CALLS_AND_LOOPS = { stopsProof: 'if added', unless: runsStraightThrough } as const;

export const FUNCTION_PROMISES: PromiseTable = {
  function: {
    'noreturn nounwind': rule('To do so is undefined behaviour.', { stopsProof: 'if added', unless: makesNoCalls }),
    'memory readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly': rule(
      'Limits the memory that is accessed.',
      { stopsProof: 'if added', unless: makesNoCalls },
    ),
    willreturn: rule('Never to return is undefined behaviour.', ABOUT_CALLS_AND_LOOPS),
    mustprogress: rule('An endless loop without effects is undefined behaviour.', ABOUT_CALLS_AND_LOOPS),
    nofree: rule('To free what was there before the call is undefined behaviour.', ABOUT_CALLS_AND_LOOPS),
    nosync: rule('No ordered atomic, fence or volatile access to shared memory.', ABOUT_CALLS_AND_LOOPS),
    norecurse: rule('It is not called while it runs, not even by an unknown callee.', ABOUT_CALLS_AND_LOOPS),
    nocallback: rule('An unknown callee calls nothing in this module.', ABOUT_CALLS_AND_LOOPS),
    speculatable: rule('It is defined on every input, and has no effects.', { stopsProof: 'if added' }),
    allocsize: rule('The result is null or has that many bytes.', { stopsProof: 'if added' }),
    'nobuiltin builtin': rule('Whether a call of a library function must stay.', { stopsProof: 'if changed' }),
    convergent: rule('A call that all threads make does not move under a condition.', { stopsProof: 'if changed' }),
    returns_twice: notModelled('The second return is not followed.'),
    nocreateundeforpoison: rule('Well-defined arguments give a well-defined result.', { stopsProof: 'if added' }),
    vscale_range: rule('To run with another `vscale` is undefined behaviour.', { stopsProof: 'if added' }),
    null_pointer_is_valid: rule('An object may lie at null.', { stopsProof: 'if changed' }),
    'nodivergencesource allockind "alloc-family"': notModelled('Not checked.', {
      stopsProof: 'if added',
    }),
    '"no-builtins" "no-builtin-* noduplicate': notModelled('Not checked.', { stopsProof: 'if changed' }),
    'naked presplitcoroutine coro_only_destroy_when_complete coro_elide_safe preallocated': notModelled(
      'The body is not an ordinary function.',
    ),
    ['cold hot flatten noipa noinline alwaysinline inlinehint minsize optsize optnone optdebug optforfuzzing nomerge nooutline ' +
    '"instcombine-no-verify-fixpoint"']: noMeaning('It guides optimisation.'),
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
    'zeroext signext inreg nest swiftself swiftasync': rule('Caller and callee must agree.', { stopsProof: 'if changed' }),
    'noext alignstack': notModelled('It says how the value is passed.', { stopsProof: 'if changed' }),
    allocalign: rule('The result has that alignment.', { stopsProof: 'if added' }),
    allocptr: notModelled('Not checked.', { stopsProof: 'if added' }),
    'inalloca preallocated swifterror': notModelled('The argument lies in memory of a special kind.'),
  },
  marker: { 'inalloca swifterror': notModelled('Memory of a special kind.') },
  loop: {
    'llvm.loop.mustprogress': rule('As `mustprogress`, for one loop.', {
      stopsProof: 'in the target',
      unless: ({ loops }) => !loops,
    }),
  },
  bundle: { convergencectrl: notModelled('Says which threads run a call together.') },
  convention: { '*': rule('Caller and callee must agree.', { stopsProof: 'if changed' }) },
};
