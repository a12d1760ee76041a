// Whether the options make sense, whatever the module.
#include "msl/program.h"
#include "msl/vertex_formats.h"

enum { DEFAULT_VERSION = SMELT_MSL_VERSION(3, 0) };
enum { KNOWN_FLAGS = 2 * SMELT_MSL_DEMOTE_DOUBLE - 1 }; // up to the newest

static PRINTF_LIKE(2) void complain(Msl *msl, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    job_vreport(msl->module->job, SMELT_INVALID_ARGUMENT, (smelt_diagnostic){0}, format, arguments);
    va_end(arguments);
}

static void check_slot_options(Msl *msl) {
    const smelt_msl_options *options = &msl->options;
    bool has_argument_buffers = has_option(msl, SMELT_MSL_ARGUMENT_BUFFERS);
    if (options->preset > SMELT_MSL_PRESET_SOKOL) complain(msl, "the slot preset is unknown");
    if (options->preset && has_argument_buffers) complain(msl, "a slot preset does not go with argument buffers");
    if (options->sdl3_counts && options->preset != SMELT_MSL_PRESET_SDL3)
        complain(msl, "SDL3's counts need its preset");
    for (size_t i = 0; i < options->binding_count; i++) {
        if (options->bindings[i].kind > SMELT_MSL_BIND_BUFFER_SIZES) complain(msl, "a kind of binding is unknown");
        if (options->bindings[i].kind == SMELT_MSL_BIND_ARGUMENT_BUFFER && !has_argument_buffers) {
            complain(msl, "set %u is given a slot, but argument buffers are off", options->bindings[i].set);
        }
    }
}

static void check_vertex_attribute(Msl *msl, const smelt_vertex_attribute *attribute) {
    if (attribute->buffer >= msl->options.vertex_buffer_count || attribute->format >= VERTEX_FORMAT_COUNT) {
        complain(msl, "the vertex attribute at location %u has an unknown buffer or format", attribute->location);
        return;
    }
    uint32_t alignment = MIN(vertex_format_size(vertex_format(attribute->format)), 4);
    if (attribute->offset % alignment == 0) return;
    object_to(msl, NULL, "the offset of the vertex attribute at location %u, %u, is not a multiple of %u",
              attribute->location, attribute->offset, alignment);
}

static void check_vertex_layout(Msl *msl) {
    const smelt_msl_options *options = &msl->options;
    for (size_t i = 0; i < options->vertex_buffer_count; i++) {
        const smelt_vertex_buffer *buffer = &options->vertex_buffers[i];
        if (buffer->step > SMELT_STEP_PER_INSTANCE) complain(msl, "the step of vertex buffer %zu is unknown", i);
        if (buffer->stride % 4)
            object_to(msl, NULL, "the stride of vertex buffer %zu, %u, is not a multiple of 4", i, buffer->stride);
    }
    Map uses = {0}; // by location
    for (size_t i = 0; i < options->vertex_attribute_count; i++) {
        const smelt_vertex_attribute *attribute = &options->vertex_attributes[i];
        check_vertex_attribute(msl, attribute);
        if ((*map_at(msl->arena, &uses, attribute->location))++) {
            object_to(msl, NULL, "two vertex attributes have location %u", attribute->location);
        }
    }
}

// Faulty ones are set aside, so that the module's own faults are found in the same run.
static void check_placements(Msl *msl) {
    enum { MAX_OFFSET = 4096 };
    const Job *job = msl->module->job;
    uint32_t earlier_errors = job->error_count;
    const smelt_msl_placement *placements = msl->options.placements;
    for (size_t i = 0; i < msl->options.placement_count; i++) {
        uint32_t offset = placements[i].offset,
                 alignment = placements[i].item == SMELT_MSL_IMMEDIATE_BUFFER_SIZES ? 16 : 4;
        if (placements[i].item >= IMMEDIATE_COUNT) complain(msl, "an item of the immediate block is unknown");
        if (offset % alignment)
            complain(msl, "the offset %u in the immediate block is not a multiple of %u", offset, alignment);
        if (offset > MAX_OFFSET) complain(msl, "the offset %u in the immediate block is past %d", offset, MAX_OFFSET);
        for (size_t earlier = 0; earlier < MIN(i, IMMEDIATE_COUNT); earlier++) {
            if (placements[earlier].item == placements[i].item)
                complain(msl, "an item of the immediate block is placed twice");
            else if (placements[earlier].offset == offset)
                complain(msl, "the offset %u in the immediate block is used twice", offset);
        }
    }
    if (job->error_count > earlier_errors) msl->options.placement_count = 0;
    msl->objection_count += job->error_count - earlier_errors;
}

void check_options(Msl *msl) {
    smelt_msl_options *options = &msl->options;
    if (!options->version) options->version = DEFAULT_VERSION;
    uint32_t major = options->version / 100, minor = options->version % 100;
    if (!(major == 2 && minor <= 4) && !(major == 3 && minor <= 2)) {
        complain(msl, "the MSL version is 2.0 to 2.4 or 3.0 to 3.2, not %u.%u", major, minor);
    }
    if (options->platform > SMELT_MSL_IOS) complain(msl, "the Metal platform is macOS or iOS");
    if (options->flags & ~(uint32_t)KNOWN_FLAGS) complain(msl, "a Metal flag is set that is newer than this Smelt");
    if (has_option(msl, SMELT_MSL_EMIT_POINT_SIZE) && has_option(msl, SMELT_MSL_DROP_POINT_SIZE)) {
        complain(msl, "the point size cannot be both emitted and dropped");
    }
    if ((options->binding_count && !options->bindings) || (options->placement_count && !options->placements) ||
        (options->vertex_buffer_count && !options->vertex_buffers) || (options->rename_count && !options->renames) ||
        (options->vertex_attribute_count && !options->vertex_attributes)) {
        complain(msl, "a list of Metal options has a count but no items");
        return;
    }
    for (size_t i = 0; i < options->rename_count; i++) {
        if (!options->renames[i].entry_point || !options->renames[i].metal_name) complain(msl, "a rename lacks a name");
    }
    check_placements(msl);
    check_slot_options(msl);
    check_vertex_layout(msl);
}
