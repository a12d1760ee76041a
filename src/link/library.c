// The library may be any file, so nothing here trusts more than stream_step has checked. What is extracted is for the
// loader and the validator to judge.
#include "link/library.h"

#include "binary/decode.h"
#include "ir/load.h"
#include "ir/store.h"

// A name, a decoration or a forward declaration, on a chain that starts at its target.
typedef struct Note {
    uint32_t offset, next;
} Note;

typedef struct Entry {
    uint32_t offset;     // of the instruction that defines the id
    uint32_t first_note; // 0 if it has none
} Entry;

struct Library {
    Job *job;
    Stream stream;
    Entry *entries; // by id
    VEC(Note) notes;
    Words preamble; // the offsets of what every extract begins with
    Table exports;  // the offsets of their decorations, by name
    uint32_t code;  // the offset of the first function
    bool has_groups;
};

// These count from an instruction's first word.
enum { DECORATE_TARGET = 1, DECORATE_DECORATION, DECORATE_PARAMETERS };
enum { VALUE_TYPE = 1, IMPORT_NAME = 2, INT_WIDTH = 2 };

static Entry *entry_of(const Library *library, uint32_t id) {
    if (id >= library->stream.bound) job_fail(library->job, SMELT_INVALID_INPUT, "%%%u is not below the id bound", id);
    return &library->entries[id];
}

static const char *exported_name(const uint32_t *words) {
    uint32_t length = word_length(*words);
    const char *name = (const char *)&words[DECORATE_PARAMETERS];
    bool is_export = word_opcode(*words) == OpDecorate && length > DECORATE_PARAMETERS + 1 &&
                     words[DECORATE_DECORATION] == DecorationLinkageAttributes &&
                     words[length - 1] != LinkageTypeImport;
    return is_export && memchr(name, 0, (length - DECORATE_PARAMETERS - 1) * sizeof *words) ? name : NULL;
}

static void index_note(Library *library, Arena *arena, uint32_t offset) {
    const uint32_t *words = &library->stream.words[offset];
    if (word_length(*words) <= DECORATE_TARGET) return;
    Entry *target = entry_of(library, words[DECORATE_TARGET]);
    VEC_PUSH(arena, &library->notes, (Note){offset, target->first_note});
    target->first_note = library->notes.count - 1;
    const char *name = exported_name(words);
    if (name) table_insert(arena, &library->exports, hash_bytes(name, strlen(name)), offset);
}

static void index_instruction(Library *library, Arena *arena, uint32_t offset, const OpInfo *info) {
    if (info->has_result) entry_of(library, library->stream.words[offset + 1 + info->has_type])->offset = offset;
    switch (info->opcode) {
    case OpCapability:
    case OpExtension:
    case OpMemoryModel: VEC_PUSH(arena, &library->preamble, offset); break;
    case OpDecorate:
    case OpDecorateId:
    case OpDecorateString:
    case OpMemberDecorate:
    case OpMemberDecorateString:
    case OpTypeForwardPointer: index_note(library, arena, offset); break;
    case OpDecorationGroup: library->has_groups = true; break;
    case OpFunction: library->code = MIN(library->code, offset); break;
    default: break;
    }
}

static Library *index_stream(Arena *arena, Stream stream) {
    Job *job = arena->job;
    if (stream.bound > DEFAULT_MAX_ID_BOUND) job_fail(job, SMELT_LIMIT_EXCEEDED, "the id bound is past the limit");
    Library *library = NEW(arena, Library);
    *library = (Library){job, stream, NEW_ARRAY(arena, Entry, stream.bound), .code = stream.word_count};
    VEC_PUSH(arena, &library->notes, (Note){0});
    uint32_t index = 1;
    for (uint32_t offset = HEADER_WORDS; offset < stream.word_count; offset += word_length(stream.words[offset])) {
        index_instruction(library, arena, offset, stream_step(job, &stream, offset, index++));
    }
    stream_check_end(job, &stream);
    return library;
}

Library *library_index(Arena *arena, Stream stream) {
    Library *library = index_stream(arena, stream);
    if (!library->has_groups) return library;
    Module *module = ir_load(arena->job, &stream, 0); // which expands them
    Words words = ir_store(module, arena);
    ir_destroy(module);
    return index_stream(arena, stream_of_words(arena, words));
}

// ---- Extracting ----

typedef struct Extractor {
    const Library *library;
    Arena *arena;
    bool *is_reached; // by id
    Words pending;    // ids
    Words parts;      // the offsets of the instructions to copy; a function's stands for all of it
    uint8_t *kinds;
} Extractor;

static void reach(Extractor *extractor, uint32_t id) {
    if (!entry_of(extractor->library, id)->offset || extractor->is_reached[id]) return;
    extractor->is_reached[id] = true;
    VEC_PUSH(extractor->arena, &extractor->pending, id);
}

