#!/usr/bin/env python3
"""Compiles and links shader-db captures with Mesa, and draws nothing.

It reads paths from standard input. For each it prints a line of JSON that says
whether the program linked, and the CPU time that Mesa took for it. On standard
error a line `FILE PATH` comes before whatever Mesa prints for that file.

The environment chooses the driver, so this is a process of its own.
"""

import ctypes
import json
import re
import sys
import time
from collections.abc import Callable
from ctypes import c_char_p, c_int, c_void_p
from pathlib import Path
from typing import Any

EGL_PLATFORM_SURFACELESS_MESA = 0x31DD
EGL_OPENGL_API = 0x30A2
GL_VERSION = 0x1F02
GL_PROGRAM_SEPARABLE = 0x8258
GL_LINK_STATUS = 0x8B82

SHADER_TYPES = {
    b"vertex": 0x8B31,
    b"tessellation control": 0x8E88,
    b"tessellation evaluation": 0x8E87,
    b"geometry": 0x8DD9,
    b"fragment": 0x8B30,
    b"compute": 0x91B9,
}
SECTION = re.compile(rb"^\[([a-z ]+)\][ \t\r]*\n", re.MULTILINE)


class Gl:
    """A compatibility context with no surface. It takes GLSL ES shaders too."""

    def __init__(self) -> None:
        self.egl = egl = ctypes.CDLL("libEGL.so.1")
        egl.eglGetProcAddress.restype = c_void_p
        egl.eglGetPlatformDisplay.restype = c_void_p
        egl.eglCreateContext.restype = c_void_p
        platform = EGL_PLATFORM_SURFACELESS_MESA
        display = c_void_p(egl.eglGetPlatformDisplay(platform, None, None))
        egl.eglInitialize(display, None, None)
        egl.eglBindAPI(EGL_OPENGL_API)
        context = c_void_p(egl.eglCreateContext(display, None, None, None))
        if not context or not egl.eglMakeCurrent(display, None, None, context):
            sys.exit(f"EGL gives no context: error {egl.eglGetError():#x}")

        self.get_string = self.function("glGetString", c_char_p, c_int)
        self.create_program = self.function("glCreateProgram", c_int)
        self.create_shader = self.function("glCreateShader", c_int, c_int)
        self.shader_source = self.function(
            "glShaderSource", None, c_int, c_int, c_void_p, c_void_p
        )
        self.compile_shader = self.function("glCompileShader", None, c_int)
        self.attach_shader = self.function("glAttachShader", None, c_int, c_int)
        self.delete_shader = self.function("glDeleteShader", None, c_int)
        self.set_program = self.function(
            "glProgramParameteri", None, c_int, c_int, c_int
        )
        self.link_program = self.function("glLinkProgram", None, c_int)
        self.get_program = self.function("glGetProgramiv", None, c_int, c_int, c_void_p)
        self.delete_program = self.function("glDeleteProgram", None, c_int)

    def function(self, name: str, result: Any, *operands: Any) -> Callable[..., Any]:
        address = self.egl.eglGetProcAddress(name.encode())
        return ctypes.CFUNCTYPE(result, *operands)(address)

    def build(self, shaders: list[tuple[int, bytes]]) -> bool:
        """Makes a program and deletes it again. Returns whether it linked."""
        program = self.create_program()
        if len(shaders) == 1:
            self.set_program(program, GL_PROGRAM_SEPARABLE, 1)
        for shader_type, text in shaders:
            shader = self.create_shader(shader_type)
            self.shader_source(shader, 1, ctypes.byref(c_char_p(text)), None)
            self.compile_shader(shader)
            self.attach_shader(program, shader)
            self.delete_shader(shader)
        self.link_program(program)
        linked = c_int()
        self.get_program(program, GL_LINK_STATUS, ctypes.byref(linked))
        self.delete_program(program)
        return bool(linked.value)


def read_shaders(path: Path) -> list[tuple[int, bytes]]:
    """Returns the type and text of each shader of a capture."""
    _, *pieces = SECTION.split(path.read_bytes())
    sections = list(zip(pieces[::2], pieces[1::2], strict=True))
    is_es = b"GLSL ES" in dict(sections).get(b"require", b"")
    shaders = []
    for name, text in sections:
        if shader_type := SHADER_TYPES.get(name.removesuffix(b" shader")):
            # In a desktop context, a shader without a version would be GLSL 1.10.
            version = b"#version 100\n" if is_es and b"#version" not in text else b""
            shaders.append((shader_type, version + text))
    return shaders


def main() -> None:
    gl = Gl()
    version = gl.get_string(GL_VERSION).decode()
    for path in sys.stdin.read().splitlines():
        shaders = read_shaders(Path(path))
        print(f"FILE {path}", file=sys.stderr, flush=True)
        start = time.process_time()
        linked = gl.build(shaders)
        seconds = time.process_time() - start
        record = {"path": path, "linked": linked, "seconds": seconds, "gl": version}
        print(json.dumps(record), flush=True)


if __name__ == "__main__":
    main()
