#include "msl/raise/phis.h"

#include <stdlib.h>

Moves collect_moves(Msl *msl, Function *function) {
    Module *module = msl->module;
    Moves moves = {0};
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_PHI(phi, module, block) {
            for (uint32_t i = 0; i < phi->count; i += 2) {
                Id value = phi->operands[i + PHI_VALUE];
                if (value == phi->id) continue;
                uint32_t *place = map_at(msl->arena, &moves.places, phi->operands[i + PHI_BLOCK]);
                if (!*place) {
                    VEC_PUSH(msl->arena, &moves.lists, NULL);
                    *place = moves.lists.count;
                }
                Move move = {phi->id, value, block->id, moves.lists.data[*place - 1]};
                moves.lists.data[*place - 1] = arena_copy(msl->arena, &move, sizeof move);
            }
            ir_unlink(module, phi);
            phi->op = OpMslMutable;
            ir_clear_operands(phi);
        }
    }
    return moves;
}

// Values are mostly numbered as they are computed, and in that order the fewest need a copy.
static int compare_moves(const void *left, const void *right) {
    const Move *a = left, *b = right;
    if (a->value != b->value) return a->value < b->value ? -1 : 1;
    return (a->variable > b->variable) - (a->variable < b->variable);
}

void take_moves(Msl *msl, Moves *moves, Id from, EdgeChoice choice, Ids *instructions) {
    Module *module = msl->module;
    uint32_t place = map_get(&moves->places, from);
    if (!place) return;
    VEC(Move) taken = {0};
    for (Move **link = &moves->lists.data[place - 1]; *link;) {
        Move *move = *link;
        if ((move->target == choice.to || move->target == choice.other) == choice.is_except) {
            link = &move->next;
            continue;
        }
        VEC_PUSH(msl->arena, &taken, *move);
        *link = move->next;
    }
    // Every value is read before any variable is written. Forming expressions folds away the copies that do nothing.
    if (taken.count > 1) {
        qsort(taken.data, taken.count, sizeof *taken.data, compare_moves);
        FOR_EACH_ITEM(Move, move, taken) {
            if (inst_is_global(ir_get(module, move->value))) continue;
            move->value =
                new_form(msl, (Form){"$", .flags = FORM_MOVE}, ir_type_id(module, move->variable), WORDS(move->value))
                    ->id;
            VEC_PUSH(msl->arena, instructions, move->value);
        }
    }
    FOR_EACH_ITEM(Move, move, taken) {
        VEC_PUSH(msl->arena, instructions, ir_new(module, OpMslAssign, 0, WORDS(move->variable, move->value))->id);
    }
}
