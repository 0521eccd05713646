"""`penumbra run` and `penumbra info`."""

import os

from command_case import CommandCase

MESA = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/usr/share/glvnd/egl_vendor.d/50_mesa.json"}


class Run(CommandCase):
    def test_egl_programs_get_penumbra_and_the_version_asked_for(self):
        done = self.penumbra(
            "run",
            "--gl-version",
            "4.1",
            "--",
            "wflinfo",
            "-p",
            "surfaceless_egl",
            "-a",
            "gl",
            "-V",
            "4.1",
            "--profile=core",
            **MESA,
        )
        self.assertRegex(done.stdout, rb"version string: 4.1 \(Core Profile\) Penumbra")

    def test_glx_programs_do(self):
        done = self.penumbra("run", "wflinfo", "-p", "glx", "-a", "gl", prefix=["xvfb-run", "--auto-servernum"])
        self.assertIn(b"renderer string: Penumbra", done.stdout)

    def test_osmesa_programs_do(self):
        script = "import ctypes; ctypes.CDLL('libOSMesa.so'); print(open('/proc/self/maps').read())"
        self.assertIn(b"libEGL_penumbra", self.penumbra("run", "--", "/usr/bin/python3", "-c", script).stdout)

    def test_arguments_and_status_pass_untouched(self):
        words = ["--help", "--", "a b", "$HOME", "[1,2]", "", "render"]
        done = self.attempt("run", "--", "sh", "-c", 'printf "%s|" "$@"; exit 7', "sh", *words)
        self.assertEqual((done.returncode, done.stdout.decode()), (7, "|".join(words) + "|"))
        absent = self.attempt("run", "--", "no-such-program")
        self.assertEqual(
            (absent.returncode, absent.stderr),
            (127, b"penumbra: cannot run no-such-program: No such file or directory\n"),
        )

    def test_info(self):
        oldest = "neon" if os.uname().machine == "aarch64" else "sse4"
        done = self.penumbra("info", PENUMBRA_THREADS="3", PENUMBRA_ISA=oldest)
        self.assertRegex(
            done.stdout,
            rb"\APenumbra \d+\.\d+\.\d+\nInstruction set: %b\nThreads: 3\nGL_RENDERER: Penumbra \(%b, 3 threads\)"
            % (oldest.encode(), oldest.encode()),
        )
