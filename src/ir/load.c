// Makes a record of each instruction, with ids turned into record indexes.
#include "ir/load.h"

#include "binary/decode.h"
#include "ir/operands.h"
#include "ir/report.h"

// The kinds of an instruction's operands, where they follow from its opcode, its length and one enumerant alone.
typedef struct Decoded {
    uint32_t first_word, selector, set; // the last is the number of an extended instruction's set
    uint32_t id_mask;
    uint8_t ext_set, kinds[11];
} Decoded;

enum { REMEMBERED = 64 };

typedef struct Loader {
    Module *module;
    const Stream *stream;
    Arena *arena;
    Id *ids; // by the input's number
    uint32_t id_limit;
    Decoded decoded[REMEMBERED]; // by hash

    // Ids that are used and never defined get records after all the others, so that messages can show them.
    Map undefined_ids;
    Words undefined_numbers;
    Ids undefined_users;
} Loader;

static _Noreturn void fail_at(Loader *loader, Id id, const OpInfo *info, const char *fault) {
    const SourceMap *map = loader->stream->source_map;
    uint32_t offset = loader->module->origins[id].offset;
    smelt_diagnostic where = {.line = map ? map->lines.data[offset] : 0, .instruction_index = id};
    job_fail_at(loader->module->job, SMELT_INVALID_INPUT, where, "malformed %s at word %u: %s", info->name, offset,
                fault);
}

// Steps through the stream, and returns one more than the greatest result id.
static uint32_t find_instructions(Loader *loader) {
    Module *module = loader->module;
    const Stream *stream = loader->stream;
    VEC(Origin) origins = {0};
    VEC_RESERVE(module->arena, &origins, stream->word_count / 3);
    VEC_PUSH(module->arena, &origins, (Origin){0});
    uint32_t greatest = 0;
    for (uint32_t offset = HEADER_WORDS; offset < stream->word_count; offset += word_length(stream->words[offset])) {
        const OpInfo *info = stream_step(module->job, stream, offset, origins.count);
        uint32_t number = info->has_result ? stream->words[offset + 1 + info->has_type] : 0;
        VEC_PUSH(module->arena, &origins, (Origin){offset, number});
        if (info->has_result && (number == 0 || number >= stream->bound)) {
            module->origins = origins.data;
            fail_at(loader, origins.count - 1, info,
                    number ? arena_format(loader->arena, "its result, %%%u, is not below the id bound, %u", number,
                                          stream->bound)
                           : "its result id is 0");
        }
        greatest = MAX(greatest, number);
    }
    stream_check_end(module->job, stream);
    module->origins = origins.data;
    module->loaded_count = origins.count;
    return greatest + 1;
}

static void index_results(Loader *loader) {
    const Module *module = loader->module;
    loader->ids = NEW_ARRAY(loader->arena, Id, loader->id_limit);
    for (Id id = 1; id < module->loaded_count; id++) {
        Origin origin = module->origins[id];
        if (loader->ids[origin.number]) {
            const char *name = source_map_name(module->source_map, origin.number);
            if (!name) name = arena_format(loader->arena, "%u", origin.number);
            fail_at(loader, id, grammar_op(word_opcode(loader->stream->words[origin.offset])),
                    arena_format(loader->arena, "%%%s is defined a second time", name));
        }
        loader->ids[origin.number] = id;
        loader->ids[0] = 0;
    }
}

static Id note_undefined(Loader *loader, uint32_t number, Id user) {
    Id *id = map_at(loader->arena, &loader->undefined_ids, number);
    if (!*id) {
        *id = loader->module->loaded_count + loader->undefined_numbers.count;
        VEC_PUSH(loader->arena, &loader->undefined_numbers, number);
        VEC_PUSH(loader->arena, &loader->undefined_users, user);
    }
    return *id;
}

static inline Id defined_id(const Loader *loader, uint32_t number) {
    return number < loader->id_limit ? loader->ids[number] : 0;
}

static inline Id translate(Loader *loader, uint32_t number, Id user) {
    Id id = defined_id(loader, number);
    return id ? id : note_undefined(loader, number, user);
}

static bool follows_from_selector(const Inst *inst, uint32_t place) {
    const uint8_t *kinds = inst_kinds(inst);
    bool follows = kinds[place] == KindLiteralExtInstInteger || grammar_kinds[kinds[place]].category >= CategoryEnum;
    for (uint32_t i = place + 1; i < inst->count; i++)
        follows &= kind_is_id(kinds[i]) || kinds[i] == KindLiteralInteger;
    return follows;
}

