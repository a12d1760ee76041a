// Explicit layout: which types must have it, which must not, and Vulkan's "Offset and Stride Assignment".
//
// A struct is checked once for each set of rules, and its extent kept. Types are declared before their users,
// so the work list is marked from the last type to the first, and then checked from the first to the last.
#include <stdlib.h>

#include "validate/rules.h"

// Each allows more than the one before it.
typedef enum Rules { RulesExtended, RulesBase, RulesScalar, RULES_COUNT } Rules;

typedef struct Extent {
    uint64_t size;
    uint32_t alignment;
    uint16_t straddles; // bit n: a vector would straddle 16 bytes if this began n bytes past a multiple of 16
} Extent;

typedef struct Member {
    uint32_t index, offset, matrix_stride;
    bool has_offset, is_placed_late, // by a constant that is not known yet
        has_stride, has_majorness, is_row_major;
} Member;

typedef struct Layouts {
    uint8_t *needs;               // by type: a bit for each Rules
    Extent *extents[RULES_COUNT]; // by struct
    Id limit;
    Rules rules;
    bool is_relaxed;
    Arena *arena;
} Layouts;

// ---- Alignment and size ----

static const char *flag_for(const Layouts *layouts, bool relaxing_helps) {
    if (relaxing_helps) return "--relax-block-layout";
    return layouts->rules == RulesScalar ? "--skip-block-layout" : "--scalar-block-layout";
}

#define REQUIRE_LAYOUT(v, flag, condition, ...) \
    ((condition) ? (void)0 : refuse_by(v, "StandaloneSpirv-None-10684", flag, __VA_ARGS__))

static const char *member_name(const Validator *v, const Member *member) {
    return member->index == NO_MEMBER ? "this type" : arena_format(v->arena, "member %u", member->index);
}

static uint32_t aggregate_alignment(const Layouts *layouts, uint32_t alignment) {
    return layouts->rules == RulesExtended ? MAX(alignment, 16) : alignment;
}

static Extent vector_extent(const Layouts *layouts, uint32_t bytes, uint32_t count) {
    return (Extent){(uint64_t)bytes * count,
                    layouts->rules == RulesScalar ? bytes : bytes * (count > 2 ? 4 : MAX(count, 1)), 0};
}

// The straddles of what holds a part at this offset.
static uint16_t shifted(uint32_t straddles, uint32_t offset) {
    return (uint16_t)(straddles >> offset % 16 | straddles << (16 - offset % 16));
}

static Extent repeat(Validator *v, const Layouts *layouts, const Member *member, Extent element, uint32_t stride,
                     uint32_t count, const char *what) {
    REQUIRE_LAYOUT(v, "--skip-block-layout", stride, "%s has %s of 0", member_name(v, member), what);
    uint32_t alignment = aggregate_alignment(layouts, element.alignment);
    bool is_only_extended = alignment != element.alignment && stride % element.alignment == 0;
    REQUIRE_LAYOUT(v, is_only_extended ? "--uniform-buffer-standard-layout" : flag_for(layouts, false),
                   stride % alignment == 0, "%s has %s of %u, which is not a multiple of its alignment, %u",
                   member_name(v, member), what, stride, alignment);
    REQUIRE_LAYOUT(v, "--skip-block-layout", stride >= element.size,
                   "%s has %s of %u, but each element takes %llu bytes", member_name(v, member), what, stride,
                   (unsigned long long)element.size);
    Extent extent = {count ? (uint64_t)stride * (count - 1) + element.size : 0, alignment, 0};
    for (uint32_t i = 0; i < MIN(MAX(count, 1), 16); i++) extent.straddles |= shifted(element.straddles, i * stride);
    return extent;
}

