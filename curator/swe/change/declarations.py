"""The declaration that one syntax node makes, with a signature that never holds a body."""

import re
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

Kind = Literal[
    "type", "impl", "function", "value", "attribute", "export", "parameter", "macro call"
]

_NODE_TYPES: dict[Kind, str] = {
    "type": """class_definition class_declaration abstract_class_declaration interface_declaration
        enum_declaration record_declaration annotation_type_declaration type_alias_declaration
        type_spec type_alias struct_item enum_item union_item trait_item type_item mod_item
        class_specifier struct_specifier enum_specifier union_specifier alias_declaration
        type_definition""",
    "impl": "impl_item",
    "macro call": "macro_invocation",
    "function": """function_definition function_declaration generator_function_declaration
        function_signature method_definition method_signature abstract_method_signature
        method_declaration constructor_declaration method_elem function_item
        function_signature_item macro_definition preproc_function_def""",
    "value": """assignment assignment_expression variable_declarator field_definition
        public_field_definition property_signature enum_assignment const_spec var_spec
        short_var_declaration field_declaration const_item static_item enum_variant
        let_declaration enum_constant enumerator declaration preproc_def for_statement
        for_in_clause range_clause as_pattern""",
    "export": "import_from_statement export_specifier use_declaration",
    "parameter": """parameters formal_parameters parameter_list lambda_parameters
        closure_parameters""",
}
_KINDS = {node_type: kind for kind, types in _NODE_TYPES.items() for node_type in types.split()}
_NAME_FIELDS = ("alias", "name", "declarator", "left", "pattern", "property", "attribute")
_GO_KEYWORDS = {
    "type_spec": "type ",
    "type_alias": "type ",
    "const_spec": "const ",
    "var_spec": "var ",
}
_LISTS = ("_pattern", "_list", "_target")


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Kind
    signature: str
    owner: str
    """The name of the type that holds it, or nothing."""
    local: bool
    row: int
    parameters: tuple[str, ...] = ()

    @property
    def is_constructor(self) -> bool:
        return self.kind == "function" and self.name in (self.owner, "__init__", "constructor")

    @property
    def is_operator(self) -> bool:
        return bool(re.match(r"operator\b", self.name))

    @property
    def shape(self) -> list[str]:
        """The signature without what a caller in a typed language cannot see."""
        hidden = (*self.parameters, "mut", "final", "inline")
        return [word for word in re.findall(r"\w+|\S", self.signature) if word not in hidden]


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def declared_by(
    node: Node, owner: Declaration | None, *, local: bool, row: int
) -> list[Declaration]:
    kind = _KINDS.get(node.type)
    if kind is None or _only_refers(node, kind):
        return []
    owner_name = _owner_named_in(node) or (owner.name if owner else "")
    if kind == "parameter":
        return [Declaration(name, kind, "", "", True, row) for name in _parameter_names(node)]
    if kind == "export":
        return [Declaration(name, kind, name, "", local, row) for name in _exported_names(node)]
    if kind == "macro call":
        code = "" if local else re.sub(r'//.*|"[^"]*"', "", text_of(node))
        made = dict.fromkeys(re.findall(r"\b[A-Z]\w+", code))
        return [Declaration(name, "attribute", name, "", local, row) for name in made]
    if kind == "impl":
        target = re.sub(r"<.*", "", text_of(node.child_by_field_name("type") or node), flags=re.S)
        return [
            Declaration(target.split("::")[-1].lstrip("&"), kind, _header(node), "", local, row)
        ]
    parameters = _parameter_list(node)
    left = node.child_by_field_name("left")
    if left is not None and left.type in ("attribute", "member_expression"):
        kind, local = "attribute", False
    elif kind == "value" and parameters is not None:
        kind = "function"
    local = local or (node.parent is not None and node.parent.type == "object")
    names = tuple(_parameter_names(parameters)) if parameters else ()
    header = _GO_KEYWORDS.get(node.type, "") + _header(node)
    return [Declaration(name, kind, header, owner_name, local, row, names) for name in _names(node)]


