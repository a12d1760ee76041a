// An endless loop is undefined in C++, so a compiler may drop the checks within and after one. A loop that is not
// proved to end counts its turns in 64 bits, and returns when those run out. The others stay free to be unrolled.
#include "msl/raise/guards.h"
#include "msl/raise/robust.h"

typedef struct Counter {
    Id low, high; // variables, which all the loops of a function share
} Counter;

static Id add_counter(Module *module, Function *function, const char *name) {
    Inst *variable = ir_get(module, ir_add_local(module, function, type_uint32(module)));
    ir_rewrite(module, variable, OpVariable, WORDS(StorageClassFunction, constant_uint32(module, 0)));
    ir_set_name(module, variable->id, NO_MEMBER, name);
    return variable->id;
}

static void guard(Module *module, Block *header, Counter counter) {
    Inst *first = ir_get(module, isolate_header(module, header)->insts.first);
    Builder builder = builder_before(module, first);
    Id uint = type_uint32(module), zero = constant_uint32(module, 0), one = constant_uint32(module, 1);
    Id low = BUILD(&builder, OpIAdd, uint, build_load(&builder, counter.low), one);
    BUILD(&builder, OpStore, 0, counter.low, low);
    Id carry = BUILD(&builder, OpSelect, uint, build_comparison(&builder, OpIEqual, low, zero), one, zero);
    Id high = BUILD(&builder, OpIAdd, uint, build_load(&builder, counter.high), carry);
    BUILD(&builder, OpStore, 0, counter.high, high);
    Id is_spent = build_comparison(&builder, OpIEqual, high, constant_uint32(module, UINT32_MAX));
    return_if(module, first, is_spent);
}

void guard_loops(Msl *msl, Routine *routine) {
    Module *module = msl->module;
    Ids headers = find_endless_loops(msl->arena, module, routine->function);
    if (!headers.count) return;
    Counter counter = {.high = add_counter(module, routine->function, "turns_high")};
    counter.low = add_counter(module, routine->function, "turns");
    FOR_EACH_ITEM(Id, header, headers) guard(module, ir_block(module, *header), counter);
}
