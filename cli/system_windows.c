// windows.manifest makes UTF-8 the program's code page, so its arguments, its environment, and the paths that C's
// library and the narrow functions of Windows take are all UTF-8.
#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

#include "system.h"

enum { MOST_PATH_BYTES = 4096 };

// Has MinGW's start-up code expand *.spv, which the shells of Windows leave to the program.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier)

// ---- Streams ----

// The console outlives the program, and gets its settings back.
static struct {
    HANDLE handle;
    DWORD mode;
    UINT code_page;
} console;

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
}

static void restore_console(void) {
    if (!console.code_page) return;
    SetConsoleMode(console.handle, console.mode);
    SetConsoleOutputCP(console.code_page);
}

static void flush_and_restore_console(void) {
    fflush(NULL);
    restore_console();
}

void prepare_streams(void) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    console.handle = handle_of(stdout);
    if (!GetConsoleMode(console.handle, &console.mode)) console.handle = handle_of(stderr);
    if (!GetConsoleMode(console.handle, &console.mode)) return;
    console.code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(console.handle, console.mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    atexit(flush_and_restore_console);
}

// Not _isatty, to which NUL is one too.
void keep_freed_memory(void) {} // its heap has no such setting

bool is_terminal(FILE *stream) {
    DWORD mode;
    return GetConsoleMode(handle_of(stream), &mode) && mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

// ---- The process and its environment ----

uint32_t processor_count(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

long process_id(void) { return (long)GetCurrentProcessId(); }

const char *const *whole_environment(void) { return (const char *const *)_environ; }

const char *temporary_folder(void) {
    const char *folder = getenv("TMP");
    return folder && *folder ? folder : NULL;
}

bool name_in_caches(char *path, size_t capacity, const char *name) {
    const char *caches = getenv("LOCALAPPDATA");
    return caches && *caches && (size_t)snprintf(path, capacity, "%s/%s", caches, name) < capacity;
}

// ---- Files ----

const char *base_name(const char *path) {
    const char *name = path[0] && path[1] == ':' ? path + 2 : path;
    for (const char *slash; (slash = strpbrk(name, "/\\"));) name = slash + 1;
    return name;
}

bool is_program(const char *path, const char *name) {
    const char *own = base_name(path);
    size_t length = strlen(name);
    return _strnicmp(own, name, length) == 0 && (!own[length] || _stricmp(own + length, ".exe") == 0);
}

// NUL, CON and pipes are known by name, since to open a pipe is to connect to it.
FileKind kind_of_file(const char *path) {
    char full[MOST_PATH_BYTES] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    if (strncmp(full, "\\\\.\\", strlen("\\\\.\\")) == 0) return FileStream;
    DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES) return FileAbsent;
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FileFolder : FileRegular;
}

// Not every reparse point is a link: a folder that is kept in the cloud is one too.
bool is_link(const char *path) {
    WIN32_FIND_DATAA entry;
    HANDLE search = FindFirstFileA(path, &entry);
    if (search == INVALID_HANDLE_VALUE) return false;
    FindClose(search);
    return entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT && IsReparseTagNameSurrogate(entry.dwReserved0);
}

// A file or a folder, only to ask about it.
static HANDLE open_to_ask(const char *path) {
    if (kind_of_file(path) == FileStream) return INVALID_HANDLE_VALUE;
    return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static bool describe(const char *path, BY_HANDLE_FILE_INFORMATION *facts) {
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) return false;
    bool is_known = GetFileInformationByHandle(file, facts);
    CloseHandle(file);
    return is_known;
}

char *real_path(const char *path) {
    char real[MOST_PATH_BYTES];
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    DWORD length = GetFinalPathNameByHandleA(file, real, sizeof real, 0);
    CloseHandle(file);
    return length && length < sizeof real ? _strdup(real) : NULL;
}

int64_t size_of_file(const char *path) {
    BY_HANDLE_FILE_INFORMATION facts;
    return describe(path, &facts) ? (int64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow : -1;
}

bool is_same_file(const char *path, const char *other) {
    BY_HANDLE_FILE_INFORMATION first, second;
    return describe(path, &first) && describe(other, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber && first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

void make_folders_for(const char *path) {
    char folder[MOST_PATH_BYTES];
    for (const char *slash = strpbrk(path, "/\\"); slash; slash = strpbrk(slash + 1, "/\\")) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        CreateDirectoryA(folder, NULL);
    }
}

FILE *create_file(const char *path) {
    int file = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    FILE *stream = file < 0 ? NULL : _fdopen(file, "wb");
    if (file >= 0 && !stream) _close(file);
    return stream;
}

// A file that is open cannot be replaced, and a virus scanner opens each new one for a moment.
bool move_file(const char *from, const char *to) {
    enum { MOST_TRIES = 20, PAUSE_MILLISECONDS = 50 };
    for (int tries = 1; !MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING); tries++) {
        DWORD reason = GetLastError();
        errno = reason == ERROR_ACCESS_DENIED || reason == ERROR_SHARING_VIOLATION ? EACCES : EINVAL;
        if (errno != EACCES || tries == MOST_TRIES) return false;
        Sleep(PAUSE_MILLISECONDS);
    }
    return true;
}

// ---- Interrupts ----

static void (*note_interrupt)(int number);

// It has a thread of its own, and the program would end if it returned from the closing of the console.
static BOOL WINAPI handle_control(DWORD event) {
    note_interrupt((int)event + 1);
    sleep_forever();
}

void catch_interrupts(void (*note)(int number)) {
    note_interrupt = note;
    SetConsoleCtrlHandler(handle_control, TRUE);
}

void die_of_interrupt(int number) {
    (void)number;
    restore_console();
    TerminateProcess(GetCurrentProcess(), STATUS_CONTROL_C_EXIT);
}

void sleep_forever(void) {
    for (;;) Sleep(INFINITE);
}
