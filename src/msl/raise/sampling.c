// Sampling and gathering.
#include "msl/raise/rules.h"
#include "msl/raise/textures.h"

enum { SAMPLE_THIRD = ACCESS_COORDINATE + 1 }; // the reference, the component or the extras

typedef struct Sampling {
    Method method;
    Texture texture;
    ImageExtras extras;
    Id position, layer, reference;
} Sampling;

static bool compares(Op op) {
    return op == OpImageSampleDrefImplicitLod || op == OpImageSampleDrefExplicitLod || op == OpImageDrefGather ||
           op == OpImageSampleProjDrefImplicitLod || op == OpImageSampleProjDrefExplicitLod;
}

static bool projects(Op op) { return op >= OpImageSampleProjImplicitLod && op <= OpImageSampleProjDrefExplicitLod; }

static Id build_float(Builder *builder, Id value) {
    Module *module = builder->module;
    return build_convert(builder, type_like(module, ir_type_id(module, value), type_float(module, 32)), value);
}

static Id build_int(Builder *builder, Id value) {
    Module *module = builder->module;
    return build_convert(builder, type_like(module, ir_type_id(module, value), type_int(module, 32, true)),
                         build_signed(builder, value, true));
}

static Sampling start_sampling(Msl *msl, const Inst *inst) {
    Module *module = msl->module;
    Id image = inst->operands[ACCESS_IMAGE], real = type_float(module, 32);
    bool has_third = compares(inst->op) || inst->op == OpImageGather;
    Sampling sampling = {{msl, builder_before(module, inst), {image, map_get(&msl->samplers, image)}, 2},
                         texture_of(msl, image),
                         image_extras(inst, SAMPLE_THIRD + has_third)};
    Builder *builder = &sampling.method.builder;
    uint32_t axes = sampling.texture.axes;
    if (sampling.texture.dimension == DimRect) refuse(msl, inst, "Metal has no rectangle textures to sample");
    if (sampling.texture.dimension == DimBuffer) refuse(msl, inst, "Metal cannot sample a texel buffer");

    Id coordinate = build_float(builder, inst->operands[ACCESS_COORDINATE]);
    sampling.position = build_swizzle(msl, builder, coordinate, 0, axes);
    if (compares(inst->op)) sampling.reference = build_float(builder, inst->operands[SAMPLE_THIRD]);
    if (projects(inst->op)) {
        Id divisor = build_swizzle(msl, builder, coordinate, axes, 1);
        sampling.position =
            BUILD_OPERATOR(msl, builder, "$ / $", Product, type_vector(module, real, axes), sampling.position, divisor);
        if (sampling.reference)
            sampling.reference = BUILD_OPERATOR(msl, builder, "$ / $", Product, real, sampling.reference, divisor);
    } else if (sampling.texture.is_arrayed && inst->op != OpImageQueryLod) {
        Id layer = build_swizzle(msl, builder, coordinate, axes, 1);
        sampling.layer = BUILD_CALL(msl, builder, "uint(max(rint($), 0.0f))", type_uint32(module), layer);
    }
    return sampling;
}

static void add_place(Sampling *sampling) {
    method_add(&sampling->method, sampling->position);
    if (sampling->layer) method_add(&sampling->method, sampling->layer);
    if (sampling->reference) method_add(&sampling->method, sampling->reference);
}

// Adds `level(...)` or the like. Its type matters to no one, as it is only ever written out in the call.
static void add_option(Method *method, const char *text, const Id *values, uint32_t count) {
    Id arguments[2];
    for (uint32_t i = 0; i < count; i++) arguments[i] = build_float(&method->builder, values[i]);
    method_add(method,
               build_form(method->msl, &method->builder, (Form){text, .flags = FORM_CHEAP}, 0, arguments, count));
}

static void add_level_options(Sampling *sampling) {
    Method *method = &sampling->method;
    const ImageExtras *extras = &sampling->extras;
    if (extras->bias) add_option(method, "bias($)", &extras->bias, 1);
    if (extras->lod) add_option(method, "level($)", &extras->lod, 1);
    if (extras->gradients[0]) {
        Dim dimension = sampling->texture.dimension;
        add_option(method,
                   dimension == DimCube ? "gradientcube($, $)"
                   : dimension == Dim3D ? "gradient3d($, $)"
                                        : "gradient2d($, $)",
                   extras->gradients, 2);
    }
    if (extras->min_lod) add_option(method, "min_lod_clamp($)", &extras->min_lod, 1);
}

static void check_sample(Msl *msl, const Inst *inst) {
    Module *module = msl->module;
    const Inst *sampled_image = ir_get(module, ir_type_id(module, inst->operands[ACCESS_IMAGE]));
    if (ir_operand(module, sampled_image, TYPE_ELEMENT)->operands[IMAGE_DIM] == Dim1D) return;
    ImageExtras extras = image_extras(inst, SAMPLE_THIRD + compares(inst->op));
    bool leaves_first_level =
        extras.bias || extras.gradients[0] || (extras.lod && !is_constant_zero(module, extras.lod));
    if (compares(inst->op) && leaves_first_level) require(msl, inst, FeatureCompareLod);
    if (extras.min_lod) require(msl, inst, FeatureMinLod);
}

