// What is known of LLVM's passes. One that is not here does not run for a stranger, since a pass needs no option to do harm:
// `insert-gcov-profiling` takes the paths that it writes from the IR. After adding a name, run the whole of `audit.test.ts`.

const namesIn = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** They hold other passes, as in `function(gvn)`. */
export const ADAPTORS = namesIn(`
  cgscc coro-cond devirt extra-simple-loop-unswitch-passes extra-vector-passes function loop loop-mssa machine-function
  module repeat
`);

export const IR_PASSES = namesIn(`
  adce add-discriminators aggressive-instcombine alignment-from-assumptions alloca-hoisting always-inline annotation-remarks
  annotation2metadata argpromotion assign-guid assume-builder assume-simplify atomic-expand attributor attributor-cgscc
  attributor-light attributor-light-cgscc bdce break-crit-edges callbr-prepare callbrprepare called-value-propagation
  callsite-splitting canon-freeze canonicalize-aliases cg-profile chr codegenprepare complex-deinterleaving consthoist
  constmerge constraint-elimination correlated-propagation dce deadargelim declare-runtime-libcalls declare-to-assign
  default dfa-jump-threading div-rem-pairs drop-unnecessary-assumes dse dwarf-eh-prepare dwarfehprepare dxil-upgrade
  early-cse early-cse-memssa elim-avail-extern evl-iv-simplify expand-fp expand-ir-insts expand-large-div-rem
  expand-large-fp-convert expand-memcmp expand-reductions expand-variadics expandmemcmp expandvp
  extra-simple-loop-unswitch-passes extra-vector-passes fatlto-cleanup fatlto-pre-link fix-irreducible flatten-cfg
  flattencfg float2int function-attrs function-simplification function-specialization functionattrs generic-to-nvvm
  global-merge global-merge-func globaldce globalopt globalsplit guard-widening gvn gvn-hoist gvn-sink hardware-loops
  hotcoldsplit indirectbr-expand indvars infer-address-spaces infer-alignment inferattrs inject-tli-mappings inline
  inliner-wrapper inliner-wrapper-no-mandatory-first instcombine instnamer instsimplify interleaved-access
  interleaved-load-combine invalidate ipsccp irce iroutliner jump-table-to-switch jump-threading lcssa
  legacy-divergence-analysis libcalls-shrinkwrap licm lnicm load-store-vectorizer loop-bound-split loop-data-prefetch
  loop-deletion loop-distribute loop-extract loop-extract-single loop-flatten loop-fusion loop-guard-widening loop-idiom
  loop-idiom-vectorize loop-instsimplify loop-interchange loop-load-elim loop-predication loop-reduce loop-reroll
  loop-rotate loop-simplify loop-simplifycfg loop-sink loop-term-fold loop-unroll loop-unroll-and-jam loop-unroll-full
  loop-unswitch loop-vectorize loop-versioning loop-versioning-licm lower-allow-check lower-atomic lower-constant-intrinsics
  lower-expect lower-guard-intrinsic lower-matrix-intrinsics lower-matrix-intrinsics-minimal lower-switch
  lower-widenable-condition loweratomic lowerswitch lowertypetests lto lto-pre-link make-guards-explicit mem2reg memcpyopt
  mergefunc mergeicmps mergereturn mldst-motion module-inline move-auto-init name-anon-globals nary-reassociate newgvn
  no-op-cgscc no-op-function no-op-loop no-op-loopnest no-op-module noinline-nonprevailing norecurse-lto-inference normalize
  nvvm-intr-range objc-arc objc-arc-apelim objc-arc-contract objc-arc-expand openmp-opt openmp-opt-cgscc openmp-opt-postlink
  partial-inliner partially-inline-libcalls pgo-force-function-attrs pgo-icall-prom pgo-memop-opt
  pre-isel-intrinsic-lowering prof-inject prune-eh reassociate recompute-globalsaa redundant-dbg-inst-elim reg2mem
  rel-lookup-table-converter replace-with-veclib require rpo-function-attrs rpo-functionattrs sandbox-vectorizer
  scalarize-masked-mem-intrin scalarizer scc-oz-module-inliner sccp select-optimize separate-const-offset-from-gep
  simple-loop-unswitch simplify-type-tests simplifycfg sink slp-vectorizer slsr speculative-execution sroa strip
  strip-dead-cg-profile strip-dead-debug-info strip-dead-prototypes strip-debug-declare strip-gc-relocates strip-nondebug
  strip-nonlinetable-debuginfo structurizecfg synthetic-counts-propagation tailcallelim thinlto thinlto-pre-link tlshoist
  transform-warning type-promotion typepromotion unify-loop-exits unreachableblockelim vector-combine verify wasmehprepare
  wholeprogramdevirt win-eh-prepare winehprepare
`);

