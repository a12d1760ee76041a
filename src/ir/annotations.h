// Names and decorations. Each is its SPIR-V instruction, as a record on a chain that starts at its
// target's `annotations` and goes on by `previous`. A chain is never changed in place, so instructions share one by
// copying that field; for the same reason an annotation's own target operand means nothing once the module has changed.
// Load expands decoration groups.
//
// A look-up walks the chain: to go through all the members of a struct, walk it once yourself.
#pragma once

#include "ir/ir.h"

enum { ANNOTATION_TARGET, ANNOTATION_MEMBER };
enum { GROUP_USE_GROUP, GROUP_USE_TARGETS }; // of OpGroupDecorate; OpGroupMemberDecorate has a member after each
#define NO_MEMBER UINT32_MAX

#define FOR_EACH_ANNOTATION(note, module, inst) \
    for (const Inst *note = ir_get(module, (inst)->annotations); note->id; note = ir_get(module, note->previous))

static inline bool annotation_is_name(const Inst *note) { return note->op == OpName || note->op == OpMemberName; }

// The member that it is about, or NO_MEMBER.
static inline uint32_t annotation_member(const Inst *note) {
    bool on_member = note->op == OpMemberDecorate || note->op == OpMemberName || note->op == OpMemberDecorateString ||
                     note->op == OpMemberDecorateIdEXT;
    return on_member ? note->operands[ANNOTATION_MEMBER] : NO_MEMBER;
}

// The index of the operand that holds the name, or the Decoration, which its parameters follow.
static inline uint32_t annotation_payload(const Inst *note) {
    return note->op == OpDecorate || note->op == OpName || note->op == OpDecorateId || note->op == OpDecorateString ? 1
                                                                                                                    : 2;
}

// The parameter of a decoration that has one.
static inline uint32_t annotation_value(const Inst *note) { return note->operands[note->count - 1]; }

static inline bool annotation_is(const Inst *note, Decoration decoration) {
    return !annotation_is_name(note) && note->operands[annotation_payload(note)] == (uint32_t)decoration;
}

// The decoration's parameters, or NULL if it is absent. `member` may be NO_MEMBER.
const uint32_t *ir_member_decoration(const Module *module, Id id, uint32_t member, Decoration decoration);

static inline const uint32_t *ir_decoration(const Module *module, Id id, Decoration decoration) {
    return ir_get(module, id)->annotations ? ir_member_decoration(module, id, NO_MEMBER, decoration) : NULL;
}

// Whether it has any decoration, as opposed to a name.
bool ir_is_decorated(const Module *module, const Inst *inst);

// NULL if it has none.
const char *ir_name(const Module *module, Id id);
const char *ir_member_name(const Module *module, Id id, uint32_t member);

// Puts a record that is on no chain at the head of the target's.
void ir_annotate(Inst *target, Inst *note);

// `words` are the Decoration and its parameters. `member` may be NO_MEMBER.
void ir_decorate(Module *module, Id id, uint32_t member, const uint32_t *words, uint32_t count);

// Replaces any name that it has.
void ir_set_name(Module *module, Id id, uint32_t member, const char *name);

// glslang passes each argument in a variable called "param", and DXC in one called "param.var.x". Gives such a variable
// the name of its parameter.
void ir_name_argument(Module *module, Id argument, Id parameter);

// Returns the chain without the annotations that `drop` picks.
Id ir_filter_annotations(Module *module, Id chain, bool (*drop)(const Inst *note, const void *argument),
                         const void *argument);
void ir_remove_decoration(Module *module, Id id, Decoration decoration);
