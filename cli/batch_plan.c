#include <stdlib.h>

#include "batch.h"

// These only say what form a module has. One such as .frag is part of its name.
static const char *const forms[] = {".spv", ".spvasm", ".glsl", ".cl", ".ll", ".bc"};

typedef struct Planner {
    const Request *request;
    const Unit *whole;
    Items *items;
    const char *argument; // a file, or the folder that is being read
} Planner;

static int stem_length(const char *name) {
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension && extension != name && i < COUNT_OF(forms); i++) {
        if (strcmp(extension, forms[i]) == 0) return (int)(extension - name);
    }
    return (int)strlen(name);
}

static char *name_in(const Cli *cli, const char *folder, const char *name, const char *extension, const char *more) {
    if (!folder) return NULL;
    return formatted(cli, "%s%s%.*s%s%s", folder, *base_name(folder) ? "/" : "", stem_length(name), name, extension,
                     more);
}

static char *symbol_for(const Cli *cli, const char *prefix, const char *name) {
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    if (!prefix) return NULL;
    char *symbol = formatted(cli, "%s_%.*s", prefix, stem_length(name), name);
    for (char *at = symbol + strlen(prefix); *at; at++) {
        if (!strchr(allowed, *at)) *at = '_';
    }
    return symbol;
}

// A file that was found in a folder keeps its place within that.
static int add_item(const Cli *cli, const char *path, const void *user) {
    const Planner *planner = user;
    const Unit *whole = planner->whole;
    const char *name = strcmp(path, planner->argument) == 0 ? base_name(path) : path + strlen(planner->argument);
    name += strspn(name, "/");
    Item item = {.path = formatted(cli, "%s", path), .size = size_of_file(path)};
    item.unit =
        (Unit){.output = name_in(cli, whole->output, name, planner->request->extension, whole->symbol ? ".h" : ""),
               .reflection = name_in(cli, whole->reflection, name, ".json", ""),
               .symbol = symbol_for(cli, whole->symbol, name)};
    APPEND(cli, planner->items->list, planner->items->count, item);
    return EXIT_DONE;
}

Item **sorted_items(const Cli *cli, Items items, int (*compare)(const void *a, const void *b)) {
    Item **sorted = checked(cli, calloc(items.count + 1, sizeof(Item *)));
    for (size_t i = 0; i < items.count; i++) sorted[i] = &items.list[i];
    qsort((void *)sorted, items.count, sizeof(Item *), compare);
    return sorted;
}

// Items that are otherwise equal keep their order.
static int or_in_order(int order, const void *a, const void *b) {
    const Item *left = *(Item *const *)a, *right = *(Item *const *)b;
    return order ? order : (left > right) - (left < right);
}

static const char *output_of(const void *item) { return (*(Item *const *)item)->unit.output; }
static const char *symbol_of(const void *item) { return (*(Item *const *)item)->unit.symbol; }
static int by_output(const void *a, const void *b) { return or_in_order(strcmp(output_of(a), output_of(b)), a, b); }
static int by_symbol(const void *a, const void *b) { return or_in_order(strcmp(symbol_of(a), symbol_of(b)), a, b); }

int largest_first(const void *a, const void *b) {
    int64_t left = (*(Item *const *)a)->size, right = (*(Item *const *)b)->size;
    return or_in_order((left < right) - (left > right), a, b);
}

static Cli logging_to(const Cli *shared, Item *item) {
    Cli cli = *shared;
    cli.log = &item->log;
    return cli;
}

// Of those that would share a name, the first has it.
static void refuse_clashes(const Cli *shared, Items items, int (*compare)(const void *a, const void *b),
                           const char *(*name_of)(const void *item)) {
    Item **sorted = sorted_items(shared, items, compare);
    for (Item **item = sorted, **first = sorted; *item; item++) {
        if (strcmp(name_of((void *)item), name_of((void *)first)) != 0) first = item;
        if (first == item || (*item)->status) continue;
        Cli cli = logging_to(shared, *item);
        (*item)->status = complain(&cli, EXIT_USAGE, "'%s' would give '%s', as '%s' does", (*item)->path,
                                   name_of((void *)item), (*first)->path);
    }
    free((void *)sorted);
}

// Only an input of the same size can be the same file.
static const Item *input_at(const char *path, Item **by_size, size_t count) {
    int64_t size = size_of_file(path);
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (by_size[middle]->size > size) low = middle + 1;
        else high = middle;
    }
    for (; size >= 0 && low < count && by_size[low]->size == size; low++) {
        if (is_same_file(path, by_size[low]->path)) return by_size[low];
    }
    return NULL;
}

static void protect_inputs(const Cli *shared, Items items) {
    Item **by_size = sorted_items(shared, items, largest_first);
    for (Item *item = items.list; item && item < items.list + items.count; item++) {
        const Item *victim = item->status ? NULL : input_at(item->unit.output, by_size, items.count);
        Cli cli = logging_to(shared, item);
        if (victim)
            item->status =
                complain(&cli, EXIT_USAGE, "the output of '%s' would replace the input '%s'", item->path, victim->path);
    }
    free((void *)by_size);
}

static void check_depfile(const Cli *cli, const char *depfile, Items items) {
    for (size_t i = 0; i < items.count; i++) {
        const Item *item = &items.list[i];
        const char *files[] = {item->path, item->unit.output, item->unit.reflection};
        for (size_t k = 0; k < COUNT_OF(files); k++) {
            if (is_one_file(cli, depfile, files[k])) usage_error(cli, "--depfile would replace '%s'", files[k]);
        }
    }
}

int plan_batch(const Cli *cli, const Request *request, const Unit *whole, Items *items) {
    int worst = EXIT_DONE;
    for (size_t i = 0; i < whole->inputs.count; i++) {
        Planner planner = {request, whole, items, whole->inputs.list[i].name};
        if (is_standard_stream(planner.argument))
            usage_error(cli, "standard input has no name to give an output in --out-dir");
        size_t before = items->count;
        int status = visit_modules(cli, planner.argument, add_item, &planner);
        if (!status && items->count == before)
            status = complain(cli, EXIT_USAGE, "'%s' holds no .spv file", planner.argument);
        worst = worse_status(worst, status);
    }
    check_depfile(cli, whole->depfile, *items);
    refuse_clashes(cli, *items, by_output, output_of);
    if (whole->symbol) refuse_clashes(cli, *items, by_symbol, symbol_of);
    protect_inputs(cli, *items);
    return worst;
}

void release_items(Items *items) {
    for (size_t i = 0; i < items->count; i++) {
        Item *item = &items->list[i];
        const void *strings[] = {item->path,        item->log.data,      item->unit.output, item->unit.reflection,
                                 item->unit.symbol, item->unit.rule.data};
        for (size_t k = 0; k < COUNT_OF(strings); k++) free((void *)strings[k]);
    }
    free(items->list);
}
