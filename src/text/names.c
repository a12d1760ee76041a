// Friendly names. Going through the module in order, an id keeps the first name that is suggested for it,
// with "_0", "_1"... added if another id has that name already.
#include "text/floats.h"
#include "text/listing.h"
#include "text/scanner.h"

// A type's name holds those of its parts, so a chain of types could double it at every step.
enum { MOST_NAME_BYTES = 1 << 19, MOST_BYTES_IN_ALL = 1 << 28 };

typedef struct Taken {
    uint32_t name, length;
    uint32_t next_suffix; // all below it are taken too
} Taken;

typedef struct Namer {
    Listing *listing;
    Text *names; // the name under way is at their end, from `start`
    size_t start;
    VEC(Taken) taken;
    Table by_name;
    bool has_numeric_names; // which an id's own number could clash with
} Namer;

typedef struct Spelling {
    uint32_t key;
    const char *text;
} Spelling;

// By opcode. A digit stands for that operand, and $ for the result's own number.
static const Spelling patterns[] = {
    {OpTypePointer, "_ptr_0_1"},
    {OpTypeVector, "v10"},
    {OpTypeStruct, "_struct_$"},
    {OpTypeArray, "_arr_0_1"},
    {OpTypeMatrix, "mat10"},
    {OpTypeRuntimeArray, "_runtimearr_0"},
    {OpTypeVoid, "void"},
    {OpTypeBool, "bool"},
    {OpConstantTrue, "true"},
    {OpConstantFalse, "false"},
    {OpTypeUntypedPointerKHR, "_ptr_0"},
    {OpTypeNodePayloadArrayAMDX, "_payloadarr_0"},
    {OpTypeOpaque, "Opaque_0"},
    {OpTypePipe, "Pipe0"},
    {OpTypePipeStorage, "PipeStorage"},
    {OpTypeEvent, "Event"},
    {OpTypeDeviceEvent, "DeviceEvent"},
    {OpTypeReserveId, "ReserveId"},
    {OpTypeQueue, "Queue"},
    {OpTypeNamedBarrier, "NamedBarrier"},
};

static const Spelling integer_names[] = {{8, "char"}, {16, "short"}, {32, "int"}, {64, "long"}};

static const Spelling built_in_names[] = {
    {BuiltInPosition, "gl_Position"},
    {BuiltInPointSize, "gl_PointSize"},
    {BuiltInClipDistance, "gl_ClipDistance"},
    {BuiltInCullDistance, "gl_CullDistance"},
    {BuiltInVertexId, "gl_VertexID"},
    {BuiltInInstanceId, "gl_InstanceID"},
    {BuiltInPrimitiveId, "gl_PrimitiveID"},
    {BuiltInInvocationId, "gl_InvocationID"},
    {BuiltInLayer, "gl_Layer"},
    {BuiltInViewportIndex, "gl_ViewportIndex"},
    {BuiltInTessLevelOuter, "gl_TessLevelOuter"},
    {BuiltInTessLevelInner, "gl_TessLevelInner"},
    {BuiltInTessCoord, "gl_TessCoord"},
    {BuiltInPatchVertices, "gl_PatchVertices"},
    {BuiltInFragCoord, "gl_FragCoord"},
    {BuiltInPointCoord, "gl_PointCoord"},
    {BuiltInFrontFacing, "gl_FrontFacing"},
    {BuiltInSampleId, "gl_SampleID"},
    {BuiltInSamplePosition, "gl_SamplePosition"},
    {BuiltInSampleMask, "gl_SampleMask"},
    {BuiltInFragDepth, "gl_FragDepth"},
    {BuiltInHelperInvocation, "gl_HelperInvocation"},
    {BuiltInNumWorkgroups, "gl_NumWorkGroups"},
    {BuiltInWorkgroupSize, "gl_WorkGroupSize"},
    {BuiltInWorkgroupId, "gl_WorkGroupID"},
    {BuiltInLocalInvocationId, "gl_LocalInvocationID"},
    {BuiltInGlobalInvocationId, "gl_GlobalInvocationID"},
    {BuiltInLocalInvocationIndex, "gl_LocalInvocationIndex"},
    {BuiltInWorkDim, "WorkDim"},
    {BuiltInGlobalSize, "GlobalSize"},
    {BuiltInEnqueuedWorkgroupSize, "EnqueuedWorkgroupSize"},
    {BuiltInGlobalOffset, "GlobalOffset"},
    {BuiltInGlobalLinearId, "GlobalLinearId"},
    {BuiltInSubgroupSize, "SubgroupSize"},
    {BuiltInSubgroupMaxSize, "SubgroupMaxSize"},
    {BuiltInNumSubgroups, "NumSubgroups"},
    {BuiltInNumEnqueuedSubgroups, "NumEnqueuedSubgroups"},
    {BuiltInSubgroupId, "SubgroupId"},
    {BuiltInSubgroupLocalInvocationId, "SubgroupLocalInvocationId"},
    {BuiltInVertexIndex, "gl_VertexIndex"},
    {BuiltInInstanceIndex, "gl_InstanceIndex"},
    {BuiltInSubgroupEqMask, "SubgroupEqMaskKHR"},
    {BuiltInSubgroupGeMask, "SubgroupGeMaskKHR"},
    {BuiltInSubgroupGtMask, "SubgroupGtMaskKHR"},
    {BuiltInSubgroupLeMask, "SubgroupLeMaskKHR"},
    {BuiltInSubgroupLtMask, "SubgroupLtMaskKHR"},
    {BuiltInBaseInstance, "gl_BaseInstance"},
};

