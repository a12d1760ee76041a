// Cooperative matrices, as SIMD-group matrices. Metal loads, stores, fills and multiplies them. All else is done on
// the elements that each thread holds.
#include "msl/raise/rules.h"

// Every device that has these matrices spreads their 64 elements over 32 threads.
enum { THREAD_ELEMENTS = 2 };

// A load and a store begin as OpLoad and OpStore do, and a stride may follow the layout.
enum { LOAD_LAYOUT = LOAD_POINTER + 1, STORE_LAYOUT = STORE_VALUE + 1 };

static bool is_by_column(Msl *msl, const Inst *inst, Id layout) {
    uint64_t value;
    if (!constant_value(msl->module, layout, &value) || value > CooperativeMatrixLayoutColumnMajorKHR) {
        refuse(msl, inst, "Metal lays cooperative matrices out only by rows or by columns, as a constant says");
    }
    return value == CooperativeMatrixLayoutColumnMajorKHR;
}

// Gives the pointer, the stride and the order, as Metal takes them: in the matrix's own components.
static void build_place(Msl *msl, const Inst *inst, Id matrix_type, uint32_t layout_index, Id place[3]) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id component = type_part(module, matrix_type, 0), uint = type_uint32(module),
       pointer = inst->operands[LOAD_POINTER];
    Id element = pointee_of(module, pointer);
    if (!IS_ONE_OF(storage_of(module, pointer), StorageClassWorkgroup, StorageClassStorageBuffer,
                   StorageClassPhysicalStorageBuffer))
        refuse(msl, inst, "Metal loads and stores cooperative matrices only in device and threadgroup memory");
    Id stride = inst->count > layout_index + 1 ? build_convert(&builder, uint, inst->operands[layout_index + 1])
                                               : constant_uint32(module, 0);
    uint32_t element_bits = type_width(module, element) * type_components(module, element),
             bits = type_width(module, component);
    if (!element_bits || type_components(module, element) == 3)
        refuse(msl, inst, "a cooperative matrix's memory must be of scalars or of vectors of 2 or 4");
    else if (element_bits > bits)
        stride = BUILD_LOWERED(msl, &builder, OpIMul, uint, stride, constant_uint32(module, element_bits / bits));
    else if (element_bits < bits)
        stride = BUILD_LOWERED(msl, &builder, OpUDiv, uint, stride, constant_uint32(module, bits / element_bits));
    place[0] = element == component ? pointer : build_pointer_cast(msl, &builder, pointer, component);
    place[1] = stride;
    place[2] = constant_bool(module, is_by_column(msl, inst, inst->operands[layout_index]));
}

static void lower_load(Msl *msl, Inst *inst, const Rule *rule) {
    Id place[3];
    build_place(msl, inst, inst->type, LOAD_LAYOUT, place);
    become_form(msl, inst, rule->form, place, COUNT_OF(place));
}

static void lower_store(Msl *msl, Inst *inst, const Rule *rule) {
    Id operands[4] = {inst->operands[STORE_VALUE]};
    build_place(msl, inst, ir_type_id(msl->module, operands[0]), STORE_LAYOUT, &operands[1]);
    become_form(msl, inst, rule->form, operands, COUNT_OF(operands));
}

static void lower_multiply_add(Msl *msl, Inst *inst, const Rule *rule) {
    become_form(msl, inst, rule->form, inst->operands, 3);
}

static void lower_length(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    become_value(msl, inst, constant_scalar(msl->module, inst->type, THREAD_ELEMENTS));
}

// ---- Elements ----

static bool is_matrix(const Module *module, Id type) { return ir_op(module, type) == OpTypeCooperativeMatrixKHR; }

static Id build_element(Msl *msl, Builder *builder, Id matrix, uint32_t index) {
    Module *module = msl->module;
    Form form = {"smelt_matrix_element<@>($, $)", .helper = HelperMatrixElement};
    Id component = type_part(module, ir_type_id(module, matrix), 0);
    return build_form(msl, builder, form, component, WORDS(matrix, constant_uint32(module, index)));
}

static Id build_matrix(Msl *msl, Builder *builder, Id type, const Id elements[THREAD_ELEMENTS]) {
    Form form = {"smelt_matrix_of<@>($, $)", .helper = HelperMatrixOf};
    return build_form(msl, builder, form, type, elements, THREAD_ELEMENTS);
}

static void lower_elementwise(Msl *msl, Inst *inst) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Op op = inst->op == OpMatrixTimesScalar ? OpFMul : inst->op;
    Id results[THREAD_ELEMENTS], operands[2];
    for (uint32_t element = 0; element < THREAD_ELEMENTS; element++) {
        for (uint32_t i = 0; i < inst->count; i++) {
            bool is_whole = is_matrix(module, ir_type_id(module, inst->operands[i]));
            operands[i] = is_whole ? build_element(msl, &builder, inst->operands[i], element) : inst->operands[i];
        }
        results[element] = build_lowered(msl, &builder, op, type_part(module, inst->type, 0), operands, inst->count);
    }
    become_value(msl, inst, build_matrix(msl, &builder, inst->type, results));
}

