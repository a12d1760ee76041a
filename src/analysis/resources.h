// What a module asks its host for: buffers, images, samplers and push constants, and a workgroup size.
#pragma once

#include "analysis/defaults.h"
#include "analysis/members.h"
#include "smelt/reflect.h"

typedef struct Resource {
    Id variable;
    Id element; // the block, image or sampler type
    smelt_resource_kind kind;
    uint32_t count; // 1 unless it is an array; 0 if that is unbounded
    uint32_t rank;  // how many dimensions the array has
    Traits traits;  // non-writable also if all its members are
} Resource;

typedef VEC(Resource) Resources;

// In (set, binding) order, with push constants last.
Resources find_resources(Arena *arena, const Module *module, const Defaults *defaults);

static inline bool resource_is_buffer(const Resource *resource) {
    return resource->kind == SMELT_RESOURCE_UNIFORM_BUFFER || resource->kind == SMELT_RESOURCE_STORAGE_BUFFER;
}

typedef struct WorkgroupSize {
    uint32_t size[3];     // the default; 0 if there is none
    uint32_t spec_ids[3]; // SMELT_NONE unless a specialization constant is that dimension
    Id constants[3];      // that give it; 0 where a literal does
} WorkgroupSize;

// The constant that is the built-in WorkgroupSize, which overrides the execution modes, or NULL; and the size, given
// that.
const Inst *workgroup_size_constant(const Module *module);
WorkgroupSize find_workgroup_size(const Module *module, const Defaults *defaults, const Inst *built_in,
                                  const Inst *entry);
