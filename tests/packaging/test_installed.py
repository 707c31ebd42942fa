"""The tar package of the build under test, unpacked where it was never meant to go."""

import json
import re
import shutil
import tarfile

import pytest
from cmake_project import (
    LIBRARY_USER,
    Project,
    cache_of,
    commit,
    execute,
    output_of,
    path_with_gpu,
    require_build_tools,
    write_project,
)
from conftest import BUILD, ROOT, read_strictly


def pack(generator, folder):
    require_build_tools()
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", folder)
    (package,) = folder.glob("sumscan*")
    return package


def names(program):
    return {entry["name"] for entry in json.loads(output_of(program, "list", "--json"))}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with space ")
    output_of("tar", "-xf", pack("TGZ", tmp_path_factory.mktemp("tgz")), "-C", folder, "--strip-components=1")
    return folder


@pytest.fixture(scope="module")
def example(prefix, tmp_path_factory):
    project = Project(prefix / "share/sumscan/examples", tmp_path_factory.mktemp("example"))
    header_only = ["-DCMAKE_DISABLE_FIND_PACKAGE_CLI11=ON", "-DCMAKE_DISABLE_FIND_PACKAGE_nlohmann_json=ON"]
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}", *header_only)
    project.compile()
    return project


def test_the_readmes_file_gets_the_readmes_verdict(prefix, emulator):
    readme = (ROOT / "README.md").read_text()
    file = prefix / "share/sumscan/examples/one_file/sum.cu"
    shown = re.search(r"^fail +sum.cu +(.*?)…", readme, re.MULTILINE | re.DOTALL)[1]
    done = execute(prefix / "bin/sumscan", "judge", file)
    either_line = r"sum\.cu:\d+"  # of the two that race
    assert re.sub(either_line, "", " ".join(shown.split())) in re.sub(either_line, "", done.stdout)


def test_the_emulator_needs_no_boost_where_it_runs(emulator):
    if "libboost_context.a" not in (BUILD / "CMakeCache.txt").read_text(encoding="utf-8"):
        pytest.skip("needs a Boost that has static libraries")
    libraries = output_of("ldd", BUILD / "harness/emulator/libsumscan_emulator.so")
    assert ("libstdc++" in libraries, "boost" in libraries) == (True, False)


def test_the_example_is_under_60_lines():
    files = [path for path in (ROOT / "examples").iterdir() if path.is_file()]
    assert sum(len(path.read_text().splitlines()) for path in files) < 60


def test_the_example_lists_its_kernel_beside_all_the_others(example):
    assert names(example.build / "mine") == names(BUILD / "sumscan") | {"mine/scan"}


def test_the_example_runs_a_built_in_suite_and_is_plotted(example, report, tmp_path):
    out = tmp_path / "out.json"
    flags = ["--suite", "quick", "--impl", "cpu/sequential,mine/scan", "--op", "inclusive_scan", "--size", "1024,4096"]
    output_of(example.build / "mine", "run", *flags, "--timing", "call", "--samples", "5", "--out", out)
    document = read_strictly(out)
    assert {(row["impl"], row["status"]) for row in document["benchmarks"]} == {
        ("cpu/sequential", "ok"),
        ("mine/scan", "ok" if document["context"]["gpu"] else "skipped"),
    }
    assert report("plot", out, "--out", tmp_path / "figures").returncode == 0
    assert list((tmp_path / "figures").glob("*bandwidth*.png"))


def test_the_example_scans_correctly(gpu, example, tmp_path):
    flags = ["--impl", "mine/scan", "--type", "i32,i64,f32,f64", "--size", "0,1,255,256,257,2^16+1,2^24+1"]
    output_of(example.build / "mine", "verify", *flags, "--out", tmp_path / "out.json")
    assert {row["status"] for row in read_strictly(tmp_path / "out.json")["benchmarks"]} == {"ok"}


