# The campaign that `npm run nightly` runs. docs/nightly.md explains each key.
time: 1h

targets:
  # These three need no LLVM. A finding in a sound pass is a fault of refute.
  - name: sound-references
    pass: [xor-or-safe, split-gep-safe, xor-bits-safe, gep-merge, gep-swap-nonneg, addlike-no-carry, expand-wide-add, fold-imm-fixed]
  - { name: kernels, kernels: true, pass: [xor-or-safe, xor-bits-safe], share: 0.5 }
  - name: unsound-references
    pass: [xor-or-merged, xor-bits-reland, gep-swap-keep-flags, fold-imm-refold]
    share: 0.2

  # These use the newest LLVM on the PATH, or that of --llvm, and are skipped if there is none.
  - name: opt
    common-passes: true
    share: 12
    optional: true
  - name: llc-gfx900
    mcpu: gfx900
    share: 2
    optional: true
  - name: llc-gfx1030
    mcpu: gfx1030
    share: 2
    optional: true
  - name: machine-passes
    passes: [si-fold-operands, si-shrink-instructions, si-peephole-sdwa, peephole-opt]
    mcpu: gfx900
    share: 2
    optional: true

  # These also need ld.lld, qemu-user and libgcc. docs/cpu.md names the packages.
  - { name: llc-x86, mtriple: x86_64-linux-gnu, mcpu: generic, optional: true }
  - { name: llc-aarch64, mtriple: aarch64-linux-gnu, mcpu: generic, optional: true }
  - { name: llc-aarch64-gisel, mtriple: aarch64-linux-gnu, mcpu: generic, options: -global-isel, optional: true }
  - { name: llc-riscv, mtriple: riscv64-linux-gnu, mcpu: generic, optional: true }

known:
  - target: unsound-references
    note: These passes are wrong on purpose, and show that the fuzzer finds faults.
  - class: '*'
    note: LLVM knowingly lives with this kind of fault.
