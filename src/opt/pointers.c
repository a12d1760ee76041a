// LLVM reaches a local through casts and byte offsets as often as by its own type. Where such an access comes down
// to one part of the variable, this makes it an access to that part, so that splitting and SSA can see it.
#include "analysis/c_layout.h"
#include "opt/edit.h"
#include "opt/effects.h"

enum { DEEPEST_PART = 16, LARGEST_COPY = 256, FURTHEST_STEP = 1 << 20 };

// A pointer's scratch is the index of this, or 0.
typedef struct Address {
    const Inst *variable;
    int64_t offset;
    bool is_typed; // it was reached by the variable's own type
} Address;

typedef struct Typer {
    Optimizer *optimizer;
    Module *module;
    const CLayout *layout;
    VEC(Address) addresses;
    bool changed;
} Typer;

// The operands of an access chain to a part of a variable.
typedef struct Path {
    Id type;
    uint32_t count, indexes[DEEPEST_PART];
} Path;

static bool derives_pointer(const Inst *inst) {
    return IS_ONE_OF(inst->op, OpAccessChain, OpInBoundsAccessChain, OpPtrAccessChain, OpInBoundsPtrAccessChain,
                     OpBitcast, OpPtrCastToGeneric);
}

static Address address_of(const Typer *typer, Id pointer) {
    const Inst *inst = ir_get(typer->module, pointer);
    bool is_tracked = inst->parent && (inst->op == OpVariable || derives_pointer(inst));
    return typer->addresses.data[is_tracked ? inst->scratch : 0];
}

static Address follow(const Typer *typer, const Inst *inst) {
    const Module *module = typer->module;
    Address address = address_of(typer, inst->operands[CHAIN_BASE]);
    if (!address.variable || !type_pointee(module, inst->type)) return (Address){0};
    address.is_typed &= inst_is_chain(inst);
    Id type = type_pointee(module, ir_type_id(module, inst->operands[CHAIN_BASE]));
    for (uint32_t i = CHAIN_INDEXES; i < inst->count; i++) {
        uint64_t bits;
        CExtent extent = c_extent(typer->layout, type);
        if (!extent.alignment || extent.size > FURTHEST_STEP || !constant_value(module, inst->operands[i], &bits))
            return (Address){0};
        int64_t index = sign_extend(bits, type_width(module, ir_type_id(module, inst->operands[i])));
        if (index < -FURTHEST_STEP || index > FURTHEST_STEP) return (Address){0};
        if (i == CHAIN_INDEXES && inst_is_pointer_chain(inst)) {
            address.offset += index * (int64_t)extent.size;
            continue;
        }
        if (index < 0 || index >= type_part_count(module, type)) return (Address){0};
        address.offset += (int64_t)c_offset(typer->layout, type, (uint32_t)index);
        type = type_part(module, type, (uint32_t)index);
    }
    return address.offset >= 0 && address.offset <= FURTHEST_STEP ? address : (Address){0};
}

// Whether an OpBitcast turns either into the other.
static bool are_castable(const Module *module, Id first, Id second) {
    const Inst *a = ir_get(module, first), *b = ir_get(module, second);
    if (a->op == OpTypePointer && b->op == OpTypePointer)
        return a->operands[POINTER_STORAGE] == b->operands[POINTER_STORAGE];
    uint32_t a_count = type_components(module, first), b_count = type_components(module, second);
    uint32_t bits = type_width(module, first) * a_count;
    return bits && bits == type_width(module, second) * b_count && type_width(module, first) % 8 == 0 &&
           type_width(module, second) % 8 == 0 && MAX(a_count, b_count) % MIN(a_count, b_count) == 0;
}

// The outermost part at the address that can stand for `wanted`; or, if that is 0, that is `size` bytes of data.
static bool find_part(const Typer *typer, Address address, Id wanted, uint64_t size, Path *path) {
    const Module *module = typer->module;
    uint64_t offset = (uint64_t)address.offset;
    *path = (Path){.type = type_pointee(module, address.variable->type)};
    for (;;) {
        CExtent extent = c_extent(typer->layout, path->type);
        if (!extent.alignment || offset >= extent.size) return false;
        if (!offset && (wanted ? path->type == wanted || are_castable(module, path->type, wanted)
                               : extent.size == size && !extent.has_padding))
            return true;
        if (!type_part_count(module, path->type) || path->count == DEEPEST_PART) return false;
        uint32_t index = path->indexes[path->count++] = c_part_at(typer->layout, path->type, offset);
        offset -= c_offset(typer->layout, path->type, index);
        path->type = type_part(module, path->type, index);
    }
}

static Id point_to(Builder *builder, const Inst *variable, const Path *path) {
    if (!path->count) return variable->id;
    Id operands[CHAIN_INDEXES + DEEPEST_PART] = {variable->id};
    for (uint32_t i = 0; i < path->count; i++)
        operands[CHAIN_INDEXES + i] = constant_uint32(builder->module, path->indexes[i]);
    return build(builder, OpInBoundsAccessChain, type_pointer(builder->module, StorageClassFunction, path->type),
                 operands, CHAIN_INDEXES + path->count);
}

