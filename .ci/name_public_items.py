"""Prints a Rust module that uses every public item of a release, with its exact types.

    python .ci/name_public_items.py FOLDER > tests/files/released/vX_Y.rs

FOLDER holds rustdoc's JSON of each crate, hidden items included, as `.ci/semver` leaves it. The module
compiles for as long as every path, signature, field, variant and trait implementation of that release holds.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any

STANDARD = {"core", "alloc", "std"}
UNSTABLE_TRAITS = {"Freeze", "UnsafeUnpin", "StructuralPartialEq", "TrivialClone"}
# rustdoc gives the place where an item is defined, which may be private.
FOREIGN = {
    "burn_core": "burn::module",
    "burn_tensor": "burn::tensor",
    "burn_std": "burn::tensor",
    "burn_backend": "burn::tensor",
    "serde_core": "serde",
    "clap_builder": "clap",
}
ELSEWHERE = {"ParamId": "burn::module", "DeserializeOwned": "serde::de"}


class Crate:
    def __init__(self, file: Path) -> None:
        self.name = file.stem
        self.json = json.loads(file.read_text())

    def item(self, item_id: int) -> Json:
        return self.json["index"].get(str(item_id))

    def exports(self, module: Json, path: str) -> Iterator[tuple[str, Json]]:
        """Each public path, with its item if this crate defines it."""
        for item in map(self.item, module["inner"]["module"]["items"]):
            name = item["name"]
            if use := item["inner"].get("use"):
                name, item = use["name"], self.item(use["id"])
            if item and "module" in item["inner"]:
                yield from self.exports(item, f"{path}::{name}")
            else:
                yield f"{path}::{name}", item

    def all_exports(self) -> list[tuple[str, Json]]:
        return sorted(self.exports(self.item(self.json["root"]), self.name), key=lambda export: export[0])


class Printer:
    """Spells rustdoc's types as Rust."""

    def __init__(self, crate: Crate, public_paths: dict[str, str]) -> None:
        self.crate = crate
        self.public_paths = public_paths
        self.own_type = "Self"

    def path(self, path: Json) -> str:
        parts = self.crate.json["paths"][str(path["id"])]["path"]
        if parts[-1] in ELSEWHERE:
            name = f"{ELSEWHERE[parts[-1]]}::{parts[-1]}"
        elif parts[0] in STANDARD:
            name = f"std::{parts[1]}::{parts[-1]}"
        elif parts[0] in FOREIGN:
            name = f"{FOREIGN[parts[0]]}::{parts[-1]}"
        else:
            name = self.public_paths.get("::".join(parts), "::".join(parts))
        return name + self.arguments(path["args"])

    def arguments(self, args: Json) -> str:
        if not args:
            return ""
        if call := args.get("parenthesized"):
            return f"({', '.join(map(self.type, call['inputs']))}){self.returns(call['output'])}"
        spelled = []
        for arg in args["angle_bracketed"]["args"]:
            spelled.append(
                arg.get("lifetime") or (self.type(arg["type"]) if "type" in arg else arg["const"]["expr"])
            )
        for constraint in args["angle_bracketed"]["constraints"]:
            binding = constraint["binding"]
            if "equality" in binding:
                spelled.append(f"{constraint['name']} = {self.type(binding['equality']['type'])}")
            else:
                spelled.append(f"{constraint['name']}: {self.bounds(binding['constraint'])}")
        return f"<{', '.join(spelled)}>" if spelled else ""

    def bounds(self, bounds: list[Json]) -> str:
        spelled = []
        for bound in bounds:
            if trait := bound.get("trait_bound"):
                spelled.append(("?" if trait["modifier"] == "maybe" else "") + self.path(trait["trait"]))
            elif "outlives" in bound:
                spelled.append(bound["outlives"])
        return " + ".join(spelled)

    def returns(self, output: Json) -> str:
        return f" -> {self.type(output)}" if output else ""

    def type(self, node: Json) -> str:
        [(kind, value)] = node.items()
        match kind:
            case "resolved_path":
                return self.path(value)
            case "generic" | "primitive":
                return self.own_type if value == "Self" else value
            case "tuple":
                return f"({', '.join(map(self.type, value))})"
            case "slice":
                return f"[{self.type(value)}]"
            case "array":
                return f"[{self.type(value['type'])}; {value['len']}]"
            case "borrowed_ref":
                lifetime = f"{value['lifetime']} " if value["lifetime"] else ""
                return f"&{lifetime}{'mut ' if value['is_mutable'] else ''}{self.type(value['type'])}"
            case "impl_trait":
                return f"(impl {self.bounds(value)})"
            case "dyn_trait":
                return f"(dyn {' + '.join(self.path(each['trait']) for each in value['traits'])})"
            case "qualified_path":
                return f"{self.type(value['self_type'])}::{value['name']}"
        raise ValueError(f"a type of the kind {kind} cannot be spelled yet")

    def generics(self, *all_generics: Json) -> tuple[str, str]:
        """The parameters in angle brackets, and the `where` clause."""
        parameters, clauses = [], []
        for generics in all_generics:
            for parameter in generics["params"]:
                [(kind, value)] = parameter["kind"].items()
                if kind == "const":
                    parameters.append(f"const {parameter['name']}: {self.type(value['type'])}")
                elif not value.get("is_synthetic"):
                    bounds = self.bounds(value.get("bounds", []))
                    parameters.append(parameter["name"] + (f": {bounds}" if bounds else ""))
            for predicate in generics["where_predicates"]:
                bound = predicate["bound_predicate"]
                clauses.append(f"{self.type(bound['type'])}: {self.bounds(bound['bounds'])}")
        parameters.sort(key=lambda parameter: not parameter.startswith("'"))
        return (
            f"<{', '.join(parameters)}>" if parameters else "",
            f" where {', '.join(clauses)}" if clauses else "",
        )


