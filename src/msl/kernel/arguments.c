// A kernel's arguments. Pointers, images and samplers take slots in their order. Values lie in the immediate block,
// in their order and with OpenCL's sizes and alignments, and what Smelt needs from the host follows them.
#include "analysis/arguments.h"
#include "msl/kernel/kernel.h"
#include "msl/slots/slots.h"

enum { THREADGROUP_SLOTS = 31, BLOCK_ALIGNMENT = 16, LARGEST_ALIGNMENT = 128, LARGEST_BLOCK = 1 << 20 };

static const struct {
    const char *attribute;
    uint32_t limit;
} tables[] = {
    [SMELT_MSL_ARGUMENT_BUFFER] = {"buffer", BUFFER_SLOTS},
    [SMELT_MSL_ARGUMENT_THREADGROUP] = {"threadgroup", THREADGROUP_SLOTS},
    [SMELT_MSL_ARGUMENT_TEXTURE] = {"texture", TEXTURE_SLOTS},
    [SMELT_MSL_ARGUMENT_SAMPLER] = {"sampler", SAMPLER_SLOTS},
};

// ---- Placing ----

static smelt_msl_argument_kind kind_of(Msl *msl, const Inst *parameter) {
    const Inst *type = ir_get(msl->module, parameter->type);
    if (type->op == OpTypeImage) return SMELT_MSL_ARGUMENT_TEXTURE;
    if (type->op == OpTypeSampler) return SMELT_MSL_ARGUMENT_SAMPLER;
    if (type->op != OpTypePointer) return SMELT_MSL_ARGUMENT_VALUE;
    switch (type->operands[POINTER_STORAGE]) {
    case StorageClassCrossWorkgroup:
    case StorageClassUniformConstant: return SMELT_MSL_ARGUMENT_BUFFER;
    case StorageClassWorkgroup: return SMELT_MSL_ARGUMENT_THREADGROUP;
    case StorageClassFunction: return SMELT_MSL_ARGUMENT_VALUE; // ByVal, whether or not the producer says so
    default:
        refuse(msl, parameter, "a kernel's pointer argument must be global, constant or local");
        return SMELT_MSL_ARGUMENT_BUFFER;
    }
}

// The parameter keeps its id, so that its uses need no change.
static void turn_into(Builder *builder, Inst *parameter, Op op, const Id *operands, uint32_t count) {
    ir_unlink(builder->module, parameter);
    ir_rewrite(builder->module, parameter, op, operands, count);
    ir_insert(builder->module, builder->block, builder->before, parameter);
    parameter->annotations = 0;
}

// Exchanges the parameter for a constant pointer to its value, and returns that.
static Id pass_in_memory(Builder *builder, const CLayout *layout, Inst *parameter, Id type) {
    Module *module = builder->module;
    Inst *pointer =
        ir_new_unset(module, OpFunctionParameter, type_pointer(module, StorageClassUniformConstant, type), 0);
    ir_insert_parameter(module, builder->block->function, parameter->id, pointer);
    if (type == parameter->type) turn_into(builder, parameter, OpLoad, WORDS(pointer->id));
    else ir_replace(module, parameter, build_private_copy(builder, layout, pointer->id));
    return pointer->id;
}

static void place_kernel(Msl *msl, const CLayout *layout, Function *function, Kernel *kernel) {
    Module *module = msl->module;
    Builder builder = builder_at_start(module, function->first);
    uint32_t next[COUNT_OF(tables)] = {0};
    uint64_t end = 0;
    bool has_structs = false;
    for (Id following = function->parameters.first; following;) {
        Inst *parameter = ir_get(module, following);
        following = parameter->next->id;
        Argument argument = {
            ir_name(module, parameter->id), parameter->id, 0, {kind_of(msl, parameter), SMELT_NONE, SMELT_NONE}};
        if (argument.reflected.kind == SMELT_MSL_ARGUMENT_VALUE) {
            Id type = is_pointer(module, parameter->id) ? pointee_of(module, parameter->id) : parameter->type;
            CExtent extent = c_extent(layout, type);
            if (!extent.alignment || end + extent.size > LARGEST_BLOCK) {
                refuse(msl, parameter, "this argument has no size, or takes the arguments past %d bytes",
                       LARGEST_BLOCK);
                continue;
            }
            extent.alignment =
                MAX(extent.alignment, MIN(describe_argument(layout, parameter).alignment, LARGEST_ALIGNMENT));
            kernel->alignment = MAX(kernel->alignment, extent.alignment);
            end = round_up(end, extent.alignment) + extent.size;
            argument.reflected.offset = (uint32_t)(end - extent.size);
            argument.reflected.size = (uint32_t)extent.size;
            has_structs |= type != parameter->type;
            argument.parameter = pass_in_memory(&builder, layout, parameter, type);
        } else {
            argument.reflected.index = next[argument.reflected.kind]++;
        }
        VEC_PUSH(msl->arena, &kernel->arguments, argument);
    }
    if (has_structs) ir_resolve_function(module, function);
    kernel->values_size = (uint32_t)end;
    kernel->immediate_slot = next[SMELT_MSL_ARGUMENT_BUFFER];
}

