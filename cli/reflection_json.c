// A helper that returns NULL leaves its field out.
#include "reflection_json.h"

#include <jansson.h>
#include <stdlib.h>

#include "flags.h"

static const char *const type_kinds[] = {"other",  "bool",  "int",    "uint",    "float", "vector",
                                         "matrix", "array", "struct", "pointer", "image", "sampler"};
static const char *const resource_kinds[] = {"other",
                                             "uniform_buffer",
                                             "storage_buffer",
                                             "push_constants",
                                             "sampled_image",
                                             "storage_image",
                                             "sampler",
                                             "combined_image_sampler",
                                             "uniform_texel_buffer",
                                             "storage_texel_buffer",
                                             "input_attachment",
                                             "acceleration_structure"};
static const char *const argument_kinds[] = {"other", "value", "pointer", "image", "sampler"};
static const char *const address_spaces[] = {"private", "global", "constant", "local", "generic"};
static const char *const metal_argument_kinds[] = {"buffer", "threadgroup", "texture", "sampler", "value"};

static json_t *optional(uint32_t number) { return number == SMELT_NONE ? NULL : json_integer(number); }
static json_t *nonzero(uint32_t number) { return number ? json_integer(number) : NULL; }
static json_t *type_index(const smelt_type *type) { return type ? json_integer(type->index) : NULL; }

// A name that is not UTF-8 keeps its ASCII.
static json_t *name_of(const char *name) {
    json_t *string = json_string(name);
    char *copy = string ? NULL : strdup(name);
    if (!copy) return string;
    for (char *at = copy; *at; at++) {
        if (*at & 0x80) *at = '?';
    }
    string = json_string(copy);
    free(copy);
    return string;
}

static json_t *list_of(const void *items, size_t count, json_t *(*describe)(const void *item)) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, describe(((const void *const *)items)[i]));
    return list;
}

static json_t *describe_member(const void *item) {
    const smelt_member *member = item;
    return json_pack("{so so* so* so* so*}", "name", name_of(member->name), "type", type_index(member->type), //
                     "offset", optional(member->offset), "matrix_stride", nonzero(member->matrix_stride),     //
                     "row_major", member->matrix_stride ? json_boolean(member->is_row_major) : NULL);
}

static json_t *describe_type(const void *item) {
    const smelt_type *type = item;
    const char *kind = type_kinds[type->kind];
    if (type->kind == SMELT_TYPE_STRUCT) {
        return json_pack("{ss so sI so}", "kind", kind, "name", name_of(type->name), "size", (json_int_t)type->size, //
                         "members", list_of(type->members, type->member_count, describe_member));
    }
    if (type->kind == SMELT_TYPE_IMAGE) {
        return json_pack("{ss so* ss ss sb sb sb}", "kind", kind, "element", type_index(type->element), //
                         "dimension", type->dimension, "format", type->format,                          //
                         "arrayed", type->image_flags & SMELT_IMAGE_ARRAYED,                            //
                         "multisampled", type->image_flags & SMELT_IMAGE_MULTISAMPLED,                  //
                         "depth", type->image_flags & SMELT_IMAGE_DEPTH);
    }
    return json_pack("{ss so* so* so* so*}", "kind", kind, "width", nonzero(type->width), "element",
                     type_index(type->element),                                                                     //
                     "length", type->kind == SMELT_TYPE_ARRAY ? json_integer(type->length) : nonzero(type->length), //
                     "stride", nonzero(type->stride));
}

static json_t *describe_slots(const smelt_msl_resource *metal) {
    if (!metal) return NULL;
    return json_pack("{so* so* so* so* so* so* so* so*}", "buffer", optional(metal->buffer),     //
                     "texture", optional(metal->texture), "sampler", optional(metal->sampler),   //
                     "argument_buffer", optional(metal->argument_buffer),                        //
                     "sampler_argument_buffer", optional(metal->sampler_argument_buffer),        //
                     "color", optional(metal->color), "size_index", optional(metal->size_index), //
                     "depth", metal->is_depth ? json_true() : NULL);
}

