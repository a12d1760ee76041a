// Makes the physical types: see layout.h.
#include <stdlib.h>

#include "analysis/layout.h"
#include "msl/raise/layout.h"

// A matrix takes these from the member that it is in.
typedef struct MatrixLayout {
    uint32_t stride; // UNDECORATED if natural
    bool is_by_row;
} MatrixLayout;

static Physical lay_out(PhysicalTypes *types, Id logical, Fit fit, MatrixLayout matrix);

static Physical lay_out_vector(PhysicalTypes *types, const Inst *type, Fit fit) {
    Msl *msl = types->msl;
    Extent natural = natural_extent(msl->module, type->id);
    uint32_t count = type->operands[TYPE_LENGTH], scalar = MAX(type_width(msl->module, type->id) / 8, 1);
    if (fit == FitLoose || (fit == FitExact && count != 3))
        return (Physical){type->id, natural.alignment, natural.size};
    return (Physical){new_shaped_type(msl, OpTypeVector, type->operands, type->count, (Shape){.is_packed = true}),
                      scalar, scalar * count, true};
}

// Elements of `logical` that are `stride` apart. `length` is 0 for a runtime array. Gives `plain` if that will do.
static Physical lay_out_elements(PhysicalTypes *types, Id logical, Id length, uint32_t stride, Fit fit,
                                 MatrixLayout matrix, Shape shape, Id plain) {
    Msl *msl = types->msl;
    Physical element = lay_out(types, logical, fit, matrix);
    if (stride == UNDECORATED) stride = (uint32_t)element.size;
    if (element.size > stride || stride % element.alignment) element = lay_out(types, logical, FitPacked, matrix);
    if (element.size > stride || stride % element.alignment) {
        refuse(msl, ir_get(msl->module, logical), "Metal cannot place elements of this type %u bytes apart", stride);
    }
    uint64_t count = 1;
    if (length) constant_value(msl->module, length, &count);
    Physical array = {plain, element.alignment, (uint64_t)stride * MAX((uint32_t)count, 1), element.is_packed};
    if (plain && element.type == logical && element.size == stride) return array;

    const Shape *inner = shape_of(msl, ir_get(msl->module, element.type));
    shape.is_matrix |= inner && inner->is_matrix;
    shape.stride = element.size < stride ? stride : 0;
    array.type = new_shaped_type(msl, length ? OpTypeArray : OpTypeRuntimeArray, (Id[]){element.type, length},
                                 length ? 2 : 1, shape);
    return array;
}

static Physical lay_out_matrix(PhysicalTypes *types, const Inst *type, Fit fit, MatrixLayout matrix) {
    Module *module = types->msl->module;
    Id vector = type->operands[TYPE_ELEMENT];
    uint32_t count = type->operands[TYPE_LENGTH];
    Shape shape = {.is_matrix = true, .is_by_row = matrix.is_by_row};
    if (matrix.is_by_row) {
        count = type_components(module, vector);
        vector = type_vector(module, type_scalar(module, vector)->id, type->operands[TYPE_LENGTH]);
    }
    uint32_t stride = matrix.stride == UNDECORATED ? natural_extent(module, vector).alignment : matrix.stride;
    Physical physical =
        lay_out_elements(types, vector, constant_uint32(module, count), stride, fit, matrix, shape, type->id);
    if (physical.type == type->id && matrix.is_by_row)
        physical.type = new_shaped_type(types->msl, OpTypeMatrix, WORDS(vector, count), shape);
    return physical;
}

// ---- Structs ----

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static uint32_t *order_by_offset(Arena *arena, const Traits *members, uint32_t count) {
    uint64_t *keys = NEW_UNSET(arena, uint64_t, count);
    bool is_sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        keys[i] = map_key(members[i].offset, i);
        is_sorted &= i == 0 || keys[i - 1] < keys[i];
    }
    if (!is_sorted) qsort(keys, count, sizeof *keys, compare_keys);
    uint32_t *order = NEW_UNSET(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) order[i] = (uint32_t)keys[i];
    return order;
}

// `room` is the bytes up to the next member.
static Physical lay_out_member(PhysicalTypes *types, Id logical, const Traits *member, uint64_t room, Fit fit) {
    MatrixLayout matrix = {member->matrix_stride, member->flags & TRAIT_ROW_MAJOR};
    Physical physical = lay_out(types, logical, fit, matrix);
    if (member->offset == UNDECORATED || (member->offset % physical.alignment == 0 && physical.size <= room))
        return physical;
    return lay_out(types, logical, FitPacked, matrix);
}

