"""Writes the C++ wrapper of one command."""

import re

from calls import Argument, Call, Functions, call_for
from feature_table import CONTEXTS
from registry import Command

# GL 3.3 compatibility, section 2.6.3. These neither fail between glBegin and glEnd nor flush pending vertices.
PER_VERTEX = re.compile(
    r"vertex|texcoord|multitexcoord|color|secondarycolor|normal|fogcoord|index|vertexattrib[il]?|material[fi]?"
    r"|edgeflagv?|arrayelement|evalcoord[12][fd]v?|evalpoint[12]|calllists?|begin|end"
)

# GL 3.3 compatibility, section 5.5.1, and the extensions' additions to it: these run at once.
NOT_LISTED = re.compile(
    r"gl(Gen|Get|Is|Are|Delete|Create|Debug|Invalidate|Attach|Detach|Renderbuffer|Framebuffer|TexStorage|Buffer|Readn?Pixels"
    r"|Object|PixelStore|TexBuffer|Map(?![12G])|Unmap|Flush|Finish|Compile|Link|Validate|Shader(?:Source|Binary))\w*"
    r"|gl\w*(Pointer|ClientState|ClientAttrib|VertexAttribArray|DebugGroup|Sync|FramebufferStatus)(EXT)?"
    r"|gl(NewList|EndList|FeedbackBuffer|SelectBuffer|RenderMode|ClientActiveTexture|InterleavedArrays"
    r"|PrimitiveRestartIndex|CopyBufferSubData|ClearBuffer(Sub)?Data|TransformFeedbackVaryings|ReleaseShaderCompiler"
    r"|TexImage[23]DMultisample|EGLImage\w*|\w*Named\w*|\w*Indirect\w*|CopyImageSubData|ClearTex\w*|TextureView"
    r"|(Copy|Compressed)?Texture(SubImage|Storage|Buffer|Parameter)\w*|\w*VertexArray\w*|TransformFeedbackBuffer\w*"
    r"|VertexAttrib([IL]?Format|Binding)|VertexBindingDivisor|Bind(VertexBuffers?|Textures|Samplers|ImageTextures)"
    r"|Program(Binary|Parameteri)|SpecializeShader|ShaderStorageBlockBinding|MaxShaderCompilerThreads\w*"
    r"|Bind(Buffer\w*|VertexArray|ProgramPipeline|(Frame|Render)buffer(EXT)?|AttribLocation|FragDataLocation\w*))"
)

# What these read is more than their arguments, so only a function named record_* can compile them.
NEEDS_RECORDER = re.compile(
    r"gl(Multi)?Draw(Arrays|Elements|RangeElements)\w*|glArrayElement|glCompressed\w*|glPixelMap\w*"
)

# GL 4.6 core, section 2.3.2: a program must be able to learn of the loss, and must not poll for ever.
SURVIVES_LOSS = re.compile(
    r"gl(GetError|Get(GraphicsResetStatus|Synciv|QueryObject|DebugMessageLog)\w*|ClientWaitSync)"
)

CONTEXT_GATES = {"core": "kCoreContext", "compat": "kCompatContext", "es": "kEsContext"}


def symbol(name: str) -> str:
    return f"penumbra_{name}"


def refusal(name: str) -> str:
    """A stand-in that raises an error. It returns zero in the register that any GL function's result takes."""
    return f'extern "C" GLintptr {symbol(name)}() {{ return refuse_unimplemented("{name}"); }}\n'


def _stored(argument: Argument) -> str | None:
    """The expression that keeps an argument in a display list, or None if the registry does not say how."""
    if "*" not in argument.type:
        return argument.value
    length = argument.length or ""
    if length == "COMPSIZE(buffer)":
        return f"keep({argument.value}, parameter_count(buffer))"
    if length == "COMPSIZE(count)":  # The arrays of viewports.
        return f"keep({argument.value}, count, {2 if 'double' in argument.type else 4})"
    if re.fullmatch(r"\w+(\*\d+)?", length):
        return f"keep({argument.value}, {', '.join(length.split('*'))})"
    return None


def _recording(command: Command, call: Call, functions: Functions, per_vertex: bool) -> str:
    if recorder := functions.get(f"record{call.key}"):
        return f"api::{recorder.name}({', '.join(['ctx', *(argument.value for argument in call.arguments)])});"
    stored = [_stored(argument) for argument in call.arguments]
    if None in stored or NEEDS_RECORDER.fullmatch(command.name):
        return "refuse_recording(ctx);"
    head = [
        "ctx",
        "Gating::kPerVertex" if per_vertex else "Gating::kOutsidePrimitives",
        f"&api::{functions[call.key].name}",
    ]
    return f"record_call({', '.join([*head, *filter(None, stored)])});"


def declarations(command: Command, functions: Functions) -> list[str]:
    call = call_for(command, functions)
    parameters = ", ".join(["Context&", *(argument.type for argument in call.arguments)])
    results = {call.key: command.result, f"record{call.key}": "void"}
    return [f"{result} {functions[key].name}({parameters});\n" for key, result in results.items() if key in functions]


def wrapper(command: Command, functions: Functions) -> str:
    call = call_for(command, functions)
    if call.key not in functions:
        return refusal(command.name)
    per_vertex = PER_VERTEX.fullmatch(call.key) is not None
    listed = "compat" in command.contexts and not NOT_LISTED.fullmatch(command.name)
    refused = " | ".join(CONTEXT_GATES[context] for context in CONTEXTS if context not in command.contexts) or "0"
    gates = refused if per_vertex else f"{refused} | kPrimitiveGates"
    gates += "" if SURVIVES_LOSS.fullmatch(command.name) else " | kContextLost"
    leave = "return;" if command.result == "void" else "return {};"
    parameters = ", ".join(f"{parameter.type} {parameter.name}" for parameter in command.parameters)
    arguments = ", ".join(["ctx", *(argument.value for argument in call.arguments)])

    slow_path = [f"if (!admit(ctx, {gates})) {leave}"]
    if listed:
        recording = _recording(command, call, functions, per_vertex)
        slow_path.insert(
            0, f"if (ctx.gates() & kCompilingList) {{ {recording} if (ctx.gates() & kCompileOnly) return; }}"
        )
    return f"""extern "C" {command.result} {symbol(command.name)}({parameters}) {{
  Context* const current = current_context;
  if (!current) {leave}
  Context& ctx = *current;
  ctx.set_entry_point("{command.name}");
  try {{
    {call.prelude}
    if (ctx.gates() & ({gates}{" | kCompilingList" if listed else ""})) [[unlikely]] {{
      {" ".join(slow_path)}
    }}
    return api::{functions[call.key].name}({arguments});
  }} catch (...) {{
    report_exception(ctx);
    {leave}
  }}
}}
"""