// The matrix that the last index of an extraction or an insertion steps into, or 0. `composite` is that operand's
// place.
static Id build_enclosing_matrix(Builder *builder, const Inst *inst, uint32_t composite) {
    Module *module = builder->module;
    Id whole = inst->operands[composite], type = ir_type_id(module, whole);
    uint32_t count = inst->count - composite - 1; // of the composite and all indexes but the last
    for (uint32_t i = 1; i < count; i++) type = type_part(module, type, inst->operands[composite + i]);
    if (!count || !is_matrix(module, type)) return 0;
    return count == 1 ? whole : build(builder, OpCompositeExtract, type, &inst->operands[composite], count);
}

static bool lower_extraction(Msl *msl, Inst *inst) {
    Builder builder = builder_before(msl->module, inst);
    Id matrix = build_enclosing_matrix(&builder, inst, EXTRACT_COMPOSITE);
    if (matrix) become_value(msl, inst, build_element(msl, &builder, matrix, inst->operands[inst->count - 1] == 1));
    return matrix;
}

static bool lower_insertion(Msl *msl, Inst *inst) {
    Builder builder = builder_before(msl->module, inst);
    Id matrix = build_enclosing_matrix(&builder, inst, INSERT_COMPOSITE), elements[THREAD_ELEMENTS];
    if (!matrix) return false;
    for (uint32_t i = 0; i < THREAD_ELEMENTS; i++) {
        bool is_new = i == inst->operands[inst->count - 1];
        elements[i] = is_new ? inst->operands[INSERT_OBJECT] : build_element(msl, &builder, matrix, i);
    }
    inst->operands[INSERT_OBJECT] = build_matrix(msl, &builder, ir_type_id(msl->module, matrix), elements);
    if (inst->count == INSERT_INDEXES + 1) become_value(msl, inst, inst->operands[INSERT_OBJECT]);
    else ir_erase_operands(inst, inst->count - 1, 1);
    return true;
}

static bool lower_chain(Msl *msl, Inst *chain) {
    Module *module = msl->module;
    if (chain->count == CHAIN_INDEXES || !is_matrix(module, last_container(module, chain))) return false;
    Builder builder = builder_before(module, chain);
    Id matrix = chain->operands[CHAIN_BASE];
    for (uint32_t i = CHAIN_INDEXES; i + 1 < chain->count; i++)
        matrix = build_step(&builder, matrix, chain->operands[i]);
    Form form = {"smelt_matrix_elements<$>($) + $", Sum, FORM_CHEAP, HelperMatrixElements};
    become_form(msl, chain, form, WORDS(pointee_of(module, chain->id), matrix, chain->operands[chain->count - 1]));
    return true;
}

bool lower_cooperative(Msl *msl, Inst *inst) {
    if (inst->op == OpCompositeExtract) return lower_extraction(msl, inst);
    if (inst->op == OpCompositeInsert) return lower_insertion(msl, inst);
    if (inst->op == OpAccessChain) return lower_chain(msl, inst);
    if (!is_matrix(msl->module, inst->type)) return false;
    switch (inst->op) {
    case OpCompositeConstruct:
        become_form(msl, inst, (Form){"make_filled_simdgroup_matrix<$, 8, 8>($)"},
                    WORDS(type_part(msl->module, inst->type, 0), inst->operands[0]));
        return true;
    case OpFNegate:
    case OpFAdd:
    case OpFSub:
    case OpFMul:
    case OpFDiv:
    case OpFConvert:
    case OpBitcast:
    case OpMatrixTimesScalar: lower_elementwise(msl, inst); return true;
    case OpLoad:
    case OpPhi:
    case OpSelect:
    case OpFunctionCall:
    case OpCooperativeMatrixLoadKHR:
    case OpCooperativeMatrixMulAddKHR: return false;
    default: refuse(msl, inst, "Metal has no %s of cooperative matrices", grammar_op_name(inst->op)); return true;
    }
}

const Rule cooperative_rules[] = {
    {OpCooperativeMatrixLoadKHR,
     lower_load,
     {"smelt_matrix_load<@>($, $, $)", Postfix, FORM_READS | FORM_CONVERGENT, HelperMatrixLoad}},
    {OpCooperativeMatrixStoreKHR,
     lower_store,
     {"simdgroup_store($, $, $, ulong2(0), $)", Postfix, FORM_WRITES | FORM_CONVERGENT}},
    {OpCooperativeMatrixMulAddKHR,
     lower_multiply_add,
     {"smelt_matrix_multiply_add<@>($, $, $)", Postfix, FORM_CONVERGENT, HelperMatrixMultiplyAdd}},
    {OpCooperativeMatrixLengthKHR, lower_length},
    {0},
};
