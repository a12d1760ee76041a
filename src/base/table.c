#include "base/table.h"

static void place(Table *table, TableSlot slot) {
    uint32_t position = slot.hash, mask = table->capacity - 1;
    while (table->slots[position & mask].value) position++;
    table->slots[position & mask] = slot;
}

void table_reserve(Arena *arena, Table *table, uint32_t count) {
    if (count <= table->capacity / 2) return;
    Table old = *table;
    table->capacity = 16;
    while (table->capacity / 2 < count) table->capacity *= 2;
    table->slots = NEW_ARRAY(arena, TableSlot, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].value) place(table, old.slots[i]);
    }
}

void table_insert(Arena *arena, Table *table, uint32_t hash, uint32_t value) {
    if (++table->count > table->capacity / 2) table_reserve(arena, table, table->count);
    place(table, (TableSlot){hash, value});
}

typedef struct MapSlot {
    uint64_t key;
    uint32_t value;
    bool taken;
} MapSlot;

static inline MapSlot *find_slot(const Map *map, uint64_t key) {
    for (uint32_t position = hash_word(hash_word(0, (uint32_t)key), (uint32_t)(key >> 32));; position++) {
        MapSlot *slot = &map->slots[position & (map->capacity - 1)];
        if (!slot->taken || slot->key == key) return slot;
    }
}

uint32_t map_get(const Map *map, uint64_t key) { return map->count ? find_slot(map, key)->value : 0; }

static void grow_map(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = MAX(16, old.capacity * 2);
    map->slots = NEW_ARRAY(arena, MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].taken) *find_slot(map, old.slots[i].key) = old.slots[i];
    }
}

uint32_t *map_at(Arena *arena, Map *map, uint64_t key) {
    MapSlot *slot = map->count ? find_slot(map, key) : NULL;
    if (slot && slot->taken) return &slot->value;
    if (!slot || map->count >= map->capacity / 2) {
        grow_map(arena, map);
        slot = find_slot(map, key);
    }
    map->count++;
    *slot = (MapSlot){.key = key, .taken = true};
    return &slot->value;
}
