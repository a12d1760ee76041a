#include "binary/stream.h"

// Strings are read in place from the words, which puts their bytes in order on such hosts only.
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "Smelt reads modules of either byte order, but runs on little-endian hosts only"
#endif

static uint32_t swap_bytes(uint32_t word) {
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

static uint32_t leading_word(const void *bytes, size_t size) {
    uint32_t word = 0;
    if (size >= sizeof word) memcpy(&word, bytes, sizeof word);
    return word;
}

bool stream_has_magic(const void *bytes, size_t size) {
    uint32_t word = leading_word(bytes, size);
    return word == SPIRV_MAGIC || swap_bytes(word) == SPIRV_MAGIC;
}

static void check_size_and_magic(Job *job, const void *bytes, size_t size) {
    if (size == 0) job_fail(job, SMELT_INVALID_INPUT, "the input is empty");
    if (!stream_has_magic(bytes, size)) {
        job_fail(job, SMELT_INVALID_INPUT, "not a SPIR-V module: it does not begin with the magic number 0x%08x",
                 SPIRV_MAGIC);
    }
    if (size < HEADER_WORDS * sizeof(uint32_t)) {
        job_fail(job, SMELT_INVALID_INPUT, "the module is truncated: it has %u bytes, and its header alone needs 20",
                 (unsigned)size);
    }
    if (size > INT32_MAX) job_fail(job, SMELT_LIMIT_EXCEEDED, "the module is larger than the limit of 2 GiB");
}

Stream stream_open(Arena *arena, const void *bytes, size_t size) {
    check_size_and_magic(arena->job, bytes, size);
    Stream stream = {.word_count = (uint32_t)(size / 4), .stray_bytes = size % 4};
    bool swapped = leading_word(bytes, size) != SPIRV_MAGIC;
    if (swapped || (uintptr_t)bytes % sizeof(uint32_t)) {
        uint32_t *copy = arena_copy(arena, bytes, size);
        for (uint32_t i = 0; swapped && i < stream.word_count; i++) copy[i] = swap_bytes(copy[i]);
        bytes = copy;
    }
    stream.words = bytes;
    stream.version = stream.words[HEADER_VERSION] >> 8;
    stream.generator = stream.words[HEADER_GENERATOR];
    stream.bound = stream.words[HEADER_BOUND];
    stream.schema = stream.words[HEADER_SCHEMA];
    if ((stream.words[HEADER_VERSION] & 0xff) || stream.version < SPIRV_1_0 || stream.version > VERSION_NEWEST) {
        job_fail(arena->job, SMELT_INVALID_INPUT, "the header's version word, 0x%08x, is not SPIR-V 1.0 to 1.6",
                 stream.words[HEADER_VERSION]);
    }
    return stream;
}

void stream_report_at(Job *job, const Stream *stream, uint32_t offset, uint32_t index) {
    uint32_t opcode = word_opcode(stream->words[offset]), length = word_length(stream->words[offset]);
    smelt_diagnostic where = {.instruction_index = index};
    if (length == 0) {
        job_report(job, SMELT_INVALID_INPUT, where, "the instruction at word %u has a word count of 0", offset);
    } else if (!grammar_op(opcode)) {
        job_report(job, SMELT_INVALID_INPUT, where, "unknown opcode %u at word %u", opcode, offset);
    } else if (length > stream->word_count - offset) {
        job_report(job, SMELT_INVALID_INPUT, where,
                   "the module is truncated: %s at word %u needs %u words, and only %u remain", grammar_op_name(opcode),
                   offset, length, stream->word_count - offset);
    } else {
        job_report(job, SMELT_INVALID_INPUT, where, "%s at word %u is too short to hold its result",
                   grammar_op_name(opcode), offset);
    }
}

void stream_fail_at(Job *job, const Stream *stream, uint32_t offset, uint32_t index) {
    stream_report_at(job, stream, offset, index);
    job_unwind(job, SMELT_INVALID_INPUT, NULL);
}

void stream_report_end(Job *job, const Stream *stream) {
    if (!stream->stray_bytes) return;
    job_report(job, SMELT_INVALID_INPUT, (smelt_diagnostic){0},
               "the module is truncated or damaged: its size is not a multiple of 4 bytes");
}

void stream_check_end(Job *job, const Stream *stream) {
    stream_report_end(job, stream);
    if (stream->stray_bytes) job_stop_on_error(job);
}
