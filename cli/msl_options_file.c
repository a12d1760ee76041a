// --options FILE.json, which docs/metal-options.md describes. What it says adds to the options so far, or overrides
// them.
#include <stdlib.h>

#include "flags.h"
#include "json_reader.h"

static const FlagBit switches[] = {
    {"robust", SMELT_MSL_ROBUST}, // before its parts, which may turn themselves off again
    {"check_bounds", SMELT_MSL_CHECK_BOUNDS},
    {"define_arithmetic", SMELT_MSL_DEFINE_ARITHMETIC},
    {"zero_workgroup_memory", SMELT_MSL_ZERO_WORKGROUP_MEMORY},
    {"guard_loops", SMELT_MSL_GUARD_LOOPS},
    {"argument_buffers", SMELT_MSL_ARGUMENT_BUFFERS},
    {"framebuffer_fetch", SMELT_MSL_FRAMEBUFFER_FETCH},
    {"no_function_constants", SMELT_MSL_NO_FUNCTION_CONSTANTS},
    {"strip_names", SMELT_MSL_STRIP_NAMES},
    {"emit_point_size", SMELT_MSL_EMIT_POINT_SIZE},
    {"drop_point_size", SMELT_MSL_DROP_POINT_SIZE},
    {"clamp_depth", SMELT_MSL_CLAMP_DEPTH},
    {"flip_y", SMELT_MSL_FLIP_Y},
    {"fix_clip_space", SMELT_MSL_FIX_CLIP_SPACE},
    {"multiview", SMELT_MSL_MULTIVIEW},
    {"global_offset", SMELT_MSL_GLOBAL_OFFSET},
    {"demote_double", SMELT_MSL_DEMOTE_DOUBLE},
};

// Each list of names is in the order of its enumeration.
static const char *const slot_keys[] = {"index", "buffer", "texture", "sampler"};
static const char *const steps[] = {"vertex", "instance"};

// clang-format off
static const char *const formats[] = {
    "uint8",   "uint8x2",   "uint8x4",   "sint8",   "sint8x2",   "sint8x4",
    "unorm8",  "unorm8x2",  "unorm8x4",  "snorm8",  "snorm8x2",  "snorm8x4",
    "uint16",  "uint16x2",  "uint16x4",  "sint16",  "sint16x2",  "sint16x4",
    "unorm16", "unorm16x2", "unorm16x4", "snorm16", "snorm16x2", "snorm16x4",
    "float16", "float16x2", "float16x4",
    "float32", "float32x2", "float32x3", "float32x4",
    "uint32",  "uint32x2",  "uint32x3",  "uint32x4",
    "sint32",  "sint32x2",  "sint32x3",  "sint32x4",
    "unorm10_10_10_2", "snorm10_10_10_2", "unorm8x4_bgra",
};
// clang-format on

static uint32_t required(Node *object, const char *key) {
    Node member = node_member(object, key);
    return node_number(&member);
}

static bool optional(Node *object, const char *key, uint32_t *number) {
    Node member = node_member(object, key);
    if (member.value) *number = node_number(&member);
    return member.value != NULL;
}

static void optional_choice(Node *object, const char *key, const char *const *choices, size_t count, uint32_t *choice) {
    Node member = node_member(object, key);
    if (member.value) *choice = node_choice(&member, choices, count);
}

static void read_each(Node *object, const char *key, void (*read)(Node *item, smelt_msl_options *options),
                      smelt_msl_options *options) {
    Node array = node_member(object, key);
    for (size_t i = 0; i < node_length(&array); i++) {
        Node item = node_item(&array, i);
        read(&item, options);
        node_end(&item);
    }
}

// ---- Slots ----

static void read_binding(Node *item, smelt_msl_options *options) {
    smelt_msl_binding binding = {.set = required(item, "set"), .binding = required(item, "binding")};
    size_t count_before = options->binding_count;
    for (binding.kind = 0; binding.kind < COUNT_OF(slot_keys); binding.kind++) {
        if (optional(item, slot_keys[binding.kind], &binding.index))
            APPEND(item->cli, options->bindings, options->binding_count, binding);
    }
    node_end(item);
    if (options->binding_count == count_before) node_fail(item, "needs an index, a buffer, a texture or a sampler");
}

static void read_argument_buffer(Node *item, smelt_msl_options *options) {
    smelt_msl_binding binding = {SMELT_MSL_BIND_ARGUMENT_BUFFER, required(item, "set"), 0, 0};
    binding.index = required(item, "buffer");
    APPEND(item->cli, options->bindings, options->binding_count, binding);
}

static void read_own_slot(Node *top, const char *key, smelt_msl_binding_kind kind, smelt_msl_options *options) {
    smelt_msl_binding binding = {.kind = kind};
    if (!optional(top, key, &binding.index)) return;
    size_t place = 0;
    while (place < options->binding_count && options->bindings[place].kind != kind) place++;
    if (place < options->binding_count) ((smelt_msl_binding *)options->bindings)[place] = binding;
    else APPEND(top->cli, options->bindings, options->binding_count, binding);
}

