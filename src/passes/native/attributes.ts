// Which attributes and calling conventions code that is to be run may have. To drop a promise only makes the source more defined.
import { type Attribute, type AttributeList, NONE } from '../../llvm/ir.ts';
import { Unsupported } from '../../support/errors.ts';

/** Each preserves the registers that the C convention does, and leaves the stack pointer alone. */
const CONVENTIONS = /^(?:ccc|fastcc|coldcc|preserve_(?:most|all)cc|aarch64_(?:sve_)?vector_pcs|riscv_vector_cc)$/;

/** These do not, so only the module's own functions may call each other by them. */
const INNER_CONVENTIONS = /^(?:tailcc|swift(?:tail)?cc|preserve_nonecc|win64cc|x86_(?:regcall|vectorcall)cc)$/;

const PASSING = ['signext', 'zeroext', 'sret'];
const PROMISES = 'noalias noundef nonnull align dereferenceable dereferenceable_or_null range nofpclass returned'.split(' ');
/** Without these, llc would compile quite another function. */
const REFUSED = /^(?:byval|byref|inalloca|preallocated|nest|inreg|swift\w+|"aarch64_.*|"interrupt"|"use-soft-float")$/;

const NAMES = /^[\w+,.-]*$/;
/** They decide how values are passed, so the harness has them too. */
const FEATURES = /^(?:"(?:target-cpu|target-features|min-legal-vector-width|prefer-vector-width)"|vscale_range)$/;
/** They change how the code is made, and make it refer to nothing outside. */
const STYLES =
  /^(?:optnone|noinline|optsize|minsize|cold|nounwind|noredzone|noimplicitfloat|strictfp|null_pointer_is_valid|alignstack|uwtable)$/;
const QUOTED_STYLES =
  /^"(?:tune-cpu|frame-pointer|stackrealign|no-jump-tables|disable-tail-calls|zero-call-used-regs|stack-probe-size|sign-return-address)"$/;

export const isInnerConvention = (convention = ''): boolean => INNER_CONVENTIONS.test(convention);

export function requireConvention(convention: string | undefined, isInner: boolean): string | undefined {
  if (convention === undefined || CONVENTIONS.test(convention) || (isInner && isInnerConvention(convention))) return convention;
  throw new Unsupported(`the convention ${convention} in code that is to be run`);
}

function keep(attributes: readonly Attribute[] = NONE, isKept: (attribute: Attribute) => boolean): readonly Attribute[] {
  if (attributes.length === 0) return NONE;
  const refused = attributes.find(
    (attribute) => REFUSED.test(attribute.name) && attribute.argument !== 'false' && !isKept(attribute),
  );
  if (refused) throw new Unsupported(`the attribute ${refused.name} in code that is to be run`);
  return attributes.filter(isKept);
}

const ofValue = ({ name }: Attribute): boolean => PASSING.includes(name) || PROMISES.includes(name);
/** The harness cannot make or find the copy, but the module's own functions can. */
const ofInnerValue = (attribute: Attribute): boolean => ofValue(attribute) || attribute.name === 'byval';
const hasPlainText = ({ name, argument = '' }: Attribute): boolean => name[0] !== '"' || NAMES.test(argument);
const isFeature = (attribute: Attribute): boolean => FEATURES.test(attribute.name) && hasPlainText(attribute);
/** Any other value names a function to call. */
const probesInline = ({ name, argument }: Attribute): boolean => name === '"probe-stack"' && argument === 'inline-asm';
const isStyle = (attribute: Attribute): boolean =>
  STYLES.test(attribute.name) || (QUOTED_STYLES.test(attribute.name) && hasPlainText(attribute)) || probesInline(attribute);

export const featuresAmong = (attributes: readonly Attribute[]): Attribute[] => attributes.filter(isFeature);
export const passingAmong = (attributes: readonly Attribute[] = NONE): Attribute[] =>
  attributes.filter(({ name }) => PASSING.includes(name));

export function attributesOfDefinition({ function: own, result, parameters }: AttributeList, isEntry: boolean): AttributeList {
  return {
    function: keep(own, (attribute) => isFeature(attribute) || isStyle(attribute)),
    result: keep(result, ofValue),
    parameters: parameters.map((list) => keep(list, isEntry ? ofValue : ofInnerValue)),
  };
}

/** Of a call to an intrinsic or to a function of the module. */
export function attributesOfCall({ function: own, result, parameters }: AttributeList): AttributeList {
  return {
    function: keep(own, ({ name }) => name === 'strictfp'),
    result: keep(result, ofValue),
    parameters: parameters.map((list) => keep(list, ofInnerValue)),
  };
}

/** A stub promises nothing, so that llc must keep every call to it. It has the features of its caller. */
export function attributesOfStub(
  site: AttributeList,
  declared: AttributeList,
  caller: AttributeList,
  count: number,
): AttributeList {
  const passing = (first: readonly Attribute[] = NONE, second: readonly Attribute[] = NONE): Attribute[] =>
    keep([...first, ...second], ({ name }) => PASSING.includes(name)).slice(0, 1);
  return {
    function: featuresAmong(caller.function),
    result: passing(site.result, declared.result),
    parameters: Array.from({ length: count }, (_, index) => passing(site.parameters[index], declared.parameters[index])),
  };
}
