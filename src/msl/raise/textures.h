// What the lowerings of image instructions know about a texture.
#pragma once

#include "msl/dialect.h"

enum { CUBE_FACES = 6 };
enum { TEXTURE_IS_DEPTH = 1 << 0, TEXTURE_IS_READ = 1 << 1, TEXTURE_IS_WRITTEN = 1 << 2 };

typedef struct Texture {
    Id value;
    Id component; // the type of a texel's
    Dim dimension;
    uint32_t axes; // of a coordinate, less the layer
    bool is_arrayed, is_multisampled, is_storage;
    uint32_t uses; // TEXTURE_*
} Texture;

// `image` is an image, a sampled image, or a pointer to one.
Texture texture_of(Msl *msl, Id image);

// The optional operands of an image instruction; 0 where absent.
typedef struct ImageExtras {
    Id bias, lod, gradients[2], offset, offsets, sample, min_lod;
} ImageExtras;

// `mask` is the index of their mask.
ImageExtras image_extras(const Inst *inst, uint32_t mask);

// A call of a texture's method, put together argument by argument.
typedef struct Method {
    Msl *msl;
    Builder builder;
    Id operands[12];
    uint32_t count;
} Method;

static inline void method_add(Method *method, Id argument) { method->operands[method->count++] = argument; }

// Makes `inst` mean a texel, which a depth texture gives as one float, in whatever type it wants it.
void become_texel(Msl *msl, Inst *inst, Id texel);
