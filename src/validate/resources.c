// What the decorations of each global variable and function must be, given what it is.
#include "validate/rules.h"

static bool is_imported(const Validator *v, Id id) {
    FOR_EACH_ANNOTATION(note, v->module, inst_of(v, id)) {
        if (annotation_is(note, DecorationLinkageAttributes))
            return note->operands[note->count - 1] == LinkageTypeImport;
    }
    return false;
}

static void check_function_linkage(Validator *v, const void *unused) {
    (void)unused;
    FOR_EACH_FUNCTION(function, v->module) {
        v->inst = inst_of(v, function->id);
        REQUIRE(v, is_imported(v, function->id) == !function->first,
                "a function must be imported if, and only if, it has no body");
    }
}

static void check_block(Validator *v, StorageClass storage, const Type *block) {
    if (storage == StorageClassUniform) {
        REQUIRE_VULKAN(v, "Uniform-06676", block->marks & MarkAnyBlock,
                       "%s must be a Block or a BufferBlock to be in Uniform", type_name(v, block));
    } else if (storage == StorageClassStorageBuffer || storage == StorageClassPushConstant) {
        REQUIRE_VULKAN(v, "PushConstant-06675", block->marks & MarkBlock, "%s must be a Block to be in %s",
                       type_name(v, block), storage_name(storage));
    }
}

static void check_members(Validator *v, StorageClass storage, const Type *block) {
    REQUIRE_VULKAN(v, "Offset-12509", storage != StorageClassInput || !is_used(v->inst) || !(block->marks & MarkLayout),
                   "a member of an input cannot have an Offset");
    REQUIRE_VULKAN(v, "Offset-04716",
                   storage != StorageClassOutput || !(block->marks & MarkLayout) || has(v, CapabilityTransformFeedback),
                   "without the capability TransformFeedback, a member of an output cannot have an Offset");
    if (!(block->marks & MarkBuiltIn)) return;
    REQUIRE_VULKAN(v, "Location-04919", (block->marks & MarkBlock) || variable_data(v, v->inst) != block,
                   "a struct of built-ins must be a Block");
    FOR_EACH_ANNOTATION(note, v->module, inst_of(v, block->id)) {
        if (annotation_is(note, DecorationBuiltIn)) check_built_in_storage(v, annotation_value(note), storage);
    }
}

static void check_resource(Validator *v, const void *unused) {
    (void)unused;
    const Inst *variable = v->inst;
    StorageClass storage = operand(v, VARIABLE_STORAGE);
    REQUIRE(v, variable->op != OpVariable || variable->count <= VARIABLE_INITIALIZER || !is_imported(v, variable->id),
            "an imported variable cannot have an initializer");
    const Type *data = without_array(variable_data(v, variable));
    bool is_buffer = storage == StorageClassUniform || storage == StorageClassStorageBuffer;
    bool has_binding = is_decorated(v, variable->id, DecorationBinding);
    REQUIRE(v,
            v->environment->api != ApiOpengl || !is_buffer || !is_used(variable) || has_binding ||
                !(data->contents & HoldsBlock),
            "in OpenGL, a buffer needs a Binding");
    REQUIRE_RULE(v, "TileAttachmentQCOM-10695",
                 storage != StorageClassTileAttachmentQCOM ||
                     (has_binding && is_decorated(v, variable->id, DecorationDescriptorSet)),
                 "a tile attachment needs a DescriptorSet and a Binding");
    if (!v->is_vulkan) return;
    REQUIRE_VULKAN(v, "TileImageEXT-08723",
                   storage != StorageClassTileImageEXT || is_decorated(v, variable->id, DecorationLocation),
                   "a tile image needs a Location");
    const uint32_t *built_in = ir_decoration(v->module, variable->id, DecorationBuiltIn);
    REQUIRE_VULKAN(v, "TessLevelInner-10880",
                   !built_in || !IS_ONE_OF(*built_in, BuiltInTessLevelInner, BuiltInTessLevelOuter) ||
                       is_decorated(v, variable->id, DecorationPatch),
                   "a tessellation level must be Patch");
    if (is_buffer || (storage == StorageClassUniformConstant && !built_in)) {
        REQUIRE_VULKAN(v, "UniformConstant-06677",
                       has_binding && is_decorated(v, variable->id, DecorationDescriptorSet),
                       "a variable in %s needs a DescriptorSet and a Binding", storage_name(storage));
    }
    if (!is(data, ShapeStruct)) return;
    check_block(v, storage, data);
    check_members(v, storage, data);
}

void check_resources(Validator *v) {
    run_check(v, NULL, check_function_linkage, NULL);
    for (uint32_t i = 0; i < v->variables.count; i++)
        run_check(v, inst_of(v, v->variables.data[i]), check_resource, NULL);
}
