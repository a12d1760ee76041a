// Reflection as the JSON that docs/reflection.md describes.
#pragma once

#include "cli.h"
#include "smelt/reflect.h"

// The caller frees it.
char *reflection_json(const Cli *cli, const smelt_reflection *reflection);
