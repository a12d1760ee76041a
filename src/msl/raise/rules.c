// Lowers each instruction by its rule.
#include "msl/raise/rules.h"
#include "msl/kernel/kernel.h"
#include "msl/raise/raise.h"

// Those that are printed as they are, or are gone after tidying.
static const Rule kept_rules[] = {
    {OpLoad},
    {OpStore},
    {OpAccessChain},
    {OpVariable},
    {OpCompositeExtract},
    {OpCompositeInsert},
    {OpVectorInsertDynamic},
    {OpCopyLogical},
    {OpPhi},
    {OpBranch},
    {OpBranchConditional},
    {OpSwitch},
    {OpSelectionMerge},
    {OpLoopMerge},
    {OpReturn},
    {OpReturnValue},
    {OpKill},
    {OpTerminateInvocation},
    {OpUnreachable},
    {OpInBoundsAccessChain},
    {OpCopyObject},
    {OpCopyMemory},
    {OpCompositeConstructReplicateEXT},
    {OpUndef},
    {OpExpectKHR},
    {OpAssumeTrueKHR},
    {OpBeginInvocationInterlockEXT},
    {OpEndInvocationInterlockEXT},
    {0},
};

static const Rule *const families[] = {kept_rules,   composite_rules, arithmetic_rules, conversion_rules,
                                       glsl_rules,   pointer_rules,   sampling_rules,   image_rules,
                                       atomic_rules, barrier_rules,   subgroup_rules,   cooperative_rules};

// In a kernel these go first.
static const Rule *const kernel_families[] = {kernel_memory_rules, standard_rules, narrow_integer_rules,
                                              group_rules,         lock_rules,     double_rules};

// The cache has a place for each of the common opcodes, and then for each instruction of GLSL.std.450 and OpenCL.std.
enum { CACHED_OPCODES = 416, CACHED_EXTENDED = OPENCL(OpenclUMadHi + 1) - GLSL(0) };

static const Rule *search_in(const Rule *const *tables, size_t count, uint32_t key) {
    for (size_t i = 0; i < count; i++) {
        for (const Rule *rule = tables[i]; rule->key; rule++) {
            if (rule->key == key) return rule;
        }
    }
    return NULL;
}

static NOT_INLINE const Rule *search(const Msl *msl, uint32_t key) {
    const Rule *rule = has_kernels(msl) ? search_in(kernel_families, COUNT_OF(kernel_families), key) : NULL;
    return rule ? rule : search_in(families, COUNT_OF(families), key);
}

// 0 if the cache has none for it.
static uint32_t place_of_key(uint32_t key) {
    return key < CACHED_OPCODES ? key : key - GLSL(0) < CACHED_EXTENDED ? CACHED_OPCODES + key - GLSL(0) : 0;
}

static void cache_rules(Msl *msl, const Rule *const *tables, size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (const Rule *rule = tables[i]; rule->key; rule++) {
            if (!msl->rules[place_of_key(rule->key)]) msl->rules[place_of_key(rule->key)] = rule;
        }
    }
}

NOT_INLINE const Rule *find_rule(Msl *msl, uint32_t key) {
    if (!msl->rules) {
        msl->rules = NEW_ARRAY(msl->arena, const Rule *, CACHED_OPCODES + CACHED_EXTENDED);
        if (has_kernels(msl)) cache_rules(msl, kernel_families, COUNT_OF(kernel_families));
        cache_rules(msl, families, COUNT_OF(families));
        msl->rules[0] = NULL;
    }
    return place_of_key(key) ? msl->rules[place_of_key(key)] : search(msl, key);
}

const Rule *rule_of(Msl *msl, const Inst *inst) {
    static const Rule debug_printf = {OpExtInst, lower_debug_printf};
    if (inst->op < CACHED_OPCODES && msl->rules && msl->rules[inst->op]) return msl->rules[inst->op];
    if (inst->op != OpExtInst) return find_rule(msl, inst->op);
    if (inst->ext_set == ExtSetDebugPrintf) return &debug_printf;
    if (inst->ext_set == ExtSetOpencl) return find_rule(msl, OPENCL(inst->operands[EXT_NUMBER]));
    return inst->ext_set == ExtSetGlsl ? find_rule(msl, GLSL(inst->operands[EXT_NUMBER])) : NULL;
}

// The type in which to take an integer. C++ promotes a narrow scalar to int, where it could overflow, so that is
// done here with the right sign.
static Id working_type(Module *module, Id type, bool wants_sign, const Rule *rule) {
    bool promotes =
        rule->form.precedence != Postfix && ir_op(module, type) == OpTypeInt && type_width(module, type) < 32;
    return promotes ? type_int(module, 32, wants_sign) : type_with_sign(module, type, wants_sign);
}

void lower_plain(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Id *arguments = arguments_of(inst), type = inst->type, ordered[8];
    uint32_t count = (uint32_t)(inst->operands + inst->count - arguments);
    if (rule->sign != AsGiven) {
        Builder builder = builder_before(module, inst);
        Id model = rule->sign == AsFirst ? ir_type_id(module, arguments[0]) : type;
        bool wants_sign = rule->sign == AsSigned || (rule->sign != AsUnsigned && is_signed(module, model));
        for (uint32_t i = 0; i < count; i++) {
            if (!type_is_integer(module, ir_type_id(module, arguments[i]))) continue;
            Id value = build_signed(&builder, arguments[i], wants_sign);
            arguments[i] =
                build_convert(&builder, working_type(module, ir_type_id(module, value), wants_sign, rule), value);
        }
        if (type_is_integer(module, type)) type = working_type(module, type, wants_sign, rule);
    }
    if (rule->order) {
        for (count = 0; rule->order[count]; count++) ordered[count] = arguments[rule->order[count] - '0'];
        arguments = ordered;
    }
    become_form_as(msl, inst, type, rule->form, arguments, count);
}

void lower_as_in_shaders(Msl *msl, Inst *inst, const Rule *rule) {
    rule = search_in(families, COUNT_OF(families), rule->key);
    rule->lower(msl, inst, rule);
}

static void lower(Msl *msl, Inst *inst) {
    if (inst->op >= OP_FIRST_DIALECT) return;
    const Rule *rule = rule_of(msl, inst);
    if (msl->has_cooperative_matrices && lower_cooperative(msl, inst)) return;
    if (rule->lower) rule->lower(msl, inst, rule);
}

Id build_lowered(Msl *msl, Builder *builder, uint32_t op, Id type, const uint32_t *operands, uint32_t count) {
    Id id = build(builder, op, type, operands, count);
    lower(msl, ir_get(msl->module, id));
    return id;
}

void lower_instructions(Msl *msl, Routine *routine) {
    FOR_EACH_INST_IN(inst, msl->module, routine->function) lower(msl, inst);
}
