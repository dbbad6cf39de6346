"""The fields of an answer's JSON, as attributes."""

from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast, overload

if TYPE_CHECKING:
    from onehp._answers import Answer

T = TypeVar("T")


class Record(dict[str, Any]):
    """A row of a table, or a part of an answer: a dict whose keys are attributes too."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None

    def __dir__(self) -> list[str]:
        return [*self, *super().__dir__()]


class Field(Generic[T]):
    """Gives the JSON's field of its own name, or None if the JSON leaves that out."""

    def __init__(self, meaning: str) -> None:
        self.__doc__ = meaning

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, answer: None, owner: type | None = None) -> "Field[T]": ...
    @overload
    def __get__(self, answer: "Answer", owner: type | None = None) -> T: ...
    def __get__(self, answer: "Answer | None", owner: type | None = None) -> "Field[T] | T":
        return self if answer is None else cast(T, answer._fields().get(self._name))
