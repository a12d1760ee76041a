// Subgroup and quad operations, as Metal's SIMD-group functions.
#include "msl/raise/rules.h"

// The first operand that is not the scope, which the instructions of extensions lack.
static uint32_t after_scope(const Inst *inst) { return inst->op >= OpSubgroupBallotKHR ? 0 : GROUP_VALUE; }

static Form convergent(Form form) {
    form.flags |= FORM_CONVERGENT;
    return form;
}

static bool is_wide(const Module *module, Id type) { return type_width(module, type) == 64; }

// Metal moves neither bools nor 64-bit integers between lanes. The latter must be scalars here.
static Id build_movable(Msl *msl, Builder *builder, Id value) {
    Module *module = msl->module;
    Id type = ir_type_id(module, value);
    if (is_wide(module, type))
        return BUILD_LOWERED(msl, builder, OpBitcast, type_vector(module, type_uint32(module), 2), value);
    if (type_width(module, type)) return value;
    return build_convert(builder, type_like(module, type, type_int(module, 16, false)), value);
}

// The first operand is what build_movable gave, and the form has its type.
static void become_moved(Msl *msl, Inst *inst, Form form, const Id *operands, uint32_t count) {
    Id type = ir_type_id(msl->module, operands[0]);
    if (!is_wide(msl->module, inst->type)) {
        become_form_as(msl, inst, type, convergent(form), operands, count);
        return;
    }
    Builder builder = builder_before(msl->module, inst);
    Id moved = build_form(msl, &builder, convergent(form), type, operands, count);
    become_value(msl, inst, BUILD_LOWERED(msl, &builder, OpBitcast, inst->type, moved));
}

// If that operand is a vector of 64-bit integers, lowers the instruction for each component, and returns true.
static bool split_wide_vector(Msl *msl, Inst *inst, uint32_t place) {
    Module *module = msl->module;
    Id vector = inst->operands[place], type = ir_type_id(module, vector), parts[4];
    uint32_t count = type_components(module, type);
    if (!is_wide(module, type) || count == 1) return false;
    Builder builder = builder_before(module, inst);
    for (uint32_t i = 0; i < count; i++) {
        inst->operands[place] = build_extract(&builder, vector, i);
        parts[i] =
            build_lowered(msl, &builder, inst->op, type_scalar(module, inst->type)->id, inst->operands, inst->count);
    }
    if (inst->type == type) ir_rewrite(module, inst, OpCompositeConstruct, parts, count);
    else
        become_form(msl, inst, (Form){"all($)"},
                    WORDS(build(&builder, OpCompositeConstruct, type_vector(module, inst->type, count), parts, count)));
    return true;
}

// Takes all the operands after the scope as they are.
static void lower_vote(Msl *msl, Inst *inst, const Rule *rule) {
    uint32_t first = after_scope(inst);
    become_form(msl, inst, convergent(rule->form), &inst->operands[first], inst->count - first);
}

static void lower_all_equal(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    if (split_wide_vector(msl, inst, inst->count - 1U)) return;
    Builder builder = builder_before(msl->module, inst);
    Id value = build_movable(msl, &builder, inst->operands[inst->count - 1]);
    bool is_vector = ir_type_of(msl->module, value)->op == OpTypeVector;
    Form form = {is_vector ? "simd_all(all($ == simd_broadcast_first($)))" : "simd_all($ == simd_broadcast_first($))"};
    become_form(msl, inst, convergent(form), WORDS(value, value));
}

// Across, down and diagonally are the masks 1, 2 and 3. The direction may be a function constant.
static Id build_swap_mask(Msl *msl, Builder *builder, Id direction) {
    uint64_t fixed;
    if (constant_value(msl->module, direction, &fixed)) return constant_uint32(msl->module, (uint32_t)fixed + 1);
    Id uint = type_uint32(msl->module);
    return BUILD_OPERATOR(msl, builder, "$ + 1u", Sum, uint, build_convert(builder, uint, direction));
}

static void lower_move(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    uint32_t first = after_scope(inst), count = inst->count - first;
    if (split_wide_vector(msl, inst, first)) return;
    Id operands[2] = {build_movable(msl, &builder, inst->operands[first])};
    if (count > 1) {
        Id lane = inst->operands[first + 1];
        if (inst->op == OpGroupNonUniformQuadSwap) lane = build_swap_mask(msl, &builder, lane);
        operands[1] = build_convert(&builder, type_int(module, 16, false), lane);
    }
    become_moved(msl, inst, rule->form, operands, count);
}

