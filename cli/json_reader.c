#include "json_reader.h"

#include <stdlib.h>

#include "files.h"

Node node_load(const Cli *cli, const char *file) {
    smelt_input input;
    if (!read_file(cli, file, 0, &input)) exit(EXIT_SYSTEM);
    const char *text = input.data;
    size_t mark = byte_order_mark_size(text, input.size);
    json_error_t error;
    json_t *value = json_loadb(text + mark, input.size - mark, JSON_REJECT_DUPLICATES, &error);
    free((void *)input.data);
    if (!value) usage_error(cli, "%s:%d:%d: not JSON in UTF-8: %s", input.name, error.line, error.column, error.text);
    return (Node){.cli = cli, .file = input.name, .value = value};
}

void node_fail(const Node *node, const char *format, ...) {
    char fault[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);
    usage_error(node->cli, "%s: %s %s", node->file, *node->path ? node->path + 1 : "the top level", fault);
}

static void expect(const Node *node, bool holds, const char *kind) {
    if (!node->value) node_fail(node, "is missing");
    if (!holds) node_fail(node, "must be %s", kind);
}

static PRINTF_LIKE(3) Node child_of(const Node *parent, json_t *value, const char *format, ...) {
    Node child = {.cli = parent->cli, .file = parent->file, .value = value};
    size_t length = strlen(parent->path);
    memcpy(child.path, parent->path, length);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(child.path + length, sizeof child.path - length, format, arguments);
    va_end(arguments);
    return child;
}

Node node_member(Node *object, const char *key) {
    if (object->value) expect(object, json_is_object(object->value), "an object");
    if (object->known_count < COUNT_OF(object->known)) object->known[object->known_count++] = key;
    return child_of(object, json_object_get(object->value, key), ".%s", key);
}

void node_end(const Node *object) {
    const char *key;
    json_t *value;
    json_object_foreach(object->value, key, value) {
        size_t place = 0;
        while (place < object->known_count && strcmp(key, object->known[place]) != 0) place++;
        if (place == object->known_count) node_fail(object, "has an unknown key, '%s'", key);
    }
}

size_t node_length(const Node *array) {
    if (array->value) expect(array, json_is_array(array->value), "an array");
    return json_array_size(array->value);
}

Node node_item(const Node *array, size_t index) {
    return child_of(array, json_array_get(array->value, index), "[%zu]", index);
}

bool node_bool(const Node *node) {
    expect(node, json_is_boolean(node->value), "true or false");
    return json_is_true(node->value);
}

uint32_t node_number(const Node *node) {
    double number = json_number_value(node->value);
    expect(node, json_is_number(node->value) && number >= 0 && number <= UINT32_MAX && number == (uint32_t)number,
           "a whole number from 0 to 4294967295");
    return (uint32_t)number;
}

const char *node_string(const Node *node) {
    expect(node, json_is_string(node->value), "a string");
    return json_string_value(node->value);
}

uint32_t node_choice(const Node *node, const char *const *choices, size_t count) {
    char list[768] = "";
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(node_string(node), choices[i]) == 0) return i;
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s\"%s\"", i ? ", " : "", choices[i]);
    }
    node_fail(node, "is \"%.64s\", which is none of %s", node_string(node), list);
}