class Uses(Printer):
    """Writes a line for each thing that a program may do with an item."""

    def call(self, callee: str, function: Json, *outer: Json) -> str:
        parameters, clause = self.generics(*outer, function["generics"])
        inputs = [self.type(node) for _, node in function["sig"]["inputs"]]
        # A result borrows from `self` alone, which a free function must say.
        output = self.returns(function["sig"]["output"])
        if (
            function["sig"]["inputs"][:1]
            and function["sig"]["inputs"][0][0] == "self"
            and inputs[0][0] == "&"
        ):
            if "&" in output.replace("&'", "") or "'_" in output:
                parameters = f"<'s, {parameters[1:]}" if parameters else "<'s>"
                inputs[0] = "&'s " + inputs[0][1:]
                output = (
                    output.replace("&'", "\0").replace("&", "&'s ").replace("\0", "&'").replace("'_", "'s")
                )
        declared = ", ".join(f"x{index}: {spelled}" for index, spelled in enumerate(inputs))
        passed = ", ".join(f"x{index}" for index in range(len(inputs)))
        constant = "const " if function["header"]["is_const"] else ""
        return f"{constant}fn f{parameters}({declared}){output}{clause} {{ {callee}({passed}) }}"

    def of_item(self, path: str, item: Json) -> Iterator[str]:
        [(kind, inner)] = item["inner"].items()
        if kind == "function":
            yield self.call(path, inner)
        elif kind == "constant":
            yield f"const C: {self.type(inner['type'])} = {path};"
        elif kind == "trait":
            yield from self.of_trait(path, inner)
        elif kind in ("struct", "enum"):
            names = [parameter["name"] for parameter in inner["generics"]["params"]]
            self.own_type = path + (f"<{', '.join(names)}>" if names else "")
            yield from self.of_struct(path, item) if kind == "struct" else self.of_enum(path, item)
            yield from self.of_implementations(inner["impls"], inner["generics"])

    def fields(self, owner: Json) -> list[tuple[str, str]]:
        shape = owner["kind"]
        if isinstance(shape, str):
            return []
        ids = shape["tuple"] if "tuple" in shape else next(iter(shape.values()))["fields"]
        fields = [self.crate.item(field) for field in ids if field is not None]
        names = [field["name"] if field["name"].isdigit() else f"r#{field['name']}" for field in fields]
        return [
            (name, self.type(field["inner"]["struct_field"]))
            for name, field in zip(names, fields, strict=True)
        ]

    def pattern(self, path: str, item: Json, is_open: bool) -> str:
        """Matches the struct or variant, and checks its fields' types. A closed one must have no others."""
        fields = self.fields(next(iter(item["inner"].values())))
        rest = [".."] if is_open or "non_exhaustive" in item["attrs"] else []
        bound = [f"{name}: x{index}" for index, (name, _) in enumerate(fields)]
        checks = "".join(f" let _: {spelled} = x{index};" for index, (_, spelled) in enumerate(fields))
        return f"{path} {{ {', '.join(bound + rest)} }} => {{{checks} }}"

    def of_struct(self, path: str, item: Json) -> Iterator[str]:
        inner = item["inner"]["struct"]
        if self.fields(inner):
            shape = inner["kind"]
            is_open = None in shape["tuple"] if "tuple" in shape else shape["plain"]["has_stripped_fields"]
            arm = self.pattern(path, item, is_open)
            yield f"fn f{self.generics(inner['generics'])[0]}(x: {self.own_type}) {{ match x {{ {arm} }} }}"

    def of_enum(self, path: str, item: Json) -> Iterator[str]:
        variants = map(self.crate.item, item["inner"]["enum"]["variants"])
        arms = [self.pattern(f"{path}::{variant['name']}", variant, False) for variant in variants]
        arms += ["_ => {}"] if "non_exhaustive" in item["attrs"] else []
        parameters, _ = self.generics(item["inner"]["enum"]["generics"])
        yield f"fn f{parameters}(x: {self.own_type}) {{ match x {{ {' '.join(arms)} }} }}"

    def of_implementations(self, ids: list[int], declared: Json) -> Iterator[str]:
        traits: dict[tuple[str, str, str], list[str]] = {}
        for block in (self.crate.item(each)["inner"]["impl"] for each in ids):
            if block["blanket_impl"] or block["is_negative"]:
                continue
            self.own_type = self.type(block["for"])
            if not block["trait"]:
                yield from self.of_members(block)
            elif (trait := self.path(block["trait"])).split("::")[-1] not in UNSTABLE_TRAITS:
                # rustdoc leaves the type's own bounds out of an automatic implementation.
                parameters, clause = self.generics(block["generics"])
                parameters = self.generics(declared)[0] if block["is_synthetic"] else parameters
                trait = trait.replace("<&", "<&'static ") if "<&'" not in trait else trait
                if trait.startswith("serde::Deserialize"):
                    trait, parameters, clause = "serde::de::DeserializeOwned", "", ""
                traits.setdefault((parameters, clause, self.own_type), []).append(trait)
        for (parameters, clause, own_type), names in traits.items():
            yield f"fn f{parameters}(x: {own_type}) -> impl {' + '.join(sorted(names))}{clause} {{ x }}"

    def of_members(self, block: Json) -> Iterator[str]:
        for member in map(self.crate.item, block["items"]):
            name = f"<{self.own_type}>::{member['name']}"
            if function := member["inner"].get("function"):
                yield self.call(name, function, block["generics"])
            else:
                yield f"const C: {self.type(member['inner']['assoc_const']['type'])} = {name};"

    def of_trait(self, path: str, trait: Json) -> Iterator[str]:
        """Calls each method, and implements the trait with only what that release required."""
        required = []
        for member in map(self.crate.item, trait["items"]):
            name, function = member["name"], member["inner"].get("function")
            if not function:
                required.append(f"type {name} = ();")
                continue
            self.own_type = "Own"
            bound = {"params": [{"name": f"Own: {path}", "kind": {"type": {}}}], "where_predicates": []}
            yield self.call(f"<Own as {path}>::{name}", function, bound)
            if not function["has_body"]:
                self.own_type = "Self"
                inputs = [
                    f"{'self' if n == 'self' else '_'}: {self.type(t)}" for n, t in function["sig"]["inputs"]
                ]
                required.append(
                    f"fn {name}({', '.join(inputs)}){self.returns(function['sig']['output'])} {{ loop {{}} }}"
                )
        derived = "#[derive(burn::module::Module, Debug)] struct Own { x: attn_cnn::Embedding }"
        yield f"{derived} impl {path} for Own {{ {' '.join(required)} }}"


def main() -> None:
    crates = [Crate(file) for file in sorted(Path(sys.argv[1]).glob("*.json"))]
    public_paths = {}
    for crate in crates:
        for path, item in crate.all_exports():
            if item:
                public_paths["::".join(crate.json["paths"][str(item["id"])]["path"])] = path
    print("//! Written by `.ci/name_public_items.py`, and never again. Each line must go on compiling.\n")
    for crate in crates:
        for path, item in crate.all_exports():
            print(f"use {path} as _;")
            for line in Uses(crate, public_paths).of_item(path, item) if item else []:
                print(f"const _: () = {{ {line} }};")


if __name__ == "__main__":
    main()
