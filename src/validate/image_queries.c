// Asking for an image's size, samples and levels of detail.
#include "validate/images.h"

enum { QUERY_IMAGE, QUERY_COORDINATE };

static void check_size_query(Validator *v, const ImageType *image) {
    if (v->inst->op == OpImageQuerySizeLod) {
        REQUIRE(v, has_levels(image->dim) && !image->is_multisampled,
                "this image has no levels of detail: use OpImageQuerySize");
    } else {
        REQUIRE(v, image->dim <= DimBuffer, "a %s image has no size", dim_name(image->dim));
        REQUIRE(v, !has_levels(image->dim) || image->is_multisampled || image->sampled != SAMPLED_TEXTURE,
                "this image has levels of detail: use OpImageQuerySizeLod");
    }
    uint32_t size = (image->dim == DimCube ? 2 : plane_size(image->dim)) + image->is_arrayed;
    REQUIRE(v, result_type(v)->count == size, "the result must have %u components", size);
}

void check_image_query(Validator *v) {
    Op op = v->inst->op;
    ImageType image = image_type(operand_type(v, QUERY_IMAGE));
    const Inst *source = inst_of(v, operand(v, QUERY_IMAGE));
    REQUIRE_VULKAN(v, "TileAttachmentQCOM-10697",
                   source->op != OpLoad ||
                       type_of(v, source->operands[LOAD_POINTER])->storage != StorageClassTileAttachmentQCOM,
                   "a tile attachment cannot be queried");
    if (op == OpImageQuerySizeLod || op == OpImageQuerySize) check_size_query(v, &image);
    if (op == OpImageQuerySamples) {
        REQUIRE(v, image.dim == Dim2D && image.is_multisampled, "the image must be 2D and multisampled");
    }
    if (op == OpImageQueryLod) {
        require_derivatives(v);
        REQUIRE(v, result_type(v)->count == 2, "the result must have 2 components");
        const Type *coordinate =
            expect(v, QUERY_COORDINATE, has(v, CapabilityKernel) ? Numbers : Floats, "the coordinate");
        REQUIRE(v, coordinate->count >= plane_size(image.dim), "the coordinate needs %u components",
                plane_size(image.dim));
    }
    if (op == OpImageQuerySizeLod || op == OpImageQueryLod || op == OpImageQueryLevels) {
        REQUIRE(v, has_levels(image.dim), "a %s image has no levels of detail", dim_name(image.dim));
        REQUIRE_VULKAN(v, "OpImageQuerySizeLod-04659", image.sampled == SAMPLED_TEXTURE,
                       "a storage image has no levels of detail");
    }
}
