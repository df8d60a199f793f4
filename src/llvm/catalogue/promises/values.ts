// Promises about values, pointers and memory.
import { type Conduct, noMeaning, notModelled, type PromiseTable, rule } from './row.ts';

const makesNoCalls = ({ calls }: Conduct): boolean => !calls;
const keepsToItself = ({ calls, revealsAddresses }: Conduct): boolean => !calls && !revealsAddresses;
const changesNoMemory = ({ calls, writes }: Conduct): boolean => !calls && !writes;

/** Refuting follows these rules, and proving does not. */
const UNPROVED = { stopsProof: 'in the target' } as const;

export const VALUE_PROMISES: PromiseTable = {
  value: {
    noundef: rule('Poison and undef are undefined behaviour.'),
    nonnull: rule('Null is poison.'),
    align: rule('A misaligned pointer is poison. With `byval`, it is the alignment of the copy.'),
    range: rule('A value outside the range is poison.'),
    'dereferenceable dereferenceable_or_null': rule('A pointer that does not reach so many bytes is undefined behaviour.'),
    'readonly readnone': rule('Such an access through the pointer is undefined behaviour.', {
      stopsProof: 'if added',
      unless: makesNoCalls,
    }),
    writeonly: rule('Bytes that were not written first read as poison.', { stopsProof: 'if added', unless: makesNoCalls }),
    nocapture: rule('Nothing of the pointer outlives the call. `captures(none)` has this row.', {
      stopsProof: 'if added',
      unless: keepsToItself,
    }),
    captures: rule('Copies that outlive the call have only these components.', UNPROVED),
    noalias: rule(
      'Bytes that are written during the call are reached through this pointer only, or not through it. A result is new memory.',
      { ...UNPROVED, unless: changesNoMemory },
    ),
    byval: rule('The callee gets a copy.', { stopsProof: 'if changed' }),
    sret: rule('The pointer reaches a value of the type, and is passed in a place of its own.', { stopsProof: 'if changed' }),
    byref: notModelled('The pointer reaches a value of the type.', { stopsProof: 'if changed' }),
    nofreeobj: notModelled('No pointer frees the object.', UNPROVED),
    initializes: rule('The bytes read as poison until they are written, and are undef if they never are.', UNPROVED),
    returned: rule('The result is this argument.', { stopsProof: 'if added', unless: makesNoCalls }),
    writable: rule('The dereferenceable bytes are not constant.', { stopsProof: 'if added' }),
    dead_on_return: rule('What is written through the pointer becomes poison.', { ...UNPROVED, unless: changesNoMemory }),
    dead_on_unwind: rule('What is written through the pointer becomes poison if the call unwinds.', {
      ...UNPROVED,
      unless: makesNoCalls,
    }),
    nofree: rule('To free the pointer is undefined behaviour.', { ...UNPROVED, unless: makesNoCalls }),
    'immarg elementtype': noMeaning('It is for the verifier and the code generator.'),
  },
  metadata: {
    'range nonnull align noundef dereferenceable dereferenceable_or_null': rule('As the attribute of that name.'),
    tbaa: rule('Accesses of unrelated types never meet, and what a constant tag reads never changes.', UNPROVED),
    'tbaa.struct': rule('The fields of a copy have these types, and the bytes between them become undef.', UNPROVED),
    'alias.scope noalias': rule("An access never meets one whose scopes it names, since the scopes' declaration.", UNPROVED),
    'invariant.load': rule('The bytes never change.', UNPROVED),
    'invariant.group': rule('One pointer always has one value behind it.', UNPROVED),
    'llvm.access.group llvm.mem.parallel_loop_access': rule('The trips of a parallel loop never meet.', UNPROVED),
    captures: rule('The stored copy has only these components.', UNPROVED),
    'noalias.addrspace': rule('The object is in none of these spaces.', UNPROVED),
    nofree: notModelled('Nothing frees the object.', UNPROVED),
    callgraph: noMeaning('It names a type for the call graph section.'),
    nofreeobj: notModelled('No pointer frees the object.', UNPROVED),
    callees: rule('To call another function of the module is undefined behaviour.', UNPROVED),
    callee_type: notModelled('Says which functions a pointer may be.', UNPROVED),
    callback: notModelled('The callback is not run, and the callee need not see what it only hands on.', UNPROVED),
    mmra: notModelled('Weakens the ordering between threads.', UNPROVED),
    'llvm.loop': noMeaning('Each of its properties has a row.'),
    'prof unpredictable irr_loop nontemporal make.implicit memprof callsite': noMeaning('It guides optimisation.'),
    'dbg DIAssignID annotation srcloc heapallocsite pcsections': noMeaning('It describes the code to other tools.'),
    'nosanitize alloc_token': noMeaning('It guides instrumentation.'),
    'llvm.preserve.access.index coro.outside.frame': notModelled('It belongs to intrinsics that are not modelled.'),
  },
  loop: {
    'llvm.loop.parallel_accesses': rule('The accesses of these groups never meet those of another trip.', UNPROVED),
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
    'clang.arc.attachedcall': rule('The result is handed to the function that it names.', { stopsProof: 'anywhere' }),
    'ignore cold': noMeaning('It makes `llvm.assume` assume nothing.'),
    ['deopt funclet gc-transition gc-live cfguardtarget preallocated ptrauth kcfi ' + 'deactivation-symbol']: notModelled(
      'It belongs to a runtime that is not modelled.',
    ),
  },
};
