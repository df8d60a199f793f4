// Division of the lanes that a mask selects. The other lanes are poison, and cannot divide by zero.
import { constant } from '../../../core/language/constant.ts';
import { approximatedIf } from '../../../model/outcomes.ts';
import { datum, isUndefOrPoison, selectDatum, use, withPoison } from '../../../model/values/datum.ts';
import { eachNamed, type Rows } from '../../catalogue/row.ts';
import type { IntegerOpcode } from '../../ir.ts';
import { integerRule } from '../instructions/integers.ts';
import type { Lanes, Rule } from '../instructions/operation.ts';

const maskedDivision =
  (opcode: IntegerOpcode): Rule =>
  (operation) => {
    const { b, side, instruction } = operation;
    const [dividends, divisors, mask] = operation.operands;
    // LangRef does not say whether such a lane is enabled, so a loose side divides and a strict one does not.
    const unclear = mask.map((lane) => isUndefOrPoison(b, lane));
    approximatedIf(b, side, b.any(...unclear), 'a division under a poison or undef mask');
    const enabled = mask.map((lane) => b.andNot(use(b, side, lane), lane.poison));
    const divides = enabled.map((on, lane) => (side.policy.mayDoMore ? b.or(on, unclear[lane]) : on));
    const orElse = (lanes: Lanes, harmless: number): Lanes =>
      lanes.map((value, lane) => selectDatum(b, divides[lane], value, datum(constant(value.bits.width, harmless))));
    const operands = [orElse(dividends, 0), orElse(divisors, 1)];
    const results = integerRule({ ...operation, instruction: { ...instruction, opcode, flags: 0 }, operands });
    return results.map((result, lane) => withPoison(b, result, b.not(enabled[lane])));
  };

export const MASKED_DIVISIONS: Rows = eachNamed('masked.udiv masked.sdiv masked.urem masked.srem', (name) => ({
  signature: 'I I I B',
  since: 23,
  rule: maskedDivision(name.slice('masked.'.length) as IntegerOpcode),
}));
