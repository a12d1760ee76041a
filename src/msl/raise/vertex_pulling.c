// Makes the vertex function read its own inputs. Each vertex buffer becomes a storage buffer of words, and each input
// a private variable that is filled first thing; so bounds checks and buffer sizes treat them like any others.
#include "ir/report.h"
#include "msl/raise/raise.h"
#include "msl/slots/slots.h"
#include "msl/vertex_formats.h"

enum { LOCATION_COMPONENTS = 4, WORD_BITS = 32 };

typedef struct Puller {
    Msl *msl;
    Builder builder;
    Map attributes;    // by location: a place in the options, from 1
    Id *first_words;   // by buffer: the index of this vertex's first word, once it is needed
    const Inst *input; // the variable under way
    uint32_t location, component;
} Puller;

// One attribute as it is taken apart. What is 0 has not been needed yet.
typedef struct Fetch {
    const smelt_vertex_attribute *attribute;
    VertexFormat format;
    Id words[LOCATION_COMPONENTS], unpacked[LOCATION_COMPONENTS];
} Fetch;

static Binding *buffer_binding(const Msl *msl, size_t buffer) { return &msl->bindings[msl->declared_count + buffer]; }

static Id make_block_type(Module *module) {
    Inst *array = ir_new(module, OpTypeRuntimeArray, 0, WORDS(type_uint32(module)));
    Inst *block = ir_new(module, OpTypeStruct, 0, WORDS(array->id));
    ir_insert_global(module, SectionGlobals, 0, array);
    ir_insert_global(module, SectionGlobals, 0, block);
    ir_decorate(module, array->id, NO_MEMBER, WORDS(DecorationArrayStride, sizeof(uint32_t)));
    ir_decorate(module, block->id, 0, WORDS(DecorationOffset, 0));
    ir_decorate(module, block->id, 0, WORDS(DecorationNonWritable));
    ir_set_name(module, block->id, NO_MEMBER, "VertexData");
    ir_set_name(module, block->id, 0, "words");
    return block->id;
}

static void add_buffers(Msl *msl) {
    Id block = make_block_type(msl->module);
    for (uint32_t i = 0; i < msl->options.vertex_buffer_count; i++) {
        Id variable = new_global(msl, StorageClassStorageBuffer, block, arena_format(msl->arena, "vertex_buffer%u", i));
        Resource resource = {variable, block, SMELT_RESOURCE_STORAGE_BUFFER, 1, 0, traits_of(msl->module, variable)};
        resource.traits.flags |= TRAIT_NON_WRITABLE;
        add_binding(msl, resource)->slots.buffer = vertex_buffer_slot(msl, i);
    }
}

// ---- Decoding ----

static Id build_sum(Builder *builder, Id value, uint32_t addend) {
    Module *module = builder->module;
    return addend ? BUILD(builder, OpIAdd, type_uint32(module), value, constant_uint32(module, addend)) : value;
}

static Id build_word(Puller *puller, const smelt_vertex_attribute *attribute, uint32_t place) {
    Msl *msl = puller->msl;
    Builder *builder = &puller->builder;
    const smelt_vertex_buffer *buffer = &msl->options.vertex_buffers[attribute->buffer];
    Id *first = &puller->first_words[attribute->buffer], uint = type_uint32(msl->module);
    if (!*first) {
        BuiltIn counter = buffer->step == SMELT_STEP_PER_INSTANCE ? BuiltInInstanceIndex : BuiltInVertexIndex;
        Id element = build_built_in(msl, builder, counter, 1);
        *first = BUILD(builder, OpIMul, uint, element, constant_uint32(msl->module, buffer->stride / 4));
    }
    Id index = build_sum(builder, *first, attribute->offset / 4 + place);
    return build_load(builder, BUILD(builder, OpAccessChain, type_pointer(msl->module, StorageClassStorageBuffer, uint),
                                     buffer_binding(msl, attribute->buffer)->resource->variable,
                                     constant_uint32(msl->module, 0), index));
}

static Id build_field(Builder *builder, Id word, uint32_t shift, uint32_t bits, bool is_signed) {
    Module *module = builder->module;
    Id type = type_int(module, WORD_BITS, is_signed);
    if (is_signed) word = BUILD(builder, OpBitcast, type, word);
    if (bits == WORD_BITS) return word;
    return BUILD(builder, is_signed ? OpBitFieldSExtract : OpBitFieldUExtract, type, word,
                 constant_uint32(module, shift), constant_uint32(module, bits));
}

