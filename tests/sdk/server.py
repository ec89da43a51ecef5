"""A server of the official Python SDK, version 1 or 2. Takes `streamable`, `sse` or `sign-in`, and prints its URL."""

import socket
import sys

import uvicorn
from mcp.server.auth.settings import AuthSettings
from mcp.types import ToolAnnotations

try:
    from mcp.server.mcpserver import MCPServer as Server
except ImportError:
    from mcp.server.fastmcp import FastMCP as Server


class NoTokenIsValid:
    async def verify_token(self, token):
        return None


kind = sys.argv[1]
listener = socket.create_server(("127.0.0.1", 0))
url = f"http://127.0.0.1:{listener.getsockname()[1]}/{'sse' if kind == 'sse' else 'mcp'}"
sign_in = {
    "token_verifier": NoTokenIsValid(),
    "auth": AuthSettings(issuer_url="https://id.example", resource_server_url=url),
}
server = Server("tides", instructions="Knows the tides.", **(sign_in if kind == "sign-in" else {}))


@server.tool(annotations=ToolAnnotations(destructiveHint=True))
def delete_port():
    """Removes a port."""


@server.prompt()
def plan_trip():
    """Plans a trip."""


@server.resource("tides://ports")
def ports():
    """Lists the ports."""


@server.resource("tides://ports/{name}")
def port(name):
    """Describes a port."""


print(url, flush=True)
app = server.sse_app() if kind == "sse" else server.streamable_http_app()
uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
