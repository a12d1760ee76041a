// The slots that SDL3's GPU API binds. Each table is a run of classes; see SDL_CreateGPUShader and
// SDL_CreateGPUComputePipeline. In a module that has the descriptor sets that SDL asks of SPIR-V, a resource's binding
// gives its place in its class, so a gap shifts nothing. In any other, the class is filled in (set, binding) order.
#include "msl/slots/slots.h"

typedef enum Class {
    UniformBuffers,
    ReadOnlyBuffers,
    ReadWriteBuffers,
    SampledTextures,
    ReadOnlyTextures,
    ReadWriteTextures,
    LoneSamplers,
    CLASS_COUNT,
} Class;

// Graphics has a pair of sets for each stage, the second for uniforms.
enum { FRAGMENT_SETS = 2, GRAPHICS_SET_COUNT = 4, COMPUTE_WRITTEN_SET = 1, COMPUTE_UNIFORM_SET = 2 };

typedef struct StageSizes {
    uint64_t sizes[CLASS_COUNT];
} StageSizes;

typedef struct Placer {
    Msl *msl;
    bool is_compute, follows_sets;
    StageSizes stages[2]; // the second for the fragment stage's sets
} Placer;

static bool has_slots(const Msl *msl, const Resource *resource) {
    return resource->count && (resource_is_buffer(resource) || needs_table(msl, resource, TableTextures) ||
                               needs_table(msl, resource, TableSamplers));
}

static bool follows_sets(const Placer *placer) {
    const Resource *above = NULL;
    FOR_EACH_ITEM(const Resource, resource, placer->msl->resources) {
        if (!has_slots(placer->msl, resource)) continue;
        uint32_t set = resource->traits.set;
        bool is_uniform_set = placer->is_compute ? set == COMPUTE_UNIFORM_SET : set % 2;
        if (set >= (placer->is_compute ? COMPUTE_UNIFORM_SET + 1 : GRAPHICS_SET_COUNT)) return false;
        if (is_uniform_set != (resource->kind == SMELT_RESOURCE_UNIFORM_BUFFER)) return false;
        if (above && above->traits.set == set && resource_is_buffer(above) && !resource_is_buffer(resource))
            return false;
        above = resource;
    }
    return true;
}

static Class class_of(const Placer *placer, const Resource *resource) {
    bool is_written = placer->follows_sets ? placer->is_compute && resource->traits.set == COMPUTE_WRITTEN_SET
                                           : !(resource->traits.flags & TRAIT_NON_WRITABLE);
    switch (resource->kind) {
    case SMELT_RESOURCE_UNIFORM_BUFFER: return UniformBuffers;
    case SMELT_RESOURCE_STORAGE_BUFFER: return is_written ? ReadWriteBuffers : ReadOnlyBuffers;
    case SMELT_RESOURCE_SAMPLER: return LoneSamplers;
    case SMELT_RESOURCE_STORAGE_IMAGE:
    case SMELT_RESOURCE_STORAGE_TEXEL_BUFFER: return is_written ? ReadWriteTextures : ReadOnlyTextures;
    default: return SampledTextures;
    }
}

static StageSizes *stage_of(Placer *placer, const Resource *resource) {
    return &placer->stages[placer->follows_sets && !placer->is_compute && resource->traits.set >= FRAGMENT_SETS];
}

// The classes before it in its set have all been met, since the resources are in order.
static uint64_t start_in_set(const StageSizes *stage, Class class) {
    switch (class) {
    case ReadOnlyTextures: return stage->sizes[SampledTextures];
    case ReadOnlyBuffers: return stage->sizes[SampledTextures] + stage->sizes[ReadOnlyTextures];
    case ReadWriteBuffers: return stage->sizes[ReadWriteTextures];
    default: return 0;
    }
}

static uint64_t start_in_table(const StageSizes *stage, Class class) {
    uint64_t start = 0;
    for (Class before = class < SampledTextures ? UniformBuffers : SampledTextures; before < class; before++) {
        start += stage->sizes[before];
    }
    return class == LoneSamplers ? 0 : start;
}

static StageSizes given_sizes(const smelt_msl_sdl3_counts *counts) {
    if (!counts) return (StageSizes){0};
    return (StageSizes){.sizes = {[UniformBuffers] = counts->uniform_buffers,
                                  [ReadOnlyBuffers] = counts->read_only_storage_buffers,
                                  [SampledTextures] = counts->samplers,
                                  [ReadOnlyTextures] = counts->read_only_storage_textures,
                                  [ReadWriteTextures] = counts->read_write_storage_textures}};
}

// The place of each resource in its class. Grows the classes to hold them.
static uint64_t *find_places(Placer *placer) {
    Msl *msl = placer->msl;
    uint64_t *places = NEW_ARRAY(msl->arena, uint64_t, msl->resources.count), next[CLASS_COUNT] = {0};
    for (uint32_t i = 0; i < msl->resources.count; i++) {
        const Resource *resource = &msl->resources.data[i];
        if (!has_slots(msl, resource) || (i && is_alias(resource, resource - 1))) continue;
        Class class = class_of(placer, resource);
        StageSizes *stage = stage_of(placer, resource);
        uint64_t start = start_in_set(stage, class);
        if (placer->follows_sets && resource->traits.binding < start) {
            refuse(msl, ir_get(msl->module, resource->variable), "for SDL3, binding %u of set %u is a %s texture's",
                   resource->traits.binding, resource->traits.set,
                   class == ReadOnlyTextures ? "sampled" : "sampled or storage");
            continue;
        }
        places[i] = placer->follows_sets ? resource->traits.binding - start : next[class];
        next[class] += resource->count;
        stage->sizes[class] = MAX(stage->sizes[class], places[i] + resource->count);
    }
    return places;
}

void place_for_sdl3(Msl *msl) {
    Placer placer = {.msl = msl, .is_compute = msl->entries.data[0].stage == ExecutionModelGLCompute};
    FOR_EACH_ITEM(const Entry, entry, msl->entries) {
        if ((entry->stage == ExecutionModelGLCompute) == placer.is_compute) continue;
        refuse(msl, entry->declaration, "SDL3 binds compute and graphics differently: choose one with --entry");
    }
    placer.follows_sets = follows_sets(&placer);
    placer.stages[0] = placer.stages[1] = given_sizes(msl->options.sdl3_counts);
    const uint64_t *places = find_places(&placer);
    for (uint32_t i = 0; i < msl->resources.count; i++) {
        const Resource *resource = &msl->resources.data[i];
        if (!has_slots(msl, resource)) continue;
        uint32_t slot = as_slot(start_in_table(stage_of(&placer, resource), class_of(&placer, resource)) + places[i]);
        for (SlotTable table = 0; table < TABLE_COUNT; table++) {
            if (needs_table(msl, resource, table)) *slot_in(&msl->bindings[i].slots, table) = slot;
        }
    }
}
