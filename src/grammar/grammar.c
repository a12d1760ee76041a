#include "grammar/grammar.h"

#include <stdlib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/table.h"

typedef struct ExtSetInfo {
    const char *import_name; // a final dot stands for any version suffix
    Range instructions;
} ExtSetInfo;

// Every name lives in one hash table. Its scope is an operand kind, an extended set or OPCODE_SCOPE.
typedef struct Name {
    const char *text;
    uint32_t value;
    uint8_t length, scope;
} Name;

#include "grammar/generated/tables.inc"

static int compare_opcode(const void *key, const void *row) {
    uint32_t wanted = *(const uint32_t *)key, found = ((const OpInfo *)row)->opcode;
    return (wanted > found) - (wanted < found);
}

static int compare_value(const void *key, const void *row) {
    uint32_t wanted = *(const uint32_t *)key, found = ((const Enumerant *)row)->value;
    return (wanted > found) - (wanted < found);
}

static int compare_name(const void *key, const void *row) { return strcmp(key, *(const char *const *)row); }

// Most tables count up without gaps from their first row, so the look-ups try that before they search.

const OpInfo *grammar_ext_op(ExtSet set, uint32_t number) {
    Range range = ext_sets[set].instructions;
    const OpInfo *rows = &grammar_instructions[range.first];
    uint32_t guess = number - rows->opcode;
    if (guess < range.count && rows[guess].opcode == number) return &rows[guess];
    return bsearch(&number, rows, range.count, sizeof *rows, compare_opcode);
}

const Enumerant *grammar_enumerant(OperandKind kind, uint32_t value) {
    Range range = grammar_kinds[kind].enumerants;
    const Enumerant *rows = &grammar_enumerants[range.first];
    for (uint32_t gaps = 0; gaps < 3; gaps++) {
        if (value - gaps < range.count && rows[value - gaps].value == value) return &rows[value - gaps];
    }
    return bsearch(&value, rows, range.count, sizeof *rows, compare_value);
}

const char *grammar_tool_name(uint32_t number) { return number < COUNT_OF(tool_names) ? tool_names[number] : NULL; }

const char *grammar_op_name(uint32_t opcode) {
    const OpInfo *info = grammar_op(opcode);
    return info ? info->name : "?";
}

const char *grammar_enumerant_name(OperandKind kind, uint32_t value) {
    const Enumerant *enumerant = grammar_enumerant(kind, value);
    return enumerant ? enumerant->name : "?";
}

static const Name *find_name(uint32_t scope, const char *text, size_t length) {
    uint32_t hash = hash_bytes(text, length) + scope;
    for (uint32_t slot = hash % NAME_SLOTS; name_slots[slot]; slot = (slot + 1) % NAME_SLOTS) {
        const Name *name = &names[name_slots[slot]];
        if (name->scope == scope && name->length == length && same_bytes(name->text, text, length)) return name;
    }
    return NULL;
}

const OpInfo *grammar_find_op(const char *name, size_t length) {
    const Name *found = find_name(OPCODE_SCOPE, name, length);
    return found ? grammar_op(found->value) : NULL;
}

const OpInfo *grammar_find_ext_op(ExtSet set, const char *name, size_t length) {
    const Name *found = find_name(FIRST_SET_SCOPE + set, name, length);
    return found ? grammar_ext_op(set, found->value) : NULL;
}

const Enumerant *grammar_find_enumerant(OperandKind kind, const char *name, size_t length) {
    const Name *found = find_name(kind, name, length);
    return found ? grammar_enumerant(kind, found->value) : NULL;
}

Extension grammar_find_extension(const char *name) {
    const char *const *found = (const char *const *)bsearch(name, (const void *)grammar_extension_names,
                                                            EXTENSION_COUNT, sizeof(char *), compare_name);
    return found ? (Extension)(found - grammar_extension_names) : EXTENSION_COUNT;
}

ExtSet grammar_find_ext_set(const char *import_name) {
    for (ExtSet set = ExtSetNone + 1; set < ExtSetNonSemantic; set++) {
        const char *known = ext_sets[set].import_name;
        size_t length = strlen(known);
        if (strncmp(import_name, known, length + (known[length - 1] != '.')) == 0) return set;
    }
    return begins_with(import_name, "NonSemantic.") ? ExtSetNonSemantic : ExtSetNone;
}

// The recursion is only as deep as the grammar chains capabilities.
bool capability_implies(Capability declared, Capability other) {
    if (declared == other) return true;
    Range implied = grammar_enumerant(KindCapability, declared)->availability.capabilities;
    for (uint32_t i = 0; i < implied.count; i++) {
        if (capability_implies(grammar_capabilities[implied.first + i], other)) return true;
    }
    return false;
}
