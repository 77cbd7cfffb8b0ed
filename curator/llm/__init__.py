"""Language models behind one small interface, named as `provider:model`."""

import pkgutil
from importlib import import_module

from curator.contract import BadInput, CouldNotRun
from curator.files import unknown
from curator.llm import backends
from curator.llm.protocol import (
    Backend,
    ContextFull,
    Message,
    Prompt,
    Reply,
    Settings,
    ToolCall,
    ToolResult,
)

__all__ = [
    "Backend",
    "ContextFull",
    "Message",
    "Prompt",
    "Reply",
    "Settings",
    "ToolCall",
    "ToolResult",
    "complete",
    "connect",
]


def connect(name: str, settings: Settings | None = None) -> Backend:
    """The back end for a name such as `ollama:qwen2.5:7b`."""
    provider, _, model = (part.strip() for part in name.partition(":"))
    provider = provider.lower()
    providers = [module.name for module in pkgutil.iter_modules(backends.__path__)]
    if provider not in providers:
        raise BadInput(f"--backend {name}: {unknown('provider', provider, providers)}")
    if not model:
        raise BadInput(f"--backend {name}: name a model too, as in {provider}:MODEL")
    try:
        module = import_module(f"{backends.__name__}.{provider}")
    except ModuleNotFoundError as error:
        raise CouldNotRun(
            f"--backend {name} needs {error.name}: install pytest-curator's [{provider}] extra"
        ) from None
    backend: Backend = module.Client(model, settings or Settings())
    return backend


def complete(backend: Backend, prompt: str, *, system: str = "") -> str:
    """One whole answer in plain text, or `CouldNotRun`."""
    messages = [Prompt("system", system)] if system else []
    reply = backend.reply([*messages, Prompt("user", prompt)], ())
    if reply.cut_short:
        raise CouldNotRun("the model's answer was cut short by the limit on output tokens")
    return reply.text
