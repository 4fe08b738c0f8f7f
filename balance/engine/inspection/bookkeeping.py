"""The attributes that Python and its libraries add to modules, functions and classes. They say nothing of a rule.

They are listed by name, since a designer may write a name of the same shape. One that is missing here only makes a hash
change more often than it need.
"""

_ADDED = {
    "modules": "__builtins__ __cached__ __file__ __loader__ __package__ __path__ __spec__ __warningregistry__",
    "functions": "__annotations__ __doc__ __module__ __name__ __qualname__ __signature__ __type_params__ __wrapped__",
    "classes": "__dict__ __firstlineno__ __hash__ __slotnames__ __slots__ __static_attributes__ __weakref__",
    "annotations": "__annotations_cache__ __classdictcell__",
    "abc": "__abstractmethods__ __isabstractmethod__ _abc_impl",
    "records": "__dataclass_fields__ __dataclass_params__ __match_args__ _field_defaults _fields",
    "typing": """__callable_proto_members_only__ __final__ __non_callable_proto_members__ __orig_bases__ __orig_class__
        __override__ __parameters__ __protocol_attrs__ _is_protocol
        __mutable_keys__ __optional_keys__ __readonly_keys__ __required_keys__ __total__""",
    "enum": """__format__ __new__ __new_member__ __objclass__ __reduce_ex__ __repr__ __str__ _all_bits_ _boundary_
        _flag_mask_ _hashable_values_ _inverted_ _iter_member_ _member_map_ _member_names_ _member_type_ _name_
        _new_member_ _singles_mask_ _sort_order_ _unhashable_values_ _unhashable_values_map_ _use_args_
        _value2member_map_ _value_ _value_repr_""",
    "pydantic": "__class_vars__ __private_attributes__ model_post_init",
}
_NAMES = {name for names in _ADDED.values() for name in names.split()}


def is_bookkeeping(name: str) -> bool:
    return name in _NAMES or name.startswith(("__pydantic_", "__annotate"))
