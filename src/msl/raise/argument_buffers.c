// Gathers each descriptor set into a struct that is one parameter. It has a member for every resource of the set, used
// or not, so that one encoding serves every entry point.
#include <stdlib.h>

#include "msl/raise/entry.h"
#include "msl/slots/slots.h"

typedef struct Member {
    const Binding *binding;
    SlotTable table;
    uint32_t id;
    Id variable; // 0 for the sampler of a combined image sampler that nothing uses
} Member;

typedef VEC(Member) Members;

static int compare_members(const void *left, const void *right) {
    const Member *a = left, *b = right;
    if (a->id != b->id) return a->id < b->id ? -1 : 1;
    return (a->binding > b->binding) - (a->binding < b->binding);
}

static void add_members(Msl *msl, Members *members, Binding *binding) {
    const Resource *resource = binding->resource;
    if (binding->is_apart || binding->slots.argument_buffer == SMELT_NONE) return;
    for (SlotTable table = 0; table < TABLE_COUNT; table++) {
        Member member = {binding, table, *slot_in(&binding->slots, table), resource->variable};
        if (table == TableSamplers && resource->kind != SMELT_RESOURCE_SAMPLER) member.variable = binding->sampler;
        if (member.id != SMELT_NONE) VEC_PUSH(msl->arena, members, member);
    }
}

// What nothing uses has not been checked, and may have a type that Metal lacks. A plain one holds its place.
static Id member_type(Msl *msl, const Member *member) {
    static const char *const placeholders[TABLE_COUNT] = {"constant char*", "texture2d<float>", "sampler"};
    Module *module = msl->module;
    const Resource *resource = member->binding->resource;
    if (msl->is_reached[resource->variable]) {
        bool is_one_buffer = member->table == TableBuffers && !resource->rank;
        return is_one_buffer ? ir_type_id(module, member->variable) : pointee_of(module, member->variable);
    }
    Id element = spelled_type(msl, placeholders[member->table]);
    if (!resource->rank) return element;
    return new_shaped_type(msl, OpTypeArray, WORDS(element, constant_uint32(module, resource->count)), (Shape){0});
}

static bool is_used(const Frame *frame, const Member *member) {
    return member->variable && frame_uses(frame, member->variable);
}

// `pointer` points to the member, or to another view of the same buffers.
static void bind_member(Frame *frame, const Member *member, Id pointer) {
    Msl *msl = frame->msl;
    Module *module = msl->module;
    Builder *builder = &frame->prologue;
    const Resource *resource = member->binding->resource;
    Id type = pointee_of(module, member->variable);
    if (member->table == TableBuffers && !resource->rank) {
        Id buffer = build_load(builder, pointer);
        if (ir_type_id(module, buffer) != ir_type_id(module, member->variable))
            declare_alias(frame, member->variable, buffer);
        else BUILD(builder, OpMslDeclare, 0, member->variable, buffer);
    } else if (pointee_of(module, pointer) == type) {
        frame_substitute(frame, member->variable, pointer);
    } else {
        frame_substitute(frame, member->variable, build_pointer_cast(msl, builder, pointer, type));
    }
}

static void bind_set(Frame *frame, const Members *members) {
    Msl *msl = frame->msl;
    const Binding *first = members->data[0].binding;
    Stage layout = {0};
    bool has_user = false; // of the latest member
    uint32_t *places = NEW_UNSET(msl->arena, uint32_t, members->count);
    for (uint32_t i = 0; i < members->count; i++) {
        const Member *member = &members->data[i];
        if (i && member->id == member[-1].id) { // views of one buffer
            places[i] = places[i - 1];
            bool is_better =
                !(member->binding->resource->traits.flags & TRAIT_NON_WRITABLE); // no view casts const away
            if (is_used(frame, member) && (is_better || !has_user))
                layout.types.data[places[i]] = member_type(msl, member);
            has_user |= is_used(frame, member);
            continue;
        }
        has_user = is_used(frame, member);
        Field field = {.name = ir_name(msl->module, member->variable),
                       .attribute = slot_attribute(frame, "id", member->id, member->variable)};
        places[i] = stage_add_field(msl, &layout, member_type(msl, member), field);
    }
    const char *name = arena_format(msl->arena, "_set%u", first->resource->traits.set);
    Id set = new_global(msl, StorageClassUniform, stage_type(frame, &layout, name), name + 1);
    frame_add_parameter(frame, set, slot_attribute(frame, "buffer", first->slots.argument_buffer, 0));
    for (uint32_t i = 0; i < members->count; i++) {
        if (!is_used(frame, &members->data[i])) continue;
        bind_member(frame, &members->data[i], build_member(&frame->prologue, set, places[i]));
    }
}

void bind_argument_buffers(Frame *frame) {
    Msl *msl = frame->msl;
    for (uint32_t next = 0; next < msl->resources.count;) {
        Members members = {0};
        uint32_t set = msl->resources.data[next].traits.set;
        while (next < msl->resources.count && msl->resources.data[next].traits.set == set) {
            add_members(msl, &members, &msl->bindings[next++]);
        }
        bool is_needed = false;
        FOR_EACH_ITEM(const Member, member, members) is_needed |= is_used(frame, member);
        if (!is_needed) continue;
        qsort(members.data, members.count, sizeof *members.data, compare_members);
        bind_set(frame, &members);
    }
}