void place_arguments(Msl *msl) {
    Module *module = msl->module;
    CLayout layout = c_layout_build(msl->arena, module);
    FOR_EACH_INST(entry, module, module->sections[SectionEntryPoints]) {
        Function *function = ir_function(module, entry->operands[ENTRY_FUNCTION]);
        if (kernel_of(msl, function->id) || !function->first) {
            refuse(msl, entry, "each kernel needs a function of its own, with a body");
            continue;
        }
        VEC_PUSH(msl->arena, &msl->kernels, (Kernel){.alignment = BLOCK_ALIGNMENT});
        *map_at(msl->arena, &msl->kernel_places, function->id) = msl->kernels.count;
        place_kernel(msl, &layout, function, &VEC_LAST(&msl->kernels));
    }
}

// ---- Binding ----

typedef struct Binder {
    Frame *frame;
    Stage block;
    Ids readers;  // for each field: the parameter or variable that stands for it
    uint32_t end; // of the fields
} Binder;

// Leaves the answer in each parameter's scratch.
static void mark_used_parameters(Module *module, const Routine *routine) {
    FOR_EACH_INST(parameter, module, routine->function->parameters) parameter->scratch = false;
    FOR_EACH_ITEM(Id, parameter, routine->used_parameters) ir_get(module, *parameter)->scratch = true;
}

static bool is_used(const Msl *msl, Id parameter) { return parameter && ir_get(msl->module, parameter)->scratch; }

static void add_slot(Frame *frame, Id parameter, smelt_msl_argument_kind kind, uint32_t slot) {
    if (slot >= tables[kind].limit) {
        refuse(frame->msl, NULL, "the kernel %s needs more than Metal's %u %s slots", frame->entry->name,
               tables[kind].limit, tables[kind].attribute);
    }
    frame_add_parameter(frame, parameter, slot_attribute(frame, tables[kind].attribute, slot, parameter));
}

static void add_field(Binder *binder, Id reader, const char *name, uint32_t offset, uint32_t size) {
    Msl *msl = binder->frame->msl;
    Module *module = msl->module;
    Id type = pointee_of(module, reader);
    uint32_t count = is_array(ir_get(module, type)) ? 1 : size / size_of_unit(module, type);
    if (count != 1) type = ir_intern(module, OpTypeArray, 0, WORDS(type, constant_uint32(module, MAX(count, 1))));
    stage_add_field(msl, &binder->block, type, (Field){name, .padding = offset - binder->end});
    VEC_PUSH(msl->arena, &binder->readers, reader);
    binder->end = offset + size;
}

static void add_items(Binder *binder, uint32_t offset) {
    Frame *frame = binder->frame;
    Module *module = frame->msl->module;
    Arena *kept = module->job->kept;
    VEC(const smelt_msl_immediate_item *) items = {0};
    for (uint32_t item = 0; item < IMMEDIATE_COUNT; item++) {
        Id variable = frame->msl->immediates[item];
        if (!variable || !frame_uses(frame, variable)) continue;
        Id type = pointee_of(module, variable);
        uint32_t count = is_array(ir_get(module, type)) ? type_part_count(module, type) : 1;
        uint32_t each = size_of_unit(module, is_array(ir_get(module, type)) ? type_part(module, type, 0) : type);
        smelt_msl_immediate_item placed = {item, (uint32_t)round_up(offset, each), each * count};
        add_field(binder, variable, ir_name(module, variable), placed.offset, placed.size);
        VEC_PUSH(kept, &items, arena_copy(kept, &placed, sizeof placed));
        offset = binder->end;
    }
    frame->entry->reflected.immediate_items = items.data;
    frame->entry->reflected.immediate_item_count = items.count;
}