static Extent plain_extent(Validator *v, const Layouts *layouts, const Member *member, const Type *type) {
    uint32_t bytes = MAX(type->widest / 8, 1);
    if (is(type, ShapeStruct)) return layouts->extents[layouts->rules][type->id];
    if (type->contents & HoldsDescriptor) {
        smelt_descriptor_layout layout = descriptor_layout(v, type);
        return (Extent){layout.size, layout.alignment, 0};
    }
    if (is(type, AnyVector)) return vector_extent(layouts, bytes, type->count);
    if (!is(type, AnyMatrix)) return (Extent){bytes, bytes, 0};
    uint32_t rows = type->element->count, columns = type->count;
    Extent line = vector_extent(layouts, bytes, member->is_row_major ? columns : rows);
    Extent extent = repeat(v, layouts, member, line, member->matrix_stride, member->is_row_major ? rows : columns,
                           "a MatrixStride");
    if (!member->is_row_major) extent.size = (uint64_t)member->matrix_stride * columns;
    return extent;
}

static Extent member_extent(Validator *v, const Layouts *layouts, const Member *member, const Type *type) {
    Ids arrays = {0};
    for (; is(type, ShapeArrays); type = type->element) VEC_PUSH(layouts->arena, &arrays, type->id);
    Extent extent = plain_extent(v, layouts, member, type);
    while (arrays.count) {
        const Type *array = as_type(v, VEC_POP(&arrays));
        const uint32_t *stride = ir_decoration(v->module, array->id, DecorationArrayStride);
        const uint32_t *by_id = ir_decoration(v->module, array->id, DecorationArrayStrideIdEXT);
        uint32_t bytes = stride ? *stride : 0;
        if (stride || (by_id && known_byte_count(v, *by_id, &bytes)))
            extent = repeat(v, layouts, member, extent, bytes, array->count, "an ArrayStride");
    }
    return extent;
}

// ---- Structs ----

static Member *read_members(const Validator *v, Arena *arena, const Type *type) {
    Member *members = NEW_ARRAY(arena, Member, type->count);
    for (uint32_t i = 0; i < type->count; i++) members[i].index = i;
    FOR_EACH_ANNOTATION(note, v->module, inst_of(v, type->id)) {
        if (annotation_member(note) >= type->count || annotation_is_name(note)) continue;
        Member *member = &members[annotation_member(note)];
        Decoration decoration = note->operands[annotation_payload(note)];
        if (decoration == DecorationOffset) member->offset = annotation_value(note);
        if (decoration == DecorationOffsetIdEXT)
            member->is_placed_late = !known_byte_count(v, annotation_value(note), &member->offset);
        if (decoration == DecorationMatrixStride) member->matrix_stride = annotation_value(note);
        member->has_offset |= decoration == DecorationOffset || decoration == DecorationOffsetIdEXT;
        member->has_stride |= decoration == DecorationMatrixStride;
        member->is_row_major |= decoration == DecorationRowMajor;
        member->has_majorness |= decoration == DecorationRowMajor || decoration == DecorationColMajor;
    }
    return members;
}

static void require_explicit(Validator *v, const Member *member, const Type *type) {
    REQUIRE_LAYOUT(v, "--skip-block-layout", member->has_offset, "member %u needs an Offset", member->index);
    for (; is(type, ShapeArrays); type = type->element) {
        REQUIRE_LAYOUT(v, "--skip-block-layout",
                       is_decorated(v, type->id, DecorationArrayStride) ||
                           is_decorated(v, type->id, DecorationArrayStrideIdEXT),
                       "the array %s needs an ArrayStride", type_name(v, type));
    }
    if (!is(type, AnyMatrix)) return;
    REQUIRE_LAYOUT(v, "--skip-block-layout", member->has_stride, "member %u holds a matrix, so it needs a MatrixStride",
                   member->index);
    REQUIRE_LAYOUT(v, "--skip-block-layout", member->has_majorness,
                   "member %u holds a matrix, so it needs RowMajor or ColMajor", member->index);
}

static int by_offset(const void *first, const void *second) {
    const Member *one = first, *other = second;
    return one->offset != other->offset ? (one->offset < other->offset ? -1 : 1) : one->index < other->index ? -1 : 1;
}