// The first lane of this one's cluster.
static Id build_cluster_start(Msl *msl, Builder *builder, Id lane, Id size) {
    return BUILD_OPERATOR(msl, builder, "$ & -$", BitAnd, type_uint32(msl->module), lane, size);
}

static void lower_rotate(Msl *msl, Inst *inst, const Rule *rule) {
    enum { ROTATE_CLUSTER = GROUP_LANE + 1 };
    if (split_wide_vector(msl, inst, GROUP_VALUE)) return;
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id uint = type_uint32(module), value = build_movable(msl, &builder, inst->operands[GROUP_VALUE]);
    Id size = inst->count > ROTATE_CLUSTER ? build_convert(&builder, uint, inst->operands[ROTATE_CLUSTER])
                                           : build_built_in(msl, &builder, BuiltInSubgroupSize, 1);
    Id lane = build_built_in(msl, &builder, BuiltInSubgroupLocalInvocationId, 1),
       delta = build_convert(&builder, uint, inst->operands[GROUP_LANE]);
    Id source = BUILD_CALL(msl, &builder, "ushort($ + ($ + $) % $)", type_int(module, 16, false),
                           build_cluster_start(msl, &builder, lane, size), lane, delta, size);
    become_moved(msl, inst, rule->form, WORDS(value, source));
}

// ---- Ballots ----

// Without the bits from `end` on.
static Id build_masked(Msl *msl, Builder *builder, Id ballot, Id end) {
    Form form = {"$ & smelt_lanes_below($)", BitAnd, .helper = HelperLaneMask};
    return build_form(msl, builder, form, ir_type_id(msl->module, ballot), WORDS(ballot, end));
}

bool is_plain_fold(Msl *msl, const Inst *inst) {
    if (inst->operands[FOLD_OPERATION] <= GroupOperationExclusiveScan) return true;
    refuse(msl, inst, "%s has no operand for a cluster or a partition", grammar_op_name(inst->op));
    return false;
}

// One past the last lane that a reduction or scan takes in.
static Id build_scan_end(Msl *msl, Builder *builder, GroupOperation operation) {
    if (operation == GroupOperationReduce) return build_built_in(msl, builder, BuiltInSubgroupSize, 1);
    Id lane = build_built_in(msl, builder, BuiltInSubgroupLocalInvocationId, 1);
    if (operation == GroupOperationExclusiveScan) return lane;
    return BUILD_OPERATOR(msl, builder, "$ + 1u", Sum, type_uint32(msl->module), lane);
}

static void lower_ballot_summary(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    bool counts = inst->op == OpGroupNonUniformBallotBitCount;
    if (counts && !is_plain_fold(msl, inst)) return;
    GroupOperation operation = counts ? inst->operands[FOLD_OPERATION] : GroupOperationReduce;
    Id bits = build_masked(msl, &builder, inst->operands[inst->count - 1], build_scan_end(msl, &builder, operation));
    become_form_as(msl, inst, type_uint32(msl->module), rule->form, WORDS(bits));
}

static void lower_ballot_bit(Msl *msl, Inst *inst, const Rule *rule) {
    Builder builder = builder_before(msl->module, inst);
    Id lane = inst->count > GROUP_LANE ? build_convert(&builder, type_uint32(msl->module), inst->operands[GROUP_LANE])
                                       : build_built_in(msl, &builder, BuiltInSubgroupLocalInvocationId, 1);
    become_form(msl, inst, rule->form, WORDS(inst->operands[GROUP_VALUE], lane, lane));
}

// ---- Reductions and scans ----

uint64_t fold_identity(const Module *module, Op op, Id type) {
    uint32_t width = type_width(module, type);
    uint64_t sign = (uint64_t)1 << (width - 1), one = width == 16 ? 0x3c00 : 0x3f800000,
             infinity = width == 16 ? 0x7c00 : 0x7f800000;
    switch (op) {
    case OpGroupNonUniformIMul:
    case OpGroupNonUniformLogicalAnd: return 1;
    case OpGroupNonUniformFMul: return one;
    case OpGroupNonUniformSMin: return sign - 1;
    case OpGroupNonUniformSMax: return sign;
    case OpGroupNonUniformFMin: return infinity;
    case OpGroupNonUniformFMax: return sign | infinity;
    case OpGroupNonUniformUMin:
    case OpGroupNonUniformBitwiseAnd: return UINT64_MAX;
    default: return 0;
    }
}

