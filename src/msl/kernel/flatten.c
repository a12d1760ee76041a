// Addresses as sums, and pointers as pointers to units: see flatten.h.
#include "msl/kernel/flatten.h"

#include "ir/report.h"

static Id type_byte(Module *module) { return type_int(module, 8, false); }

Id unit_of(Flattener *flattener, Id type) {
    Module *module = flattener->module;
    while (is_array(ir_get(module, type))) type = type_part(module, type, 0);
    const Inst *scalar = type_scalar(module, type);
    uint32_t count = MIN(type_components(module, type), WIDEST_VECTOR);
    switch (scalar->op) {
    case OpTypePointer: return flattener->index_type;
    case OpTypeBool: return type_vector(module, type_byte(module), count);
    case OpTypeInt:
        return IS_ONE_OF(type_width(module, type), 8, 16, 32, 64) ? type_vector(module, scalar->id, count)
                                                                  : type_byte(module);
    case OpTypeFloat: return type_vector(module, scalar->id, count);
    case OpTypeStruct:
    case OpTypeOpaque:
    case OpTypeFunction:
    case OpTypeVoid: return type_byte(module);
    default: return type;
    }
}

static Id build_cast(Flattener *flattener, Builder *builder, Id pointer, Id unit) {
    Module *module = flattener->module;
    if (unit_of(flattener, pointee_of(module, pointer)) == unit) return pointer;
    return BUILD(builder, OpBitcast, type_pointer(module, storage_of(module, pointer), unit), pointer);
}

void keep_pointee(Flattener *flattener, Inst *pointer, Id pointee) {
    VEC_PUSH(flattener->msl->arena, &flattener->kept,
             (Retyping){pointer, storage_of(flattener->module, pointer->id), pointee});
}

// ---- Sums ----

typedef struct Term {
    Id index;
    uint64_t stride;
} Term;

// In bytes.
typedef struct Distance {
    Term terms[MAX_TYPE_DEPTH + 2];
    uint32_t count;
    uint64_t offset;
} Distance;

static bool is_multiple(const Distance *distance, uint64_t size) {
    for (uint32_t i = 0; i < distance->count; i++) {
        if (distance->terms[i].stride % size) return false;
    }
    return (int64_t)distance->offset % (int64_t)size == 0;
}

// 0 for no distance.
static Id build_steps(Flattener *flattener, Builder *builder, const Distance *distance, uint64_t size) {
    Module *module = flattener->module;
    Id type = flattener->index_type, sum = 0;
    for (const Term *term = distance->terms; term < distance->terms + distance->count; term++) {
        Id steps = term->index;
        if (ir_type_id(module, steps) != type) steps = BUILD(builder, OpSConvert, type, steps);
        if (term->stride != size)
            steps = BUILD(builder, OpIMul, type, steps, constant_scalar(module, type, term->stride / size));
        sum = sum ? BUILD(builder, OpIAdd, type, sum, steps) : steps;
    }
    if (!distance->offset) return sum;
    Id rest = constant_scalar(module, type, (uint64_t)((int64_t)distance->offset / (int64_t)size));
    return sum ? BUILD(builder, OpIAdd, type, sum, rest) : rest;
}

// Steps in the units that the pointer has, or failing that in those that are wanted, or in bytes.
static Id build_moved(Flattener *flattener, Builder *builder, Id pointer, const Distance *distance, Id unit) {
    Id step = unit_of(flattener, pointee_of(flattener->module, pointer));
    if (!size_of(flattener, step) || !is_multiple(distance, size_of(flattener, step))) step = unit;
    if (!size_of(flattener, step) || !is_multiple(distance, size_of(flattener, step)))
        step = type_byte(flattener->module);
    Id steps = build_steps(flattener, builder, distance, size_of(flattener, step));
    if (steps) {
        pointer = build_cast(flattener, builder, pointer, step);
        pointer = BUILD(builder, OpPtrAccessChain, ir_type_id(flattener->module, pointer), pointer, steps);
    }
    return build_cast(flattener, builder, pointer, unit);
}

Id build_address(Flattener *flattener, Builder *builder, Id pointer, uint64_t offset, Id unit) {
    Distance distance;
    distance.count = 0;
    distance.offset = offset;
    return build_moved(flattener, builder, pointer, &distance, unit);
}

static void require_size(Flattener *flattener, const Inst *user, Id type) {
    if (c_extent(&flattener->layout, type).alignment) return;
    ir_fail(flattener->module, SMELT_UNSUPPORTED, user, "a pointer steps over %s, which has no fixed size",
            ir_describe_id(flattener->module, type));
}

static uint64_t stride_of(Flattener *flattener, const Inst *user, Id type) {
    require_size(flattener, user, type);
    return size_of(flattener, type);
}

static void add_term(const Module *module, Distance *distance, Id index, uint64_t stride) {
    uint64_t bits;
    if (constant_value(module, index, &bits))
        distance->offset += (uint64_t)sign_extend(bits, type_width(module, ir_type_id(module, index))) * stride;
    else if (stride) distance->terms[distance->count++] = (Term){index, stride};
}

