#include "analysis/layout.h"

enum { POINTER_BYTES = 8, LOCATION_BYTES = 16 };
static const uint64_t size_limit = (uint64_t)1 << 48;

static uint64_t capped_product(uint64_t size, uint64_t count) {
    return count && size > size_limit / count ? size_limit : size * count;
}

Extent natural_extent(const Module *module, Id type) {
    const Inst *inst = ir_get(module, type);
    if (op_is_pointer_type(inst->op)) return (Extent){POINTER_BYTES, POINTER_BYTES};
    Id column = inst->op == OpTypeMatrix ? inst->operands[TYPE_ELEMENT] : type;
    uint32_t lanes = type_components(module, column), scalar = MAX(type_width(module, column) / 8, 1);
    uint32_t size = scalar * (lanes == 3 ? 4 : lanes);
    return (Extent){(uint64_t)size * (inst->op == OpTypeMatrix ? inst->operands[TYPE_LENGTH] : 1), MAX(size, 1)};
}

// A matrix takes its stride and order from the member that it is in.
static uint64_t member_size(const Layouts *layouts, Id type, const Traits *member) {
    const Module *module = layouts->module;
    const TypeSizes *sizes = layout_of(layouts, type);
    const Inst *matrix = ir_get(module, sizes->innermost);
    if (matrix->op != OpTypeMatrix || member->matrix_stride == UNDECORATED || !sizes->decorated)
        return sizes->decorated;
    Id column = matrix->operands[TYPE_ELEMENT];
    uint64_t columns = matrix->operands[TYPE_LENGTH], rows = type_components(module, column);
    bool by_row = member->flags & TRAIT_ROW_MAJOR;
    return sizes->last_element + ((by_row ? rows : columns) - 1) * member->matrix_stride +
           (by_row ? columns : rows) * type_width(module, column) / 8;
}

static TypeSizes measure_struct(Arena *arena, const Layouts *layouts, const Inst *type) {
    const Traits *members = member_traits(arena, layouts->module, type);
    TypeSizes sizes = {.natural.alignment = 1, .innermost = type->id};
    for (uint32_t i = 0; i < type->count; i++) {
        Extent member = layout_of(layouts, type->operands[i])->natural;
        if (!member.alignment) member = (Extent){POINTER_BYTES, POINTER_BYTES}; // declared forward
        sizes.natural.size = MIN(round_up(sizes.natural.size, member.alignment) + member.size, size_limit);
        sizes.natural.alignment = MAX(sizes.natural.alignment, member.alignment);
        sizes.locations += layout_of(layouts, type->operands[i])->locations;
        if (members[i].offset == UNDECORATED) continue;
        bool is_pointer = op_is_pointer_type(ir_op(layouts->module, type->operands[i]));
        uint64_t size = is_pointer ? POINTER_BYTES : member_size(layouts, type->operands[i], &members[i]);
        sizes.decorated = MAX(sizes.decorated, MIN(members[i].offset + size, size_limit));
    }
    sizes.natural.size = round_up(sizes.natural.size, sizes.natural.alignment);
    return sizes;
}

static TypeSizes measure_array(const Layouts *layouts, const Defaults *defaults, const Inst *type) {
    TypeSizes sizes = *layout_of(layouts, type->operands[TYPE_ELEMENT]);
    if (!sizes.natural.alignment) sizes = (TypeSizes){{POINTER_BYTES, POINTER_BYTES}, POINTER_BYTES, 0, 0, 1};
    const uint32_t *stride = ir_decoration(layouts->module, type->id, DecorationArrayStride);
    uint32_t length = default_array_length(defaults, type);
    uint64_t last = length ? capped_product(stride ? *stride : sizes.natural.size, length - 1) : 0;
    sizes.natural.size = capped_product(sizes.natural.size, length);
    sizes.locations *= length;
    sizes.decorated = length ? MIN(last + sizes.decorated, size_limit) : 0;
    sizes.last_element = MIN(last + sizes.last_element, size_limit);
    return sizes;
}

static TypeSizes measure_simple(const Module *module, Id type) {
    Extent natural = natural_extent(module, type);
    uint64_t packed = (uint64_t)type_width(module, type) / 8 * type_components(module, type);
    uint32_t vectors = (uint32_t)(natural.size / natural.alignment), each = natural.alignment > LOCATION_BYTES ? 2 : 1;
    return (TypeSizes){natural, packed ? packed : natural.size, type, 0, vectors * each};
}

// Its length is a constant, and not a literal.
static TypeSizes measure_long_vector(const Layouts *layouts, const Defaults *defaults, const Inst *type) {
    Extent component = layout_of(layouts, type->operands[TYPE_ELEMENT])->natural;
    uint64_t length;
    uint64_t size =
        default_value(defaults, type->operands[TYPE_LENGTH], &length) ? capped_product(component.size, length) : 0;
    return (TypeSizes){{size, component.alignment}, size, type->id, 0, size > LOCATION_BYTES ? 2 : 1};
}

static TypeSizes measure(Arena *arena, const Layouts *layouts, const Defaults *defaults, const Inst *type) {
    if (type->op == OpTypeStruct) return measure_struct(arena, layouts, type);
    if (op_is_array_type(type->op)) return measure_array(layouts, defaults, type);
    if (type->op == OpTypeVectorIdEXT) return measure_long_vector(layouts, defaults, type);
    return measure_simple(layouts->module, type->id);
}

Layouts layouts_measure(Arena *arena, const Module *module, const Defaults *defaults) {
    Layouts layouts = {.module = module};
    VEC_PUSH(arena, &layouts.sizes, (TypeSizes){0});
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (!op_is_type(type->op) || type->op == OpTypeFunction) continue;
        TypeSizes sizes = measure(arena, &layouts, defaults, type);
        *map_at(arena, &layouts.places, type->id) = layouts.sizes.count;
        VEC_PUSH(arena, &layouts.sizes, sizes);
    }
    return layouts;
}
