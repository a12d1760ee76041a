// What the SPIR-V grammars say: the shape of each instruction, the enumerants, and their names.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "grammar/generated/spirv.h"

// A run of rows in one of the tables below.
typedef struct Range {
    uint16_t first, count;
} Range;

typedef enum Category { CategoryId, CategoryLiteral, CategoryPair, CategoryEnum, CategoryMask } Category;
typedef enum Quantifier { QuantifierOne, QuantifierOptional, QuantifierMany } Quantifier;

typedef struct OperandSpec {
    uint8_t kind;       // OperandKind
    uint8_t quantifier; // Quantifier
} OperandSpec;

// Versions are written 0xMMmm: 0x103 is SPIR-V 1.3.
enum { SPIRV_1_0 = 0x100, SPIRV_1_1, SPIRV_1_2, SPIRV_1_3, SPIRV_1_4, SPIRV_1_5, SPIRV_1_6 };
enum { VERSION_NONE = 0xffff, VERSION_NEWEST = SPIRV_1_6 };

typedef struct Availability {
    Range capabilities;     // in grammar_capabilities: any one enables it; a capability implies them all
    Range extensions;       // in grammar_extensions: any one enables it before first_version
    uint16_t first_version; // VERSION_NONE if it never became core
    uint16_t last_version;  // VERSION_NONE if it was never removed
} Availability;

// An instruction of the core or of an extended set. "Operands" never counts the result or its type.
typedef struct OpInfo {
    const char *name;
    uint16_t opcode;
    uint8_t op_class; // OpClass
    bool has_type, has_result;
    uint8_t least_operands;
    uint16_t leading_ids; // how many of the first operands are plain ids, if present
    Range operands;       // in grammar_operands
    Availability availability;
} OpInfo;

typedef struct Enumerant {
    const char *name;
    uint32_t value;
    Range parameters; // in grammar_operands
    Availability availability;
} Enumerant;

typedef struct KindInfo {
    const char *name;
    Category category;
    Range enumerants; // in grammar_enumerants, by rising value
} KindInfo;

extern const OpInfo grammar_instructions[];
extern const uint16_t grammar_opcode_rows[OPCODE_LIMIT];
extern const KindInfo grammar_kinds[KIND_COUNT];
extern const Enumerant grammar_enumerants[];
extern const OperandSpec grammar_operands[];
extern const uint16_t grammar_capabilities[];
extern const uint16_t grammar_extensions[];
extern const char *const grammar_extension_names[EXTENSION_COUNT];

static inline bool kind_is_id(uint8_t kind) { return kind <= KindIdMemorySemantics; }

// The look-ups return NULL for what the grammar does not have.
static inline const OpInfo *grammar_op(uint32_t opcode) {
    uint32_t row = opcode < OPCODE_LIMIT ? grammar_opcode_rows[opcode] : 0;
    return row ? &grammar_instructions[row] : NULL;
}
const OpInfo *grammar_ext_op(ExtSet set, uint32_t number);
const Enumerant *grammar_enumerant(OperandKind kind, uint32_t value);

// The vendor and the tool that the upper half of a header's generator word stands for.
const char *grammar_tool_name(uint32_t number);

// Names for messages; "?" for what the grammar does not have.
const char *grammar_op_name(uint32_t opcode);
const char *grammar_enumerant_name(OperandKind kind, uint32_t value);

// Look-ups by name or alias, which need not be terminated.
const OpInfo *grammar_find_op(const char *name, size_t length);
const OpInfo *grammar_find_ext_op(ExtSet set, const char *name, size_t length);
const Enumerant *grammar_find_enumerant(OperandKind kind, const char *name, size_t length);

// EXTENSION_COUNT for an extension that adds nothing to the grammar.
Extension grammar_find_extension(const char *name);

// ExtSetNonSemantic for a non-semantic set that has no grammar; ExtSetNone for any other unknown set.
ExtSet grammar_find_ext_set(const char *import_name);

// Whether to declare one capability is to declare the other, as it is if they are the same.
bool capability_implies(Capability declared, Capability other);

static inline bool op_is_extended(uint32_t op) { return op == OpExtInst || op == OpExtInstWithForwardRefsKHR; }

static inline bool ext_set_is_non_semantic(ExtSet set) { return set >= ExtSetShaderDebug; }
static inline bool ext_set_is_debug_info(ExtSet set) {
    return set == ExtSetLegacyDebug || set == ExtSetOpenclDebug || set == ExtSetShaderDebug;
}