static void flatten_chain(Flattener *flattener, Inst *chain) {
    Module *module = flattener->module;
    Id base = chain->operands[CHAIN_BASE], type = pointee_of(module, base);
    bool is_misaligned = map_get(&flattener->misaligned, base);
    Distance distance; // whose terms are too many to clear
    distance.count = distance.offset = 0;
    for (uint32_t i = CHAIN_INDEXES; i < chain->count; i++) {
        uint64_t member = 0;
        if (i == CHAIN_INDEXES && inst_is_pointer_chain(chain)) {
            add_term(module, &distance, chain->operands[i], stride_of(flattener, chain, type));
        } else if (ir_op(module, type) == OpTypeStruct) {
            require_size(flattener, chain, type);
            constant_value(module, chain->operands[i], &member);
            distance.offset += c_offset(&flattener->layout, type, (uint32_t)member);
            is_misaligned |= ir_decoration(module, type, DecorationCPacked) != NULL;
            type = type_part(module, type, (uint32_t)member);
        } else {
            type = type_part(module, type, 0);
            add_term(module, &distance, chain->operands[i], stride_of(flattener, chain, type));
        }
    }
    if (is_misaligned) *map_at(flattener->msl->arena, &flattener->misaligned, chain->id) = true;
    Builder builder = builder_before(module, chain);
    Id moved = build_moved(flattener, &builder, base, &distance, unit_of(flattener, pointee_of(module, chain->id)));
    ir_rewrite(module, chain, OpCopyObject, WORDS(moved));
}

static void flatten_difference(Flattener *flattener, Inst *inst) {
    Module *module = flattener->module;
    Builder builder = builder_before(module, inst);
    Id type = flattener->index_type,
       size = constant_scalar(module, type, stride_of(flattener, inst, pointee_of(module, inst->operands[0])));
    Id left = BUILD(&builder, OpConvertPtrToU, type, inst->operands[0]);
    Id bytes = BUILD(&builder, OpISub, type, left, BUILD(&builder, OpConvertPtrToU, type, inst->operands[1]));
    Id steps = BUILD(&builder, OpSDiv, type, bytes, size);
    ir_rewrite(module, inst, type == inst->type ? OpCopyObject : OpSConvert, WORDS(steps));
}

static void flatten_size(Flattener *flattener, Inst *inst) {
    Module *module = flattener->module;
    uint64_t size = stride_of(flattener, inst, pointee_of(module, inst->operands[0]));
    ir_rewrite(module, inst, OpCopyObject, WORDS(constant_scalar(module, inst->type, size)));
}

// A pointer becomes a number by conversion, since the module's addresses may be narrower than Metal's.
static void flatten_bitcast(Flattener *flattener, Inst *cast) {
    Module *module = flattener->module;
    if (!is_pointer(module, cast->operands[0]) || is_pointer(module, cast->id)) return;
    Builder builder = builder_before(module, cast);
    cast->operands[0] = BUILD(&builder, OpConvertPtrToU, flattener->index_type, cast->operands[0]);
}

// ---- The whole ----

static void flatten_instruction(Flattener *flattener, Inst *inst) {
    switch (inst->op) {
    case OpVariable:
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpPtrAccessChain:
    case OpInBoundsPtrAccessChain:
        if (is_typed(flattener, inst->id)) keep_pointee(flattener, inst, pointee_of(flattener->module, inst->id));
        else if (inst->op != OpVariable) flatten_chain(flattener, inst);
        break;
    case OpLoad:
        if (!is_typed(flattener, inst->operands[LOAD_POINTER])) flatten_load(flattener, inst);
        break;
    case OpStore:
        if (!is_typed(flattener, inst->operands[STORE_POINTER])) flatten_store(flattener, inst);
        break;
    case OpCopyMemory:
    case OpCopyMemorySized: flatten_copy(flattener, inst); break;
    case OpBitcast: flatten_bitcast(flattener, inst); break;
    case OpSizeOf: flatten_size(flattener, inst); break;
    case OpPtrDiff: flatten_difference(flattener, inst); break;
    default: break;
    }
}

static void point_to_units(Flattener *flattener) {
    Module *module = flattener->module;
    Ids pairs = {0}; // each type, and the one that takes its place
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (type->op == OpTypeForwardPointer) ir_remove(module, type);
        if (type->op != OpTypePointer) continue;
        VEC_PUSH(flattener->msl->arena, &pairs, type->id);
        Id unit = unit_of(flattener, type->operands[POINTER_POINTEE]);
        VEC_PUSH(flattener->msl->arena, &pairs, type_pointer(module, type->operands[POINTER_STORAGE], unit));
    }
    for (uint32_t i = 0; i < pairs.count; i += 2) {
        if (pairs.data[i] != pairs.data[i + 1]) ir_replace(module, ir_get(module, pairs.data[i]), pairs.data[i + 1]);
    }
    ir_resolve_declarations(module);
    FOR_EACH_ITEM(Retyping, kept, flattener->kept) {
        kept->pointer->type = type_pointer(module, kept->storage, ir_resolve(module, kept->pointee));
    }
}

// Also resolves the types that point_to_units has replaced.
static void remove_idle_casts(Flattener *flattener) {
    Module *module = flattener->module;
    FOR_EACH_FUNCTION(function, module) {
        FOR_EACH_INST_IN(inst, module, function) {
            inst->type = ir_resolve(module, inst->type);
            ir_resolve_operands(module, inst);
            if (flattener->layout.pointer_size != 8 && makes_pointer_of_number(module, inst))
                refuse(flattener->msl, inst, "Metal's addresses do not fit 32 bits: compile for 64-bit SPIR-V");
            bool copies = inst->op == OpCopyObject || inst->op == OpBitcast;
            if (copies && ir_type_id(module, inst->operands[0]) == inst->type)
                ir_replace(module, inst, inst->operands[0]);
        }
        ir_resolve_phis(module, function);
    }
}

void flatten_memory(Msl *msl) {
    Module *module = msl->module;
    Flattener flattener = {.msl = msl, .module = module, .layout = c_layout_build(msl->arena, module)};
    flattener.index_type = type_int(module, flattener.layout.pointer_size * 8, false);
    find_typed_variables(&flattener);
    flatten_variables(&flattener);
    FOR_EACH_INST_IN_MODULE(inst, module) flatten_instruction(&flattener, inst);
    point_to_units(&flattener);
    remove_idle_casts(&flattener);
}
