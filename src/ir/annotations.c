#include "ir/annotations.h"

#include "base/bytes.h"
#include "ir/builder.h"

const uint32_t *ir_member_decoration(const Module *module, Id id, uint32_t member, Decoration decoration) {
    FOR_EACH_ANNOTATION(note, module, ir_get(module, id)) {
        if (annotation_is(note, decoration) && annotation_member(note) == member) {
            return &note->operands[annotation_payload(note) + 1];
        }
    }
    return NULL;
}

bool ir_is_decorated(const Module *module, const Inst *inst) {
    FOR_EACH_ANNOTATION(note, module, inst) {
        if (!annotation_is_name(note)) return true;
    }
    return false;
}

const char *ir_member_name(const Module *module, Id id, uint32_t member) {
    FOR_EACH_ANNOTATION(note, module, ir_get(module, id)) {
        if (annotation_is_name(note) && annotation_member(note) == member) {
            return inst_string(note, annotation_payload(note));
        }
    }
    return NULL;
}

const char *ir_name(const Module *module, Id id) { return ir_member_name(module, id, NO_MEMBER); }

void ir_annotate(Inst *target, Inst *note) {
    note->previous = target->annotations;
    target->annotations = note->id;
}

void ir_decorate(Module *module, Id id, uint32_t member, const uint32_t *words, uint32_t count) {
    uint32_t payload = member == NO_MEMBER ? 1 : 2;
    uint32_t *operands = NEW_UNSET(module->arena, uint32_t, payload + count);
    operands[ANNOTATION_TARGET] = id;
    operands[ANNOTATION_MEMBER] = member;
    memcpy(&operands[payload], words, count * sizeof *words);
    Op op = member == NO_MEMBER ? OpDecorate : OpMemberDecorate;
    ir_annotate(ir_get(module, id), ir_new(module, op, 0, operands, payload + count));
}

Id ir_filter_annotations(Module *module, Id chain, bool (*drop)(const Inst *note, const void *argument),
                         const void *argument) {
    const Inst *last_dropped = NULL;
    for (const Inst *note = ir_get(module, chain); note->id; note = ir_get(module, note->previous)) {
        if (drop(note, argument)) last_dropped = note;
    }
    if (!last_dropped) return chain;

    // What comes after the last one dropped is shared; what comes before it is copied.
    Id head = 0, *link = &head;
    for (const Inst *note = ir_get(module, chain); note != last_dropped; note = ir_get(module, note->previous)) {
        if (drop(note, argument)) continue;
        Inst *copy = ir_clone(module, note);
        *link = copy->id;
        link = &copy->previous;
    }
    *link = last_dropped->previous;
    return head;
}

static bool is_name_of_member(const Inst *note, const void *member) {
    return annotation_is_name(note) && annotation_member(note) == *(const uint32_t *)member;
}

void ir_set_name(Module *module, Id id, uint32_t member, const char *name) {
    Inst *target = ir_get(module, id);
    target->annotations = ir_filter_annotations(module, target->annotations, is_name_of_member, &member);
    ir_annotate(target, member == NO_MEMBER ? ir_new_with_string(module, OpName, WORDS(id), name)
                                            : ir_new_with_string(module, OpMemberName, WORDS(id, member), name));
}

void ir_name_argument(Module *module, Id argument, Id parameter) {
    const Inst *variable = ir_get(module, argument);
    if (variable->op != OpVariable || inst_is_global(variable)) return;
    const char *old = ir_name(module, argument), *name = ir_name(module, parameter);
    if (old && name && *name && (strcmp(old, "param") == 0 || begins_with(old, "param.var.")))
        ir_set_name(module, argument, NO_MEMBER, name);
}

static bool is_decoration(const Inst *note, const void *decoration) {
    return annotation_is(note, *(const Decoration *)decoration);
}

void ir_remove_decoration(Module *module, Id id, Decoration decoration) {
    Inst *target = ir_get(module, id);
    target->annotations = ir_filter_annotations(module, target->annotations, is_decoration, &decoration);
}