// The instruction that defines an id, if it has this opcode and at least this many words.
static const uint32_t *definition(const Library *library, uint32_t id, Op op, uint32_t least_length) {
    const uint32_t *words = &library->stream.words[entry_of(library, id)->offset];
    return word_opcode(*words) == (uint32_t)op && word_length(*words) >= least_length ? words : NULL;
}

static DecodeContext context_of(const Library *library, const OpInfo *info, uint32_t first_operand) {
    DecodeContext context = {0};
    if (op_is_extended(info->opcode)) {
        const uint32_t *import = definition(library, first_operand, OpExtInstImport, IMPORT_NAME + 1);
        if (import && memchr(&import[IMPORT_NAME], 0, (word_length(*import) - IMPORT_NAME) * sizeof *import)) {
            context.ext_set = grammar_find_ext_set((const char *)&import[IMPORT_NAME]);
        }
    } else if (info->opcode == OpSwitch) {
        const uint32_t *selector = &library->stream.words[entry_of(library, first_operand)->offset];
        const uint32_t *type = word_length(*selector) > VALUE_TYPE
                                   ? definition(library, selector[VALUE_TYPE], OpTypeInt, INT_WIDTH + 1)
                                   : NULL;
        context.number_words = type && type[INT_WIDTH] > 32 ? 2 : 1;
    }
    return context;
}

static void follow_instruction(Extractor *extractor, const uint32_t *words) {
    const OpInfo *info = grammar_op(word_opcode(*words));
    uint32_t skipped = 1U + info->has_type + info->has_result, count = word_length(*words) - skipped;
    for (uint32_t i = 1; i < skipped; i++) reach(extractor, words[i]);
    words += skipped;
    if (!count || info->opcode == OpConstant || info->opcode == OpSpecConstant) return;
    if (operands_are_plain_ids(info, count)) {
        memset(extractor->kinds, KindIdRef, count);
    } else {
        DecodeContext context = context_of(extractor->library, info, words[0]);
        if (decode_operands(extractor->arena, info, words, count, context, extractor->kinds)) return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (kind_is_id(extractor->kinds[i])) reach(extractor, words[i]);
    }
}

static uint32_t end_of_part(const Stream *stream, uint32_t offset) {
    bool goes_on = word_opcode(stream->words[offset]) == OpFunction;
    do {
        goes_on &= word_opcode(stream->words[offset]) != OpFunctionEnd;
        offset += word_length(stream->words[offset]);
    } while (goes_on && offset < stream->word_count && word_opcode(stream->words[offset]) != OpFunction);
    return offset;
}

static void take_part(Extractor *extractor, uint32_t offset) {
    const Stream *stream = &extractor->library->stream;
    VEC_PUSH(extractor->arena, &extractor->parts, offset);
    for (uint32_t end = end_of_part(stream, offset); offset < end; offset += word_length(stream->words[offset])) {
        follow_instruction(extractor, &stream->words[offset]);
    }
}

static void take_id(Extractor *extractor, uint32_t id) {
    const Library *library = extractor->library;
    Entry entry = library->entries[id];
    if (entry.offset < library->code || definition(library, id, OpFunction, 1)) take_part(extractor, entry.offset);
    for (uint32_t note = entry.first_note; note; note = library->notes.data[note].next) {
        take_part(extractor, library->notes.data[note].offset);
    }
}

static uint32_t find_export(const Library *library, const char *name) {
    Probe probe = table_probe(&library->exports, hash_bytes(name, strlen(name)));
    for (uint32_t offset; (offset = probe_next(&probe));) {
        const uint32_t *words = &library->stream.words[offset];
        if (strcmp(exported_name(words), name) == 0) return words[DECORATE_TARGET];
    }
    return 0;
}

Words library_extract(Library *library, Arena *arena, const char *name) {
    Words output = {0};
    uint32_t root = find_export(library, name);
    if (!root) return output;
    const Stream *stream = &library->stream;
    Arena *scratch = arena_open(library->job);
    Extractor extractor = {library, scratch, NEW_ARRAY(scratch, bool, stream->bound),
                           .kinds = arena_alloc(scratch, MAX_INSTRUCTION_WORDS)};
    for (uint32_t i = 0; i < library->preamble.count; i++) take_part(&extractor, library->preamble.data[i]);
    reach(&extractor, root);
    while (extractor.pending.count) take_id(&extractor, VEC_POP(&extractor.pending));

    Words parts = extractor.parts;
    sort_words(parts);
    append_words(arena, &output, stream->words, HEADER_WORDS);
    for (uint32_t i = 0; i < parts.count; i++) {
        append_words(arena, &output, &stream->words[parts.data[i]], end_of_part(stream, parts.data[i]) - parts.data[i]);
    }
    arena_close(scratch);
    return output;
}