def _only_refers(node: Node, kind: Kind) -> bool:
    """`struct point p;` and `const { a } = require("b")` name what is declared elsewhere."""
    if node.type == "variable_declarator" and (value := node.child_by_field_name("value")):
        return bool(re.match(rb"require\(|await import\(", value.text or b""))
    is_tag = kind == "type" and node.type.endswith("_specifier")
    return is_tag and node.child_by_field_name("body") is None


def _names(node: Node) -> list[str]:
    if node.type in ("operator_name", "destructor_name") or (
        "identifier" in node.type and not node.named_child_count
    ):
        return [text_of(node)]
    for field in _NAME_FIELDS:
        if children := node.children_by_field_name(field):
            return [name for child in children for name in _names(child)]
    if node.type.endswith((*_LISTS, "_declarator", "_parameter")):
        typed = node.child_by_field_name("type")
        return [name for child in node.named_children if child != typed for name in _names(child)]
    return []


def _parameter_names(parameters: Node) -> list[str]:
    return [name for child in parameters.named_children for name in _names(child)]


def _parameter_list(node: Node | None) -> Node | None:
    while node is not None:
        if parameters := node.child_by_field_name("parameters"):
            return parameters
        fields = (node.child_by_field_name(each) for each in ("declarator", "value", "right"))
        inner = next((child for child in fields if child is not None), None)
        if node.type == "reference_declarator":
            inner = next(iter(node.named_children), None)
        follows = inner is not None and ("declarator" in inner.type or "function" in inner.type)
        node = inner if follows else None
    return None


def _owner_named_in(node: Node) -> str:
    """Go's receiver, and the `Type::` of a C++ member defined outside its class."""
    if receiver := node.child_by_field_name("receiver"):
        match = re.search(r"(\w+)(\[.*\])?\)$", text_of(receiver))
    elif node.type == "function_definition" and (inner := node.child_by_field_name("declarator")):
        match = re.search(r"(\w+)(<.*>)?::[^:]*$", text_of(inner).partition("(")[0])
    else:
        match = None
    return match[1] if match else ""


def _exported_names(node: Node) -> list[str]:
    text = text_of(node)
    if node.type == "use_declaration":
        return re.findall(r"(\w+)\s*[,};]", text) if text.startswith("pub use") else []
    if node.type == "export_specifier":
        return _names(node)
    return [text_of(child).split()[-1] for child in node.children_by_field_name("name")]


def _header(node: Node) -> str:
    """The declaration up to its body or value, on one line."""
    start = node
    if node.parent and node.parent.type in ("template_declaration", "field_declaration"):
        start = node.parent
    end = node.end_byte
    for holder in (node, node.child_by_field_name("declarator")):
        for field in ("body", "value", "right", "default_value"):
            if holder and (part := holder.child_by_field_name(field)):
                body = part.child_by_field_name("body") if "function" in part.type else None
                end = min(end, (body or part).start_byte)
    for child in node.named_children:
        if child.type in ("field_initializer_list", "macro_rule"):
            end = min(end, child.start_byte)
    if node.type == "enum_variant":  # Its body is the shape of its data.
        end = node.end_byte
    text = (start.text or b"")[: end - start.start_byte].decode(errors="replace")
    asides = r"/\*.*?\*/|(?<=\s)(//|# )[^\n]*|@(Deprecated|SuppressWarnings)(\([^)]*\))?"
    text = " ".join(re.sub(asides, "", text, flags=re.S).split())
    if node.type in ("type_spec", "type_definition"):
        text = re.sub(r"\{.*\}", "", text)
    text = re.sub(r"(?<=[(\[]) |,? (?=[)\]])", "", text)
    return text.removesuffix("=>").rstrip(" :;={,")
