#include "analysis/c_layout.h"

#include "ir/annotations.h"
#include "ir/types.h"

#define LARGEST_SIZE ((uint64_t)1 << 48)

static uint32_t power_of_two_from(uint32_t least) { return least > 1 ? 2U << (31 - __builtin_clz(least - 1)) : 1; }

// Of `count` numbers of this many bits.
static inline CExtent aligned_to_size(uint32_t width, uint32_t count) {
    uint32_t size = power_of_two_from(power_of_two_from((width + 7) / 8) * count);
    return (CExtent){size, size, (uint64_t)size * 8 != (uint64_t)width * count};
}

CExtent c_extent(const CLayout *layout, Id type) {
    const Inst *inst = ir_get(layout->module, type), *scalar = type_scalar(layout->module, type);
    uint32_t count = type_components(layout->module, type);
    if (inst->op == OpTypeArray || inst->op == OpTypeStruct) {
        uint32_t number = map_get(&layout->numbers, type);
        return number ? layout->entries.data[number - 1] : (CExtent){0};
    }
    if (count > 1U << 16 || type_width(layout->module, type) > 1U << 12) return (CExtent){0};
    switch (scalar->op) {
    case OpTypeBool: return aligned_to_size(1, count);
    case OpTypeInt:
    case OpTypeFloat: return aligned_to_size(scalar->operands[NUMBER_WIDTH], count);
    case OpTypePointer:
    case OpTypeUntypedPointerKHR: return aligned_to_size(layout->pointer_size * 8, count);
    default: return (CExtent){0};
    }
}

static CExtent lay_out_array(const CLayout *layout, const Inst *array) {
    CExtent element = c_extent(layout, array->operands[TYPE_ELEMENT]);
    uint64_t length;
    if (!constant_value(layout->module, array->operands[TYPE_LENGTH], &length) || length >= UINT32_MAX)
        return (CExtent){0};
    if (length && element.size > LARGEST_SIZE / length) return (CExtent){0};
    return (CExtent){element.size * length, element.alignment, element.has_padding};
}

static CExtent lay_out_struct(CLayout *layout, const Inst *type) {
    bool is_packed = ir_decoration(layout->module, type->id, DecorationCPacked);
    CExtent whole = {.alignment = 1};
    FOR_EACH_USE(member, type) {
        CExtent part = c_extent(layout, *member);
        if (!part.alignment || whole.size > LARGEST_SIZE) return (CExtent){0};
        if (is_packed) part.alignment = 1;
        uint64_t offset = round_up(whole.size, part.alignment);
        VEC_PUSH(layout->arena, &layout->entries, (CExtent){.size = offset});
        whole = (CExtent){offset + part.size, MAX(whole.alignment, part.alignment),
                          whole.has_padding || part.has_padding || offset > whole.size};
    }
    return (CExtent){round_up(whole.size, whole.alignment), whole.alignment,
                     whole.has_padding || whole.size % whole.alignment};
}

CLayout c_layout_build(Arena *arena, const Module *module) {
    const Inst *model = ir_get(module, module->sections[SectionMemoryModel].first);
    CLayout layout = {.module = module, .arena = arena};
    layout.pointer_size = model->operands[MODEL_ADDRESSING] == AddressingModelPhysical32 ? 4 : 8;
    FOR_EACH_INST(type, module, module->sections[SectionGlobals]) {
        if (type->op != OpTypeArray && type->op != OpTypeStruct) continue;
        uint32_t position = layout.entries.count;
        VEC_PUSH(arena, &layout.entries, (CExtent){0});
        CExtent extent = type->op == OpTypeArray ? lay_out_array(&layout, type) : lay_out_struct(&layout, type);
        layout.entries.data[position] = extent;
        *map_at(arena, &layout.numbers, type->id) = position + 1;
    }
    return layout;
}

uint64_t c_offset(const CLayout *layout, Id type, uint32_t index) {
    if (ir_op(layout->module, type) == OpTypeStruct)
        return layout->entries.data[map_get(&layout->numbers, type) + index].size;
    return c_extent(layout, type_part(layout->module, type, 0)).size * index;
}

uint32_t c_part_at(const CLayout *layout, Id type, uint64_t offset) {
    uint32_t low = 0;
    for (uint32_t high = type_part_count(layout->module, type); high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(c_offset(layout, type, middle) <= offset ? &low : &high) = middle;
    }
    return low;
}
