// Spells the type of each texture. Metal's says whether it is compared, read and written, which in SPIR-V only its
// uses show; and a parameter's must agree with all that is passed for it.
#include "msl/raise/textures.h"
#include "msl/raise/raise.h"

// Msl.texture_uses is a union-find forest over variables and parameters. A root holds its uses, marked by this bit.
static const uint32_t is_root = 1U << 31;

static const Inst *image_type(const Module *module, Id type_id) {
    const Inst *type = ir_get(module, type_id);
    if (type->op == OpTypePointer) {
        if (type->operands[POINTER_STORAGE] != StorageClassUniformConstant) return NULL;
        type = ir_operand(module, type, POINTER_POINTEE);
    }
    while (is_array(type) || type->op == OpTypeSampledImage) type = ir_operand(module, type, TYPE_ELEMENT);
    return type->op == OpTypeImage ? type : NULL;
}

// The variable or parameter that an image comes from.
static Id source_of(const Module *module, Id image) {
    const Inst *inst = ir_get(module, image);
    while (inst->op == OpLoad || inst->op == OpAccessChain || inst->op == OpCompositeExtract || inst->op == OpImage ||
           inst->op == OpSampledImage) {
        inst = ir_operand(module, inst, 0);
    }
    return inst->id;
}

static Id root_of(Msl *msl, Id image) {
    Id source = source_of(msl->module, image), root = source;
    for (uint32_t link; (link = map_get(&msl->texture_uses, root)) && !(link & is_root);) root = link;
    while (source != root) {
        uint32_t *link = map_at(msl->arena, &msl->texture_uses, source);
        source = *link;
        *link = root;
    }
    return root;
}

static void add_uses(Msl *msl, Id image, uint32_t uses) {
    Id root = root_of(msl, image);
    *map_at(msl->arena, &msl->texture_uses, root) |= uses | is_root;
}

static void unite(Msl *msl, Id argument, Id parameter) {
    Id from = root_of(msl, argument), to = root_of(msl, parameter);
    if (from == to) return;
    add_uses(msl, to, map_get(&msl->texture_uses, from));
    *map_at(msl->arena, &msl->texture_uses, from) = to;
}

static void note_uses(Msl *msl, const Inst *inst) {
    Module *module = msl->module;
    switch (inst->op) {
    case OpImageSampleDrefImplicitLod:
    case OpImageSampleDrefExplicitLod:
    case OpImageSampleProjDrefImplicitLod:
    case OpImageSampleProjDrefExplicitLod:
    case OpImageDrefGather: add_uses(msl, inst->operands[ACCESS_IMAGE], TEXTURE_IS_DEPTH); break;
    case OpImageRead: add_uses(msl, inst->operands[ACCESS_IMAGE], TEXTURE_IS_READ); break;
    case OpImageWrite: add_uses(msl, inst->operands[ACCESS_IMAGE], TEXTURE_IS_WRITTEN); break;
    case OpImageTexelPointer: add_uses(msl, inst->operands[ACCESS_IMAGE], TEXTURE_IS_READ | TEXTURE_IS_WRITTEN); break;
    case OpFunctionCall: {
        const Id *argument = &inst->operands[CALL_ARGUMENTS];
        FOR_EACH_INST(parameter, module, ir_function(module, inst->operands[CALL_FUNCTION])->parameters) {
            const Inst *image = image_type(module, parameter->type);
            if (image) unite(msl, *argument, parameter->id);
            argument++;
        }
        break;
    }
    default: break;
    }
}

static uint32_t axes_of(Dim dimension) {
    if (dimension == Dim1D || dimension == DimBuffer) return 1;
    return dimension == Dim3D || dimension == DimCube ? 3 : 2;
}

static Texture describe(Msl *msl, Id value, const Inst *type) {
    Texture texture = {.value = value,
                       .component = type->operands[IMAGE_SAMPLED_TYPE],
                       .dimension = type->operands[IMAGE_DIM],
                       .is_arrayed = type->operands[IMAGE_ARRAYED],
                       .is_multisampled = type->operands[IMAGE_MULTISAMPLED],
                       .uses = map_get(&msl->texture_uses, root_of(msl, value)) & ~is_root};
    Dim dimension = texture.dimension;
    texture.axes = axes_of(dimension);
    texture.is_storage = type->operands[IMAGE_SAMPLED] == SAMPLED_STORAGE && dimension != DimSubpassData;
    return texture;
}

Texture texture_of(Msl *msl, Id image) {
    // A source has been given its Metal type, and its `scratch` keeps the image type that it had.
    Id source = source_of(msl->module, image);
    return describe(msl, image, ir_get(msl->module, ir_get(msl->module, source)->scratch));
}

// ---- Types ----

void check_texture_type(Msl *msl, const Inst *type) {
    Dim dimension = type->operands[IMAGE_DIM];
    bool is_arrayed = type->operands[IMAGE_ARRAYED], is_multisampled = type->operands[IMAGE_MULTISAMPLED];
    uint32_t width = type_width(msl->module, type->operands[IMAGE_SAMPLED_TYPE]);
    if (width != 16 && width != 32) refuse(msl, type, "Metal has no textures of %u-bit texels", width);
    if (dimension == DimBuffer) require(msl, type, FeatureTextureBuffer);
    if (dimension == DimTileImageDataEXT) refuse(msl, type, "tile images are not translated to Metal");
    if (dimension == DimSubpassData && has_option(msl, SMELT_MSL_FRAMEBUFFER_FETCH))
        require(msl, type, FeatureFramebufferFetch);
    if (is_multisampled && is_arrayed) require(msl, type, FeatureMultisampledArray);
    if (is_multisampled && axes_of(dimension) != 2) refuse(msl, type, "Metal's multisampled textures are all 2D");
    if (is_arrayed && (dimension == Dim3D || dimension == DimBuffer)) {
        refuse(msl, type, "Metal has no layered %s textures", grammar_enumerant_name(KindDim, dimension));
    }
}