static const char *find_spelling(const Spelling *table, size_t count, uint32_t key) {
    for (size_t i = 0; i < count; i++) {
        if (table[i].key == key) return table[i].text;
    }
    return NULL;
}

// Whether the name under way is the number of an id that already goes by its number.
static bool is_taken_number(Namer *namer) {
    const char *name = namer->names->data + namer->start;
    uint64_t id;
    if (*name < '1' || *name > '9') return false;
    if (number_parse((NumberType){NumberUnsigned, 32}, name, namer->names->length - namer->start, &id)) return false;
    namer->has_numeric_names = true;
    return listing_facts(namer->listing, (uint32_t)id)->goes_by_number;
}

// Takes the name under way and returns 0, or returns the place in `taken` where it is already.
static uint32_t take_name(Namer *namer) {
    const char *name = namer->names->data + namer->start;
    uint32_t length = (uint32_t)(namer->names->length - namer->start), hash = hash_bytes(name, length), place;
    for (Probe probe = table_probe(&namer->by_name, hash); (place = probe_next(&probe));) {
        const Taken *taken = &namer->taken.data[place];
        if (taken->length == length && same_bytes(namer->names->data + taken->name, name, length)) return place;
    }
    place = namer->taken.count;
    VEC_PUSH(namer->listing->arena, &namer->taken, (Taken){(uint32_t)namer->start, length, 0});
    table_insert(namer->listing->arena, &namer->by_name, hash, place);
    return is_taken_number(namer) ? place : 0;
}

// Gives the name under way to the id.
static void assign(Namer *namer, IdFacts *facts) {
    Text *names = namer->names;
    if (names->length == namer->start) text_char(names, '_');
    if (names->length - namer->start > MOST_NAME_BYTES || names->length > MOST_BYTES_IN_ALL) {
        job_fail_at(names->arena->job, SMELT_LIMIT_EXCEEDED, (smelt_diagnostic){.flag = "--raw-id"},
                    "the types nest so deeply that their names pass the limit of 512 KiB each or 256 MiB in all");
    }
    size_t stem_end = names->length;
    for (uint32_t stem = take_name(namer), clash = stem; clash; clash = take_name(namer)) {
        names->length = stem_end;
        text_char(names, '_');
        text_unsigned(names, namer->taken.data[stem].next_suffix++);
    }
    facts->name = (uint32_t)namer->start;
    facts->name_length = (uint32_t)(names->length - namer->start);
    namer->start = names->length;
}

static void sanitize(Text *names, size_t start, char minus) {
    for (char *cursor = names->data + start, *end = names->data + names->length; cursor < end; cursor++) {
        if (!is_name_character(*cursor)) *cursor = *cursor == '-' ? minus : '_';
    }
}

static void add_string(Text *names, const char *string) {
    size_t start = names->length;
    text_add(names, string);
    sanitize(names, start, '_');
}