static json_t *describe_resource(const void *item) {
    const smelt_resource *resource = item;
    return json_pack("{so ss so* so* so* sI sb sb so* so*}", "name", name_of(resource->name), "kind",
                     resource_kinds[resource->kind],                                         //
                     "set", optional(resource->set), "binding", optional(resource->binding), //
                     "input_attachment_index", optional(resource->input_attachment_index), "count",
                     (json_int_t)resource->count,                                  //
                     "used", resource->is_used, "writable", resource->is_writable, //
                     "type", type_index(resource->type), "metal", describe_slots(resource->metal));
}

static json_t *describe_place(const smelt_msl_argument *place) {
    if (!place) return NULL;
    return json_pack("{ss so* so* so*}", "kind", metal_argument_kinds[place->kind], "index", optional(place->index), //
                     "offset", optional(place->offset), "integers", place->has_integers ? json_true() : NULL);
}

static json_t *describe_argument(const void *item) {
    const smelt_argument *argument = item;
    bool has_memory = argument->kind == SMELT_ARGUMENT_POINTER || argument->kind == SMELT_ARGUMENT_IMAGE;
    return json_pack("{so ss ss so* so* so* so* so* so* so*}", "name", name_of(argument->name),  //
                     "kind", argument_kinds[argument->kind],                                     //
                     "address_space", address_spaces[argument->address_space],                   //
                     "size", nonzero(argument->size), "alignment", nonzero(argument->alignment), //
                     "pointee_alignment", nonzero(argument->pointee_alignment),                  //
                     "readable", has_memory ? json_boolean(argument->is_readable) : NULL,        //
                     "writable", has_memory ? json_boolean(argument->is_writable) : NULL,        //
                     "type", type_index(argument->type), "metal", describe_place(argument->metal));
}

static json_t *describe_stage_variable(const void *item) {
    const smelt_stage_variable *variable = item;
    return json_pack("{so so* ss* so* so* so*}", "name", name_of(variable->name), "type", type_index(variable->type), //
                     "built_in", variable->built_in, "location", optional(variable->location),                        //
                     "component", optional(variable->component), "index", optional(variable->index));
}

static json_t *describe_immediate(const void *item) {
    const smelt_msl_immediate_item *immediate = item;
    return json_pack("{ss sI sI}", "item", msl_immediate_names[immediate->item], "offset",
                     (json_int_t)immediate->offset, "size", (json_int_t)immediate->size);
}

static json_t *describe_vertex_buffer(const void *item) {
    const smelt_msl_vertex_buffer *buffer = item;
    return json_pack("{so* so*}", "buffer", optional(buffer->buffer), "size_index", optional(buffer->size_index));
}

static json_t *describe_function(const smelt_msl_entry_point *metal) {
    if (!metal) return NULL;
    json_t *block = NULL;
    if (metal->immediate_buffer != SMELT_NONE) {
        block = json_pack("{sI sI sI so}", "buffer", (json_int_t)metal->immediate_buffer, "size",
                          (json_int_t)metal->immediate_size,                           //
                          "push_constant_size", (json_int_t)metal->push_constant_size, //
                          "items", list_of(metal->immediate_items, metal->immediate_item_count, describe_immediate));
    }
    json_t *pulled = metal->vertex_buffer_count
                         ? list_of(metal->vertex_buffers, metal->vertex_buffer_count, describe_vertex_buffer)
                         : NULL;
    return json_pack("{ss sI so* so* so* so* so*}", "name", metal->name, "buffer_size_count",
                     (json_int_t)metal->buffer_size_count, //
                     "buffer_sizes_buffer", optional(metal->buffer_sizes_buffer), "immediate_block", block,
                     "vertex_buffers", pulled, "printf_buffer", optional(metal->printf_buffer), "lock_buffer",
                     optional(metal->lock_buffer));
}

