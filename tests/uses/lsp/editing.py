"""What the tests ask of a running server. A place is named by the text that starts there."""

import re

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}


def position(text, marker, encoding="utf-16"):
    codec, size = UNITS[encoding]
    lines = re.split(r"\r\n|\r|\n", text[: text.index(marker)])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // size}


def offset(text, place, encoding="utf-16"):
    codec, size = UNITS[encoding]
    start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][place["line"]]
    return start + len(text[start:].encode(codec)[: size * place["character"]].decode(codec))


def covered(text, span, encoding="utf-16"):
    return text[offset(text, span["start"], encoding) : offset(text, span["end"], encoding)]


def marks(client, file):
    """Each finding's code, and the text that it marks."""
    text = client.texts.get(file) or file.read_text(encoding="utf-8")
    found = client.diagnostics.get(file.as_uri(), ())
    return [(finding["code"], covered(text, finding["range"])) for finding in found]


def hover(client, file, marker):
    found = client.hover(file, position(client.texts[file], marker))
    return found and found["contents"]["value"]


def hints(client, file):
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}
    asked = {"textDocument": {"uri": file.as_uri()}, "range": whole}
    return [hint["label"] for hint in client.request("textDocument/inlayHint", asked) or ()]


def actions(client, file, marker):
    place = position(client.texts[file], marker)
    asked = {
        "textDocument": {"uri": file.as_uri()},
        "range": {"start": place, "end": place},
        "context": {"diagnostics": []},
    }
    return {action["title"]: action for action in client.request("textDocument/codeAction", asked)}


def applied(client, file, action):
    """The text after an action's edit."""
    text = client.texts[file]
    for edit in reversed(action["edit"]["changes"][file.as_uri()]):
        start, end = (offset(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


def write(client, file, text):
    """Changes the disk and reports it, as an editor's watcher would. `None` deletes the file."""
    kind = 3 if text is None else 2 if file.exists() else 1
    file.unlink() if text is None else file.write_text(text, encoding="utf-8")
    changes = [{"uri": file.as_uri(), "type": kind}]
    client.notify("workspace/didChangeWatchedFiles", {"changes": changes})


def move_to(client, folder):
    """Makes it the editor's only folder, with no document open."""
    for file in list(client.texts):
        client.close(file)
    added = [{"uri": folder.as_uri(), "name": folder.name}]
    event = {"added": added, "removed": getattr(client, "folders", [])}
    client.folders = added
    client.notify("workspace/didChangeWorkspaceFolders", {"event": event})
    client.until(lambda message: f"Checked {folder}:" in str(message.get("params")))