// `words` are its operands.
static void decode(Loader *loader, Inst *inst, const OpInfo *info, uint32_t first_word, const uint32_t *words) {
    uint32_t count = inst->count;
    bool has_selector = count > info->leading_ids && count <= sizeof loader->decoded->kinds;
    uint32_t selector = has_selector ? words[info->leading_ids] : 0;
    uint32_t set = count && op_is_extended(inst->op) ? words[EXT_SET] : 0;
    Decoded *known = &loader->decoded[hash_word(first_word * 31, selector) % REMEMBERED];
    uint8_t *kinds = inst_kinds(inst);
    if (known->first_word == first_word && known->selector == selector && known->set == set) {
        inst->ext_set = known->ext_set;
        inst->id_mask = known->id_mask;
        for (uint32_t i = 0; i < count; i++) {
            kinds[i] = known->kinds[i];
            inst->operands[i] = kind_is_id(known->kinds[i]) ? translate(loader, words[i], inst->id) : words[i];
        }
        return;
    }
    memcpy(inst->operands, words, count * sizeof *words);
    const char *fault = ir_decode(loader->module, inst, info, count ? defined_id(loader, words[0]) : 0);
    if (fault) fail_at(loader, inst->id, info, fault);
    FOR_EACH_USE(use, inst) *use = translate(loader, *use, inst->id);
    if (!has_selector || !follows_from_selector(inst, info->leading_ids)) return;
    *known = (Decoded){first_word, selector, set, inst->id_mask, inst->ext_set, {0}};
    memcpy(known->kinds, kinds, count);
}

static void load_instruction(Loader *loader, Id id) {
    Module *module = loader->module;
    const uint32_t *words = &loader->stream->words[module->origins[id].offset];
    const OpInfo *info = grammar_op(word_opcode(*words));
    uint32_t skipped = 1U + info->has_type + info->has_result, count = word_length(*words) - skipped;
    Inst *inst = ir_new_unset(module, info->opcode, info->has_type ? translate(loader, words[1], id) : 0, count);
    uint32_t *operands = inst->operands;
    words += skipped;
    if (operands_are_plain_ids(info, count) || operands_are_ids_then_integers(info, count)) {
        uint8_t *kinds = inst_kinds(inst);
        uint32_t id_count = MIN(count, info->leading_ids);
        ir_mask_leading_ids(inst, id_count);
        for (uint32_t i = 0; i < id_count; i++) {
            operands[i] = translate(loader, words[i], id);
            kinds[i] = KindIdRef;
        }
        for (uint32_t i = id_count; i < count; i++) {
            operands[i] = words[i];
            kinds[i] = KindLiteralInteger;
        }
        return;
    }
    decode(loader, inst, info, *(words - skipped), words);
}

static void add_undefined(Loader *loader) {
    for (uint32_t i = 0; i < loader->undefined_numbers.count; i++) {
        ir_new_unset(loader->module, OpUndefined, 0, 0)->scratch = loader->undefined_numbers.data[i];
    }
}

static void report_undefined(Loader *loader) {
    Module *module = loader->module;
    for (uint32_t i = 0; i < loader->undefined_users.count; i++) {
        ir_error(module, SMELT_INVALID_INPUT, ir_get(module, loader->undefined_users.data[i]),
                 "%s is used but never defined", ir_describe_id(module, module->loaded_count + i));
    }
}

Module *ir_load(Job *job, const Stream *stream, uint32_t max_id_bound) {
    if (!max_id_bound) max_id_bound = DEFAULT_MAX_ID_BOUND;
    if (stream->bound > max_id_bound) {
        job_fail_at(job, SMELT_LIMIT_EXCEEDED, (smelt_diagnostic){.flag = "--max-id-bound"},
                    "the id bound, %u, is past the limit of %u", stream->bound, max_id_bound);
    }
    Module *module = ir_create(job, stream->version);
    module->generator = stream->generator;
    module->schema = stream->schema;
    module->source_map = stream->source_map;

    Loader loader = {.module = module, .stream = stream, .arena = arena_open(job)};
    loader.id_limit = find_instructions(&loader);
    index_results(&loader);
    ir_reserve(module, module->loaded_count, stream->word_count);
    for (Id id = 1; id < module->loaded_count; id++) load_instruction(&loader, id);
    add_undefined(&loader);
    ir_arrange(module);
    report_undefined(&loader);
    job_stop_on_error(job);
    arena_close(loader.arena);
    return module;
}
