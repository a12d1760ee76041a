// Reading, writing and measuring images by texel.
#include "msl/raise/rules.h"
#include "msl/raise/textures.h"

enum { QUERY_LOD = ACCESS_IMAGE + 1 };

ImageExtras image_extras(const Inst *inst, uint32_t mask_index) {
    ImageExtras extras = {0};
    if (mask_index >= inst->count) return extras;
    uint32_t mask = inst->operands[mask_index];
    const Id *next = &inst->operands[mask_index + 1];
    if (mask & ImageOperandsBias) extras.bias = *next++;
    if (mask & ImageOperandsLod) extras.lod = *next++;
    for (uint32_t i = 0; i < 2 && mask & ImageOperandsGrad; i++) extras.gradients[i] = *next++;
    if (mask & ImageOperandsConstOffset) extras.offset = *next++;
    if (mask & ImageOperandsOffset) extras.offset = *next++;
    if (mask & ImageOperandsConstOffsets) extras.offsets = *next++;
    if (mask & ImageOperandsSample) extras.sample = *next++;
    if (mask & ImageOperandsMinLod) extras.min_lod = *next++;
    if (mask & ImageOperandsOffsets) extras.offsets = inst->operands[inst->count - 1];
    return extras;
}

static Id build_unsigned(Builder *builder, Id value) {
    Module *module = builder->module;
    return build_convert(builder, type_like(module, ir_type_id(module, value), type_uint32(module)), value);
}

// Adds the integer coordinate of a texel, with its face and layer. `offset` may be 0.
static void method_add_texel(Method *method, const Texture *texture, Id coordinate, Id offset) {
    Msl *msl = method->msl;
    Builder *builder = &method->builder;
    Id uint = type_uint32(msl->module);
    uint32_t axes = texture->dimension == DimCube ? 2 : texture->axes;
    Id position = build_unsigned(builder, build_swizzle(msl, builder, coordinate, 0, axes));
    if (offset)
        position = BUILD_LOWERED(msl, builder, OpIAdd, ir_type_id(msl->module, position), position,
                                 build_unsigned(builder, offset));
    method_add(method, position);
    if (!texture->is_arrayed && texture->dimension != DimCube) return;
    Id layer = build_unsigned(builder, build_swizzle(msl, builder, coordinate, axes, 1));
    if (texture->is_arrayed && texture->dimension == DimCube) {
        Id faces = constant_uint32(msl->module, CUBE_FACES);
        method_add(method, BUILD_LOWERED(msl, builder, OpUMod, uint, layer, faces));
        layer = BUILD_LOWERED(msl, builder, OpUDiv, uint, layer, faces);
    }
    method_add(method, layer);
}

void become_texel(Msl *msl, Inst *inst, Id texel) {
    Module *module = msl->module;
    Builder builder = builder_before(module, inst);
    Id type = ir_type_id(module, texel);
    uint32_t wanted = type_components(module, inst->type);
    if (wanted > type_components(module, type))
        texel = BUILD_CALL(msl, &builder, "@($, 0, 0, 1)", type_vector(module, type, 4), texel);
    become_value(msl, inst, build_swizzle(msl, &builder, texel, 0, wanted));
}

static bool has_levels(const Texture *texture) { return texture->axes > 1 && !texture->is_multisampled; }

// The coordinate of an input attachment is the fragment's own.
static Id build_fragment_texel(Method *method, const Inst *inst, const Texture *texture) {
    Msl *msl = method->msl;
    Module *module = msl->module;
    if (texture->is_arrayed || has_option(msl, SMELT_MSL_MULTIVIEW)) {
        refuse(msl, inst, "a layered input attachment is translated only as a framebuffer fetch");
    }
    Id position = built_in_variable(msl, BuiltInFragCoord, type_vector(module, type_float(module, 32), 4));
    return build_unsigned(&method->builder,
                          build_swizzle(msl, &method->builder, build_load(&method->builder, position), 0, 2));
}

