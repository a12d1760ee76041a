// The repair that must come before loading, since the loader would refuse the instruction as malformed.
#include "kernel/repair.h"

enum { NULL_TYPE = 1, NULL_WORDS = 3 };

// Where LLVM 22 shares one null event, it writes the type again for each further use.
static bool repeats_its_type(const uint32_t *words) {
    uint32_t length = word_length(*words), end = NULL_WORDS;
    if (word_opcode(*words) != OpConstantNull || length <= NULL_WORDS) return false;
    while (end < length && words[end] == words[NULL_TYPE]) end++;
    return end == length;
}

// The offset of the first such constant from `offset` on, or 0. Other faults are left to the loader.
static uint32_t find_long_null(const Stream *stream, uint32_t offset) {
    while (offset < stream->word_count) {
        const uint32_t *words = &stream->words[offset];
        uint32_t length = word_length(*words);
        if (!length || length > stream->word_count - offset || word_opcode(*words) == OpFunction) break;
        if (repeats_its_type(words)) return offset;
        offset += length;
    }
    return 0;
}

void repair_kernel_words(Arena *arena, Stream *stream) {
    if (stream->source_map) return; // LLVM did not write it
    Words words = {0};
    uint32_t done = 0;
    for (uint32_t at; (at = find_long_null(stream, MAX(done, HEADER_WORDS)));) {
        append_words(arena, &words, &stream->words[done], at + NULL_WORDS - done);
        words.data[words.count - NULL_WORDS] = first_word(OpConstantNull, NULL_WORDS);
        done = at + word_length(stream->words[at]);
    }
    if (!done) return;
    append_words(arena, &words, &stream->words[done], stream->word_count - done);
    stream->words = words.data;
    stream->word_count = words.count;
    job_report(arena->job, SMELT_OK, (smelt_diagnostic){.severity = SMELT_WARNING},
               "repaired: OpConstantNull repeats its type, which is kept once");
}
