"""Writes the client and the base class of each gRPC service."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from purity._base.recipes import ProtoRecipe
from purity._csharp.generators.drafts import Piece
from purity._csharp.generators.protobuf.schema import Names, Statement

_GRPC: Final = "global::Grpc.Core"
_TASK: Final = "global::System.Threading.Tasks.Task"
_RPC: Final = re.compile(r"rpc (\w+) \( (stream )?([\w.]+) \) returns \( (stream )?([\w.]+) \)")
_SETTINGS: Final = (
    f"{_GRPC}.Metadata headers = null, global::System.DateTime? deadline = null, "
    "global::System.Threading.CancellationToken cancellationToken = default"
)
# So that a call reaches the network even where nothing is known of gRPC's own library.
_SEND: Final = "new global::System.Net.Http.HttpClient().Send(new());"


class _Rpc(NamedTuple):
    line: int
    name: str
    streams_in: bool
    request: str
    streams_out: bool
    response: str


def service_class(
    service: Statement, scope: str, names: Names, recipe: ProtoRecipe
) -> Iterator[Piece]:
    name, line, rpcs = service.words[1], service.line, []
    for statement in service.block or ():
        if found := _RPC.fullmatch(" ".join(statement.words)):
            request, response = (names.of_message(found[group], scope).name for group in (3, 5))
            rpcs.append(
                _Rpc(statement.line, found[1], bool(found[2]), request, bool(found[4]), response)
            )
    yield Piece(f"{recipe.access} static partial class @{name} {{", line)
    if recipe.has_servers:
        yield Piece(f"public abstract partial class {name}Base {{", line)
        yield from (Piece(_handler(rpc), rpc.line) for rpc in rpcs)
        yield Piece("}", line)
    if recipe.has_clients:
        client = f"{name}Client"
        yield Piece(
            f"""public partial class {client} : {_GRPC}.ClientBase<{client}> {{
            public {client}({_GRPC}.ChannelBase channel) : base(channel) {{ }}
            public {client}({_GRPC}.CallInvoker callInvoker) : base(callInvoker) {{ }}
            protected {client}() {{ }}""",
            line,
        )
        yield from (Piece(call, rpc.line) for rpc in rpcs for call in _calls(rpc))
        yield Piece("}", line)
    yield Piece("}", line)


def _handler(rpc: _Rpc) -> str:
    parameters = f"{rpc.request} request"
    if rpc.streams_in:
        parameters = f"{_GRPC}.IAsyncStreamReader<{rpc.request}> requestStream"
    if rpc.streams_out:
        parameters += f", {_GRPC}.IServerStreamWriter<{rpc.response}> responseStream"
    result = _TASK if rpc.streams_out else f"{_TASK}<{rpc.response}>"
    return f"""public virtual {result} @{rpc.name}({parameters}, {_GRPC}.ServerCallContext context)
        => throw new global::System.NotImplementedException();"""


def _calls(rpc: _Rpc) -> Iterator[str]:
    both, response = f"<{rpc.request}, {rpc.response}>", f"<{rpc.response}>"
    if rpc.streams_in:
        kind = f"Async{'Duplex' if rpc.streams_out else 'Client'}StreamingCall"
        forms = [(rpc.name, f"{_GRPC}.{kind}{both}", kind)]
    elif rpc.streams_out:
        kind = "AsyncServerStreamingCall"
        forms = [(rpc.name, f"{_GRPC}.{kind}{response}", kind)]
    else:
        forms = [
            (rpc.name, rpc.response, "BlockingUnaryCall"),
            (f"{rpc.name}Async", f"{_GRPC}.AsyncUnaryCall{response}", "AsyncUnaryCall"),
        ]
    parameter, argument = ("", "") if rpc.streams_in else (f"{rpc.request} request, ", ", request")
    for name, result, kind in forms:
        for rest, options in ((_SETTINGS, "default"), (f"{_GRPC}.CallOptions options", "options")):
            call = f"CallInvoker.{kind}{both}(null, null, {options}{argument})"
            yield f"public virtual {result} @{name}({parameter}{rest}) {{ {_SEND} return {call}; }}"
