// Loads, stores and shuffles of vectors, a component at a time, since memory is aligned only for components.
#include "kernel/supply.h"

enum { VLOAD_OFFSET = EXT_ARGUMENTS, VLOAD_POINTER };
enum { VSTORE_DATA = EXT_ARGUMENTS, VSTORE_OFFSET, VSTORE_POINTER, VSTORE_ROUNDING };

// Consecutive components in memory.
typedef struct Run {
    Id first; // a pointer
    Id index_type, component_type;
} Run;

// The `offset`th vector of this type after `pointer`. The aligned forms take a vector of three as one of four.
static Run find_run(Builder *builder, Id pointer, Id offset, Id type, bool is_aligned) {
    Module *module = builder->module;
    Run run = {.index_type = ir_type_id(module, offset), .component_type = type_scalar(module, type)->id};
    Id pointer_type = type_pointer(module, ir_type_of(module, pointer)->operands[POINTER_STORAGE], run.component_type);
    pointer = coerce(builder, OpBitcast, pointer, pointer_type);
    uint32_t count = type_components(module, type);
    Id stride = constant_scalar(module, run.index_type, is_aligned && count == 3 ? 4 : count);
    Id index = BUILD(builder, OpIMul, run.index_type, offset, stride);
    run.first = BUILD(builder, OpInBoundsPtrAccessChain, pointer_type, pointer, index);
    return run;
}

static Id component_pointer(Builder *builder, Run run, uint32_t index) {
    if (!index) return run.first;
    return BUILD(builder, OpInBoundsPtrAccessChain, ir_type_id(builder->module, run.first), run.first,
                 constant_scalar(builder->module, run.index_type, index));
}

static Id load_vector(Builder *builder, const Inst *inst, Id type, bool is_aligned) {
    Run run = find_run(builder, inst->operands[VLOAD_POINTER], inst->operands[VLOAD_OFFSET], type, is_aligned);
    Id parts[MOST_COMPONENTS] = {0};
    uint32_t count = type_components(builder->module, type);
    for (uint32_t i = 0; i < count; i++) parts[i] = build_load(builder, component_pointer(builder, run, i));
    return count == 1 ? parts[0] : build(builder, OpCompositeConstruct, type, parts, count);
}

static void store_vector(Builder *builder, const Inst *inst, Id data, bool is_aligned) {
    Id type = ir_type_id(builder->module, data);
    Run run = find_run(builder, inst->operands[VSTORE_POINTER], inst->operands[VSTORE_OFFSET], type, is_aligned);
    uint32_t count = type_components(builder->module, type);
    for (uint32_t i = 0; i < count; i++) {
        Id part = count == 1 ? data : build_extract(builder, data, i);
        BUILD(builder, OpStore, 0, component_pointer(builder, run, i), part);
    }
}

static Id load_halves(Builder *builder, const Inst *inst, bool is_aligned) {
    Module *module = builder->module;
    Id halves = load_vector(builder, inst, type_int_like(module, inst->type, 16), is_aligned);
    Id floats = build_half_to_float(builder, halves, type_like(module, inst->type, type_float(module, 32)));
    return coerce(builder, OpFConvert, floats, inst->type);
}

static void store_halves(Builder *builder, const Inst *inst, bool is_aligned) {
    FPRoundingMode rounding = inst->count > VSTORE_ROUNDING ? inst->operands[VSTORE_ROUNDING] : FPRoundingModeRTE;
    Id halves = build_float_to_half(builder, inst->operands[EXT_SET], inst->operands[VSTORE_DATA], rounding);
    store_vector(builder, inst, halves, is_aligned);
}

// `second` is 0 for a shuffle of one vector. Only as many of the index's low bits count as are needed.
static Id pick_component(Builder *builder, Id first, Id second, Id index) {
    Module *module = builder->module;
    Id index_type = ir_type_id(module, index), type = type_scalar(module, ir_type_id(module, first))->id;
    uint32_t length = type_components(module, ir_type_id(module, first));
    Id place = BUILD(builder, OpBitwiseAnd, index_type, index, constant_scalar(module, index_type, length - 1));
    Id part = BUILD(builder, OpVectorExtractDynamic, type, first, place);
    if (!second) return part;
    Id other = BUILD(builder, OpVectorExtractDynamic, type, second, place);
    Id side = BUILD(builder, OpBitwiseAnd, index_type, index, constant_scalar(module, index_type, length));
    Id zero = constant_scalar(module, index_type, 0);
    Id is_first = BUILD(builder, OpIEqual, type_bool(module), side, zero);
    return BUILD(builder, OpSelect, type, is_first, part, other);
}

static Id shuffle(Builder *builder, const Inst *inst, Id second) {
    Id parts[MOST_COMPONENTS], mask = inst->operands[inst->count - 1];
    uint32_t count = type_components(builder->module, inst->type);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = pick_component(builder, inst->operands[EXT_ARGUMENTS], second, build_extract(builder, mask, i));
    }
    return build(builder, OpCompositeConstruct, inst->type, parts, count);
}

bool supply_vector_access(Module *module, Inst *inst) {
    Builder builder = builder_before(module, inst);
    OpenclOp number = inst->operands[EXT_NUMBER];
    Id value = 0;
    switch (number) {
    case OpenclVloadn: value = load_vector(&builder, inst, inst->type, false); break;
    case OpenclVloadHalf:
    case OpenclVloadHalfn:
    case OpenclVloadaHalfn: value = load_halves(&builder, inst, number == OpenclVloadaHalfn); break;
    case OpenclVstoren: store_vector(&builder, inst, inst->operands[VSTORE_DATA], false); break;
    case OpenclVstoreHalf:
    case OpenclVstoreHalfR:
    case OpenclVstoreHalfn:
    case OpenclVstoreHalfnR: store_halves(&builder, inst, false); break;
    case OpenclVstoreaHalfn:
    case OpenclVstoreaHalfnR: store_halves(&builder, inst, true); break;
    case OpenclShuffle: value = shuffle(&builder, inst, 0); break;
    case OpenclShuffle2: value = shuffle(&builder, inst, inst->operands[EXT_ARGUMENTS + 1]); break;
    case OpenclPrefetch: break; // only a hint
    default: return false;
    }
    if (value) ir_replace(module, inst, value);
    else ir_remove(module, inst);
    return true;
}