static void lower_sample(Msl *msl, Inst *inst, const Rule *rule) {
    Module *module = msl->module;
    Sampling sampling = start_sampling(msl, inst);
    Method *method = &sampling.method;
    Id offset = sampling.extras.offset;
    if (sampling.texture.axes == 1) { // Metal's 1D textures have one level, and take no offset
        if (offset) {
            sampling.position = BUILD_OPERATOR(msl, &method->builder, "$ + float($) / float($.get_width())", Sum,
                                               type_float(module, 32), sampling.position,
                                               build_int(&method->builder, offset), sampling.texture.value);
        }
        add_place(&sampling);
    } else {
        add_place(&sampling);
        add_level_options(&sampling);
        if (offset) method_add(method, build_int(&method->builder, offset));
    }
    Form form = rule->form;
    if (!sampling.extras.lod && !sampling.extras.gradients[0]) form.flags = FORM_CONVERGENT;
    Id type = type_vector(module, sampling.texture.component, sampling.texture.uses & TEXTURE_IS_DEPTH ? 1 : 4);
    become_texel(msl, inst, build_form(msl, &method->builder, form, type, method->operands, method->count));
}

// `offset` may be 0.
static Id build_gather(Sampling sampling, const Rule *rule, uint64_t component, Id offset) {
    static const char *const components[] = {"component::x", "component::y", "component::z", "component::w"};
    Method *method = &sampling.method;
    Module *module = method->msl->module;
    Id type = type_vector(module, sampling.texture.component, 4);
    if (component && sampling.texture.uses & TEXTURE_IS_DEPTH) { // a depth texel is (depth, 0, 0, 1)
        return BUILD_CALL(method->msl, &method->builder, "@($)", type, constant_uint32(module, component == 3));
    }
    add_place(&sampling);
    if (component && !offset && sampling.texture.dimension != DimCube)
        offset = constant_null(module, type_vector(module, type_int(module, 32, true), 2));
    if (offset) method_add(method, build_int(&method->builder, offset));
    if (component) add_option(method, components[component], NULL, 0);
    return build_form(method->msl, &method->builder, rule->form, type, method->operands, method->count);
}

static void lower_gather(Msl *msl, Inst *inst, const Rule *rule) {
    Sampling sampling = start_sampling(msl, inst);
    uint64_t component = 0;
    if (inst->op == OpImageGather &&
        (!constant_value(msl->module, inst->operands[SAMPLE_THIRD], &component) || component > 3)) {
        refuse(msl, inst, "Metal gathers only a constant component, 0 to 3");
        return;
    }
    if (sampling.extras.bias || sampling.extras.lod) refuse(msl, inst, "Metal gathers only from the first level");
    if (!sampling.extras.offsets) {
        become_value(msl, inst, build_gather(sampling, rule, component, sampling.extras.offset));
        return;
    }
    // Each offset picks the texel at the origin of its footprint, which a gather gives last.
    Builder *builder = &sampling.method.builder;
    Id texels[4];
    for (uint32_t i = 0; i < 4; i++) {
        Id offset = constant_part(msl->module, sampling.extras.offsets, i);
        if (!offset) offset = build_extract(builder, sampling.extras.offsets, i);
        texels[i] = build_extract(builder, build_gather(sampling, rule, component, offset), 3);
    }
    become_form(msl, inst, (Form){"@($...)"}, texels, 4);
}

static void lower_query(Msl *msl, Inst *inst, const Rule *rule) {
    (void)rule;
    Sampling sampling = start_sampling(msl, inst);
    Method *method = &sampling.method;
    if (sampling.texture.axes == 1) refuse(msl, inst, "Metal cannot query the level of detail of a 1D texture");
    add_place(&sampling);
    Id real = type_float(msl->module, 32);
    Form clamped = {"$.calculate_clamped_lod($, $)", .flags = FORM_CONVERGENT};
    Form unclamped = {"$.calculate_unclamped_lod($, $)", .flags = FORM_CONVERGENT};
    Id level = build_form(msl, &method->builder, clamped, real, method->operands, method->count);
    Id lod = build_form(msl, &method->builder, unclamped, real, method->operands, method->count);
    become_form(msl, inst, (Form){"@($...)"}, WORDS(level, lod));
}

const Rule sampling_rules[] = {
    {OpImageSampleImplicitLod, lower_sample, {"$.sample($...)"}, .check = check_sample},
    {OpImageSampleExplicitLod, lower_sample, {"$.sample($...)"}, .check = check_sample},
    {OpImageSampleProjImplicitLod, lower_sample, {"$.sample($...)"}, .check = check_sample},
    {OpImageSampleProjExplicitLod, lower_sample, {"$.sample($...)"}, .check = check_sample},
    {OpImageSampleDrefImplicitLod, lower_sample, {"$.sample_compare($...)"}, .check = check_sample},
    {OpImageSampleDrefExplicitLod, lower_sample, {"$.sample_compare($...)"}, .check = check_sample},
    {OpImageSampleProjDrefImplicitLod, lower_sample, {"$.sample_compare($...)"}, .check = check_sample},
    {OpImageSampleProjDrefExplicitLod, lower_sample, {"$.sample_compare($...)"}, .check = check_sample},
    {OpImageGather, lower_gather, {"$.gather($...)"}},
    {OpImageDrefGather, lower_gather, {"$.gather_compare($...)"}},
    {OpImageQueryLod, lower_query, .feature = FeatureLodQuery},
    {0},
};
