// Keeps every access within its array, buffer or image. An index or a coordinate that is out of range is clamped,
// except that such a write to an image is skipped, as shaders expect. What has no known bounds is refused.
#include "msl/raise/guards.h"
#include "msl/raise/robust.h"
#include "msl/raise/textures.h"

static void refuse_unbounded(Msl *msl, const Inst *inst, const char *what) {
    refuse(msl, inst, "the bounds of %s cannot be checked: leave out --robust, or turn off check_bounds", what);
}

// ---- Memory ----

// `last` is a 32-bit unsigned integer. A negative index is a great one.
static Id build_clamped(Builder *builder, Id index, Id last) {
    Module *module = builder->module;
    uint64_t value, most;
    if (constant_value(module, index, &value) && constant_value(module, last, &most))
        return value <= most ? index : last;
    uint32_t width = type_width(module, ir_type_id(module, index));
    Id type = type_int(module, MAX(width, 32), false);
    if (ir_type_id(module, index) != type) index = BUILD(builder, width < 32 ? OpUConvert : OpBitcast, type, index);
    return build_unsigned_min(builder, index, width > 32 ? BUILD(builder, OpUConvert, type, last) : last);
}

// The greatest index below `count`; 0 if there is none.
static Id build_last(Builder *builder, Id count) {
    Id type = ir_type_id(builder->module, count), one = constant_splat(builder->module, type, 1);
    return BUILD(builder, OpISub, type, build_glsl(builder, GlslUMax, type, WORDS(count, one)), one);
}

// The length of the runtime array that the chain's operands before `end` reach, or 0 if its block is not in sight.
static Id build_length(Builder *builder, const Inst *chain, uint32_t end) {
    Module *module = builder->module;
    while (end == CHAIN_INDEXES) {
        chain = ir_operand(module, chain, CHAIN_BASE);
        if (chain->op != OpAccessChain && chain->op != OpInBoundsAccessChain && chain->op != OpCopyObject) return 0;
        end = chain->count;
    }
    Id block = chain->operands[CHAIN_BASE];
    for (uint32_t i = CHAIN_INDEXES; i < end - 1; i++) block = build_step(builder, block, chain->operands[i]);
    const Inst *type = ir_get(module, pointee_of(module, block));
    return type->op == OpTypeStruct ? BUILD(builder, OpArrayLength, type_uint32(module), block, type->count - 1U) : 0;
}

static void check_chain(Msl *msl, Inst *chain) {
    Module *module = msl->module;
    Builder builder = builder_before(module, chain);
    Id type = pointee_of(module, chain->operands[CHAIN_BASE]);
    for (uint32_t i = CHAIN_INDEXES; i < chain->count; i++) {
        Id *index = &chain->operands[i];
        uint64_t member = 0;
        if (ir_op(module, type) == OpTypeStruct) {
            constant_value(module, *index, &member);
        } else if (type_part_count(module, type)) {
            *index = build_clamped(&builder, *index, constant_uint32(module, type_part_count(module, type) - 1));
        } else {
            Id length = ir_op(module, type) == OpTypeRuntimeArray ? build_length(&builder, chain, i) : 0;
            if (length) *index = build_clamped(&builder, *index, build_last(&builder, length));
            else refuse_unbounded(msl, chain, "what has no known length");
        }
        type = type_part(module, type, (uint32_t)member);
    }
}

static void check_component(Module *module, Inst *inst) {
    Builder builder = builder_before(module, inst);
    Id *index = &inst->operands[inst->count - 1];
    uint32_t count = type_components(module, ir_type_id(module, inst->operands[DYNAMIC_VECTOR]));
    *index = build_clamped(&builder, *index, constant_uint32(module, count - 1));
}

// A pointer is sound if it comes from a variable by way of access chains and calls' arguments.
static void check_pointer(Msl *msl, const Inst *user, Id value) {
    Module *module = msl->module;
    if (!is_pointer(module, value)) return;
    if (storage_of(module, value) == StorageClassPhysicalStorageBuffer) {
        refuse_unbounded(msl, user, "a buffer device address");
        return;
    }
    switch (ir_op(module, value)) {
    case OpVariable:
    case OpFunctionParameter:
    case OpAccessChain:
    case OpInBoundsAccessChain:
    case OpImageTexelPointer:
    case OpCopyObject:
    case OpSelect:
    case OpPhi: break;
    default: refuse_unbounded(msl, user, "a pointer that is stored, returned, null or offset");
    }
}

// ---- Images ----

// The operands that say which texel an instruction means; NULL for those that it lacks.
typedef struct Address {
    Id *coordinate, *level, *offset, *sample;
} Address;

static Address address_of(Inst *inst) {
    Address address = {.coordinate = &inst->operands[ACCESS_COORDINATE]};
    uint32_t place = inst->op == OpImageWrite ? WRITE_EXTRAS : READ_EXTRAS;
    if (inst->op == OpImageTexelPointer) {
        address.sample = &inst->operands[TEXEL_POINTER_SAMPLE];
    } else if (place < inst->count) {
        uint32_t mask = inst->operands[place];
        if (mask & ImageOperandsLod) address.level = &inst->operands[++place];
        if (mask & (ImageOperandsConstOffset | ImageOperandsOffset)) address.offset = &inst->operands[++place];
        if (mask & ImageOperandsSample) address.sample = &inst->operands[++place];
    }
    return address;
}