/** With the analyses that `llc` runs between them, which `-run-pass` also takes. */
export const MACHINE_PASSES = namesIn(`
  RegUsageInfoCollector aa assumption-cache-tracker barrier basic-aa basiccg block-freq block-placement branch-folder
  branch-prob branch-relaxation break-false-deps cfi-fixup collector-metadata cseinfo cycles dead-mi-elimination debug-ata
  detect-dead-lanes divergence domfrontier domtree early-if-predicator early-ifcvt early-machinelicm early-tailduplication
  edge-bundles external-aa finalize-isel finalize-mi-bundles fixup-statepoint-caller-saved funclet-layout
  gc-empty-basic-blocks gisel-known-bits greedy if-converter implicit-null-checks init-undef instruction-select irtranslator
  iv-users lazy-block-freq lazy-branch-prob lazy-machine-block-freq lazy-value-info lcssa-verification legalizer
  libcall-lowering-info livedebugvalues livedebugvars liveintervals liveregmatrix livestacks livevars loadstore-opt
  localizer localstackalloc loops machine-block-freq machine-branch-prob machine-combiner machine-cp machine-cse
  machine-cycles machine-latecleanup machine-loops machine-opt-remark-emitter machine-outliner machine-sanmd
  machine-scheduler machine-sink machine-uniformity machinedomtree machinelicm machinemoduleinfo machinepostdomtree
  machineverifier memdep memoryssa mir-canonicalizer mir-namer no-op-machine-function none opt-phis opt-remark-emitter
  patchable-function peephole-opt phi-node-elimination phi-values pipeliner post-RA-hazard-rec post-RA-sched post-ra-pseudos
  postdomtree postmisched postra-machine-sink postrapseudos process-imp-defs processimpdefs profile-summary-info
  prolog-epilog prologepilog reg-usage-collector reg-usage-info reg-usage-propagation regalloc-evict regalloc-priority
  regallocbasic regallocfast regbankselect regions register-coalescer release-vgprs remove-loads-into-fake-uses
  remove-redundant-debug-values removeredundantdebugvalues rename-independent-subregs
  require-all-machine-function-properties rewrite-partial-reg-uses runtime-library-info scalar-evolution scoped-noalias-aa
  shrink-wrap simple-register-coalescing slotindexes spill-code-placement stack-coloring stack-slot-coloring
  stackmap-liveness tailduplication targetlibinfo targetpassconfig tbaa tti two-address-instruction twoaddressinstruction
  uniformity unpack-mi-bundles unreachable-mbb-elimination virtregmap virtregrewriter
`);

/** A pass of a back end begins with one of these and a dash. No tool lists them all. */
export const BACK_ENDS = namesIn(`
  aarch64 amdgpu arm avr bpf gcn hexagon lanai loongarch m68k mips msp430 mve nvptx ppc r600 riscv si sparc spirv systemz
  thumb2 ve wasm x86 xcore xtensa
`);

/** Instrumentation, and lowering that gives a program another meaning or needs a runtime. */
export const BEHAVIOUR_CHANGERS = namesIn(`
  aarch64-globals-tagging aarch64-stack-tagging amdgpu-printf-runtime-binding amdgpu-sw-lower-lds amdgpu-usenative asan
  asan-module bounds-checking cfguard cross-dso-cfi ctx-instr-gen ctx-instr-lower deadarghaX0r dfsan embed-bitcode
  extract-blocks fentry-insert gc-lowering hipstdpar-interpose-alloc hipstdpar-math-fixup hipstdpar-select-accelerator-code
  hwasan insert-gcov-profiling instrorderfile instrprof internalize jmc-instrument jmc-instrumenter kasan kasan-module kcfi
  khwasan kmsan lower-emutls lower-global-dtors lower-ifunc lower-invoke lowerinvoke memprof memprof-module metarenamer msan
  msan-module nsan nvvm-reflect pgo-instr-gen place-safepoints poison-checking post-inline-ee-instrument pseudo-probe
  rewrite-statepoints-for-gc rewrite-symbols rtsan safe-stack sancov sancov-module sanmd-module shadow-stack-gc-lowering
  sjlj-eh-prepare sjljehprepare stack-protector tsan tsan-module tysan wasm-lower-em-ehsjlj wasm-lower-global-dtors
  xray-instrumentation
`);

/** They stand in `default<O2>` and leave most programs alone. A test that names one is about a program that they change. */
export const DORMANT_BEHAVIOUR_CHANGERS = namesIn(`
  alloc-token coro-annotation-elide coro-cleanup coro-early coro-elide coro-split ee-instrument forceattrs
  memprof-remove-attributes
`);

/** They report on a program, so its result is the same without them. */
export const OBSERVERS =
  /(?:^|-)(?:print|printer|dot|view|dump|debugify|stats|eval)(?:-|$)|^(?:lint|helloworld|instcount|count-visits|kernel-info|stack-frame-layout)$/;