static void declare_block(Binder *binder, const Kernel *kernel) {
    Frame *frame = binder->frame;
    Module *module = frame->msl->module;
    Id block =
        new_global(frame->msl, StorageClassUniform, stage_type(frame, &binder->block, "_arguments"), "arguments");
    add_slot(frame, block, SMELT_MSL_ARGUMENT_BUFFER, kernel->immediate_slot);
    for (uint32_t i = 0; i < binder->readers.count; i++) {
        Id reader = binder->readers.data[i], field = build_member(&frame->prologue, block, i);
        if (pointee_of(module, field) != pointee_of(module, reader)) field = build_member(&frame->prologue, field, 0);
        if (ir_op(module, reader) == OpVariable) frame_substitute(frame, reader, field);
        else
            turn_into(&frame->prologue, ir_get(module, reader), OpAccessChain, ir_get(module, field)->operands,
                      CHAIN_INDEXES + 1);
    }
    frame->entry->reflected.immediate_buffer = kernel->immediate_slot;
    frame->entry->reflected.immediate_size =
        (uint32_t)round_up(MAX(binder->end, kernel->values_size), kernel->alignment);
}

static void add_formats(Binder *binder, Kernel *kernel) {
    enum { FORMAT_SIZE = 8 };
    FOR_EACH_ITEM(Argument, argument, kernel->arguments) {
        if (!is_used(binder->frame->msl, argument->format)) continue;
        argument->reflected.offset = (uint32_t)round_up(MAX(binder->end, kernel->values_size), FORMAT_SIZE);
        argument->reflected.size = FORMAT_SIZE;
        const char *name =
            argument->name ? arena_format(binder->frame->msl->arena, "%s_format", argument->name) : "format";
        add_field(binder, argument->format, name, argument->reflected.offset, FORMAT_SIZE);
    }
}

// Returns the slot, or SMELT_NONE if the kernel has no use for the buffer.
static uint32_t bind_own_buffer(Frame *frame, Id variable, uint32_t slot) {
    if (!frame_uses(frame, variable)) return SMELT_NONE;
    add_slot(frame, variable, SMELT_MSL_ARGUMENT_BUFFER, slot);
    return slot;
}

// Of the parameters, the first `count`.
static void move_to_end(Arena *arena, Entry *entry, uint32_t count) {
    Parameter *all = entry->parameters.data;
    if (!count) return;
    const Parameter *moved = arena_copy(arena, all, count * sizeof *all);
    uint32_t rest = entry->parameters.count - count;
    memmove(all, all + count, rest * sizeof *all);
    memcpy(all + rest, moved, count * sizeof *all);
}

void bind_arguments(Frame *frame) {
    Msl *msl = frame->msl;
    Function *function = frame->entry->routine->function;
    Kernel *kernel = kernel_of(msl, function->id);
    smelt_msl_entry_point *reflected = &frame->entry->reflected;
    Binder binder = {.frame = frame};
    uint32_t built_in_count = frame->entry->parameters.count;
    reflected->push_constant_size = kernel->values_size;
    reflected->immediate_buffer = reflected->buffer_sizes_buffer = SMELT_NONE;
    mark_used_parameters(msl->module, frame->entry->routine);
    FOR_EACH_ITEM(const Argument, argument, kernel->arguments) {
        const smelt_msl_argument *place = &argument->reflected;
        if (!is_used(msl, argument->parameter)) continue;
        if (place->kind != SMELT_MSL_ARGUMENT_VALUE) add_slot(frame, argument->parameter, place->kind, place->index);
        else add_field(&binder, argument->parameter, argument->name, place->offset, place->size);
    }
    add_formats(&binder, kernel);
    add_items(&binder, MAX(binder.end, kernel->values_size));
    if (binder.readers.count) declare_block(&binder, kernel);
    reflected->printf_buffer = bind_own_buffer(frame, msl->printf_buffer, kernel->immediate_slot + 1);
    reflected->lock_buffer = bind_own_buffer(frame, msl->lock_buffer, kernel->immediate_slot + 2);

    move_to_end(msl->arena, frame->entry, built_in_count); // where a reader expects the built-ins
}

void reflect_kernel(const Msl *msl, const Entry *entry, smelt_entry_point *reflected) {
    const Kernel *kernel = kernel_of(msl, entry->routine->function->id);
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        ((smelt_argument *)reflected->arguments[i])->metal =
            arena_copy(msl->module->job->kept, &kernel->arguments.data[i].reflected, sizeof(smelt_msl_argument));
    }
    reflected->workgroup_memory += scratch_size(msl, entry);
}
