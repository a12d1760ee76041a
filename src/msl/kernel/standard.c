// The instructions of OpenCL.std that Metal's own functions serve, since the bound that Metal documents is as tight
// as OpenCL's. All others are bound to libclc or to Smelt's code: among them exp, log and tan, which Metal lets err by
// one ULP more, and powr and sinpi, for which OpenCL fixes edge cases that Metal does not.
#include "msl/kernel/kernel.h"
#include "msl/msl.h"

// Only floats have a precise and a fast variant. Under fast maths the choice is Metal's.
static void lower_maths(Msl *msl, Inst *inst, const Rule *rule) {
    Rule chosen = *rule;
    if (msl->fast_math || type_width(msl->module, inst->type) != 32)
        chosen.form.text = strrchr(rule->form.text, ':') + 1;
    lower_plain(msl, inst, &chosen);
}

// The result is unsigned, whatever the operands are.
static void lower_distance(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    Id left = build_signed(&builder, arguments_of(inst)[0], rule->sign == AsSigned);
    Id right = build_signed(&builder, arguments_of(inst)[1], rule->sign == AsSigned);
    become_form_as(msl, inst, type_with_sign(msl->module, inst->type, false), rule->form, WORDS(left, right));
}

// clang-format off
#define EXACT(instruction, text) {OPENCL(Opencl##instruction), lower_plain, {text}}
#define PRECISE(instruction, text) {OPENCL(Opencl##instruction), lower_maths, {"precise::" text}}
#define LESS_PRECISE(instruction, text) PRECISE(Half##instruction, text), {OPENCL(OpenclNative##instruction), lower_maths, {"fast::" text}}
#define BY_SIGN(instruction, lower, text) \
    {OPENCL(OpenclS##instruction), lower, {text}, AsSigned}, {OPENCL(OpenclU##instruction), lower, {text}, AsUnsigned}

const Rule standard_rules[] = {
    EXACT(Fabs, "fabs($)"), EXACT(Copysign, "copysign($, $)"), EXACT(Fma, "fma($, $, $)"), EXACT(Mad, "fma($, $, $)"),
    EXACT(Ceil, "ceil($)"), EXACT(Floor, "floor($)"), EXACT(Rint, "rint($)"), EXACT(Round, "round($)"),
    EXACT(Trunc, "trunc($)"), EXACT(Fdim, "fdim($, $)"), EXACT(Step, "step($, $)"), EXACT(Mix, "mix($, $, $)"),
    EXACT(Sign, "sign($)"), EXACT(FminCommon, "min($, $)"), EXACT(FmaxCommon, "max($, $)"),
    {OPENCL(OpenclLdexp), lower_plain, {"ldexp($, $)"}, AsSigned},

    PRECISE(Fmin, "fmin($, $)"), PRECISE(Fmax, "fmax($, $)"), PRECISE(Fclamp, "clamp($, $, $)"),
    PRECISE(Fmod, "fmod($, $)"), PRECISE(Sqrt, "sqrt($)"), PRECISE(Rsqrt, "rsqrt($)"), PRECISE(Pow, "pow($, $)"),
    PRECISE(Sin, "sin($)"), PRECISE(Cos, "cos($)"), PRECISE(Sinh, "sinh($)"), PRECISE(Cosh, "cosh($)"),
    PRECISE(Tanh, "tanh($)"), PRECISE(Asin, "asin($)"), PRECISE(Acos, "acos($)"), PRECISE(Atan, "atan($)"),
    PRECISE(Atan2, "atan2($, $)"), PRECISE(Asinh, "asinh($)"), PRECISE(Acosh, "acosh($)"), PRECISE(Atanh, "atanh($)"),

    LESS_PRECISE(Sin, "sin($)"), LESS_PRECISE(Cos, "cos($)"), LESS_PRECISE(Tan, "tan($)"),
    LESS_PRECISE(Exp, "exp($)"), LESS_PRECISE(Exp2, "exp2($)"), LESS_PRECISE(Exp10, "exp10($)"),
    LESS_PRECISE(Log, "log($)"), LESS_PRECISE(Log2, "log2($)"), LESS_PRECISE(Log10, "log10($)"),
    LESS_PRECISE(Sqrt, "sqrt($)"), LESS_PRECISE(Rsqrt, "rsqrt($)"),
    {OPENCL(OpenclNativePowr), lower_maths, {"fast::powr($, $)"}},

    BY_SIGN(Min, lower_plain, "min($, $)"), BY_SIGN(Max, lower_plain, "max($, $)"),
    BY_SIGN(Clamp, lower_plain, "clamp($, $, $)"),
    {OPENCL(OpenclClz), lower_plain, {"clz($)"}, AsUnsigned},
    {OPENCL(OpenclCtz), lower_plain, {"ctz($)"}, AsUnsigned},
    {OPENCL(OpenclPopcount), lower_plain, {"popcount($)"}, AsUnsigned},

    {OPENCL(OpenclPrintf), lower_printf, {"smelt_printf($...)", .flags = FORM_READS | FORM_WRITES, .helper = HelperPrintf}},

    // Of SPIR-V itself, and only in kernels.
    {OpIsFinite, lower_plain, {"isfinite($)"}},
    {OpIsNormal, lower_plain, {"isnormal($)"}},
    {OpSignBitSet, lower_plain, {"signbit($)"}},
    {OpOrdered, lower_plain, {"isordered($, $)"}},
    {OpUnordered, lower_plain, {"isunordered($, $)"}},
    {OpLessOrGreater, lower_plain, {"$ < $ || $ > $", Or}, .order = "0101"},
    {OpFMod, lower_plain, {"smelt_exact_mod($, $)", .helper = HelperExactModulo}},
    {0},
};

// Those that Metal may not have at 64 bits.
const Rule narrow_integer_rules[] = {
    BY_SIGN(AbsDiff, lower_distance, "absdiff($, $)"),
    BY_SIGN(AddSat, lower_plain, "addsat($, $)"), BY_SIGN(SubSat, lower_plain, "subsat($, $)"),
    BY_SIGN(Hadd, lower_plain, "hadd($, $)"), BY_SIGN(Rhadd, lower_plain, "rhadd($, $)"),
    BY_SIGN(MulHi, lower_plain, "mulhi($, $)"), BY_SIGN(MadSat, lower_plain, "madsat($, $, $)"),
    {OPENCL(OpenclRotate), lower_plain, {"rotate($, $)"}, AsUnsigned},
    {0},
};
// clang-format on

static bool has_rule(const Rule *rule, uint32_t key) {
    while (rule->key && rule->key != key) rule++;
    return rule->key;
}

bool msl_has_instruction(const Module *module, const Inst *inst) {
    uint32_t key = OPENCL(inst->operands[EXT_NUMBER]);
    if (is_double(module, inst->type)) return false;
    return has_rule(standard_rules, key) ||
           (type_width(module, inst->type) < 64 && has_rule(narrow_integer_rules, key));
}