static void lower_read(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Module *module = msl->module;
    Texture texture = texture_of(msl, inst->operands[ACCESS_IMAGE]);
    ImageExtras extras = image_extras(inst, READ_EXTRAS);
    Method method = {msl, builder_before(module, inst), {texture.value}, 1};
    Id type = type_vector(module, texture.component, texture.uses & TEXTURE_IS_DEPTH ? 1 : 4);
    if (texture.dimension != DimSubpassData) {
        method_add_texel(&method, &texture, inst->operands[ACCESS_COORDINATE], extras.offset);
    } else if (has_option(msl, SMELT_MSL_FRAMEBUFFER_FETCH)) {
        if (texture.is_multisampled) refuse(msl, inst, "framebuffer fetch cannot choose a sample");
        become_texel(msl, inst, BUILD_CALL(msl, &method.builder, "$", type, texture.value));
        return;
    } else {
        method_add(&method, build_fragment_texel(&method, inst, &texture));
    }
    if (extras.sample) method_add(&method, build_unsigned(&method.builder, extras.sample));
    else if (extras.lod && has_levels(&texture)) method_add(&method, build_unsigned(&method.builder, extras.lod));

    // A thread sees its own writes only after a fence.
    Form fence = {"smelt_fence($)", .flags = FORM_WRITES, .helper = HelperTextureFence};
    if (texture.uses & TEXTURE_IS_WRITTEN) build_form(msl, &method.builder, fence, 0, WORDS(texture.value));
    Form read = {"$.read($...)", .flags = texture.is_storage ? FORM_READS : 0};
    become_texel(msl, inst, build_form(msl, &method.builder, read, type, method.operands, method.count));
}

static void lower_write(Msl *msl, Inst *inst, const Rule *rule) {
    static const char *const widenings[] = {"", "@($)", "$.xyyy", "$.xyzz"};
    Module *module = msl->module;
    Texture texture = texture_of(msl, inst->operands[ACCESS_IMAGE]);
    ImageExtras extras = image_extras(inst, WRITE_EXTRAS);
    Method method = {msl, builder_before(module, inst), {texture.value}, 1};
    Id texel = inst->operands[WRITE_TEXEL];
    texel = build_convert(&method.builder, type_like(module, ir_type_id(module, texel), texture.component), texel);
    uint32_t count = type_components(module, ir_type_id(module, texel));
    if (count < 4)
        texel = BUILD_CALL(msl, &method.builder, widenings[count], type_vector(module, texture.component, 4), texel);
    method_add(&method, texel);
    method_add_texel(&method, &texture, inst->operands[ACCESS_COORDINATE], extras.offset);
    if (extras.lod && has_levels(&texture)) method_add(&method, build_unsigned(&method.builder, extras.lod));
    become_form(msl, inst, rule->form, method.operands, method.count);
}

static void lower_size(Msl *msl, Inst *inst, const Rule *rule) {
    static const char *const methods[] = {"$.get_width($...)", "$.get_height($...)", "$.get_depth($...)"};
    (void)rule;
    Module *module = msl->module;
    Texture texture = texture_of(msl, inst->operands[ACCESS_IMAGE]);
    Method method = {msl, builder_before(module, inst), {texture.value}, 1};
    if (inst->count > QUERY_LOD && has_levels(&texture))
        method_add(&method, build_unsigned(&method.builder, inst->operands[QUERY_LOD]));
    Id uint = type_uint32(module), sizes[4];
    uint32_t count = 0;
    for (; count < (texture.dimension == DimCube ? 2 : texture.axes); count++) {
        sizes[count] = build_form(msl, &method.builder, (Form){methods[count]}, uint, method.operands, method.count);
    }
    if (texture.is_arrayed)
        sizes[count++] = BUILD_CALL(msl, &method.builder, "$.get_array_size()", uint, texture.value);
    if (count == 1) become_value(msl, inst, sizes[0]);
    else become_form(msl, inst, (Form){"@($...)"}, sizes, count);
}

