// Linkages, and the other properties of functions and variables as symbols.
import { noMeaning, notModelled, type PromiseTable } from './row.ts';

const UNLESS_KEPT = { stopsProof: 'if changed' } as const;

export const GLOBAL_PROMISES: PromiseTable = {
  linkage: {
    'external internal private linkonce_odr weak_odr available_externally appending': notModelled('Not followed.', UNLESS_KEPT),
    'weak linkonce common extern_weak': notModelled('The linker may replace the symbol.', UNLESS_KEPT),
  },
  global: {
    'dso_local dso_preemptable default local_unnamed_addr': noMeaning('It guides the code generator.'),
    ['hidden protected dllimport dllexport thread_local unnamed_addr externally_initialized section partition comdat ' +
    'code_model gc prefix prologue personality']: notModelled('Not followed.', UNLESS_KEPT),
    'no_sanitize_* sanitize_*': noMeaning('It guides instrumentation.'),
  },
  metadata: {
    'absolute_symbol type vcall_visibility kcfi_type func_sanitize reqd_work_group_size': notModelled(
      'Not followed.',
      UNLESS_KEPT,
    ),
    'associated exclude implicit.ref section_prefix': noMeaning('It guides the linker.'),
    'kernel_arg_*': noMeaning('It describes the code to other tools.'),
  },
};
