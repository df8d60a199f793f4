// Promises about values, pointers and memory.
import { type Conduct, noMeaning, notModelled, type PromiseTable, rule } from './row.ts';

const makesNoCalls = ({ calls }: Conduct): boolean => !calls;
const changesNoMemory = ({ calls, writes }: Conduct): boolean => !calls && !writes;

export const VALUE_PROMISES: PromiseTable = {
  value: {
    noundef: rule('Poison and undef are undefined behaviour.'),
    nonnull: rule('Null is poison.'),
    align: rule('A misaligned pointer is poison. With `byval`, it is the alignment of the copy.'),
    range: rule('A value outside the range is poison.'),
    'dereferenceable dereferenceable_or_null': rule('A pointer that does not reach so many bytes is undefined behaviour.'),
    'readonly writeonly readnone': rule('Limits the accesses through the pointer.', {
      stopsProof: 'if added',
      unless: makesNoCalls,
    }),
    'captures nocapture': notModelled('Limits what of the pointer outlives the call.', { stopsProof: 'if added' }),
    noalias: notModelled('Bytes that are written during the call are reached through this pointer only, or not through it.', {
      unless: changesNoMemory,
      stopsProof: 'in the target',
    }),
    byval: rule('The callee gets a copy.', { stopsProof: 'if changed' }),
    'sret byref': notModelled('The pointer reaches a value of the type.', { stopsProof: 'if changed' }),
    nofreeobj: notModelled('No pointer frees the object.', { stopsProof: 'in the target' }),
    'initializes returned writable dead_on_return dead_on_unwind nofree': notModelled('Not followed.', {
      stopsProof: 'in the target',
    }),
    'immarg elementtype': noMeaning('It is for the verifier and the code generator.'),
  },
  metadata: {
    'range nonnull align noundef dereferenceable dereferenceable_or_null': rule('As the attribute of that name.'),
    'tbaa tbaa.struct alias.scope noalias invariant.load invariant.group llvm.access.group llvm.mem.parallel_loop_access':
      notModelled('Not followed.', { stopsProof: 'in the target', unless: changesNoMemory }),
    callgraph: noMeaning('It names a type for the call graph section.'),
    nofreeobj: notModelled('No pointer frees the object.', { stopsProof: 'in the target' }),
    'captures noalias.addrspace nofree': notModelled('Not followed.', { stopsProof: 'in the target' }),
    'callees callee_type callback': notModelled('Says which functions a pointer may be.', { stopsProof: 'in the target' }),
    mmra: notModelled('Weakens the ordering between threads.', { stopsProof: 'in the target' }),
    'llvm.loop': noMeaning('Each of its properties has a row.'),
    'prof unpredictable irr_loop nontemporal make.implicit memprof callsite': noMeaning('It guides optimisation.'),
    'dbg DIAssignID annotation srcloc heapallocsite pcsections': noMeaning('It describes the code to other tools.'),
    'nosanitize alloc_token': noMeaning('It guides instrumentation.'),
    'llvm.preserve.access.index coro.outside.frame': notModelled('It belongs to intrinsics that are not modelled.'),
  },
  loop: {
    'llvm.loop.parallel_accesses': notModelled('Not followed.', { stopsProof: 'in the target' }),
    ['llvm.loop.unroll* llvm.loop.vectorize.* llvm.loop.interleave.* llvm.loop.isvectorized llvm.loop.distribute.* ' +
    'llvm.loop.licm* llvm.licm.* llvm.loop.peeled.* llvm.loop.unswitch.* llvm.loop.pipeline.* llvm.loop.disable_nonforced ' +
    'llvm.loop.estimated_trip_count llvm.loop.align']: noMeaning('It guides optimisation.'),
  },
  marker: {
    'tail musttail': rule("The callee does not access the caller's stack."),
    notail: noMeaning('It guides the code generator.'),
    inrange: rule('An access stays within the range. It is followed through `getelementptr` alone.', {
      stopsProof: 'in the target',
    }),
  },
  bundle: {
    'align nonnull dereferenceable dereferenceable_or_null noundef separate_storage': rule('What `llvm.assume` assumes.'),
    'ignore cold': noMeaning('It makes `llvm.assume` assume nothing.'),
    ['deopt funclet gc-transition gc-live cfguardtarget preallocated clang.arc.attachedcall ptrauth kcfi ' +
    'deactivation-symbol']: notModelled('It belongs to a runtime that is not modelled.'),
  },
};
