// Puts loaded names and decorations on their targets' chains, and expands decoration groups.
#include "ir/annotations.h"
#include "ir/load.h"

// A group may repeat what its target has, or call a value Constant. Said directly, either would be invalid.
static bool adds_nothing(const Module *module, const Inst *note, Id target, uint32_t member) {
    if (annotation_is(note, DecorationConstant)) return ir_op(module, target) != OpVariable;
    uint32_t payload = annotation_payload(note);
    const uint32_t *known = ir_member_decoration(module, target, member, note->operands[payload]);
    for (uint32_t i = payload + 1; known && i < note->count; i++) {
        if (*known++ != note->operands[i]) return false;
    }
    return known != NULL;
}

static void apply_group(Module *module, const Inst *group, Id target, uint32_t member) {
    if (group->op != OpDecorationGroup || ir_op(module, target) == OpDecorationGroup) return; // invalid
    FOR_EACH_ANNOTATION(note, module, group) {
        if (annotation_is_name(note) || adds_nothing(module, note, target, member)) continue;
        if (member == NO_MEMBER) {
            Inst *copy = ir_clone(module, note);
            copy->operands[ANNOTATION_TARGET] = target;
            ir_annotate(ir_get(module, target), copy);
        } else if (note->op == OpDecorate || note->op == OpDecorateString) {
            uint32_t payload = annotation_payload(note);
            ir_decorate(module, target, member, &note->operands[payload], note->count - payload);
        }
    }
}

// Going backward leaves each chain in file order.
void ir_hang_annotations(Module *module, Id last) {
    bool has_groups = false;
    for (Id id = last; ir_section_of(ir_op(module, id)) >= SectionNames; id--) {
        Inst *note = ir_get(module, id);
        if (note->op == OpGroupDecorate || note->op == OpGroupMemberDecorate) has_groups = true;
        else if (note->op != OpDecorationGroup && note->op != OpModuleProcessed) {
            ir_annotate(ir_operand(module, note, ANNOTATION_TARGET), note);
        }
    }
    for (Id id = 1; has_groups && id <= last; id++) {
        const Inst *inst = ir_get(module, id);
        if (inst->op != OpGroupDecorate && inst->op != OpGroupMemberDecorate) continue;
        bool on_members = inst->op == OpGroupMemberDecorate;
        for (uint32_t i = GROUP_USE_TARGETS; i < inst->count; i += 1 + on_members) {
            apply_group(module, ir_operand(module, inst, GROUP_USE_GROUP), inst->operands[i],
                        on_members ? inst->operands[i + 1] : NO_MEMBER);
        }
    }
}
