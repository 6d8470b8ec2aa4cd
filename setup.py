"""Build the extensions: the sums once for each instruction set, the rest for any CPU."""

import multiprocessing
import os
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, PlatformError

KERNELS = Path("src/protlag/kernels")
# Contraction is off so that a multiply and an add fuse only where the source asks for it.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-strict-aliasing"]
FLAGS += ["-fno-math-errno", "-fno-trapping-math"]  # these change no value, and allow vectors
EXTRA_FLAGS = os.environ.get("PROTLAG_FLAGS", "").split()  # come last, so they can override
OPENMP = ["-fopenmp"]
AVX2 = ["-mavx2", "-mfma", "-mpopcnt"]
AVX512 = [*AVX2, *(f"-mavx512{part}" for part in ("f", "bw", "dq", "vl", "vbmi", "vnni"))]
# By how a module's name ends: its flags, and the macro that shows that they took effect
BACKENDS = {"avx2": (AVX2, "__AVX2__"), "avx512": (AVX512, "__AVX512VNNI__")}
BACKENDS["neon"] = (["-march=armv8.2-a+dotprod"], "__ARM_FEATURE_DOTPROD")
NO_COMPILER = (
    "building protlag needs GCC or Clang, with Python's headers; MSVC cannot build it. "
    "Install one of those, or a wheel of protlag, which needs no compiler"
)
DIRECTIVES = {
    "binding": False,  # plain built-in functions, which the stable ABI calls faster
    "boundscheck": False,
    "cdivision": True,
    "freethreading_compatible": True,
    "initializedcheck": False,
    "language_level": 3,
    "wraparound": False,
}


class BuildWhatWorks(build_ext):
    """Build the backends that the compiler can, and with OpenMP if it has that.

    PROTLAG_OPENMP=1 insists on OpenMP, and 0 leaves it out.
    """

    def build_extensions(self) -> None:
        if not self.builds('#include <Python.h>\n#include "vectors.h"', []):
            raise PlatformError(NO_COMPILER)
        wanted = os.environ.get("PROTLAG_OPENMP")
        has_openmp = wanted == "1" or (
            wanted != "0"
            and self.builds("#include <omp.h>\nint f() { return omp_in_parallel(); }", OPENMP)
        )
        self.extensions[:] = filter(self.add_backend_flags, self.extensions)
        for extension in self.extensions if has_openmp else ():
            extension.extra_compile_args += OPENMP
            extension.extra_link_args += OPENMP
        self.translate()
        self.parallel = self.parallel or True
        super().build_extensions()

    def translate(self) -> None:
        """Cython to C. Processes that are not forked would each run this script again."""
        processes = os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0
        translated = cythonize(
            self.extensions, nthreads=processes, build_dir="build", compiler_directives=DIRECTIVES
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            extension.sources = in_c.sources

    def add_backend_flags(self, extension: Extension) -> bool:
        """False if the compiler cannot build this backend."""
        if (name := extension.name.rpartition("_")[2]) not in BACKENDS:
            return True
        flags, macro = BACKENDS[name]
        if name == "neon" and self.builds(f"int wanted = {macro};", []):
            return True  # as for a Mac, where Zig would refuse the flag
        extension.extra_compile_args += flags
        if self.builds(f'#include "vectors.h"\nint wanted = {macro};', flags):
            return True
        self.warn(f"leaving out {extension.name}: it is for another CPU or a newer compiler")
        return False

    def builds(self, code: str, flags: list[str]) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            (probe := Path(folder, "probe.c")).write_text(code + "\n")
            try:
                objects = self.compiler.compile(
                    [str(probe)], folder, include_dirs=[str(KERNELS)], extra_postargs=flags
                )
                self.compiler.link_shared_object(objects, "probe.so", folder, extra_postargs=flags)
            except CCompilerError:
                return False
        return True


extensions = [
    Extension(
        f"protlag.kernels.{source.stem}",
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix()],
        depends=[header.as_posix() for header in KERNELS.glob("*.h")],
        extra_compile_args=FLAGS + EXTRA_FLAGS,
        extra_link_args=list(EXTRA_FLAGS),
    )
    for source in sorted(KERNELS.glob("*.pyx"))
]

setup(
    ext_modules=extensions,
    cmdclass={"build_ext": BuildWhatWorks},
)
