// Loads, stores and copies as accesses to units, none of them less aligned than Metal needs: see flatten.h.
#include "msl/kernel/flatten.h"
#include "opt/address_spaces.h"

// A larger value would take too many instructions to move.
enum { LARGEST_VALUE = 1 << 15 };

typedef struct Access {
    Flattener *flattener;
    Builder builder;
    Id pointer;
    uint32_t alignment;
    bool is_volatile;
} Access;

static Access begin_access(Flattener *flattener, Inst *inst, Id pointer, MemoryOperands set, uint32_t natural) {
    if (map_get(&flattener->misaligned, pointer)) natural = 1;
    return (Access){flattener, builder_before(flattener->module, inst), pointer,
                    MAX(set.mask & MemoryAccessAligned ? set.alignment : natural, 1), set.mask & MemoryAccessVolatile};
}

static uint64_t alignment_at(const Access *access, uint64_t offset) {
    uint64_t bits = access->alignment | offset;
    return bits & (0 - bits);
}

// Whether one access will do. A volatile vector is no class of C++ that can be copied.
static bool is_whole(const Access *access, Id type, uint64_t offset) {
    if (access->is_volatile && ir_op(access->builder.module, type) == OpTypeVector) return false;
    return unit_of(access->flattener, type) == type && alignment_at(access, offset) >= size_of(access->flattener, type);
}

// The integer that a scalar is moved as.
static Id bits_type(const Access *access, Id type) {
    return type_int(access->builder.module, (uint32_t)MIN(size_of(access->flattener, type), 8) * 8, false);
}

static uint32_t stored_bytes(const Access *access, Id type) {
    uint32_t width = type_width(access->builder.module, type);
    return width ? (width + 7) / 8 : (uint32_t)size_of(access->flattener, type);
}

// The bytes in each piece of a scalar that cannot be moved at once.
static uint32_t piece_size(const Access *access, uint64_t offset, uint32_t bytes) {
    return (uint32_t)MIN(alignment_at(access, offset), bytes & (0 - bytes));
}

// ---- Loads ----

static Id read_unit(Access *access, Id unit, uint64_t offset) {
    Id address = build_address(access->flattener, &access->builder, access->pointer, offset, unit);
    if (access->is_volatile) return BUILD(&access->builder, OpLoad, unit, address, MemoryAccessVolatile);
    return BUILD(&access->builder, OpLoad, unit, address);
}

static Id read_scalar(Access *access, Id type, uint64_t offset) {
    Builder *builder = &access->builder;
    Module *module = builder->module;
    uint32_t bytes = stored_bytes(access, type), each = piece_size(access, offset, bytes);
    Id whole = bits_type(access, type), bits = 0;
    for (uint32_t at = 0; at < bytes; at += each) {
        Id piece = build_resize(builder, whole, read_unit(access, type_int(module, each * 8, false), offset + at));
        if (at) piece = BUILD(builder, OpShiftLeftLogical, whole, piece, constant_scalar(module, whole, at * 8ULL));
        bits = at ? BUILD(builder, OpBitwiseOr, whole, bits, piece) : piece;
    }
    switch (ir_op(module, type)) {
    case OpTypeBool: return BUILD(builder, OpINotEqual, type, bits, constant_scalar(module, whole, 0));
    case OpTypePointer: return BUILD(builder, OpConvertUToPtr, type, bits);
    case OpTypeFloat: return BUILD(builder, OpBitcast, type, bits);
    default: return build_resize(builder, type, bits);
    }
}

static Id read_value(Access *access, Id type, uint64_t offset) {
    Flattener *flattener = access->flattener;
    Module *module = flattener->module;
    if (is_whole(access, type, offset)) return read_unit(access, type, offset);
    uint32_t count = type_part_count(module, type), step = 1;
    if (!count && !is_aggregate(ir_get(module, type))) return read_scalar(access, type, offset);
    if (is_wide_vector(module, type) && count % WIDEST_VECTOR == 0) step = WIDEST_VECTOR;
    Id *parts = NEW_UNSET(flattener->msl->arena, Id, count);
    for (uint32_t i = 0; i < count; i += step) {
        parts[i / step] = read_value(access, type_vector(module, type_part(module, type, i), step),
                                     offset + c_offset(&flattener->layout, type, i));
    }
    return build(&access->builder, OpCompositeConstruct, type, parts, count / step);
}

static bool can_be_moved(Flattener *flattener, const Inst *inst, Id type) {
    CExtent extent = c_extent(&flattener->layout, type);
    if (!extent.alignment) refuse(flattener->msl, inst, "Metal cannot keep an image, a sampler or the like in memory");
    else if (extent.size > LARGEST_VALUE)
        refuse(flattener->msl, inst, "a value of more than %d bytes is not loaded or stored whole", LARGEST_VALUE);
    return extent.alignment && extent.size <= LARGEST_VALUE;
}

