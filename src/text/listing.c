#include "text/listing.h"

IdFacts *listing_sparse_facts(Listing *listing, uint32_t id) {
    uint32_t *place = map_at(listing->arena, &listing->sparse_places, id);
    if (!*place) {
        VEC_PUSH(listing->arena, &listing->sparse_facts, NEW(listing->arena, IdFacts));
        *place = listing->sparse_facts.count;
    }
    return listing->sparse_facts.data[*place - 1];
}

void listing_write_name(Listing *listing, Text *text, uint32_t id) {
    const IdFacts *facts = listing_facts(listing, id);
    text_reserve(text, facts->name_length); // first, since the text may be the names themselves
    if (facts->name_length) text_bytes(text, listing->names.data + facts->name, facts->name_length);
    else text_unsigned(text, id);
}

void listing_number_ids(Listing *listing) {
    Text *names = &listing->names;
    for (uint32_t id = 0; id < listing->dense_limit && names->length < INT32_MAX; id++) {
        IdFacts *facts = &listing->facts[id];
        if (facts->name_length || !facts->is_defined) continue;
        facts->name = (uint32_t)names->length;
        text_unsigned(names, id);
        facts->name_length = (uint32_t)names->length - facts->name;
    }
    text_spaces(names, TEXT_PIECE);
}

NumberType listing_literal_type(Listing *listing, const Line *line) {
    bool is_switch = line->info->opcode == OpSwitch;
    const IdFacts *facts = listing_facts(listing, is_switch && line->count ? line->operands[0] : line->type);
    bool fits = is_switch ? !facts->is_type && number_is_integer(facts->number) : facts->is_type;
    return fits ? facts->number : (NumberType){0};
}

void write_literal(Text *text, NumberType type, const uint32_t *words) {
    if (type.width <= 64) {
        number_write(text, type, number_bits(words, type.width));
        return;
    }
    text_add(text, "0x");
    for (uint32_t i = number_words(type); i--;) text_hexadecimal(text, words[i], 8);
}

static const char *decode_line(Listing *listing, const Line *line, bool *is_unknown) {
    uint8_t *kinds = &listing->kinds[line->offset + line->length - line->count];
    if (operands_are_ids_then_integers(line->info, line->count)) {
        for (uint32_t i = line->info->leading_ids; i < line->count; i++) kinds[i] = KindLiteralInteger;
    } else if (!operands_are_plain_ids(line->info, line->count)) {
        DecodeContext context = {.number_words = number_words(listing_literal_type(listing, line))};
        context.is_unknown = is_unknown;
        if (op_is_extended(line->info->opcode) && line->count) {
            context.ext_set = listing_facts(listing, line->operands[EXTENDED_SET])->ext_set;
        }
        const char *fault = decode_operands(listing->arena, line->info, line->operands, line->count, context, kinds);
        if (fault) return fault;
    }
    bool has_zero = false;
    for (uint32_t i = 0; i < line->count; i++) has_zero |= !line->operands[i] & kind_is_id(kinds[i]);
    if (has_zero) return "it uses the id 0";
    return line->info->has_type && !line->type ? "its type's id is 0" : NULL;
}

static const char *define_result(Listing *listing, const Line *line) {
    if (!line->result) return "its result id is 0";
    IdFacts *facts = listing_facts(listing, line->result);
    if (facts->is_defined) return arena_format(listing->arena, "%%%u is defined a second time", line->result);
    facts->is_defined = true;
    if (line->type) {
        const IdFacts *type = listing_facts(listing, line->type);
        if (type->is_type) facts->number = type->number;
    } else if (line->info->op_class == ClassTypeDeclaration) {
        facts->is_type = true;
        facts->number = number_type(line->info->opcode, line->operands, line->count);
    } else if (line->info->opcode == OpExtInstImport) {
        const char *name = (const char *)line->operands;
        facts->ext_set = (uint8_t)grammar_find_ext_set(name);
        if (facts->ext_set == ExtSetNone) {
            return arena_format(listing->arena, "unknown extended instruction set '%.80s'", name);
        }
    }
    return NULL;
}

static bool may_name(const OpInfo *info) {
    return (info->opcode == OpName) | (info->opcode == OpDecorate) | (info->op_class == ClassConstantCreation) |
           (info->has_result & !info->has_type & (info->opcode != OpLabel));
}

// Whether the instruction at `listing->end` is sound.
static bool read_line(Listing *listing, bool allow_unknown) {
    const Stream *stream = listing->stream;
    uint32_t offset = listing->end, length = word_length(stream->words[offset]);
    const OpInfo *info = grammar_op(word_opcode(stream->words[offset]));
    if (length == 0 || length > stream->word_count - offset) return false;
    if (info && length < 1U + info->has_type + info->has_result) return false;
    Line line = info ? listing_line(listing, offset) : (Line){0};
    bool is_unknown = !info;
    const char *fault = info ? decode_line(listing, &line, &is_unknown) : NULL;
    if (is_unknown && allow_unknown) {
        listing->kinds[offset] = KIND_UNKNOWN;
        return true;
    }
    if (info) listing->last_naming = MAX(listing->last_naming, offset * may_name(info));
    listing->fault = !fault && info && info->has_result ? define_result(listing, &line) : fault;
    return info && !listing->fault;
}

Listing listing_open(Arena *arena, const Stream *stream, bool allow_unknown) {
    Listing listing = {.arena = arena, .stream = stream, .names = {.arena = arena}, .end = HEADER_WORDS};
    listing.kinds = NEW_ARRAY(arena, uint8_t, stream->word_count); // KindIdRef until decoded as something else
    listing.dense_limit = MIN(stream->bound, stream->word_count * 2);
    listing.facts = NEW_ARRAY(arena, IdFacts, listing.dense_limit);
    for (listing.fault_index = 1; listing.end < stream->word_count && read_line(&listing, allow_unknown);) {
        listing.end += word_length(stream->words[listing.end]);
        job_stop_at_times(arena->job, listing.fault_index++);
    }
    return listing;
}

void listing_report_damage(const Listing *listing) {
    Job *job = listing->arena->job;
    const Stream *stream = listing->stream;
    if (listing->fault) {
        job_report(job, SMELT_INVALID_INPUT, (smelt_diagnostic){.instruction_index = listing->fault_index},
                   "malformed %s at word %u: %s", grammar_op_name(word_opcode(stream->words[listing->end])),
                   listing->end, listing->fault);
    } else if (listing->end < stream->word_count) {
        stream_report_at(job, stream, listing->end, listing->fault_index);
    } else {
        stream_report_end(job, stream);
    }
}
