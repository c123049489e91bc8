"""Judges a request and its reply by GitHub's OpenAPI description."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from openapi_schema_validator import OAS30ReadValidator, OAS30WriteValidator, oas30_format_checker

_ANYWHERE = {401, 403, 404, 410, 429}
"""With 5xx, the refusals that the description lists for only some of the endpoints that give them."""
_UNIONS = ("allOf", "anyOf", "oneOf")
_UNDESCRIBED = {("issue-event", "state_reason")}


@dataclass
class Exchange:
    method: str
    target: str
    sent: object = None
    status: int = 200
    reply: object = None
    headers: dict = field(default_factory=dict)


def _with_null(node):
    """The description means a nullable enum or union to allow null, but lists it in neither."""
    if node.get("nullable") is True and isinstance(node.get("enum"), list) and None not in node["enum"]:
        node["enum"].append(None)
    if node.get("nullable") is True and node.keys() & set(_UNIONS):
        return {"anyOf": [{"nullable": True, "enum": [None]}, node], "nullable": True}
    return node


class Description:
    def __init__(self, file):
        self._root = json.loads(file.read_text(encoding="utf-8"), object_hook=_with_null)
        # `/issues/comments` also fits `/issues/{issue_number}`, so the more literal path is tried first.
        paths = sorted(self._root["paths"], key=lambda path: path.count("{"))
        self._patterns = {path: re.compile(re.sub(r"\{[^}]+\}", "([^/]+)", path)) for path in paths}

    def endpoint(self, exchange):
        path = _path(exchange)
        known = next((known for known, pattern in self._patterns.items() if pattern.fullmatch(path)), None)
        return f"{exchange.method} {known}" if exchange.method.lower() in self._root["paths"].get(known, {}) else None

    def request_faults(self, exchange):
        if not self.endpoint(exchange):
            return ["no such endpoint"]
        path, operation = self._operation(exchange)
        described = {(one["in"], one["name"]): one for one in map(self._resolved, operation.get("parameters", []))}
        parts = map(unquote, self._patterns[path].fullmatch(_path(exchange)).groups())
        given = {("path", name): part for name, part in zip(re.findall(r"\{([^}]+)\}", path), parts, strict=True)}
        query = parse_qsl(urlsplit(exchange.target).query, keep_blank_values=True)
        given |= {("query", name): value for name, value in query}
        faults = [f"{key[1]} is required" for key, one in described.items() if one.get("required") and key not in given]
        for key, value in given.items():
            if key not in described:
                faults.append(f"unknown parameter {key[1]}")
                continue
            schema = self._resolved(described[key]["schema"])
            typed = int(value) if value.isdigit() and schema.get("type") != "string" else value
            faults += self._faults(OAS30WriteValidator, schema, typed, key[1])
        body = self._resolved(operation.get("requestBody", {}))
        if exchange.sent is None:
            return faults + ["a body is required"] * body.get("required", False)
        if not body:
            return [*faults, "no body is taken"]
        return faults + self._faults(OAS30WriteValidator, _json(body), exchange.sent, "body")

    def reply_faults(self, exchange):
        response = self._resolved(self._operation(exchange)[1]["responses"].get(str(exchange.status), {}))
        if response:
            schema = _json(response)
        elif exchange.status in _ANYWHERE or exchange.status >= 500:
            schema = {"$ref": "#/components/schemas/basic-error"}
        else:
            return [f"status {exchange.status} is not listed"]
        if schema is None:
            return ["no body is given"] * (exchange.status < 400 and bool(exchange.reply))
        return self._faults(OAS30ReadValidator, schema, exchange.reply, "reply")

    def _operation(self, exchange):
        method, path = self.endpoint(exchange).split()
        return path, self._root["paths"][path][method.lower()]

    def _resolved(self, node):
        while "$ref" in node:
            _, _, kind, name = node["$ref"].split("/")
            node = self._root["components"][kind][name]
        return node

    def _faults(self, validator, schema, value, where):
        rooted = validator(schema | {"components": self._root["components"]}, format_checker=oas30_format_checker)
        errors = [f"{where}{error.json_path[1:]}: {error.message[-200:]}" for error in rooted.iter_errors(value)]
        return errors + list(self._invented([schema], value, where))

    def _branches(self, schema):
        resolved = self._resolved(schema)
        yield schema.get("$ref", "").rpartition("/")[2], resolved
        for branch in (branch for key in _UNIONS for branch in resolved.get(key, [])):
            yield from self._branches(branch)

    def _invented(self, schemas, value, where):
        """The schemas allow any further field, so a misspelt or made-up one would pass."""
        branches = [branch for schema in schemas for branch in self._branches(schema)]
        if isinstance(value, list):
            for item in value:
                yield from self._invented([one["items"] for _, one in branches if "items" in one], item, f"{where}[]")
        elif isinstance(value, dict) and any(one.get("properties") for _, one in branches):
            for key, item in value.items():
                if inner := [one["properties"][key] for _, one in branches if key in one.get("properties", {})]:
                    yield from self._invented(inner, item, f"{where}.{key}")
                elif not any((name, key) in _UNDESCRIBED for name, _ in branches):
                    yield f"unknown field {where}.{key}"


def _path(exchange):
    """GitHub's links name a repository by its id, which the description leaves out."""
    return re.sub(r"^/repositories/\d+", "/repos/owner/repo", urlsplit(exchange.target).path)


def _json(part):
    return part.get("content", {}).get("application/json", {}).get("schema")