static void add_operand(Namer *namer, const Line *line, uint32_t index) {
    OperandKind kind = line->kinds[index];
    if (kind_is_id(kind)) listing_write_name(namer->listing, namer->names, line->operands[index]);
    else if (kind == KindLiteralInteger) text_unsigned(namer->names, line->operands[index]);
    else if (kind == KindLiteralString) add_string(namer->names, (const char *)&line->operands[index]);
    else text_add(namer->names, grammar_enumerant_name(kind, line->operands[index]));
}

static void add_scalar_type(Text *names, NumberType type, uint32_t width) {
    const char *name = type.kind > NumberOtherFloat ? float_format(type.kind)->name : NULL;
    if (number_is_integer(type)) name = find_spelling(integer_names, COUNT_OF(integer_names), width);
    if (type.kind == NumberUnsigned) text_char(names, 'u');
    if (name) {
        text_add(names, name);
        return;
    }
    text_add(names, type.kind == NumberSigned ? "i" : type.kind == NumberOtherFloat ? "fp" : "");
    text_unsigned(names, width);
}

static void add_constant(Namer *namer, const Line *line) {
    listing_write_name(namer->listing, namer->names, line->type);
    text_char(namer->names, '_');
    size_t start = namer->names->length;
    write_literal(namer->names, listing_literal_type(namer->listing, line), line->operands);
    sanitize(namer->names, start, 'n');
}

// Returns false if the result has no name but its number.
static bool describe_result(Namer *namer, const Line *line, const IdFacts *facts) {
    uint32_t opcode = line->info->opcode;
    if (opcode == OpConstant) {
        add_constant(namer, line);
    } else if (opcode == OpTypeInt || opcode == OpTypeFloat) {
        add_scalar_type(namer->names, facts->number, line->operands[0]);
    } else {
        if (line->type && opcode != OpConstantTrue && opcode != OpConstantFalse) return false;
        const char *pattern = opcode == OpLabel ? NULL : find_spelling(patterns, COUNT_OF(patterns), opcode);
        if (!pattern) return false;
        for (; *pattern; pattern++) {
            if (*pattern == '$') text_unsigned(namer->names, line->result);
            else if (digit_value(*pattern) < 10) add_operand(namer, line, digit_value(*pattern));
            else text_char(namer->names, *pattern);
        }
    }
    return true;
}

static void name_result(Namer *namer, const Line *line) {
    IdFacts *facts = listing_facts(namer->listing, line->result);
    if (facts->name_length) return;
    if (describe_result(namer, line, facts)) {
        assign(namer, facts);
    } else if (namer->has_numeric_names) {
        text_unsigned(namer->names, line->result);
        assign(namer, facts);
    } else {
        facts->goes_by_number = true;
    }
}

static void name_target(Namer *namer, uint32_t id, const char *name) {
    IdFacts *facts = listing_facts(namer->listing, id);
    if (!name || facts->name_length || facts->goes_by_number) return;
    add_string(namer->names, name);
    assign(namer, facts);
}

void listing_name_ids(Listing *listing) {
    enum { TARGET, NAME, DECORATION = NAME, BUILT_IN };
    enum { WORDS_PER_NAME = 16 }; // a first guess
    Namer namer = {.listing = listing, .names = &listing->names};
    VEC_PUSH(listing->arena, &namer.taken, (Taken){0});
    table_reserve(listing->arena, &namer.by_name, MIN(listing->last_naming / WORDS_PER_NAME, listing->dense_limit));
    for (uint32_t offset = HEADER_WORDS, turn = 1; offset < listing->end; turn++) {
        if (offset > listing->last_naming && !namer.has_numeric_names) return; // the rest go by their numbers
        job_stop_at_times(listing->arena->job, turn);
        Line line = listing_line(listing, offset);
        offset += line.length;
        if (line.result) {
            name_result(&namer, &line);
        } else if (line_opcode(&line) == OpName) {
            name_target(&namer, line.operands[TARGET], (const char *)&line.operands[NAME]);
        } else if (line_opcode(&line) == OpDecorate && line.operands[DECORATION] == DecorationBuiltIn) {
            name_target(&namer, line.operands[TARGET],
                        find_spelling(built_in_names, COUNT_OF(built_in_names), line.operands[BUILT_IN]));
        }
    }
}