// How the name of Metal's own function begins, or NULL if it has none.
static const char *native_prefix(const Module *module, const Inst *inst) {
    bool has_scans = inst->op <= OpGroupNonUniformFMul;
    uint64_t cluster = 0;
    if (is_wide(module, inst->type)) return NULL;
    switch (inst->operands[FOLD_OPERATION]) {
    case GroupOperationReduce: return "simd";
    case GroupOperationInclusiveScan: return has_scans ? "simd_prefix_inclusive" : NULL;
    case GroupOperationExclusiveScan: return has_scans ? "simd_prefix_exclusive" : NULL;
    default: return constant_value(module, inst->operands[FOLD_CLUSTER], &cluster) && cluster == 4 ? "quad" : NULL;
    }
}

static void fold_by_loop(Msl *msl, Inst *inst, const char *name, Id value) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id type = ir_type_id(module, value), uint = type_uint32(module), first = constant_uint32(module, 0), end;
    if (inst->operands[FOLD_OPERATION] == GroupOperationClusteredReduce) {
        Id size = build_convert(&builder, uint, inst->operands[FOLD_CLUSTER]);
        first = build_cluster_start(msl, &builder, build_built_in(msl, &builder, BuiltInSubgroupLocalInvocationId, 1),
                                    size);
        end = BUILD_OPERATOR(msl, &builder, "$ + $", Sum, uint, first, size);
    } else {
        end = build_scan_end(msl, &builder, inst->operands[FOLD_OPERATION]);
    }
    if (inst->op == OpGroupNonUniformIMul && type_width(module, type) == 16) { // C++ would multiply them as ints
        type = type_like(module, type, uint);
        value = build_convert(&builder, type, value);
    }
    if (is_wide(module, type)) {
        name = arena_format(msl->arena, "wide<smelt_%s, %s>", name, scalar_name(module, type));
        use_helper(msl, HelperWideOperation);
    }
    Form form = {arena_format(msl->arena, "smelt_fold<smelt_%s>($...)", name), .helper = HelperFold};
    Id identity = build_movable(msl, &builder, constant_splat(module, type, fold_identity(module, inst->op, type)));
    become_moved(msl, inst, form, WORDS(build_movable(msl, &builder, value), identity, first, end));
}

// The rule's text is the name that Metal gives the operation: "sum", "min"...
static void lower_fold(Msl *msl, Inst *inst, const Rule *rule) {
    if (inst->operands[FOLD_OPERATION] > GroupOperationClusteredReduce) {
        refuse(msl, inst, "Metal has no partitioned subgroup operations");
        return;
    }
    if (split_wide_vector(msl, inst, FOLD_VALUE)) return;
    Builder builder = builder_before(msl->module, inst);
    Id value = inst->operands[FOLD_VALUE];
    if (!is_wide(msl->module, inst->type)) value = build_movable(msl, &builder, value);
    value = build_signed(&builder, value, rule->sign == AsSigned);
    const char *name = rule->form.text, *prefix = native_prefix(msl->module, inst);
    if (prefix) become_moved(msl, inst, (Form){arena_format(msl->arena, "%s_%s($)", prefix, name)}, WORDS(value));
    else fold_by_loop(msl, inst, name, value);
}