static void check_offset(Validator *v, const Layouts *layouts, const Member *member, const Type *type, Extent *extent) {
    uint32_t alignment = extent->alignment;
    bool is_vector = is(type, AnyVector) && layouts->rules != RulesScalar;
    uint16_t straddles = 0;
    for (uint32_t shift = 1; is_vector && shift < 16; shift++)
        straddles |= (uint16_t)((shift + extent->size > 16) << shift);
    bool is_fine_if_relaxed =
        is_vector && member->offset % MAX(type->width / 8, 1) == 0 && !(straddles >> member->offset % 16 & 1);
    if (is_vector && layouts->is_relaxed) {
        alignment = MAX(type->width / 8, 1);
        extent->straddles = straddles;
    }
    REQUIRE_LAYOUT(v, flag_for(layouts, is_fine_if_relaxed), member->offset % alignment == 0,
                   "member %u is at offset %u, which is not a multiple of its alignment, %u", member->index,
                   member->offset, alignment);
    extent->straddles = shifted(extent->straddles, member->offset);
    REQUIRE_LAYOUT(v, "--scalar-block-layout", !(extent->straddles & 1),
                   "member %u, at offset %u, puts a vector across a 16-byte boundary", member->index, member->offset);
}

static void check_struct(Validator *v, const void *argument) {
    const Layouts *layouts = argument;
    const Type *type = as_type(v, v->inst->id);
    Extent *whole = &layouts->extents[layouts->rules][type->id];
    *whole = (Extent){0, aggregate_alignment(layouts, 1), 0};
    Member *members = read_members(v, layouts->arena, type);
    for (uint32_t i = 0; i < type->count; i++) require_explicit(v, &members[i], member_type(v, type, i));
    qsort(members, type->count, sizeof *members, by_offset);
    uint64_t free_from = 0;
    for (const Member *member = members; member != members + type->count; member++) {
        const Type *part = member_type(v, type, member->index);
        Extent extent = member_extent(v, layouts, member, part);
        if (member->is_placed_late) continue;
        if (part->contents & HoldsDescriptor) require_descriptor_aligned(v, part, member->index, member->offset);
        check_offset(v, layouts, member, part, &extent);
        REQUIRE_LAYOUT(v, member->offset < whole->size ? "--skip-block-layout" : flag_for(layouts, false),
                       member->offset >= free_from,
                       "member %u is at offset %u, but the member before it and its padding reach to %llu",
                       member->index, member->offset, (unsigned long long)free_from);
        REQUIRE_VULKAN(v, "OpTypeRuntimeArray-04680",
                       part->op != OpTypeRuntimeArray || member + 1 == members + type->count,
                       "a runtime array must have the greatest offset");
        free_from = whole->size = member->offset + extent.size;
        if (layouts->rules != RulesScalar && is(part, ShapeArray | ShapeStruct))
            free_from = round_up(free_from, extent.alignment);
        whole->alignment = MAX(whole->alignment, extent.alignment);
        whole->straddles |= extent.straddles;
    }
}

// ---- Which types, under which rules ----

static bool is_laid_out(const Validator *v, StorageClass storage, const Type *data) {
    if (storage == StorageClassWorkgroup)
        return has(v, CapabilityWorkgroupMemoryExplicitLayoutKHR) && (data->contents & HoldsBlock);
    return IS_ONE_OF(storage, StorageClassUniform, StorageClassStorageBuffer, StorageClassPushConstant,
                     StorageClassPhysicalStorageBuffer, StorageClassShaderRecordBufferKHR);
}

static Rules rules_for(const Validator *v, StorageClass storage, const Type *block) {
    if (has_flag(v, storage == StorageClassWorkgroup ? SMELT_VALIDATE_WORKGROUP_SCALAR_BLOCK_LAYOUT
                                                     : SMELT_VALIDATE_SCALAR_BLOCK_LAYOUT))
        return RulesScalar;
    bool is_uniform = storage == StorageClassUniform && !(block->marks & MarkBufferBlock);
    return is_uniform && !has_flag(v, SMELT_VALIDATE_UNIFORM_BUFFER_STANDARD_LAYOUT) ? RulesExtended : RulesBase;
}