static void lower_count(Msl *msl, Inst *inst, const Rule *rule) {
    become_form_as(msl, inst, type_uint32(msl->module), rule->form, WORDS(inst->operands[ACCESS_IMAGE]));
}

// Both are the texture alone, now that samplers travel apart.
static void lower_view(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    const Inst *image = ir_operand(msl->module, inst, ACCESS_IMAGE);
    ir_rewrite(msl->module, inst, OpImage, WORDS(image->op == OpImage ? image->operands[ACCESS_IMAGE] : image->id));
}

static const char *atomic_method(Op op) {
    switch (op) {
    case OpAtomicLoad: return "$.atomic_load($...).x";
    case OpAtomicStore: return "$.atomic_store($...)";
    case OpAtomicExchange: return "$.atomic_exchange($...).x";
    case OpAtomicIIncrement:
    case OpAtomicIAdd: return "$.atomic_fetch_add($...).x";
    case OpAtomicIDecrement:
    case OpAtomicISub: return "$.atomic_fetch_sub($...).x";
    case OpAtomicSMin:
    case OpAtomicUMin: return "$.atomic_fetch_min($...).x";
    case OpAtomicSMax:
    case OpAtomicUMax: return "$.atomic_fetch_max($...).x";
    case OpAtomicAnd: return "$.atomic_fetch_and($...).x";
    case OpAtomicOr: return "$.atomic_fetch_or($...).x";
    case OpAtomicXor: return "$.atomic_fetch_xor($...).x";
    default: return "smelt_texture_compare_exchange($...)";
    }
}

void lower_image_atomic(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    const Inst *pointer = ir_operand(module, inst, ATOMIC_POINTER);
    if (pointer->op != OpImageTexelPointer) {
        refuse(msl, inst, "a texel pointer that is passed or selected is not translated to Metal");
        return;
    }
    Texture texture = texture_of(msl, pointer->operands[ACCESS_IMAGE]);
    bool has_other_sign = rule->sign != AsGiven && (rule->sign == AsSigned) != is_signed(module, texture.component);
    if (!type_is_integer(module, texture.component) || has_other_sign) {
        refuse(msl, inst, "Metal's texture atomics take integers, with the texture's own signedness");
        return;
    }
    Method method = {msl, builder_before(module, inst), {0}, 0};
    Id texel = type_vector(module, texture.component, 4);
    method_add(&method, BUILD(&method.builder, OpLoad, ir_type_of(module, texture.value)->operands[POINTER_POINTEE],
                              texture.value));
    Form form = {atomic_method(inst->op), .flags = FORM_READS | FORM_WRITES};
    bool compares = inst->op == OpAtomicCompareExchange;
    for (uint32_t i = EXCHANGE_VALUE; compares && i < inst->count; i++) method_add(&method, inst->operands[i]);
    method_add_texel(&method, &texture, pointer->operands[ACCESS_COORDINATE], 0);
    if (compares) form.helper = HelperTextureCompareExchange;
    else if (inst->count > ATOMIC_VALUE)
        method_add(&method, BUILD_CALL(msl, &method.builder, "@($)", texel, inst->operands[ATOMIC_VALUE]));
    else if (inst->op != OpAtomicLoad) method_add(&method, constant_splat(module, texel, 1));
    become_form(msl, inst, form, method.operands, method.count);
}

const Rule image_rules[] = {
    {OpSampledImage, lower_view},
    {OpImage, lower_view},
    {OpImageFetch, lower_read},
    {OpImageRead, lower_read},
    {OpImageWrite, lower_write, {"$.write($...)", .flags = FORM_WRITES}},
    {OpImageQuerySize, lower_size},
    {OpImageQuerySizeLod, lower_size},
    {OpImageQueryLevels, lower_count, {"$.get_num_mip_levels()"}},
    {OpImageQuerySamples, lower_count, {"$.get_num_samples()"}},
    {OpImageTexelPointer, .feature = FeatureTextureAtomics}, // its uses take it apart, and it dies
    {0},
};
