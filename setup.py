"""Build the extensions: the sums once for each instruction set, the rest for any CPU."""

import os
import sysconfig
import tempfile
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError

KERNELS = Path("src/protlag/kernels")
# Contraction is off so that a multiply and an add fuse only where the source asks for it.
FLAGS = ["-O3", "-g0", "-ffp-contract=off", "-fno-strict-aliasing"]
FLAGS += ["-fno-math-errno", "-fno-trapping-math"]  # these change no value, and allow vectors
EXTRA_FLAGS = os.environ.get("PROTLAG_FLAGS", "").split()  # come last, so they can override
AVX2 = ["-mavx2", "-mfma", "-mpopcnt"]
AVX512 = [*AVX2, *(f"-mavx512{part}" for part in ("f", "bw", "dq", "vl", "vbmi", "vnni"))]
X86_FLAGS = {"_avx2": AVX2, "_avx512": AVX512, "_shares_avx2": AVX2, "_shares_avx512": AVX512}
DIRECTIVES = {
    "boundscheck": False,
    "cdivision": True,
    "freethreading_compatible": True,
    "initializedcheck": False,
    "language_level": 3,
    "wraparound": False,
}


class BuildWithOpenMP(build_ext):
    """Add OpenMP if it works. PROTLAG_OPENMP=1 insists on it, and 0 leaves it out."""

    def build_extensions(self) -> None:
        wanted = os.environ.get("PROTLAG_OPENMP")
        if wanted == "1" or (wanted != "0" and self.openmp_works()):
            for extension in self.extensions:
                extension.extra_compile_args.append("-fopenmp")
                extension.extra_link_args.append("-fopenmp")
        self.parallel = self.parallel or True
        super().build_extensions()

    def openmp_works(self) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            probe = Path(folder, "probe.c")
            probe.write_text("#include <omp.h>\nint main(void) { return omp_get_max_threads(); }\n")
            try:
                objects = self.compiler.compile([str(probe)], folder, extra_postargs=["-fopenmp"])
                self.compiler.link_executable(objects, "probe", folder, extra_postargs=["-fopenmp"])
            except CCompilerError:
                return False
        return True


extensions = [
    Extension(
        f"protlag.kernels.{source.stem}",
        [source.as_posix()],
        include_dirs=[KERNELS.as_posix()],
        depends=[header.as_posix() for header in KERNELS.glob("*.h")],
        extra_compile_args=FLAGS + X86_FLAGS.get(source.stem, []) + EXTRA_FLAGS,
        extra_link_args=list(EXTRA_FLAGS),
    )
    for source in sorted(KERNELS.glob("*.pyx"))
    if source.stem not in X86_FLAGS or sysconfig.get_platform().endswith("x86_64")
]

setup(
    ext_modules=cythonize(extensions, build_dir="build", compiler_directives=DIRECTIVES),
    cmdclass={"build_ext": BuildWithOpenMP},
)
