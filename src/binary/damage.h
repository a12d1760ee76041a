// What has happened to a module on its way here, where its bytes tell.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"

// A message, or NULL if the bytes are a whole module, or none, or damaged in no way that has a name.
const char *describe_damage(Arena *arena, Bytes bytes);
