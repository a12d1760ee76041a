// Names for the operands that only this back end looks into, as in ir/operands.h.
#pragma once

#include "ir/operands.h"

enum { DYNAMIC_VECTOR, DYNAMIC_COMPONENT }; // of OpVectorExtractDynamic and OpVectorInsertDynamic, whose index is last
enum { EXCHANGE_VALUE = ATOMIC_VALUE + 1, EXCHANGE_COMPARATOR };
enum { GROUP_SCOPE, GROUP_VALUE, GROUP_LANE };
enum { FOLD_OPERATION = GROUP_SCOPE + 1, FOLD_VALUE, FOLD_CLUSTER }; // of a reduction or a scan
enum { PRINTF_FORMAT = EXT_ARGUMENTS, PRINTF_VALUES };

// Every instruction on an image has that first.
enum { ACCESS_IMAGE, ACCESS_COORDINATE, READ_EXTRAS, WRITE_TEXEL = READ_EXTRAS, WRITE_EXTRAS };
enum { TEXEL_POINTER_SAMPLE = ACCESS_COORDINATE + 1 };
enum { PAIR_IMAGE, PAIR_SAMPLER }; // of OpSampledImage

// Values of an image type's IMAGE_DEPTH and IMAGE_SAMPLED.
enum { IMAGE_HAS_DEPTH = 1 };
