import { verifyModule } from '../../../llvm/verify/verify.ts';
import { llcPass } from '../../../passes/toolchain/llc.ts';
import { testWithLlvm } from '../../../passes/toolchain/testing.ts';
import { Random } from '../../../core/random.ts';
import { LLVM_SPACE } from '../space.ts';

const test = await testWithLlvm();

for (const gpu of ['gfx600', 'gfx1100']) {
  test(`llc compiles the IR of every theme for ${gpu}, in both register banks`, async (t, llvm) => {
    const pass = await llcPass(llvm, { gpu });
    const random = new Random(1);
    const draw = (theme) => Array.from({ length: 10 }, () => LLVM_SPACE.generator(theme, pass, random)(random));
    const programs = LLVM_SPACE.themesFor(pass).flatMap(draw);
    programs.forEach((program) => verifyModule(program));
    const outcomes = await pass.run(programs);
    t.deepEqual(
      outcomes.filter(({ kind }) => kind !== 'changed'),
      [],
    );
    const opcodes = outcomes
      .flatMap(({ after }) => after.functions.get('f').blocks)
      .flatMap(({ instructions }) => instructions)
      .map(({ opcode }) => opcode);
    for (const pattern of [/^S_(?:LSHL|LSHR)/, /^V_BFE/, /^V_RCP/, /^S_CBRANCH_EXEC/, /_LOAD_/]) {
      t.true(
        opcodes.some((opcode) => pattern.test(opcode)),
        pattern.source,
      );
    }
  });
}
