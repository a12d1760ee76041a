// --out-dir: each input on its own, on several threads. Messages come in the order of the inputs.
#include <pthread.h>
#include <stdlib.h>

#include "batch.h"

enum { STACK_BYTES = 8 << 20 };

typedef struct Batch {
    const Cli *cli;
    const Request *request;
    Items items;
    Item **queue; // the largest first, so that no thread is left alone with one at the end
    bool shows_progress;

    pthread_mutex_t lock; // over the rest, and over standard error
    size_t taken, done, shown;
} Batch;

static void clear_progress(const Batch *batch) {
    if (batch->shows_progress) fputs("\r\x1b[K", stderr);
}

static void show_progress(Batch *batch, const Item *latest) {
    clear_progress(batch);
    for (; batch->shown < batch->items.count && batch->items.list[batch->shown].is_done; batch->shown++) {
        const Buffer *log = &batch->items.list[batch->shown].log;
        if (log->length) fputs(log->data, stderr);
    }
    if (!batch->shows_progress) return;
    char name[60]; // so that the line does not wrap
    smelt_printable(name, sizeof name, base_name(latest->path));
    fprintf(stderr, "[%zu/%zu] %s", batch->done, batch->items.count, name);
}

static void compile_item(const Batch *batch, Item *item) {
    if (item->status != EXIT_DONE) return;
    Cli cli = *batch->cli;
    cli.log = &item->log;
    cli.makes_folders = true;
    smelt_input input = {.name = item->path};
    item->unit.inputs = (Inputs){&input, 1};
    item->status = translate(&cli, batch->request, &item->unit);
    item->unit.inputs = (Inputs){0};
    free((void *)input.data);
}

static void *work(void *argument) {
    Batch *batch = argument;
    pthread_mutex_lock(&batch->lock);
    while (batch->taken < batch->items.count) {
        Item *item = batch->queue[batch->taken++];
        pthread_mutex_unlock(&batch->lock);
        compile_item(batch, item);
        pthread_mutex_lock(&batch->lock);
        item->is_done = true;
        batch->done++;
        show_progress(batch, item);
    }
    pthread_mutex_unlock(&batch->lock);
    return NULL;
}

// A thread that cannot be started leaves its share to the others.
static void work_on_threads(Batch *batch, size_t count) {
    pthread_t *threads = checked(batch->cli, calloc(count, sizeof *threads));
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    size_t started = 0;
    while (started + 1 < count && pthread_create(&threads[started], &attributes, work, batch) == 0) started++;
    work(batch);
    while (started) pthread_join(threads[--started], NULL);
    pthread_attr_destroy(&attributes);
    free((void *)threads);
}

static int write_depfile(const Batch *batch, const char *path) {
    Buffer rules = {0};
    for (size_t i = 0; i < batch->items.count; i++) {
        const Item *item = &batch->items.list[i];
        if (item->status == EXIT_DONE) buffer_format(batch->cli, &rules, "%s", item->unit.rule.data);
    }
    int status = write_output(batch->cli, path, rules.data, rules.length);
    free(rules.data);
    return status;
}

int run_batch(const Cli *cli, const Request *request, const Unit *whole, uint32_t thread_count) {
    Batch batch = {.cli = cli,
                   .request = request,
                   .shows_progress = !cli->json && is_terminal(stderr),
                   .lock = PTHREAD_MUTEX_INITIALIZER};
    keep_freed_memory();
    int worst = plan_batch(cli, request, whole, &batch.items);
    size_t count = batch.items.count, failed = 0;
    batch.queue = sorted_items(cli, batch.items, largest_first);
    if (count) work_on_threads(&batch, thread_count < count ? thread_count : count);
    clear_progress(&batch);

    if (whole->depfile) worst = worse_status(worst, write_depfile(&batch, whole->depfile));
    for (size_t i = 0; i < count; i++) {
        failed += batch.items.list[i].status != EXIT_DONE;
        worst = worse_status(worst, batch.items.list[i].status);
    }
    if (failed && !cli->json) say(cli, "%s: %zu of %zu failed\n", cli->command, failed, count);
    free((void *)batch.queue);
    release_items(&batch.items);
    return worst;
}
