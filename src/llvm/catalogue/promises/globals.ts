// Linkages, and the other properties of functions and variables as symbols.
import { noMeaning, notModelled, type PromiseTable, rule } from './row.ts';

const UNLESS_KEPT = { stopsProof: 'if changed' } as const;

export const GLOBAL_PROMISES: PromiseTable = {
  linkage: {
    external: rule('Other modules may use the symbol, so it must stay.', UNLESS_KEPT),
    'internal private': rule('Its name means nothing, and it counts only as far as other modules can observe it.'),
    'linkonce_odr weak_odr': rule('Any definition that the linker picks is equivalent to this one.', UNLESS_KEPT),
    available_externally: rule('Another module has an equivalent definition.', UNLESS_KEPT),
    appending: rule('Constructors run before any call and destructors last; what `llvm.used` lists must stay.'),
    'weak linkonce common': rule('The linker may replace the definition.', UNLESS_KEPT),
    extern_weak: rule('The symbol may be null.', UNLESS_KEPT),
  },
  global: {
    'dso_preemptable default local_unnamed_addr': noMeaning('It promises nothing to other modules.'),
    'dso_local protected hidden dllexport': rule('A symbol may not be bound more tightly, or be offered to fewer.', UNLESS_KEPT),
    thread_local: rule('A variable stays shared or thread-local, and its model may not promise more.', UNLESS_KEPT),
    unnamed_addr: rule('It may share its address with a constant or function of the same contents.'),
    externally_initialized: rule('The initialiser may not be relied on.', UNLESS_KEPT),
    'section comdat prefix': rule('A definition that other modules see keeps it.', UNLESS_KEPT),
    'dllimport partition code_model gc prologue personality': notModelled('Not followed.', UNLESS_KEPT),
    'no_sanitize_* sanitize_*': noMeaning('It guides instrumentation.'),
  },
  metadata: {
    absolute_symbol: rule('The address lies in the range.', UNLESS_KEPT),
    'type vcall_visibility kcfi_type func_sanitize reqd_work_group_size': notModelled('Not followed.', UNLESS_KEPT),
    'associated exclude implicit.ref section_prefix': noMeaning('It guides the linker.'),
    'kernel_arg_*': noMeaning('It describes the code to other tools.'),
  },
};