// `data` is what a pointer to `storage` is taken to point to.
static void mark(Validator *v, Layouts *layouts, StorageClass storage, const Type *data) {
    const Type *inner = without_arrays(data);
    if (!is_laid_out(v, storage, inner)) return;
    // An array of blocks is an array of descriptors, and has no layout of its own.
    bool is_descriptors = storage != StorageClassPhysicalStorageBuffer && (inner->contents & HoldsBlock);
    layouts->needs[(is_descriptors ? inner : data)->id] |= 1U << rules_for(v, storage, inner);
}

static void mark_roots(Validator *v, Layouts *layouts) {
    FOR_EACH_INST(inst, v->module, v->module->sections[SectionGlobals]) {
        if (is_variable(inst)) mark(v, layouts, inst->operands[VARIABLE_STORAGE], variable_data(v, inst));
        const Type *type = as_type(v, inst->id);
        if (type->storage == StorageClassPhysicalStorageBuffer) mark(v, layouts, type->storage, type->element);
    }
    for (uint32_t i = 0; i < v->untyped_views.count; i++) {
        UntypedView view = v->untyped_views.data[i];
        if (view.storage != StorageClassUniformConstant) mark(v, layouts, view.storage, view.data);
        else layouts->needs[view.data->id] |= 1U << rules_for(v, view.storage, view.data); // in a descriptor heap
    }
}

static void check_array(Validator *v, const void *argument) {
    const Layouts *layouts = argument;
    const Type *type = as_type(v, v->inst->id);
    if (is(without_arrays(type), AnyMatrix)) return; // only a member can say how a matrix lies
    Member whole = {.index = NO_MEMBER, .has_offset = true};
    require_explicit(v, &whole, type);
    member_extent(v, layouts, &whole, type);
}

void check_layouts(Validator *v) {
    const Module *module = v->module;
    Layouts layouts = {.limit = module->sections[SectionGlobals].last + 1,
                       .arena = arena_open(module->job),
                       .is_relaxed =
                           has_flag(v, SMELT_VALIDATE_RELAX_BLOCK_LAYOUT) || v->environment->api_version > 0x100};
    layouts.needs = NEW_ARRAY(layouts.arena, uint8_t, layouts.limit);
    mark_roots(v, &layouts);
    for (Id id = layouts.limit; id--;) {
        const Type *type = as_type(v, id);
        if (layouts.needs[id] && is(type, ShapeArrays)) layouts.needs[without_arrays(type)->id] |= layouts.needs[id];
        for (uint32_t i = 0; layouts.needs[id] && is(type, ShapeStruct) && i < type->count; i++) {
            layouts.needs[without_arrays(member_type(v, type, i))->id] |= layouts.needs[id];
        }
    }
    for (Id id = 1; id < layouts.limit; id++) {
        for (Rules rules = 0; layouts.needs[id] >> rules && is(as_type(v, id), ShapeStruct | ShapeArrays); rules++) {
            if (!(layouts.needs[id] >> rules & 1)) continue;
            if (!layouts.extents[rules]) layouts.extents[rules] = NEW_UNSET(layouts.arena, Extent, layouts.limit);
            layouts.rules = rules;
            run_check(v, inst_of(v, id), op_of(v, id) == OpTypeStruct ? check_struct : check_array, &layouts);
        }
    }
    arena_close(layouts.arena);
}

void require_no_layout(Validator *v, StorageClass storage, const Type *data) {
    if (!v->is_vulkan || !(data->contents & (HoldsLayout | HoldsBlock))) return;
    bool is_refused = false;
    if (storage == StorageClassFunction || storage == StorageClassPrivate) is_refused = is_since(v, SPIRV_1_5);
    else if (storage == StorageClassWorkgroup) is_refused = !has(v, CapabilityWorkgroupMemoryExplicitLayoutKHR);
    else if (storage == StorageClassUniformConstant) is_refused = !has(v, CapabilityDescriptorHeapEXT);
    REQUIRE_LAYOUT(v, NULL, !is_refused, "%s has an explicit layout, which a type in %s cannot have",
                   type_name(v, data), storage_name(storage));
}
