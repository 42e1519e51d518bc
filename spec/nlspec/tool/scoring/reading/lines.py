"""The lines of a file. In columns most stand many times, so each different one is kept once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nlspec.tool.core.decoding import tidied
from nlspec.tool.scoring.rows import Integers, Numbering


@dataclass(frozen=True)
class Lines:
    """The different lines of a file, and for each of its lines which of those it is."""

    different: list[str]
    numbers: Integers

    @classmethod
    def of(cls, lines: Iterable[str]) -> "Lines":
        numbering: Numbering[str] = Numbering()
        numbers = numbering.of(lines)
        return cls(list(numbering), numbers)

    @classmethod
    def in_text(cls, text: str) -> "Lines":
        """Split a text at its line ends, and tidy it. Bytes are the fastest to split."""
        data = text.removesuffix("\x1a").lstrip("\ufeff").encode(errors="surrogatepass")
        numbering: Numbering[bytes] = Numbering()
        numbers = numbering.of(data.splitlines())
        return cls([tidied(line.decode(errors="surrogatepass")) for line in numbering], numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[str]:
        return map(self.different.__getitem__, self.numbers)

    def first(self, count: int) -> list[str]:
        return [self.different[number] for number in self.numbers[:count]]
