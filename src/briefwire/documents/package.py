"""A document that is a ZIP file of XML parts: Office Open XML, OpenDocument or EPUB."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from urllib.parse import unquote

from lxml import etree
from lxml.etree import _Element as Element

from briefwire.errors import Unreadable

MAX_UNPACKED_BYTES = 400 * 2**20

_MEDIA = re.compile(r".*\.(png|jpe?g|gif|bmp|tiff?|[ew]mf|mp[34]|mov|wav|o?[ot]tf|odttf)", re.I)


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self.names = dict.fromkeys(self._zip.namelist())
        self._parts: dict[str, Element] = {}
        sizes = (part.file_size for part in self._zip.infolist() if not _is_media(part.filename))
        if sum(sizes) > MAX_UNPACKED_BYTES:
            raise Unreadable(f"it unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB")

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(name)

    def part(self, name: str) -> Element:
        """Its tree, which may be changed. That of a missing part is empty."""
        if name not in self.names:
            return etree.Element("missing")
        if name not in self._parts:
            parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
            self._parts[name] = etree.fromstring(self._zip.read(name), parser)
        return self._parts[name]

    def parts(self, pattern: str) -> Iterator[Element]:
        return (self.part(name) for name in self.names if re.fullmatch(pattern, name))

    def related(self, name: str) -> dict[str, str]:
        """By their ids, the parts that this one refers to."""
        folder, file = posixpath.split(name)
        links = self.part(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {link.get("Id", ""): beside(name, link.get("Target", "")) for link in links}

    def is_encrypted(self) -> bool:
        """As OpenDocument is. Office Open XML then is no ZIP file at all."""
        return self.part("META-INF/manifest.xml").find(".//{*}encryption-data") is not None

    def about(self) -> tuple[str, str]:
        """The title and the author, from the file's properties."""
        stated = self.part("docProps/core.xml" if "docProps/core.xml" in self.names else "meta.xml")
        author = stated.findtext(".//{*}initial-creator") or stated.findtext(".//{*}creator")
        return stated.findtext(".//{*}title") or "", author or ""

    def to_bytes(self) -> bytes:
        """With the changes to its parts, and with its pictures emptied."""
        with zipfile.ZipFile(file := io.BytesIO(), "w") as packed:
            for name in self.names:
                if name in self._parts:
                    packed.writestr(name, etree.tostring(self._parts[name], encoding="utf-8"))
                else:
                    packed.writestr(name, b"" if _is_media(name) else self._zip.read(name))
        return file.getvalue()


def beside(name: str, target: str) -> str:
    """The part that a link in part `name` leads to."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(target))).lstrip("/")


def _is_media(name: str) -> bool:
    return bool(_MEDIA.fullmatch(name))
