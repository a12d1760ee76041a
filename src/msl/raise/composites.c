// Building and taking apart vectors and matrices, with swizzles where SPIR-V goes component by component.
#include "msl/raise/rules.h"

// A component of a vector, or a whole value.
typedef struct Piece {
    Id value;
    uint32_t lane;
} Piece;

#define WHOLE UINT32_MAX

// The pieces, which are components of one vector.
static Id build_run(Msl *msl, Builder *builder, const Piece *pieces, uint32_t count) {
    Module *module = msl->module;
    Id vector = pieces[0].value, type = ir_type_id(module, vector);
    char text[] = "$.xyzw";
    for (uint32_t i = 0; i < count; i++) text[2 + i] = "xyzw"[pieces[i].lane];
    if (count == type_components(module, type) && memcmp(text + 2, "xyzw", count) == 0) return vector;
    if (count == 1) return build_swizzle(msl, builder, vector, pieces[0].lane, 1);
    Form form = {arena_string(msl->arena, text, 2 + count), .flags = FORM_CHEAP};
    return build_form(msl, builder, form, type_vector(module, type_scalar(module, type)->id, count), WORDS(vector));
}

static void become_pieces(Msl *msl, Inst *inst, const Piece *pieces, uint32_t count) {
    Builder builder = builder_before(msl->module, inst);
    Id parts[4];
    uint32_t part_count = 0;
    for (uint32_t first = 0, end; first < count; first = end) {
        end = first + 1;
        bool is_whole = pieces[first].lane == WHOLE;
        while (!is_whole && end < count && pieces[end].lane != WHOLE && pieces[end].value == pieces[first].value) end++;
        parts[part_count++] = is_whole ? pieces[first].value : build_run(msl, &builder, &pieces[first], end - first);
    }
    if (part_count == 1 && ir_type_id(msl->module, parts[0]) == inst->type) become_value(msl, inst, parts[0]);
    else ir_rewrite(msl->module, inst, OpCompositeConstruct, parts, part_count);
}

static void lower_construct(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Module *module = msl->module;
    if (ir_op(module, inst->type) != OpTypeVector) return;
    Piece pieces[4];
    bool is_splat = inst->count == type_components(module, inst->type), has_run = false;
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *part = ir_operand(module, inst, i);
        is_splat &= part->id == inst->operands[0];
        pieces[i] = (Piece){part->id, WHOLE};
        if (part->op != OpCompositeExtract || part->count != EXTRACT_INDEXES + 1 || part->annotations) continue;
        if (ir_type_of(module, part->operands[EXTRACT_COMPOSITE])->op != OpTypeVector) continue;
        pieces[i] = (Piece){part->operands[EXTRACT_COMPOSITE], part->operands[EXTRACT_INDEXES]};
        has_run |= i > 0 && pieces[i - 1].value == pieces[i].value;
    }
    if (is_splat) ir_erase_operands(inst, 1, inst->count - 1);
    else if (has_run) become_pieces(msl, inst, pieces, inst->count);
}

static void lower_shuffle(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Piece pieces[4];
    uint32_t count = inst->count - SHUFFLE_COMPONENTS;
    uint32_t split = type_components(msl->module, ir_type_id(msl->module, inst->operands[SHUFFLE_FIRST]));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t lane = inst->operands[SHUFFLE_COMPONENTS + i];
        if (lane == SHUFFLE_UNDEFINED) lane = 0;
        pieces[i] = lane < split ? (Piece){inst->operands[SHUFFLE_FIRST], lane}
                                 : (Piece){inst->operands[SHUFFLE_SECOND], lane - split};
    }
    become_pieces(msl, inst, pieces, count);
}

static bool is_splat_of(const Module *module, Id id, uint64_t wanted) {
    const Inst *inst = ir_get(module, id);
    uint64_t bits;
    if (inst->op == OpConstantNull) return wanted == 0;
    if (inst->op != OpConstantComposite) return constant_value(module, id, &bits) && bits == wanted;
    FOR_EACH_USE(part, inst) {
        if (!constant_value(module, *part, &bits) || bits != wanted) return false;
    }
    return true;
}

// `float(condition)` reaches SPIR-V as a choice between one and zero.
static bool is_conversion(const Module *module, const Inst *inst) {
    enum { FLOAT_ONE = 0x3f800000 };
    uint32_t width = type_width(module, inst->type);
    if (!width || (width != 32 && !type_is_integer(module, inst->type))) return false;
    return type_components(module, ir_type_id(module, inst->operands[SELECT_CONDITION])) ==
               type_components(module, inst->type) &&
           is_splat_of(module, inst->operands[SELECT_TRUE], type_is_integer(module, inst->type) ? 1 : FLOAT_ONE) &&
           is_splat_of(module, inst->operands[SELECT_FALSE], 0);
}

static void lower_select(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Id condition = inst->operands[SELECT_CONDITION], yes = inst->operands[SELECT_TRUE],
       no = inst->operands[SELECT_FALSE];
    if (is_conversion(module, inst)) ir_rewrite(module, inst, OpMslConvert, WORDS(condition));
    else if (ir_type_of(module, condition)->op == OpTypeVector)
        become_form(msl, inst, (Form){"select($, $, $)"}, WORDS(no, yes, condition));
    else become_form(msl, inst, rule->form, WORDS(condition, yes, no));
}

static void lower_outer_product(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Builder builder = builder_before(msl->module, inst);
    Id columns[4], left = inst->operands[0];
    uint32_t count = type_part_count(msl->module, inst->type);
    for (uint32_t i = 0; i < count; i++) {
        Id factor = build_extract(&builder, inst->operands[1], i);
        columns[i] = BUILD_LOWERED(msl, &builder, OpVectorTimesScalar, ir_type_id(msl->module, left), left, factor);
    }
    ir_rewrite(msl->module, inst, OpCompositeConstruct, columns, count);
}

const Rule composite_rules[] = {
    {OpCompositeConstruct, lower_construct},
    {OpVectorShuffle, lower_shuffle},
    {OpSelect, lower_select, {"$ ? $ : $", Ternary, FORM_LAZY}},
    {OpVectorExtractDynamic, lower_plain, {"$[$]"}},
    {OpOuterProduct, lower_outer_product},
    {0},
};