static Physical lay_out_struct(PhysicalTypes *types, const Inst *type, Fit fit) {
    Msl *msl = types->msl;
    const Traits *members = member_traits(msl->arena, msl->module, type);
    Shape shape = {.spelling = ir_name(msl->module, type->id),
                   .fields = NEW_ARRAY(msl->arena, Field, type->count),
                   .order = order_by_offset(msl->arena, members, type->count)};
    Id *parts = NEW_UNSET(msl->arena, Id, type->count);
    Physical whole = {type->id, 1, 0, true};
    bool is_natural = true, has_gaps = type->count == 0;
    for (uint32_t place = 0; place < type->count; place++) {
        uint32_t i = shape.order[place];
        uint64_t room =
            place + 1 < type->count ? members[shape.order[place + 1]].offset - members[i].offset : UINT64_MAX;
        Physical part = lay_out_member(types, type->operands[i], &members[i], room, fit);
        uint64_t natural = round_up(whole.size, part.alignment),
                 offset = members[i].offset == UNDECORATED ? natural : members[i].offset;
        if (offset % part.alignment)
            refuse(msl, type, "Metal cannot place member %u at the offset %u", i, members[i].offset);
        parts[i] = part.type;
        shape.fields[i] = (Field){.name = members[i].name,
                                  .padding = offset > natural ? offset - whole.size : 0,
                                  .offset = (uint32_t)offset,
                                  .is_overlaid = members[i].offset != UNDECORATED && part.size > room};
        is_natural &= i == place && part.type == type->operands[i] && offset == natural && !shape.fields[i].is_overlaid;
        has_gaps |= offset != whole.size;
        if (shape.fields[i].is_overlaid) continue;
        whole.size = offset + part.size;
        whole.alignment = MAX(whole.alignment, part.alignment);
        whole.is_packed &= part.is_packed;
    }
    has_gaps |= whole.size % whole.alignment != 0;
    whole.size = MAX(round_up(whole.size, whole.alignment), 1);
    if (!is_natural || (has_gaps && fit != FitLoose))
        whole.type = new_shaped_type(msl, OpTypeStruct, parts, type->count, shape);
    return whole;
}

// ---- Any type ----

static Physical make(PhysicalTypes *types, const Inst *type, Fit fit, MatrixLayout matrix) {
    Module *module = types->msl->module;
    if (type->op == OpTypeVector) return lay_out_vector(types, type, fit);
    if (fit == FitPacked) {
        Physical exact = lay_out(types, type->id, FitExact, matrix);
        if (exact.is_packed) return exact;
    }
    if (type->op == OpTypeMatrix) return lay_out_matrix(types, type, fit, matrix);
    if (type->op == OpTypeStruct) return lay_out_struct(types, type, fit);
    const uint32_t *stride = ir_decoration(module, type->id, DecorationArrayStride);
    return lay_out_elements(types, type->operands[TYPE_ELEMENT],
                            type->op == OpTypeArray ? type->operands[TYPE_LENGTH] : 0, stride ? *stride : UNDECORATED,
                            fit, matrix, (Shape){0}, type->id);
}

static Physical lay_out(PhysicalTypes *types, Id logical, Fit fit, MatrixLayout matrix) {
    enum { STRIDE_BITS = 29 };
    Msl *msl = types->msl;
    const Inst *type = ir_get(msl->module, logical);
    if (type->op == OpTypeCooperativeMatrixKHR) refuse(msl, type, "Metal cannot keep a cooperative matrix in a buffer");
    if (!is_aggregate(type) && type->op != OpTypeVector && type->op != OpTypeMatrix) {
        Extent natural = natural_extent(msl->module, logical);
        return (Physical){logical, natural.alignment, natural.size, true};
    }
    if (type->op == OpTypeStruct || type->op == OpTypeVector) matrix = (MatrixLayout){UNDECORATED, false};
    if ((matrix.stride + 1) >> STRIDE_BITS)
        refuse(msl, type, "a matrix stride of %u is past Metal's limit", matrix.stride);
    uint64_t key = map_key(logical, (matrix.stride + 1) << 3 | matrix.is_by_row << 2 | fit);
    uint32_t place = map_get(&types->places, key);
    if (place) return types->made.data[place - 1];
    Physical physical = make(types, type, fit, matrix);
    VEC_PUSH(msl->arena, &types->made, physical);
    *map_at(msl->arena, &types->places, key) = types->made.count;
    return physical;
}

Physical physical_type(PhysicalTypes *types, Id logical, Fit fit) {
    return lay_out(types, logical, fit, (MatrixLayout){UNDECORATED, false});
}
