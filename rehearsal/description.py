"""Judges a request and its reply by GitHub's OpenAPI description."""

import json
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, unquote, urlsplit

from openapi_schema_validator import OAS30ReadValidator, OAS30WriteValidator, oas30_format_checker

_GENERAL_REFUSALS = {401, 403, 404, 410, 429}
"""The refusals that any endpoint can give, although the description lists them for only some."""
_UNIONS = ("allOf", "anyOf", "oneOf")


@dataclass
class Exchange:
    """A request and its reply. `sent` and `reply` are their bodies, and `headers` are the reply's."""

    method: str
    target: str
    sent: object = None
    status: int = 200
    reply: object = None
    headers: dict = field(default_factory=dict)


def _corrected(node):
    """Drops a union's discriminator, which would reject a folder's listing for not being an object."""
    if "oneOf" in node:
        node.pop("discriminator", None)
    return _with_null(node)


def _with_null(node):
    """Makes a nullable enum or union allow null. The description means it to, but lists null in neither."""
    if node.get("nullable") is not True:
        return node
    if isinstance(node.get("enum"), list) and None not in node["enum"]:
        node["enum"].append(None)
    if any(key in node for key in _UNIONS):
        return {"anyOf": [{"nullable": True, "enum": [None]}, node], "nullable": True}
    return node


def _pattern(path):
    """Returns the pattern of an endpoint's addresses. Only a file's `{path}` may hold slashes."""
    return re.compile(re.sub(r"\{[^}]+\}", "([^/]+)", path.replace("{path}", "(.+)")))


class Description:
    """GitHub's OpenAPI description, read from a file."""

    def __init__(self, file):
        self._root = json.loads(file.read_text(encoding="utf-8"), object_hook=_corrected)
        # `/issues/comments` also fits `/issues/{issue_number}`, so the more literal path is tried first.
        paths = sorted(self._root["paths"], key=lambda path: path.count("{"))
        self._patterns = {path: _pattern(path) for path in paths}

    def endpoint(self, exchange):
        """Returns the described endpoint that a request is for, as "METHOD /path/{parameter}", or None."""
        for path, pattern in self._patterns.items():
            if pattern.fullmatch(_path(exchange)):
                has_method = exchange.method.lower() in self._root["paths"][path]
                return f"{exchange.method} {path}" if has_method else None
        return None

    def request_faults(self, exchange):
        """Returns what is wrong with a request."""
        if not self.endpoint(exchange):
            return ["no such endpoint"]
        return self._parameter_faults(exchange) + self._body_faults(exchange)

    def _parameter_faults(self, exchange):
        described = {}
        for reference in self._operation(exchange).get("parameters", []):
            parameter = self._resolved(reference)
            described[parameter["in"], parameter["name"]] = parameter
        given = self._given_parameters(exchange)

        faults = []
        for (location, name), parameter in described.items():
            if parameter.get("required") and (location, name) not in given:
                faults.append(f"{name} is required")
        for (location, name), text in given.items():
            if (location, name) not in described:
                faults.append(f"unknown parameter {name}")
                continue
            schema = self._resolved(described[location, name]["schema"])
            is_number = text.isdigit() and schema.get("type") != "string"
            value = int(text) if is_number else text
            faults += self._faults(OAS30WriteValidator, schema, value, name)
        return faults

    def _given_parameters(self, exchange):
        """Returns the text of each parameter of a request, by its location (`path` or `query`) and its name."""
        _, path = self.endpoint(exchange).split()
        names = re.findall(r"\{([^}]+)\}", path)
        texts = self._patterns[path].fullmatch(_path(exchange)).groups()
        given = {("path", name): unquote(text) for name, text in zip(names, texts, strict=True)}
        for name, text in parse_qsl(urlsplit(exchange.target).query, keep_blank_values=True):
            given["query", name] = text
        return given

    def _body_faults(self, exchange):
        described = self._resolved(self._operation(exchange).get("requestBody", {}))
        if exchange.sent is None:
            return ["a body is required"] if described.get("required") else []
        if not described:
            return ["no body is taken"]
        return self._faults(OAS30WriteValidator, _json_schema(described), exchange.sent, "body")

    def reply_faults(self, exchange):
        """Returns what is wrong with a reply."""
        response = self._resolved(self._operation(exchange)["responses"].get(str(exchange.status), {}))
        if response:
            schema = _json_schema(response)
        elif exchange.status in _GENERAL_REFUSALS or exchange.status >= 500:
            schema = {"$ref": "#/components/schemas/basic-error"}
        else:
            return [f"status {exchange.status} is not listed"]
        if schema is None:
            has_unexpected_body = exchange.status < 400 and bool(exchange.reply)
            return ["no body is given"] if has_unexpected_body else []
        return self._faults(OAS30ReadValidator, schema, exchange.reply, "reply")

    def _operation(self, exchange):
        """Returns the part of the description that is about a request's endpoint."""
        method, path = self.endpoint(exchange).split()
        return self._root["paths"][path][method.lower()]

    def _resolved(self, node):
        """Follows `$ref` until it comes to a real node."""
        while "$ref" in node:
            _, _, kind, name = node["$ref"].split("/")
            node = self._root["components"][kind][name]
        return node

    def _faults(self, validator, schema, value, where):
        """Returns where a value breaks its schema. `where` names the value in the messages."""
        rooted = validator(schema | {"components": self._root["components"]}, format_checker=oas30_format_checker)
        errors = [f"{where}{error.json_path[1:]}: {error.message[-200:]}" for error in rooted.iter_errors(value)]
        return errors + list(self._unknown_fields([schema], value, where))

    def _branches(self, schema):
        """Yields a schema and every member of its unions, each resolved."""
        resolved = self._resolved(schema)
        yield resolved
        for key in _UNIONS:
            for member in resolved.get(key, []):
                yield from self._branches(member)

    def _unknown_fields(self, schemas, value, where):
        """Yields a fault for each field that no schema names. Validation alone lets a misspelt or made-up one pass."""
        branches = [branch for schema in schemas for branch in self._branches(schema)]
        if isinstance(value, list):
            element_schemas = [branch["items"] for branch in branches if "items" in branch]
            for element in value:
                yield from self._unknown_fields(element_schemas, element, f"{where}[]")
        elif isinstance(value, dict) and any(branch.get("properties") for branch in branches):
            for key, field_value in value.items():
                field_schemas = [
                    branch["properties"][key] for branch in branches if key in branch.get("properties", {})
                ]
                if field_schemas:
                    yield from self._unknown_fields(field_schemas, field_value, f"{where}.{key}")
                else:
                    yield f"unknown field {where}.{key}"


def _path(exchange):
    """Returns a request's path as the description has it, which lacks two forms that GitHub takes."""
    path = re.sub(r"^/repositories/\d+", "/repos/owner/repo", urlsplit(exchange.target).path)
    return re.sub(r"/tarball$", "/tarball/main", path)


def _json_schema(part):
    return part.get("content", {}).get("application/json", {}).get("schema")
