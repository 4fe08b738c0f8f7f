"""The outlines of scenarios, studies and files of aims. What a ruleset defines is checked as settings."""

from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from balance.errors import BadInput, fold, quoted, spelling_in, suggestion

FORMAT = 1
LONGEST = 10_000
M = TypeVar("M", bound="Outline")


def _not_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value


def _trimmed(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a null character; remove that")
    return text.strip()


Text = Annotated[str, AfterValidator(_trimmed)]
Number = Annotated[float, BeforeValidator(_not_bool), Field(allow_inf_nan=False)]
Length = Annotated[Number, Field(gt=0, le=LONGEST)]


class Outline(BaseModel):
    """A block of TOML whose keys ignore letter case, and where an unknown key is a mistake."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, block: Any) -> Any:
        if not isinstance(block, dict):
            return block
        folded = {fold(key): value for key, value in block.items()}
        if len(folded) < len(block):
            raise ValueError("two of its keys differ only in spelling; keep one")
        for key in block:
            if fold(key) not in cls.model_fields:
                raise ValueError(f"unknown key {quoted(key)}. {suggestion(key, cls.model_fields)}".removesuffix("."))
        return folded


class TerrainEntry(Outline):
    name: str = ""
    kind: str
    at: tuple[Number, Number]
    size: tuple[Length, Length] | None = None
    radius: Length | None = None
    sections: Annotated[int, Field(ge=1, le=20)] = 1
    mirror: bool = False

    @model_validator(mode="after")
    def _has_one_shape(self) -> "TerrainEntry":
        if (self.size is None) == (self.radius is None):
            raise ValueError("give it either size = [width, depth] or a radius")
        return self


class Placement(Outline):
    at: tuple[Number, Number] | None = None
    size: tuple[Annotated[Number, Field(ge=0)], Annotated[Number, Field(ge=0)]] | None = None


class ObjectivePlace(Outline):
    name: Text = ""
    at: tuple[Number, Number]
    mirror: bool = False


class ScenarioOutline(Outline):
    format: int
    ruleset: str
    title: str = ""
    description: str = ""
    rules: dict[str, Any] = {}
    table: dict[str, Any] = {}
    terrain: list[TerrainEntry] = []
    objectives: list[dict[str, Any]] = []
    weapons: dict[str, dict[str, Any]] = {}
    conditions: dict[str, dict[str, Any]] = {}
    tactics: dict[str, dict[str, Any]] = {}
    sides: dict[str, dict[str, Any]]
    forces: dict[str, dict[str, Any]] = {}


class GridOutline(Outline):
    """A subject and its grid. What has a flag of the same name is checked as that flag is."""

    subject: Text = ""
    rows_from: Annotated[list[Text], BeforeValidator(lambda given: given if isinstance(given, list) else [given])] = []
    missing: Any = None
    where: Any = None
    skip_bad_rows: Any = None
    column: Any = None
    decimal: Any = None
    games: Any = None
    grid: dict[str, Any] = {}


class StudyOutline(GridOutline):
    format: Any
    title: Text = ""
    description: Text = ""
    out: Text = ""
    precision: Any = None
    seed: Any = None


class AimOutline(GridOutline):
    measure: Annotated[Text, BeforeValidator(lambda given: str(given) if type(given) is int else given)] = ""
    at_least: Any = None
    at_most: Any = None
    over: Any = None
    under: Any = None
    forces: Any = None


class AimsOutline(Outline):
    format: Any
    title: Text = ""
    description: Text = ""
    subject: Text = ""
    games: Any = None
    seed: Any = None
    grid: dict[str, Any] = {}
    aims: dict[str, Any]


def check_format(document: dict[str, Any], place: str, newest: int) -> None:
    version = document.get(spelling_in(document, "format"))
    if version is None:
        raise BadInput(f"{place}: it does not say its format. Add `format = {newest}` as the first line.")
    if str(version).removesuffix(".0") not in map(str, range(1, newest + 1)):
        raise BadInput(
            f"{place}: it has format {quoted(version)}, and this version of balance reads up to format {newest}. "
            f"Upgrade balance, or write `format = {newest}`."
        )


def outline_of(document: dict[str, Any], place: str) -> ScenarioOutline:
    check_format(document, place, FORMAT)
    return outlined(ScenarioOutline, document, place)


def outlined(model: type[M], block: Any, place: str) -> M:
    """`block` as a `model`, or an error about its first fault."""
    try:
        return model.model_validate(block)
    except ValidationError as faults:
        fault = faults.errors()[0]
    steps = list(fault["loc"])
    pair = len(steps) > 1 and steps[-2] in ("at", "size")
    path = "".join(f" #{step + 1}" if isinstance(step, int) else f".{step}" for step in steps[: -1 if pair else None])
    if fault["type"] == "value_error":
        cause = fault["msg"].removeprefix("Value error, ")
    elif fault["type"] in ("tuple_type", "too_long") or (pair and fault["type"] == "missing"):
        cause = "it should be two numbers, such as [12, 6]"
    elif fault["type"] == "missing":
        cause = "it is missing; add it"
    elif fault["type"] in ("dict_type", "model_type"):
        cause = f"it should be a table with a [heading], not {quoted(fault['input'])}"
    elif fault["type"] == "string_type":
        cause = f'{quoted(fault["input"])} will not do. Give text in "quotes"'
    elif fault["type"] == "list_type":
        cause = f"it should be a list; a list of tables has headings like [[{steps[-1]}]]"
    else:
        cause = f"{fault['msg'].replace('Input', 'it', 1)}, not {quoted(fault['input'])}"
    raise BadInput(
        f"{place}{': ' if path else ''}{path.removeprefix('.')}: {cause}{'' if cause.endswith('?') else '.'}"
    )
