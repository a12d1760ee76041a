// A module as a stream of words: its header, its byte order, and where each instruction ends.
#pragma once

#include "base/job.h"
#include "grammar/grammar.h"

enum {
    SPIRV_MAGIC = 0x07230203,
    MAX_INSTRUCTION_WORDS = 0xffff,
    MAX_OPERAND_WORDS = MAX_INSTRUCTION_WORDS - 3, // beside the first word, a type and a result
    DEFAULT_MAX_ID_BOUND = 0x3fffff,               // SPIR-V 2.17, "Universal Limits"
};

enum { HEADER_MAGIC, HEADER_VERSION, HEADER_GENERATOR, HEADER_BOUND, HEADER_SCHEMA, HEADER_WORDS };

// For a module that was given as assembly, so that messages speak of what its author wrote.
typedef struct SourceMap {
    Words lines;        // by word offset
    const char **names; // by id, without the %
    uint32_t name_count;
} SourceMap;

// NULL if there is no map, or if the id was given as a raw word.
static inline const char *source_map_name(const SourceMap *map, uint32_t id) {
    return map && id < map->name_count ? map->names[id] : NULL;
}

typedef struct Stream {
    const uint32_t *words; // the header included, in the host's byte order
    uint32_t word_count;
    uint32_t stray_bytes; // after the last whole word
    uint32_t version;     // 0xMMmm
    uint32_t generator, bound, schema;
    const SourceMap *source_map; // NULL unless it was assembled
} Stream;

// Whether the bytes begin with the magic number, in either byte order.
bool stream_has_magic(const void *bytes, size_t size);

// Checks the header, or fails the job. The words are the caller's own if they are aligned and in the
// host's order, and otherwise a copy in `arena`.
Stream stream_open(Arena *arena, const void *bytes, size_t size);

// The same, for words that Smelt has made.
static inline Stream stream_of_words(Arena *arena, Words words) {
    return stream_open(arena, words.data, words.count * sizeof *words.data);
}

static inline uint32_t word_opcode(uint32_t first_word) { return first_word & 0xffff; }
static inline uint32_t word_length(uint32_t first_word) { return first_word >> 16; }
static inline uint32_t first_word(uint32_t opcode, uint32_t length) { return length << 16 | opcode; }

// Says why the instruction at `offset`, the `index`th from 1, cannot be stepped over. The second also
// fails the job.
void stream_report_at(Job *job, const Stream *stream, uint32_t offset, uint32_t index);
_Noreturn void stream_fail_at(Job *job, const Stream *stream, uint32_t offset, uint32_t index);

// The grammar of the instruction at `offset`, which is then known to lie within the stream and to have
// room for its result and type.
static inline const OpInfo *stream_step(Job *job, const Stream *stream, uint32_t offset, uint32_t index) {
    uint32_t length = word_length(stream->words[offset]);
    const OpInfo *info = grammar_op(word_opcode(stream->words[offset]));
    if (!info || length < 1U + info->has_type + info->has_result || length > stream->word_count - offset) {
        stream_fail_at(job, stream, offset, index);
    }
    return info;
}

// Says so if the file ends in part of a word. The second also fails the job.
void stream_report_end(Job *job, const Stream *stream);
void stream_check_end(Job *job, const Stream *stream);
