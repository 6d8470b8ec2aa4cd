/* Look at a file, or open it to read. Paths are in Python's encoding for the file system. */
#include <fcntl.h>
#include <stdint.h>

typedef struct {
    int64_t size, modified, device, inode;
} Status;

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

#define LONGEST_PATH 32768
#define TICKS_BEFORE_1970 116444736000000000LL /* of 100 ns, since 1601 */
#define JOIN(high, low) ((int64_t)((uint64_t)(high) << 32 | (low)))
#define widen(path, wide) MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, LONGEST_PATH)

static inline void find_status(const char *path, Status *status) {
    wchar_t wide[LONGEST_PATH];
    BY_HANDLE_FILE_INFORMATION found;
    if (!widen(path, wide)) return;
    HANDLE file = CreateFileW(wide, 0, 0, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return;
    if (GetFileInformationByHandle(file, &found)) {
        FILETIME time = found.ftLastWriteTime;
        *status = (Status){JOIN(found.nFileSizeHigh, found.nFileSizeLow),
                           (JOIN(time.dwHighDateTime, time.dwLowDateTime) - TICKS_BEFORE_1970) * 100,
                           found.dwVolumeSerialNumber,
                           JOIN(found.nFileIndexHigh, found.nFileIndexLow)};
    }
    CloseHandle(file);
}

static inline int open_to_read(const char *path) {
    wchar_t wide[LONGEST_PATH];
    return widen(path, wide) ? _wopen(wide, O_RDONLY | O_BINARY | O_NOINHERIT) : -1;
}
#else
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

static inline void find_status(const char *path, Status *status) {
    struct stat found;
    if (stat(path, &found) == 0)
        *status = (Status){found.st_size,
                           found.st_mtim.tv_sec * 1000000000LL + found.st_mtim.tv_nsec,
                           found.st_dev, found.st_ino};
}

static inline int open_to_read(const char *path) { return open(path, O_RDONLY | O_CLOEXEC); }
#endif