// A component of the 10-10-10-2 formats.
static Id build_packed_norm(Builder *builder, Id word, uint32_t shift, bool is_signed) {
    Module *module = builder->module;
    Id type = type_float(module, 32);
    uint32_t bits = MIN(10, WORD_BITS - shift), greatest = (1U << (bits - is_signed)) - 1;
    Id field = build_field(builder, word, shift, bits, is_signed);
    Id value = BUILD(builder, is_signed ? OpConvertSToF : OpConvertUToF, type, field);
    value = BUILD(builder, OpFDiv, type, value, constant_real(module, type, greatest));
    return is_signed ? build_glsl(builder, GlslFMax, type, WORDS(value, constant_real(module, type, -1))) : value;
}

static GlslOp unpacking_of(VertexFormat format) {
    if (format.encoding == EncodingFloat) return GlslUnpackHalf2x16;
    if (format.bits == 8) return format.encoding == EncodingUnorm ? GlslUnpackUnorm4x8 : GlslUnpackSnorm4x8;
    return format.encoding == EncodingUnorm ? GlslUnpackUnorm2x16 : GlslUnpackSnorm2x16;
}

// As 32 bits. The attribute's alignment keeps every component within one word.
static Id build_component(Puller *puller, Fetch *fetch, uint32_t component) {
    Builder *builder = &puller->builder;
    VertexFormat format = fetch->format;
    if (fetch->attribute->format == SMELT_VERTEX_UNORM8X4_BGRA && component % 2 == 0) component = 2 - component;
    uint32_t bit = fetch->attribute->offset % 4 * 8 + component * format.bits;
    uint32_t place = bit / WORD_BITS, shift = bit % WORD_BITS;
    if (!fetch->words[place]) fetch->words[place] = build_word(puller, fetch->attribute, place);
    Id word = fetch->words[place], single = type_float(builder->module, 32);
    if (format.encoding <= EncodingSint)
        return build_field(builder, word, shift, format.bits, format.encoding == EncodingSint);
    if (format.bits == WORD_BITS) return BUILD(builder, OpBitcast, single, word);
    if (format.bits == 10) return build_packed_norm(builder, word, shift, format.encoding == EncodingSnorm);
    if (!fetch->unpacked[place]) {
        Id type = type_vector(builder->module, single, WORD_BITS / format.bits);
        fetch->unpacked[place] = build_glsl(builder, unpacking_of(format), type, WORDS(word));
    }
    return build_extract(builder, fetch->unpacked[place], shift / format.bits);
}

// ---- Inputs ----

// A scalar or a vector, from the next location. A component that the format lacks is 0, or 1 if it is the fourth.
static Id build_location(Puller *puller, Id type) {
    Msl *msl = puller->msl;
    Module *module = msl->module;
    uint32_t location = puller->location++, place = map_get(&puller->attributes, location);
    Fetch fetch = {.attribute = place ? &msl->options.vertex_attributes[place - 1] : NULL};
    if (place) fetch.format = vertex_format(fetch.attribute->format);
    bool is_float = !type_is_integer(module, type);
    const char *fault =
        !place                                               ? "no vertex attribute covers it"
        : is_float != (fetch.format.encoding > EncodingSint) ? "only one of it and its format is an integer"
        : !type_width(module, type) || type_width(module, type) > WORD_BITS ? "no vertex format has its type"
                                                                            : NULL;
    if (fault) {
        refuse(msl, puller->input, "the input %s at location %u cannot be pulled: %s",
               ir_describe_id(module, puller->input->id), location, fault);
        return constant_null(module, type);
    }
    Id scalar = type_scalar(module, type)->id, parts[LOCATION_COMPONENTS];
    Id wide = is_float ? type_float(module, 32) : type_int(module, WORD_BITS, fetch.format.encoding == EncodingSint);
    uint32_t count = type_components(module, type);
    for (uint32_t i = 0, component = puller->component; i < count; i++, component++) {
        uint32_t absent = component == LOCATION_COMPONENTS - 1;
        if (component < fetch.format.count) parts[i] = build_component(puller, &fetch, component);
        else parts[i] = is_float ? constant_real(module, wide, absent) : constant_scalar(module, wide, absent);
    }
    Id value = count == 1 ? parts[0]
                          : build(&puller->builder, OpCompositeConstruct, type_like(module, type, wide), parts, count);
    if (scalar == wide) return value;
    return BUILD(&puller->builder,
                 is_float                                ? OpFConvert
                 : type_width(module, type) == WORD_BITS ? OpBitcast
                                                         : OpSConvert,
                 type, value);
}

