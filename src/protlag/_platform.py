"""What differs between operating systems. `kernels/files.h` has the same job for C."""

import errno
import os
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from os import PathLike

SIGPIPE = 13  # Windows has no such signal, and takes the number for the exit status
STANDARD_INPUT_HAS_FOLDER = sys.platform == "win32"  # in the `sys.path` of `python -`


def slashed(path: str) -> str:
    """The path with a slash for each separator, and so of the same length."""
    return path.replace(os.sep, "/")


if sys.platform == "win32":
    import ctypes
    import msvcrt

    STOPPING_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)
    KEPT_IN_FILE_NAMES = ""
    _DEVICE = re.compile(r"(CON|PRN|AUX|NUL|COM\d|LPT\d)(\.|\Z)", re.IGNORECASE)
    _ACCESS_DENIED, _SHARING_VIOLATION = 5, 32
    _GENERIC_WRITE, _OPEN_ALWAYS, _DELETE_ON_CLOSE = 0x40000000, 4, 0x04000000
    _CONTROL_C_EXIT = 0xC000013A - (1 << 32)
    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateFileW.restype = ctypes.c_ssize_t

    def is_device_name(stem: str) -> bool:
        return bool(_DEVICE.match(stem))

    def is_absent(error: OSError) -> bool:
        """A name that holds a wildcard is invalid here, not just missing."""
        return error.errno in (errno.ENOENT, errno.EINVAL)

    def is_closed_pipe(error: OSError) -> bool:
        is_from_write = error.errno == errno.EINVAL and not (error.filename or error.winerror)
        return is_from_write or isinstance(error, BrokenPipeError)

    def physical_memory() -> int:
        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX, which starts with its own size
        _kernel.GlobalMemoryStatusEx(status)
        return status[1]

    def die_of(number: int) -> None:
        by_keyboard = number in (signal.SIGINT, signal.SIGBREAK)
        os._exit(_CONTROL_C_EXIT if by_keyboard else 128 + number)

    def patiently(change: Callable[[], object]) -> None:
        """A virus scanner or another run may have the file open for a moment."""
        for _ in range(100):
            with suppress(PermissionError):
                change()
                return
            time.sleep(0.01)
        change()

    def check_replaceable(path: PathLike[str]) -> None:
        """A file that another program has open can be neither replaced nor renamed."""
        with suppress(FileNotFoundError):
            patiently(lambda: os.rename(path, path))

    def lock_file(descriptor: int) -> None:
        """A lock keeps readers out too, so it is on a byte far past the end."""
        os.lseek(descriptor, (1 << 31) - 2, os.SEEK_SET)
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            raise BlockingIOError from None
        finally:
            os.lseek(descriptor, 0, os.SEEK_SET)

    @contextmanager
    def locked_folder(folder: PathLike[str]) -> Iterator[None]:
        """The lock is a file that is shared with no one, and that goes when it is closed."""
        path = os.path.join(folder, ".protlag-lock")
        for attempt in count():
            handle = _kernel.CreateFileW(
                path, _GENERIC_WRITE, 0, None, _OPEN_ALWAYS, _DELETE_ON_CLOSE, None
            )
            error = ctypes.get_last_error() if handle == -1 else 0
            # Access is also denied for the moment in which the last holder's file is deleted.
            if error != _SHARING_VIOLATION and (error != _ACCESS_DENIED or attempt > 100):
                break
            time.sleep(0.01)
        try:
            yield
        finally:
            if not error:
                _kernel.CloseHandle(ctypes.c_ssize_t(handle))

else:
    import fcntl

    STOPPING_SIGNALS = (signal.SIGTERM, signal.SIGHUP)
    KEPT_IN_FILE_NAMES = "|"

    def is_device_name(stem: str) -> bool:
        """Whether a file of this name would be a device, in whatever folder."""
        return False

    def is_absent(error: OSError) -> bool:
        return error.errno == errno.ENOENT

    def is_closed_pipe(error: OSError) -> bool:
        return isinstance(error, BrokenPipeError)

    def physical_memory() -> int:
        return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")

    def die_of(number: int) -> None:
        """End as the signal itself would have, which tells a shell's loop to stop too."""
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)

    def patiently(change: Callable[[], object]) -> None:
        """Rename or remove a file."""
        change()

    def check_replaceable(path: PathLike[str]) -> None:
        """Any file is, even while it is open."""

    def lock_file(descriptor: int) -> None:
        """Hold a file until it is closed, or raise BlockingIOError if another process does."""
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    @contextmanager
    def locked_folder(folder: PathLike[str]) -> Iterator[None]:
        """Wait for any other process that holds the folder. Some file systems have no locks."""
        descriptor = None
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        try:
            yield
        finally:
            if descriptor is not None:
                os.close(descriptor)
