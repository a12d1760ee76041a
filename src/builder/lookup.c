// From the caller's names and ids to what they stand for.
#include "builder/draft.h"

const OpInfo *draft_opcode(Draft *draft, const char *name) {
    EXPECT(draft, name, "the opcode is NULL");
    const OpInfo *info = grammar_find_op(name, strlen(name));
    EXPECT(draft, info, "unknown opcode '%s'", name);
    return info;
}

uint32_t draft_enumerant(Draft *draft, OperandKind kind, const char *names) {
    const KindInfo *info = &grammar_kinds[kind];
    EXPECT(draft, names, "the %s is NULL", info->name);
    uint32_t value = 0;
    for (const char *name = names;; name++) {
        size_t length = strcspn(name, info->category == CategoryMask ? "|" : "");
        const Enumerant *enumerant = grammar_find_enumerant(kind, name, length);
        EXPECT(draft, enumerant, "unknown %s '%s'", info->name, names);
        value |= enumerant->value;
        name += length;
        if (!*name) return value;
    }
}

uint32_t smelt_build_enumerant(smelt_builder *builder, const char *kind, const char *name) {
    BEGIN_CALL(builder, 0);
    EXPECT(builder, kind, "the kind is NULL");
    for (OperandKind each = 0; each < KIND_COUNT; each++) {
        if (strcmp(grammar_kinds[each].name, kind) == 0) return draft_enumerant(builder, each, name);
    }
    job_fail(&builder->job, SMELT_INVALID_ARGUMENT, "unknown kind of operand '%s'", kind);
}

Definition *draft_get(Draft *draft, Id id) {
    EXPECT(draft, id, "an id is 0");
    EXPECT(draft, id < draft->definitions.count, "%u is not an id of this builder", id);
    Definition *definition = draft->definitions.data[id];
    return definition->resolved ? draft->definitions.data[definition->resolved] : definition;
}

Definition *draft_get_type(Draft *draft, Id id) {
    Definition *type = draft_get(draft, id);
    EXPECT(draft, op_is_type(type->op) || (type->op == OpNop && !type->type), "%%%u is not a type", id);
    return type;
}

Definition *draft_get_op(Draft *draft, Id id, Op op, const char *what) {
    Definition *definition = draft_get(draft, id);
    EXPECT(draft, definition->op == op, "%%%u is not %s", id, what);
    return definition;
}

Definition *draft_type_of(Draft *draft, Id value) {
    Id type = draft_get(draft, value)->type;
    EXPECT(draft, type, "%%%u is not a value", value);
    return draft_get(draft, type);
}

smelt_id smelt_build_type_of(smelt_builder *builder, smelt_id value) {
    BEGIN_CALL(builder, 0);
    return draft_get(builder, value)->type ? draft_type_of(builder, value)->id : 0;
}