// The recursion is as deep as the check lets types nest.
static Id build_input(Puller *puller, Id type) {
    Module *module = puller->msl->module;
    if (!is_aggregate(ir_get(module, type)) && ir_op(module, type) != OpTypeMatrix) return build_location(puller, type);
    Ids parts = {0};
    for (uint32_t i = 0; i < type_part_count(module, type); i++) {
        Id part = build_input(puller, type_part(module, type, i));
        if (ir_op(module, part) == OpConstantNull) return constant_null(module, type); // it was refused
        VEC_PUSH(puller->msl->arena, &parts, part);
    }
    return build(&puller->builder, OpCompositeConstruct, type, parts.data, parts.count);
}

// Access chains keep their Input types, which Metal spells as it does Private ones.
static void pull_input(Puller *puller, Inst *input, Traits traits) {
    Module *module = puller->msl->module;
    Id type = pointee_of(module, input->id);
    puller->input = input;
    puller->location = traits.location;
    puller->component = traits.component == UNDECORATED ? 0 : traits.component;
    Id value = build_input(puller, type);
    input->type = type_pointer(module, StorageClassPrivate, type);
    input->operands[VARIABLE_STORAGE] = StorageClassPrivate;
    BUILD(&puller->builder, OpStore, 0, input->id, value);
}

static Entry *vertex_entry(Msl *msl) {
    Entry *found = NULL;
    uint32_t count = 0;
    FOR_EACH_ITEM(Entry, entry, msl->entries) {
        if (entry->stage == ExecutionModelVertex) found = entry, count++;
    }
    if (count == 1) return found;
    refuse(msl, NULL, "vertex pulling needs exactly one vertex entry point, and there are %u", count);
    return NULL;
}

static void refuse_shared_inputs(Msl *msl, const Entry *vertex, const Map *pulled) {
    FOR_EACH_ITEM(const Entry, entry, msl->entries) {
        FOR_EACH_ITEM(const Id, variable, entry->interface) {
            if (entry == vertex || !map_get(pulled, *variable)) continue;
            refuse(msl, entry->declaration,
                   "a pulled vertex input is another stage's input too: choose one with --entry");
        }
    }
}

void pull_vertices(Msl *msl) {
    Entry *entry = msl->options.vertex_buffer_count ? vertex_entry(msl) : NULL;
    if (!entry) return;
    Module *module = msl->module;
    add_buffers(msl);
    Puller puller = {.msl = msl, .builder = builder_at_start(module, entry->routine->function->first)};
    puller.first_words = NEW_ARRAY(msl->arena, Id, msl->options.vertex_buffer_count);
    for (uint32_t i = 0; i < msl->options.vertex_attribute_count; i++) {
        *map_at(msl->arena, &puller.attributes, msl->options.vertex_attributes[i].location) = i + 1;
    }
    Map pulled = {0};
    uint32_t kept = 0;
    FOR_EACH_ITEM(const Id, variable, entry->interface) {
        Traits traits = traits_of(module, *variable);
        if (storage_of(module, *variable) != StorageClassInput || traits.location == UNDECORATED) {
            entry->interface.data[kept++] = *variable;
        } else {
            *map_at(msl->arena, &pulled, *variable) = true;
            pull_input(&puller, ir_get(module, *variable), traits);
        }
    }
    entry->interface.count = kept;
    refuse_shared_inputs(msl, entry, &pulled);
}

void reflect_vertex_buffers(const Msl *msl, smelt_msl_entry_point *reflected) {
    Arena *kept = msl->module->job->kept;
    size_t count = msl->options.vertex_buffer_count;
    const smelt_msl_vertex_buffer **buffers = NEW_ARRAY(kept, const smelt_msl_vertex_buffer *, count);
    for (size_t i = 0; i < count; i++) {
        const smelt_msl_resource *slots = &buffer_binding(msl, i)->slots;
        buffers[i] = arena_copy(kept, &(smelt_msl_vertex_buffer){slots->buffer, slots->size_index}, sizeof **buffers);
    }
    reflected->vertex_buffers = buffers;
    reflected->vertex_buffer_count = count;
}