def test_the_example_passes_on_the_emulator(emulator, example):
    flags = ["--emulate", "--impl", "mine/scan", "--type", "i32", "--max-size", "5000"]
    assert "pass     mine/scan  emulated" in output_of(example.build / "mine", "judge", *flags)


def test_the_emulator_compiles_a_project_with_its_own_flags_and_libraries(emulator, prefix, tmp_path):
    body = """
        find_package(sumscan REQUIRED)
        add_library(kernel STATIC kernel.cu)
        target_compile_definitions(kernel PRIVATE FIRST=1)
        target_include_directories(kernel PUBLIC "own headers")
        add_executable(mine mine.cu)
        target_link_libraries(mine PRIVATE kernel sumscan::harness_library)"""
    kernel = """#include <kernel.h>
        __global__ void add(const float* in, size_t n, float* out) {
          *out = 0;
          for (size_t i = 0; i < n; ++i) *out += in[i + FIRST];
        }
        void launch(const float* in, size_t n, float* out) { add<<<1, 1>>>(in, n, out); }"""
    mine = """#include <kernel.h>
        #include <sumscan/implementation.hpp>
        #include <sumscan/program.hpp>
        using namespace sumscan::bench;
        struct Mine : Defaults {
          static constexpr const char* name = "renamed later";
          static constexpr Ops ops{Op::sum};
          using Types = TypeList<float>;
          template <Op op, class T>
          static cudaError_t run(const Call<T>& call) { return launch(call.a, call.n, call.out), cudaSuccess; }
        };
        int main(int argc, char** argv) {
          Implementation mine = describe<Mine>();
          mine.name = "mine/sum";
          register_implementation(mine);
          return run_program(this_executable(argv[0]), {argv + 1, argv + argc});
        }"""
    project = write_project(tmp_path, body, kernel=kernel, mine=mine)
    (tmp_path / "own headers").mkdir()
    (tmp_path / "own headers/kernel.h").write_text("void launch(const float* in, size_t n, float* out);")
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}")
    project.compile()
    done = execute(project.build / "mine", "verify", "--emulate", "--impl", "mine/sum", "--size", "10")
    assert f"at byte 40 of an input, which has 40: thread 0 of block 0, at {tmp_path}/kernel.cu:4" in done.stdout


def test_with_nothing_chosen_the_kernel_is_built_as_the_baselines_were(example):
    command = example.commands()[example.source / "scan.cu"]
    assert "-O3" in command.split()
    assert "compute_75" not in command or "75" in cache_of(BUILD)["CMAKE_CUDA_ARCHITECTURES"]


@pytest.mark.parametrize("language", ["CUDA", "CXX"])
def test_a_result_file_and_its_citation_name_the_user_s_commit_and_flags(prefix, report, tmp_path, language):
    body = """
        find_package(sumscan REQUIRED)
        file(GLOB sources mine.*)
        add_executable(mine ${sources})
        target_compile_definitions(mine PRIVATE TILE=8)
        target_link_libraries(mine PRIVATE sumscan::harness)"""
    project = write_project(tmp_path, body, language, mine="")
    head = commit(tmp_path, ".")
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CUDA_ARCHITECTURES=80")
    project.compile()
    out = tmp_path / "out.json"
    output_of(project.build / "mine", "verify", "--impl", "cpu/sequential", "--op", "sum", "--size", "1", "--out", out)

    recorded = read_strictly(out)["context"]["project"]
    assert (recorded["name"], recorded["commit"], recorded["dirty"]) == ("user", head, False)
    assert {"-O3", "-DTILE=8"} <= set(recorded["flags"].split())
    assert recorded["flags"].endswith("for GPU architectures 80") == (language == "CUDA")
    assert f"the project user, at commit {head:.12}, compiled with {recorded['flags']}." in report("cite", out).stdout


