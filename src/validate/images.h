// What the files about images share.
#pragma once

#include "validate/rules.h"

typedef struct ImageType {
    const Type *texel; // its Sampled Type
    Dim dim;
    uint32_t depth, sampled;
    bool is_arrayed, is_multisampled;
    ImageFormat format;
} ImageType;

enum { JOINED_IMAGE, JOINED_SAMPLER }; // the operands of OpSampledImage

// What an instruction does with its image.
typedef enum ImageUse {
    UseImplicitLod = 1 << 0,
    UseExplicitLod = 1 << 1,
    UseGather = 1 << 2,
    UseFetch = 1 << 3,
    UseRead = 1 << 4,
    UseWrite = 1 << 5,
    UseDref = 1 << 6,
    UseProjection = 1 << 7,
    UseSparse = 1 << 8,
    UseSampler = UseImplicitLod | UseExplicitLod | UseGather,
} ImageUse;

// `type` is an image or a sampled image.
static inline ImageType image_type(const Type *type) {
    if (type->op == OpTypeSampledImage) type = type->element;
    const uint32_t *operands = type->operands;
    return (ImageType){type->element,           operands[IMAGE_DIM],     operands[IMAGE_DEPTH],
                       operands[IMAGE_SAMPLED], operands[IMAGE_ARRAYED], operands[IMAGE_MULTISAMPLED],
                       operands[IMAGE_FORMAT]};
}

// How many coordinates name a point in one layer.
static inline uint32_t plane_size(Dim dim) {
    return dim == Dim1D || dim == DimBuffer ? 1 : dim == Dim3D || dim == DimCube ? 3 : 2;
}

static inline bool has_levels(Dim dim) { return dim <= DimCube; }
static inline const char *dim_name(Dim dim) { return grammar_enumerant_name(KindDim, dim); }

// `index` is where the mask is, if there is one.
void check_image_operands(Validator *v, const ImageType *image, uint32_t use, uint32_t index);
void require_plain_texture(Validator *v, Id image);
void check_image_query(Validator *v);
void check_sampled_image(Validator *v);