static void type_access(Typer *typer, Inst *inst) {
    Module *module = typer->module;
    Address address = address_of(typer, inst->operands[LOAD_POINTER]);
    bool is_load = inst->op == OpLoad;
    Id type = is_load ? inst->type : ir_type_id(module, inst->operands[STORE_VALUE]);
    Path path;
    if (!address.variable || address.is_typed || !access_is_plain(inst, is_load ? LOAD_ACCESS : STORE_ACCESS)) return;
    if (!find_part(typer, address, type, 0, &path)) return;
    Builder builder = builder_before(module, inst);
    Id pointer = inst->operands[LOAD_POINTER] = point_to(&builder, address.variable, &path);
    typer->changed = true;
    if (path.type == type) return;
    if (!is_load) {
        inst->operands[STORE_VALUE] = BUILD(&builder, OpBitcast, path.type, inst->operands[STORE_VALUE]);
        return;
    }
    Id loaded = build_load(&builder, pointer);
    inst->scratch = 0;
    ir_rewrite(module, inst, OpBitcast, WORDS(loaded));
}

static void track(Typer *typer, Inst *inst) {
    Address address = inst->op == OpVariable ? (Address){inst, 0, true} : follow(typer, inst);
    inst->scratch = address.variable ? typer->addresses.count : 0;
    if (address.variable) VEC_PUSH(typer->optimizer->arena, &typer->addresses, address);
}

static Id cast_pointer(Typer *typer, Builder *builder, Id pointer, Id pointee) {
    Module *module = typer->module;
    const Inst *type = ir_type_of(module, pointer);
    if (type->operands[POINTER_POINTEE] == pointee) return pointer;
    Inst *cast = ir_get(
        module, BUILD(builder, OpBitcast, type_pointer(module, type->operands[POINTER_STORAGE], pointee), pointer));
    track(typer, cast);
    return cast->id;
}

// A copy of so many bytes becomes a load and a store, if those bytes are one part of a local, with no padding.
static void type_copy(Typer *typer, Inst *copy) {
    Module *module = typer->module;
    Id target = copy->operands[COPY_TARGET], source = copy->operands[COPY_SOURCE];
    uint64_t size;
    if (!constant_value(module, copy->operands[COPY_SIZE], &size) || size > LARGEST_COPY ||
        !access_is_plain(copy, SIZED_COPY_ACCESS))
        return;
    if (ir_type_of(module, target)->op != OpTypePointer || ir_type_of(module, source)->op != OpTypePointer) return;
    Address to = address_of(typer, target), from = address_of(typer, source);
    Path path;
    if (!(to.variable && find_part(typer, to, 0, size, &path)) &&
        !(from.variable && find_part(typer, from, 0, size, &path)))
        return;
    uint32_t alignment = copy->count > SIZED_COPY_ACCESS + 1 ? copy->operands[SIZED_COPY_ACCESS + 1] : 1;
    Builder builder = builder_before(module, copy);
    target = cast_pointer(typer, &builder, target, path.type);
    source = cast_pointer(typer, &builder, source, path.type);
    Id value = BUILD(&builder, OpLoad, path.type, source, MemoryAccessAligned, alignment);
    ir_rewrite(module, copy, OpStore, WORDS(target, value, MemoryAccessAligned, alignment));
    type_access(typer, ir_get(module, value));
    type_access(typer, copy);
    typer->changed = true;
}

static inline void count_uses(const Module *module, const Inst *user, int step) {
    FOR_EACH_USE(use, user) ir_get(module, *use)->scratch += (uint32_t)step;
}

// The casts that nothing uses any more would still keep their variables in memory.
static void remove_unused_pointers(Typer *typer, Function *function) {
    Module *module = typer->module;
    VEC(Inst *) pointers = {0}, phis = {0};
    FOR_EACH_INST_IN(inst, module, function) {
        inst->scratch = 0;
        if (derives_pointer(inst)) VEC_PUSH(typer->optimizer->arena, &pointers, inst);
        if (inst->op == OpPhi) VEC_PUSH(typer->optimizer->arena, &phis, inst); // whose operands may come later
        else count_uses(module, inst, 1);
    }
    while (phis.count) count_uses(module, VEC_POP(&phis), 1);
    while (pointers.count) {
        Inst *inst = VEC_POP(&pointers);
        if (inst->scratch) continue;
        count_uses(module, inst, -1);
        ir_remove(module, inst);
    }
}

bool type_local_accesses(Optimizer *optimizer, Function *function) {
    Module *module = optimizer->module;
    if (!optimizer->c_layout || !has_locals(module, function)) return false;
    flow_of(optimizer, function); // so that a pointer is met before its uses
    Typer typer = {.optimizer = optimizer, .module = module, .layout = optimizer->c_layout};
    VEC_PUSH(optimizer->arena, &typer.addresses, (Address){0});
    FOR_EACH_INST_IN(inst, module, function) {
        if (inst->op == OpVariable || derives_pointer(inst)) track(&typer, inst);
        else if (inst->op == OpLoad || inst->op == OpStore) type_access(&typer, inst);
        else if (inst->op == OpCopyMemorySized) type_copy(&typer, inst);
        if (inst->op != OpLifetimeStart && inst->op != OpLifetimeStop) continue;
        ir_remove(module, inst); // only a hint, and one that stands in the way
        typer.changed = true;
    }
    if (typer.changed) remove_unused_pointers(&typer, function);
    return typer.changed;
}
