"""Fills the HTML templates. Every value is escaped unless a template says otherwise."""

import html
from typing import Any

import jinja2

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("balance.publish"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["unescape"] = lambda text: html.unescape(str(text))


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)
