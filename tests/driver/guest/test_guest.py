"""The driver as a guest in other people's processes. docs/reliability.md states the promises."""

import os
import platform
import re
import subprocess
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ["PENUMBRA_BUILD"])
EFFORT = int(os.environ.get("PENUMBRA_TEST_EFFORT", "1"))
HASHES = (Path(__file__).parent / "hashes.txt").read_text()
LIBRARIES = [BUILD / name for name in ("libEGL_penumbra.so.0", "libOSMesa.so.8", "libGLX_penumbra.so.0")]
IS_ARM = platform.machine() == "aarch64"
ALWAYS_COMPILE = {"PENUMBRA_JIT": "always"}


def run(*words, **variables):
    environment = {**os.environ, "LD_LIBRARY_PATH": str(BUILD), **variables}
    done = subprocess.run(list(map(str, words)), env=environment, capture_output=True, text=True, timeout=120 * EFFORT)
    assert done.returncode == 0, f"{words} with {variables} ended with {done.returncode}: {done.stderr}"
    return done.stdout


def story(name, rounds, **variables):
    return run(BUILD / "guest", name, rounds, **variables)


class SameBytes(unittest.TestCase):
    def test_any_threads_instruction_set_and_shortcuts(self):
        for isa in ("neon",) if IS_ARM else ("sse4", "avx2", "avx512"):
            for threads, shortcuts, jit in (("1", "on", "off"), ("2", "off", "always"), ("7", "on", "always")):
                variables = {"PENUMBRA_ISA": isa, "PENUMBRA_THREADS": threads, "PENUMBRA_SHORTCUTS": shortcuts}
                with self.subTest(**variables, jit=jit):
                    self.assertEqual(story("hashes", 3, **variables, PENUMBRA_JIT=jit), HASHES)

    def test_the_hosts_rounding_mode_and_denormal_flags(self):
        self.assertEqual(story("odd-arithmetic", 2), HASHES)

    def test_the_library_has_no_approximate_reciprocal(self):
        listing = run("llvm-objdump-19", "--disassemble", "--no-show-raw-insn", "--no-leading-addr", LIBRARIES[0])
        self.assertIn("fsqrt" if IS_ARM else "vsqrtps", listing)
        self.assertEqual(re.findall(r"\t(?:v?(?:rcp|rsqrt)(?:14|28)?[ps][sdh]|frecpe|frsqrte)\t", listing), [])


class Lifetimes(unittest.TestCase):
    def test_fork_while_another_thread_draws(self):
        story("fork", 25 * EFFORT, PENUMBRA_THREADS="3")

    def test_fork_while_another_thread_loads_shared_objects(self):
        story("fork-beside-a-loader", 200 * EFFORT, PENUMBRA_THREADS="3")

    def test_exit_from_any_thread_with_or_without_a_context(self):
        def leave(way):
            story("exit", way, **(ALWAYS_COMPILE if way % 7 == 0 else {}))

        with ThreadPoolExecutor(2) as pool:
            list(pool.map(leave, range(30 * EFFORT)))

    def test_loading_unloading_and_terminating(self):
        run(BUILD / "loading_guest", 25 * EFFORT)

    def test_contexts_leave_nothing_behind(self):
        story("cycle-contexts", 100 * EFFORT)

    def test_objects_leave_nothing_behind(self):
        story("cycle-objects", 400 * EFFORT)

    def test_machine_code_leaves_nothing_behind(self):
        story("cycle-objects", 40 * EFFORT, **ALWAYS_COMPILE)

    def test_a_program_that_never_waits(self):
        story("never-wait", 300 * EFFORT)

    def test_one_huge_draw(self):
        for threads in ("1", "2", "8"):
            story("draw-huge", EFFORT, PENUMBRA_THREADS=threads)

    def test_an_endless_loop_loses_its_context_alone(self):
        for jit in ("off", "always"):
            story("loop-for-ever", 2, PENUMBRA_LOOP_BUDGET="100000", PENUMBRA_JIT=jit)

    def test_threads_that_share_objects(self):
        story("threads", 8 * EFFORT)


class Memory(unittest.TestCase):
    def test_a_failed_allocation_is_reported_and_the_context_lives(self):
        for threads in ("1", "3"):
            story("fail-allocations", 40 * EFFORT, PENUMBRA_THREADS=threads, PENUMBRA_JIT="off")

    def test_the_deepest_shaders_on_a_small_stack(self):
        for variables in (
            {"PENUMBRA_THREADS": "1", **ALWAYS_COMPILE},
            {"PENUMBRA_THREADS": "3", "PENUMBRA_JIT": "off"},
        ):
            story("small-stack", 32, **variables)

    def test_under_a_limit_on_address_space(self):
        for variables in ({}, ALWAYS_COMPILE):
            run("prlimit", f"--as={600 << 20}", BUILD / "guest", "exhaust-memory", 4 * EFFORT, **variables)


class Neighbours(unittest.TestCase):
    def test_only_the_interfaces_are_exported(self):
        for library in LIBRARIES:
            names = run("llvm-nm-19", "--dynamic", "--defined-only", "--just-symbol-name", library).split()
            self.assertTrue(names)
            self.assertEqual(
                [name for name in names if not re.match("gl[A-Z]|egl|OSMesa|__egl_Main|__glx_Main", name)], []
            )

    def test_nothing_but_the_c_library_is_needed(self):
        for library in LIBRARIES:
            needed = set(re.findall(r"NEEDED.*\[(.+?)\.so", run("llvm-readelf-19", "--dynamic", library)))
            self.assertTrue(needed)
            self.assertLessEqual(needed, {"libc", "libm", "ld-linux-x86-64", "ld-linux-aarch64", "libEGL_penumbra"})

    def test_beside_another_compiler_or_libstdcxx(self):
        # Debian's Mesa brings LLVM 15. PENUMBRA_TEST_NEIGHBOURS adds libraries, such as an old libstdc++.
        for library in ("libLLVM-15.so.1", "libstdc++.so.6", *os.environ.get("PENUMBRA_TEST_NEIGHBOURS", "").split()):
            for order in ("before", "after"):
                run(BUILD / "loading_guest", 1, order, library, **ALWAYS_COMPILE)

    def test_threads_follow_the_variables_and_affinity(self):
        def threads(*prefix, **variables):
            done = subprocess.run(
                [*prefix, BUILD / "guest", "rest", "0"], env=os.environ | variables, input=b"", capture_output=True
            )
            return int(re.search(rb"(\d+) thread", done.stdout)[1])

        self.assertEqual(threads(LP_NUM_THREADS="5"), 5)
        self.assertEqual(threads(LP_NUM_THREADS="0"), 1)
        self.assertEqual(threads(LP_NUM_THREADS="5", PENUMBRA_THREADS="3"), 3)
        self.assertEqual(threads("taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))), 1)

    def test_idle_workers_sleep(self):
        environment = os.environ | {"PENUMBRA_THREADS": "4"}
        with subprocess.Popen(
            [BUILD / "guest", "rest", "0"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        ) as guest:
            guest.stdout.readline()
            tasks = list(Path(f"/proc/{guest.pid}/task").iterdir())
            self.assertEqual(len(tasks), 4)

            def activity():
                return [
                    re.findall(r"State:\s+(\w)|ctxt_switches:\s+(\d+)", (task / "status").read_text()) for task in tasks
                ]

            for _ in range(300):
                before = activity()
                time.sleep(0.1)
                if activity() == before and all(task[0][0] == "S" for task in before):
                    return
            self.fail("the workers never came to rest")