def test_a_build_that_would_mislead_is_warned_of(prefix, tmp_path):
    project = Project(ROOT / "examples", tmp_path / "build")
    options = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CUDA_ARCHITECTURES=75", "-DCMAKE_BUILD_TYPE=Debug"]
    output = project.configure(*options, PATH=path_with_gpu(tmp_path, "8.7"))
    assert "mine is built for GPU architectures '75', not for '87'" in output
    assert re.search(r"sumscan is built for GPU architectures '[^']+', not for '87'", output)
    assert "This is a debug build" in output
    assert "compute_75" in project.commands()[ROOT / "examples/scan.cu"]


def test_the_installed_program_runs_without_a_library_path(prefix):
    assert "cublas/default" in output_of(prefix / "bin/sumscan", "list", LD_LIBRARY_PATH="")
    cublas_folder = cache_of(BUILD)["CUDA_cublas_LIBRARY"].rsplit("/", 1)[0]
    assert re.search(rf"R(UN)?PATH.*{re.escape(cublas_folder)}", output_of("readelf", "-d", prefix / "bin/sumscan"))


def test_no_path_of_the_build_machine_is_in_the_cmake_files(prefix):
    files = list(prefix.rglob("*.cmake"))
    assert files
    for file in files:
        assert not re.search(r'[";:\s]/\w+/', file.read_text()), file


def test_the_analysis_is_in_the_package(prefix):
    with tarfile.open(prefix / "share/sumscan/sumscan-report.tar.gz") as archive:
        packed = set(archive.getnames())
    sources = [path for path in (ROOT / "analysis/sumscan_report").rglob("*.*") if "__pycache__" not in path.parts]
    assert packed >= {"analysis/pyproject.toml", *(str(path.relative_to(ROOT)) for path in sources)}


def test_the_licence_is_in_the_package(prefix):
    assert (prefix / "share/doc/sumscan/LICENSE").read_text() == (ROOT / "LICENSE").read_text()


def test_an_unknown_component_is_refused(prefix, tmp_path):
    project = write_project(tmp_path, "find_package(sumscan REQUIRED COMPONENTS kernel)")
    done = project.try_to_configure(f"-DCMAKE_PREFIX_PATH={prefix}")
    assert done.returncode != 0
    assert "the components of this sumscan are: kernels, harness" in done.stdout


@pytest.mark.parametrize(
    "inclusion",
    [
        "find_package(sumscan REQUIRED COMPONENTS kernels)",
        f'set(SUMSCAN_BUILD_HARNESS OFF)\nadd_subdirectory("{ROOT}" sumscan)',
    ],
    ids=["installed", "subproject"],
)
def test_the_kernel_library_needs_nothing_but_cuda(prefix, tmp_path, inclusion):
    project = write_project(
        tmp_path,
        f"{inclusion}\nadd_executable(user user.cu)\ntarget_link_libraries(user PRIVATE sumscan::kernels)",
        user=LIBRARY_USER,
    )
    others = ["benchmark", "fmt", "CLI11", "nlohmann_json", "OpenMP", "GTest"]
    without = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in others]
    project.configure(f"-DCMAKE_PREFIX_PATH={prefix}", *without, PATH=path_with_gpu(tmp_path, "8.0"))
    assert "compute_80" in project.commands()[tmp_path / "user.cu"]
    project.compile()
    assert execute(project.build / "user").returncode == 0
    assert not re.search("benchmark|fmt|omp|cublas", output_of("readelf", "-d", project.build / "user"))


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's dpkg-dev")
def test_the_debian_package_names_its_dependencies(tmp_path):
    package = pack("DEB", tmp_path)
    depends = {entry.split()[0] for entry in output_of("dpkg-deb", "--field", package, "Depends").split(",")}
    assert depends >= {"libc6", "libbenchmark-dev", "libfmt-dev"}
    assert "libcublas" in output_of("dpkg-deb", "--field", package, "Recommends")
    assert "./usr/bin/sumscan" in output_of("dpkg-deb", "--contents", package)