static void read_sdl3_counts(Node *top, smelt_msl_options *options) {
    Node node = node_member(top, "sdl3_counts");
    if (!node.value) return;
    smelt_msl_sdl3_counts *counts = grown(top->cli, options->sdl3_counts, 0, sizeof *counts);
    options->sdl3_counts = counts;
    *counts = (smelt_msl_sdl3_counts){0};
    optional(&node, "samplers", &counts->samplers);
    optional(&node, "read_only_storage_textures", &counts->read_only_storage_textures);
    optional(&node, "read_only_storage_buffers", &counts->read_only_storage_buffers);
    optional(&node, "read_write_storage_textures", &counts->read_write_storage_textures);
    optional(&node, "uniform_buffers", &counts->uniform_buffers);
    node_end(&node);
}

static void read_offsets(Node *top, smelt_msl_options *options) {
    enum { FIRST_KERNEL_ITEM = SMELT_MSL_IMMEDIATE_GLOBAL_OFFSET }; // which Smelt alone places
    Node offsets = node_member(top, "immediate_offsets");
    for (smelt_msl_placement placement = {0}; placement.item < FIRST_KERNEL_ITEM; placement.item++) {
        if (!optional(&offsets, msl_immediate_names[placement.item], &placement.offset)) continue;
        size_t place = 0;
        while (place < options->placement_count && options->placements[place].item != placement.item) place++;
        if (place < options->placement_count) ((smelt_msl_placement *)options->placements)[place] = placement;
        else APPEND(top->cli, options->placements, options->placement_count, placement);
    }
    node_end(&offsets);
}

// ---- Vertex pulling ----

static void read_attribute(Node *item, smelt_msl_options *options) {
    smelt_vertex_attribute attribute = {required(item, "location"), (uint32_t)options->vertex_buffer_count - 1, 0, 0};
    optional(item, "offset", &attribute.offset);
    Node format = node_member(item, "format");
    attribute.format = node_choice(&format, formats, COUNT_OF(formats));
    APPEND(item->cli, options->vertex_attributes, options->vertex_attribute_count, attribute);
}

static void read_vertex_buffer(Node *item, smelt_msl_options *options) {
    smelt_vertex_buffer buffer = {.index = required(item, "index")};
    buffer.stride = required(item, "stride");
    optional_choice(item, "step", steps, COUNT_OF(steps), &buffer.step);
    APPEND(item->cli, options->vertex_buffers, options->vertex_buffer_count, buffer);
    read_each(item, "attributes", read_attribute, options);
}

// ---- The rest ----

static void read_target(Node *top, smelt_msl_options *options) {
    Node version = node_member(top, "version");
    if (version.value)
        options->version = msl_version_at(node_choice(&version, msl_version_names, COUNT_OF(msl_version_names)));
    optional_choice(top, "platform", msl_platform_names, COUNT_OF(msl_platform_names), &options->platform);
}

static void read_switches(Node *top, smelt_msl_options *options) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        Node member = node_member(top, switches[i].name);
        if (member.value)
            options->flags = (options->flags & ~switches[i].bit) | (node_bool(&member) ? switches[i].bit : 0);
    }
    if (optional(top, "sample_mask", &options->sample_mask)) options->flags |= SMELT_MSL_FIXED_SAMPLE_MASK;
}

static void set_rename(const Cli *cli, smelt_msl_options *options, const char *entry_point, const char *metal_name) {
    size_t place = 0;
    while (place < options->rename_count && strcmp(options->renames[place].entry_point, entry_point) != 0) place++;
    if (place == options->rename_count) {
        smelt_msl_rename added = {.entry_point = formatted(cli, "%s", entry_point)};
        APPEND(cli, options->renames, options->rename_count, added);
    }
    smelt_msl_rename *rename = (smelt_msl_rename *)&options->renames[place];
    free((void *)rename->metal_name);
    rename->metal_name = formatted(cli, "%s", metal_name);
}

static void read_renames(Node *top, smelt_msl_options *options) {
    Node renames = node_member(top, "rename");
    if (renames.value && !json_is_object(renames.value)) node_fail(&renames, "must be an object");
    const char *entry_point;
    json_t *value;
    json_object_foreach(renames.value, entry_point, value) {
        Node name = node_member(&renames, entry_point);
        set_rename(top->cli, options, entry_point, node_string(&name));
    }
}

void read_msl_options(const Cli *cli, const char *path, smelt_msl_options *options) {
    Node top = node_load(cli, path);
    read_target(&top, options);
    read_switches(&top, options);
    optional_choice(&top, "preset", msl_preset_names, COUNT_OF(msl_preset_names), &options->preset);
    read_sdl3_counts(&top, options);
    read_each(&top, "bindings", read_binding, options);
    read_each(&top, "argument_buffer_slots", read_argument_buffer, options);
    read_own_slot(&top, "immediate_buffer", SMELT_MSL_BIND_IMMEDIATE_BLOCK, options);
    read_own_slot(&top, "buffer_sizes_buffer", SMELT_MSL_BIND_BUFFER_SIZES, options);
    read_offsets(&top, options);
    read_each(&top, "vertex_buffers", read_vertex_buffer, options);
    read_renames(&top, options);
    node_end(&top);
    json_decref(top.value);
}