void flatten_load(Flattener *flattener, Inst *load) {
    if (!can_be_moved(flattener, load, load->type)) return;
    Access access = begin_access(flattener, load, load->operands[LOAD_POINTER], memory_operands(load, LOAD_ACCESS),
                                 c_extent(&flattener->layout, load->type).alignment);
    if (is_whole(&access, load->type, 0)) return;
    Id value = read_value(&access, load->type, 0);
    ir_rewrite(flattener->module, load, OpCopyObject, WORDS(value));
}

// ---- Stores ----

static void write_unit(Access *access, Id value, uint64_t offset) {
    Id unit = ir_type_id(access->builder.module, value);
    Id address = build_address(access->flattener, &access->builder, access->pointer, offset, unit);
    if (access->is_volatile) BUILD(&access->builder, OpStore, 0, address, value, MemoryAccessVolatile);
    else BUILD(&access->builder, OpStore, 0, address, value);
}

static Id build_bits(Access *access, Id value) {
    Builder *builder = &access->builder;
    Module *module = builder->module;
    Id whole = bits_type(access, ir_type_id(module, value));
    switch (ir_type_of(module, value)->op) {
    case OpTypeBool:
        return BUILD(builder, OpSelect, whole, value, constant_scalar(module, whole, 1),
                     constant_scalar(module, whole, 0));
    case OpTypePointer:
        return access->flattener->msl->has_tagged_addresses ? build_tagged(builder, value, true)
                                                            : BUILD(builder, OpConvertPtrToU, whole, value);
    case OpTypeFloat: return BUILD(builder, OpBitcast, whole, value);
    default: return build_resize(builder, whole, value);
    }
}

static void write_scalar(Access *access, Id value, uint64_t offset) {
    Builder *builder = &access->builder;
    Module *module = builder->module;
    uint32_t bytes = stored_bytes(access, ir_type_id(module, value)), each = piece_size(access, offset, bytes);
    Id bits = build_bits(access, value), whole = ir_type_id(module, bits);
    for (uint32_t at = 0; at < bytes; at += each) {
        Id piece =
            at ? BUILD(builder, OpShiftRightLogical, whole, bits, constant_scalar(module, whole, at * 8ULL)) : bits;
        write_unit(access, build_resize(builder, type_int(module, each * 8, false), piece), offset + at);
    }
}

static void write_value(Access *access, Id value, uint64_t offset) {
    Module *module = access->flattener->module;
    Id type = ir_type_id(module, value);
    uint32_t count = type_part_count(module, type);
    if (is_whole(access, type, offset)) {
        write_unit(access, value, offset);
    } else if (!count && !is_aggregate(ir_get(module, type))) {
        write_scalar(access, value, offset);
    } else if (is_wide_vector(module, type) && count % WIDEST_VECTOR == 0) {
        Id quarter = type_vector(module, type_part(module, type, 0), WIDEST_VECTOR);
        for (uint32_t i = 0; i < count; i += WIDEST_VECTOR) {
            Id part = BUILD(&access->builder, OpVectorShuffle, quarter, value, value, i, i + 1, i + 2, i + 3);
            write_value(access, part, offset + c_offset(&access->flattener->layout, type, i));
        }
    } else {
        for (uint32_t i = 0; i < count; i++) {
            write_value(access, build_extract(&access->builder, value, i),
                        offset + c_offset(&access->flattener->layout, type, i));
        }
    }
}

void flatten_store(Flattener *flattener, Inst *store) {
    Id value = store->operands[STORE_VALUE], type = ir_type_id(flattener->module, value);
    if (!can_be_moved(flattener, store, type)) return;
    Access access = begin_access(flattener, store, store->operands[STORE_POINTER], memory_operands(store, STORE_ACCESS),
                                 c_extent(&flattener->layout, type).alignment);
    if (is_whole(&access, type, 0)) return;
    write_value(&access, value, 0);
    ir_remove(flattener->module, store);
}

// ---- Copies ----

// It is left as an OpCopyMemorySized between pointers to the widest word that will do.
void flatten_copy(Flattener *flattener, Inst *copy) {
    Module *module = flattener->module;
    Id target = copy->operands[COPY_TARGET], source = copy->operands[COPY_SOURCE];
    bool is_sized = copy->op == OpCopyMemorySized;
    CExtent extent = is_sized ? (CExtent){.alignment = 1} : c_extent(&flattener->layout, pointee_of(module, target));
    if (!extent.alignment) refuse(flattener->msl, copy, "Metal cannot keep an image, a sampler or the like in memory");
    Id size = is_sized ? copy->operands[COPY_SIZE] : constant_scalar(module, flattener->index_type, extent.size);

    MemoryOperands first = memory_operands(copy, COPY_ACCESS + is_sized);
    Access to = begin_access(flattener, copy, target, first, extent.alignment);
    Access from = begin_access(flattener, copy, source, source_operands(copy, first), extent.alignment);
    uint64_t bytes = 1;
    constant_value(module, size, &bytes);
    uint32_t each = (uint32_t)alignment_at(&to, from.alignment | bytes | LARGEST_WORD);
    Id word = type_word(module, each);
    target = build_address(flattener, &to.builder, target, 0, word);
    source = build_address(flattener, &to.builder, source, 0, word);
    ir_rewrite(module, copy, OpCopyMemorySized, WORDS(target, source, size));
}
