// The form of the instructions that name and decorate, and of lines. decorations.c has what each decoration means.
#include "validate/rules.h"

static void require_member(Validator *v, Id type, uint32_t member) {
    const Inst *target = inst_of(v, type);
    REQUIRE(v, target->op == OpTypeStruct, "%s is not a struct type", name_of(v, type));
    REQUIRE(v, member < target->count, "%s has only %u members", name_of(v, type), target->count);
}

void check_name_or_line(Validator *v) {
    if (v->inst->op == OpMemberName) {
        require_member(v, operand(v, ANNOTATION_TARGET), operand(v, ANNOTATION_MEMBER));
    } else if (v->inst->op == OpLine) {
        REQUIRE(v, op_of(v, operand(v, LINE_FILE)) == OpString, "the file, %s, is not an OpString",
                name_of(v, operand(v, LINE_FILE)));
    } else if (v->inst->op == OpSource) {
        FOR_EACH_USE(file, v->inst)
            REQUIRE_FOR_PASSES(v, op_of(v, *file) == OpString, "the file, %s, is not an OpString", name_of(v, *file));
    }
}

static void check_group_use(Validator *v) {
    Id group = operand(v, GROUP_USE_GROUP);
    REQUIRE(v, op_of(v, group) == OpDecorationGroup, "%s is not a decoration group", name_of(v, group));
    bool is_on_members = v->inst->op == OpGroupMemberDecorate;
    Map named = {0};
    for (uint32_t i = GROUP_USE_TARGETS; i < v->inst->count; i += 1 + is_on_members) {
        Id target = operand(v, i);
        REQUIRE(v, op_of(v, target) != OpDecorationGroup, "a decoration group cannot decorate another");
        if (is_on_members) require_member(v, target, operand(v, i + 1));
        else REQUIRE_THOROUGH(v, !(*map_at(v->arena, &named, target))++, "%s is named twice", name_of(v, target));
    }
}

static void check_decoration_form(Validator *v) {
    const Inst *inst = v->inst;
    uint32_t payload = annotation_payload(inst);
    if (payload > ANNOTATION_MEMBER) require_member(v, operand(v, ANNOTATION_TARGET), operand(v, ANNOTATION_MEMBER));
    bool takes_ids = payload + 1 < inst->count && kind_is_id(inst_kinds(inst)[payload + 1]);
    bool gives_ids = inst->op == OpDecorateId || inst->op == OpMemberDecorateIdEXT;
    REQUIRE(v, takes_ids == gives_ids || operand(v, payload) == DecorationConditionalINTEL, "%s %s OpDecorateId",
            grammar_enumerant_name(KindDecoration, operand(v, payload)), takes_ids ? "needs" : "cannot be given by");
    FOR_EACH_USE(use, inst) {
        if (use == &inst->operands[ANNOTATION_TARGET]) continue;
        REQUIRE_THOROUGH(v, !gives_ids || *use < operand(v, ANNOTATION_TARGET), "%s must be defined before the target",
                         name_of(v, *use));
        const Inst *value = inst_of(v, *use);
        REQUIRE_FOR_PASSES(v, value->section == SectionGlobals && !value->ext_set,
                           "%s is no global declaration, so a decoration cannot use it", name_of(v, *use));
    }
}

void check_annotation(Validator *v) {
    if (v->inst->op == OpGroupDecorate || v->inst->op == OpGroupMemberDecorate) check_group_use(v);
    else if (v->inst->op != OpDecorationGroup) check_decoration_form(v);
}