static json_t *describe_entry_point(const void *item) {
    const smelt_entry_point *entry = item;
    json_t *object = json_pack("{so ss so so so}", "name", name_of(entry->name), "stage", entry->stage,          //
                               "resources", list_of(entry->resources, entry->resource_count, describe_resource), //
                               "inputs", list_of(entry->inputs, entry->input_count, describe_stage_variable),    //
                               "outputs", list_of(entry->outputs, entry->output_count, describe_stage_variable));
    bool is_kernel = strcmp(entry->stage, "Kernel") == 0;
    if (is_kernel) {
        json_object_set_new(object, "arguments", list_of(entry->arguments, entry->argument_count, describe_argument));
    }
    const uint32_t *size = entry->workgroup_size, *ids = entry->workgroup_size_ids;
    if (size[0] || ids[0] != SMELT_NONE) {
        json_object_set_new(object, "workgroup_size",
                            json_pack("[III]", (json_int_t)size[0], (json_int_t)size[1], (json_int_t)size[2]));
        json_object_set_new(object, "workgroup_size_ids",
                            json_pack("[o?o?o?]", optional(ids[0]), optional(ids[1]), optional(ids[2])));
    }
    if (size[0] || ids[0] != SMELT_NONE || is_kernel) {
        json_object_set_new(object, "workgroup_memory", json_integer((json_int_t)entry->workgroup_memory));
    }
    json_object_set_new(object, "metal", describe_function(entry->metal));
    return object;
}

static json_t *default_of(const smelt_constant *constant) {
    uint64_t bits = constant->default_bits,
             sign = constant->type->width - 1 < 64 ? (uint64_t)1 << (constant->type->width - 1) : 0;
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    switch (constant->type->kind) {
    case SMELT_TYPE_BOOL: return json_boolean(bits);
    case SMELT_TYPE_INT: return json_integer((json_int_t)((bits ^ sign) - sign));
    case SMELT_TYPE_UINT: return bits > INT64_MAX ? NULL : json_integer((json_int_t)bits);
    case SMELT_TYPE_FLOAT: // json_real refuses what is not finite
        if (constant->type->width != 16) return json_real(constant->type->width == 32 ? single.value : wide.value);
        if ((bits & 0x7c00) == 0x7c00) return NULL;
        single.bits = (uint32_t)((bits & 0x8000) << 16 | (bits & 0x7fff) << 13); // the same fields, with a float's bias
        return json_real((double)single.value * 0x1p112);
    default: return NULL;
    }
}

static json_t *describe_constant(const void *item) {
    const smelt_constant *constant = item;
    return json_pack("{so sI so* so* so sb}", "name", name_of(constant->name), "id", (json_int_t)constant->id, //
                     "type", type_index(constant->type), "default", default_of(constant),                      //
                     "default_bits", json_sprintf("0x%llx", (unsigned long long)constant->default_bits), "fixed",
                     constant->is_fixed);
}

static json_t *describe_format(const void *item) { return json_string(item); }

static json_t *describe_library(const smelt_msl_library *metal) {
    if (!metal) return NULL;
    json_t *formats =
        metal->printf_format_count ? list_of(metal->printf_formats, metal->printf_format_count, describe_format) : NULL;
    return json_pack("{so ss ss sb sb so*}", "version",
                     json_sprintf("%u.%u", metal->version / 100, metal->version % 100),      //
                     "platform", msl_platform_names[metal->platform],                        //
                     "math_mode", metal->math_mode == SMELT_MSL_MATH_FAST ? "fast" : "safe", //
                     "preserve_invariance", metal->preserve_invariance, "enable_logging", metal->enable_logging,
                     "printf_formats", formats);
}

char *reflection_json(const Cli *cli, const smelt_reflection *reflection) {
    json_t *whole =
        json_pack("{so so so so*}", "entry_points",
                  list_of(reflection->entry_points, reflection->entry_point_count, describe_entry_point),     //
                  "constants", list_of(reflection->constants, reflection->constant_count, describe_constant), //
                  "types", list_of(reflection->types, reflection->type_count, describe_type), "metal",
                  describe_library(reflection->metal));
    char *text = checked(cli, json_dumps(whole, JSON_INDENT(2))), *lines = formatted(cli, "%s\n", text);
    json_decref(whole);
    free(text);
    return lines;
}