const Rule subgroup_rules[] = {
    {OpGroupNonUniformElect, lower_vote, {"simd_is_first()"}, .feature = FeatureSimdReduction},
    {OpGroupNonUniformAll, lower_vote, {"simd_all($)"}, .feature = FeatureSimdReduction},
    {OpGroupNonUniformAny, lower_vote, {"simd_any($)"}, .feature = FeatureSimdReduction},
    {OpGroupNonUniformAllEqual, lower_all_equal, .feature = FeatureSimdReduction},
    {OpGroupNonUniformBallot, lower_vote, {"smelt_ballot($)", .helper = HelperBallot}, .feature = FeatureSimdReduction},
    {OpSubgroupBallotKHR, lower_vote, {"smelt_ballot($)", .helper = HelperBallot}, .feature = FeatureSimdReduction},
    {OpSubgroupAllKHR, lower_vote, {"simd_all($)"}, .feature = FeatureSimdReduction},
    {OpSubgroupAnyKHR, lower_vote, {"simd_any($)"}, .feature = FeatureSimdReduction},
    {OpSubgroupAllEqualKHR, lower_all_equal, .feature = FeatureSimdReduction},
    {OpGroupNonUniformQuadAllKHR, lower_vote, {"quad_all($)"}, .feature = FeatureSimdReduction},
    {OpGroupNonUniformQuadAnyKHR, lower_vote, {"quad_any($)"}, .feature = FeatureSimdReduction},

    {OpGroupNonUniformBroadcast, lower_move, {"simd_broadcast($, $)"}, .feature = FeatureSimdShuffle},
    {OpGroupNonUniformBroadcastFirst, lower_move, {"simd_broadcast_first($)"}, .feature = FeatureSimdReduction},
    {OpSubgroupReadInvocationKHR, lower_move, {"simd_broadcast($, $)"}, .feature = FeatureSimdShuffle},
    {OpSubgroupFirstInvocationKHR, lower_move, {"simd_broadcast_first($)"}, .feature = FeatureSimdReduction},
    {OpGroupNonUniformShuffle, lower_move, {"simd_shuffle($, $)"}, .feature = FeatureSimdShuffle},
    {OpGroupNonUniformShuffleXor, lower_move, {"simd_shuffle_xor($, $)"}, .feature = FeatureSimdShuffle},
    {OpGroupNonUniformShuffleUp, lower_move, {"simd_shuffle_up($, $)"}, .feature = FeatureSimdShuffle},
    {OpGroupNonUniformShuffleDown, lower_move, {"simd_shuffle_down($, $)"}, .feature = FeatureSimdShuffle},
    {OpGroupNonUniformRotateKHR, lower_rotate, {"simd_shuffle($, $)"}, .feature = FeatureSimdShuffle},
    {OpGroupNonUniformQuadBroadcast, lower_move, {"quad_broadcast($, $)"}, .feature = FeatureQuad},
    {OpGroupNonUniformQuadSwap, lower_move, {"quad_shuffle_xor($, $)"}, .feature = FeatureQuad},

    {OpGroupNonUniformInverseBallot, lower_ballot_bit, {"bool($[$ / 32u] >> ($ % 32u) & 1u)"}},
    {OpGroupNonUniformBallotBitExtract, lower_ballot_bit, {"bool($[$ / 32u] >> ($ % 32u) & 1u)"}},
    {OpGroupNonUniformBallotBitCount, lower_ballot_summary, {"smelt_ballot_count($)", .helper = HelperBallotCount}},
    {OpGroupNonUniformBallotFindLSB, lower_ballot_summary, {"smelt_ballot_lsb($)", .helper = HelperBallotLsb}},
    {OpGroupNonUniformBallotFindMSB, lower_ballot_summary, {"smelt_ballot_msb($)", .helper = HelperBallotMsb}},

    {OpGroupNonUniformIAdd, lower_fold, {"sum"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformFAdd, lower_fold, {"sum"}, AsGiven, FeatureSimdReduction},
    {OpGroupNonUniformIMul, lower_fold, {"product"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformFMul, lower_fold, {"product"}, AsGiven, FeatureSimdReduction},
    {OpGroupNonUniformSMin, lower_fold, {"min"}, AsSigned, FeatureSimdReduction},
    {OpGroupNonUniformUMin, lower_fold, {"min"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformFMin, lower_fold, {"min"}, AsGiven, FeatureSimdReduction},
    {OpGroupNonUniformSMax, lower_fold, {"max"}, AsSigned, FeatureSimdReduction},
    {OpGroupNonUniformUMax, lower_fold, {"max"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformFMax, lower_fold, {"max"}, AsGiven, FeatureSimdReduction},
    {OpGroupNonUniformBitwiseAnd, lower_fold, {"and"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformBitwiseOr, lower_fold, {"or"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformBitwiseXor, lower_fold, {"xor"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformLogicalAnd, lower_fold, {"and"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformLogicalOr, lower_fold, {"or"}, AsUnsigned, FeatureSimdReduction},
    {OpGroupNonUniformLogicalXor, lower_fold, {"xor"}, AsUnsigned, FeatureSimdReduction},
    {0},
};