// The first `count` components, as 32-bit unsigned integers.
static Id build_unsigned(Builder *builder, Id value, uint32_t count) {
    Module *module = builder->module;
    Id type = ir_type_id(module, value), wanted = type_vector(module, type_uint32(module), count);
    if (type_components(module, type) != count) {
        const uint32_t operands[] = {value, value, 0, 1, 2};
        type = type_vector(module, type_scalar(module, type)->id, count);
        value = count == 1 ? build_extract(builder, value, 0)
                           : build(builder, OpVectorShuffle, type, operands, SHUFFLE_COMPONENTS + count);
    }
    return type == wanted ? value
                          : BUILD(builder, type_width(module, type) == 32 ? OpBitcast : OpSConvert, wanted, value);
}

// How far each component of a coordinate may go. A cube's faces and layers are counted together.
static Id build_extent(Builder *builder, Id image, const Id *level) {
    Module *module = builder->module;
    const uint32_t *type = ir_type_of(module, image)->operands;
    Dim dimension = type[IMAGE_DIM];
    uint32_t axes = dimension == Dim1D || dimension == DimBuffer ? 1 : dimension == Dim3D ? 3 : 2;
    Id uint = type_uint32(module), size_type = type_vector(module, uint, axes + type[IMAGE_ARRAYED]);
    Id size = level ? BUILD(builder, OpImageQuerySizeLod, size_type, image, *level)
                    : BUILD(builder, OpImageQuerySize, size_type, image);
    if (dimension != DimCube) return size;
    Id faces = constant_uint32(module, CUBE_FACES), width = build_extract(builder, size, 0);
    if (type[IMAGE_ARRAYED]) faces = BUILD(builder, OpIMul, uint, build_extract(builder, size, axes), faces);
    return BUILD(builder, OpCompositeConstruct, type_vector(module, uint, 3), width, width, faces);
}

static void clamp_to_query(Builder *builder, Id *operand, Op query, Id image) {
    if (!operand || is_constant_zero(builder->module, *operand)) return;
    Id count = BUILD(builder, query, type_uint32(builder->module), image);
    *operand = build_unsigned_min(builder, build_unsigned(builder, *operand, 1), build_last(builder, count));
}

static void skip_unless(Module *module, Inst *write, Id condition) {
    Builder body = insert_condition(module, write, condition);
    ir_unlink(module, write);
    ir_insert(module, body.block, body.before, write);
}

static void check_texel(Msl *msl, Inst *inst) {
    Module *module = msl->module;
    if (inst->op == OpImageWrite) leave_loop_header(module, inst);
    Builder builder = builder_before(module, inst);
    Address address = address_of(inst);
    Id image = inst->operands[ACCESS_IMAGE];
    if (inst->op == OpImageTexelPointer) image = build_load(&builder, image);
    const uint32_t *type = ir_type_of(module, image)->operands;
    bool is_attachment = type[IMAGE_DIM] == DimSubpassData; // read at the fragment's own position
    if (is_attachment && has_option(msl, SMELT_MSL_FRAMEBUFFER_FETCH)) return;
    if (type[IMAGE_MULTISAMPLED]) clamp_to_query(&builder, address.sample, OpImageQuerySamples, image);
    if (is_attachment) return;
    clamp_to_query(&builder, address.level, OpImageQueryLevels, image);

    Id extent = build_extent(&builder, image, address.level), vector = ir_type_id(module, extent);
    uint32_t count = type_components(module, vector);
    Id coordinate = build_unsigned(&builder, *address.coordinate, count);
    if (address.offset) {
        Id offset = build_unsigned(&builder, *address.offset, count - type[IMAGE_ARRAYED]);
        if (type[IMAGE_ARRAYED])
            offset = BUILD(&builder, OpCompositeConstruct, vector, offset, constant_uint32(module, 0));
        coordinate = BUILD(&builder, OpIAdd, vector, coordinate, offset);
        *address.offset = constant_null(module, ir_type_id(module, *address.offset));
    }
    if (inst->op != OpImageWrite) {
        *address.coordinate = build_unsigned_min(&builder, coordinate, build_last(&builder, extent));
        return;
    }
    *address.coordinate = coordinate;
    Id is_inside = build_comparison(&builder, OpULessThan, coordinate, extent);
    skip_unless(module, inst, count > 1 ? BUILD(&builder, OpAll, type_bool(module), is_inside) : is_inside);
}

void check_bounds(Msl *msl, Routine *routine) {
    Module *module = msl->module;
    Ids texels = {0};
    FOR_EACH_INST_IN(inst, module, routine->function) {
        FOR_EACH_USE(use, inst) check_pointer(msl, inst, *use);
        switch (inst->op) {
        case OpAccessChain:
        case OpInBoundsAccessChain: check_chain(msl, inst); break;
        case OpVectorExtractDynamic:
        case OpVectorInsertDynamic: check_component(module, inst); break;
        case OpImageFetch:
        case OpImageRead:
        case OpImageWrite:
        case OpImageTexelPointer: VEC_PUSH(msl->arena, &texels, inst->id); break;
        case OpCooperativeMatrixLoadKHR:
        case OpCooperativeMatrixStoreKHR: refuse_unbounded(msl, inst, "a cooperative matrix in memory"); break;
        default: break;
        }
    }
    // A split moves all that follows it, so going backward moves each instruction once.
    while (texels.count) check_texel(msl, ir_get(module, VEC_POP(&texels)));
}