static void check_uses(Msl *msl, const Inst *type, const Texture *texture) {
    if (texture->is_multisampled && texture->uses & TEXTURE_IS_WRITTEN)
        refuse(msl, type, "Metal's multisampled textures cannot be written");
    if (texture->uses & TEXTURE_IS_DEPTH &&
        ((texture->axes != 2 && texture->dimension != DimCube) || type_is_integer(msl->module, texture->component))) {
        refuse(msl, type, "Metal compares depth only in 2D and cube textures of floats");
    }
}

static Id texture_type(Msl *msl, const Texture *texture) {
    static const char *const shapes[] = {"", "1d", "2d", "3d"};
    if (texture->dimension == DimSubpassData && has_option(msl, SMELT_MSL_FRAMEBUFFER_FETCH)) {
        return type_vector(msl->module, texture->component, 4);
    }
    Text text = {.arena = msl->arena};
    text_add(&text, texture->uses & TEXTURE_IS_DEPTH ? "depth" : "texture");
    text_add(&text, texture->dimension == DimBuffer ? "_buffer"
                    : texture->dimension == DimCube ? "cube"
                                                    : shapes[texture->axes]);
    if (texture->is_multisampled) text_add(&text, "_ms");
    if (texture->is_arrayed) text_add(&text, "_array");
    text_char(&text, '<');
    text_add(&text, scalar_name(msl->module, texture->component));
    if (texture->is_storage) {
        text_add(&text, !(texture->uses & TEXTURE_IS_WRITTEN) ? ", access::read"
                        : texture->uses & TEXTURE_IS_READ     ? ", access::read_write"
                                                              : ", access::write");
    }
    text_char(&text, '>');
    return spelled_type(msl, text_string(&text));
}

// `type`, with `handle` in place of the image or sampler inside it.
static Id with_handle(Msl *msl, Id type_id, Id handle) {
    Module *module = msl->module;
    const Inst *type = ir_get(module, type_id);
    switch (type->op) {
    case OpTypePointer:
        return type_pointer(module, StorageClassUniformConstant,
                            with_handle(msl, type->operands[POINTER_POINTEE], handle));
    case OpTypeArray:
        return ir_intern(module, OpTypeArray, 0,
                         WORDS(with_handle(msl, type->operands[TYPE_ELEMENT], handle), type->operands[TYPE_LENGTH]));
    case OpTypeRuntimeArray:
        return new_shaped_type(msl, OpTypeRuntimeArray, WORDS(handle), (Shape){.is_descriptors = true});
    default: return handle;
    }
}

// A depth format may be bound to a plain texture, but the reverse is not so. Where the image type claims depth and
// names no colour format, the host is taken at its word.
static void note_declared_depth(Msl *msl, Inst *source) {
    const Inst *type = image_type(msl->module, source->type);
    if (!type || type->operands[IMAGE_DEPTH] != IMAGE_HAS_DEPTH || type->operands[IMAGE_SAMPLED] == SAMPLED_STORAGE)
        return;
    if (type->operands[IMAGE_FORMAT] != ImageFormatUnknown) return;
    Dim dimension = type->operands[IMAGE_DIM];
    if ((dimension == Dim2D || dimension == DimCube) &&
        !type_is_integer(msl->module, type->operands[IMAGE_SAMPLED_TYPE])) {
        add_uses(msl, source->id, TEXTURE_IS_DEPTH);
    }
}

static void retype(Msl *msl, Inst *source) {
    const Inst *type = image_type(msl->module, source->type);
    if (type) {
        Texture texture = describe(msl, source->id, type);
        check_uses(msl, type, &texture);
        source->scratch = type->id;
        source->type = with_handle(msl, source->type, texture_type(msl, &texture));
        Binding *binding = binding_of(msl, source->id);
        if (binding) binding->slots.is_depth = texture.uses & TEXTURE_IS_DEPTH;
        return;
    }
    const Inst *array = ir_get(msl->module, type_pointee(msl->module, source->type));
    if (array->op == OpTypeRuntimeArray && ir_operand(msl->module, array, TYPE_ELEMENT)->op == OpTypeSampler) {
        source->type = with_handle(msl, source->type, array->operands[TYPE_ELEMENT]);
    }
}

static void for_each_source(Msl *msl, void (*visit)(Msl *msl, Inst *source)) {
    Module *module = msl->module;
    for (uint32_t i = 0; i < msl->resources.count; i++) {
        Id variable = msl->resources.data[i].variable;
        if (msl->is_reached[variable]) visit(msl, ir_get(module, variable));
        if (msl->bindings[i].sampler) visit(msl, ir_get(module, msl->bindings[i].sampler));
    }
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        FOR_EACH_INST(parameter, module, (*routine)->function->parameters) visit(msl, parameter);
    }
}

void type_textures(Msl *msl) {
    if (!msl->has_textures || is_blocked(msl)) return;
    FOR_EACH_ITEM(Routine *, routine, msl->routines) {
        FOR_EACH_INST_IN(inst, msl->module, (*routine)->function) note_uses(msl, inst);
    }
    for_each_source(msl, note_declared_depth);
    for_each_source(msl, retype);
}
