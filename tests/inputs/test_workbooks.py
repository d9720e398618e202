"""Workbooks that are written here byte by byte: other formats, and small files that ask for gigabytes."""

import struct
import sys

import pytest

from arise_core.errors import InputError
from arise_core.inputs import read_genes
from arise_core.inputs.files import workbook
from tests.inputs.planted import assert_planted, deseq2, packed, rows_of, xlsx_sharing

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def ods(rows):
    content = (
        '<office:document-content><office:body><office:spreadsheet><table:table table:name="S">'
        f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return packed({"mimetype": kind, "META-INF/manifest.xml": "<manifest:manifest/>", "content.xml": content})


def ods_cell(value, attributes=""):
    if isinstance(value, str):
        content = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="string" {attributes}>{content}</table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value!r}"/>'


def record(kind, data=b""):
    def varying(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varying(number >> 7)

    return varying(kind) + varying(len(data)) + data


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(rows):
    strings = {
        text: n for n, text in enumerate({cell for row in rows for cell in row if isinstance(cell, str)})
    }
    sheet = [record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)), record(145)]
    for number, row in enumerate(rows):
        sheet.append(record(0, struct.pack("<I21x", number)))
        for j, cell in enumerate(row):
            is_text = isinstance(cell, str)
            sheet.append(
                record(7, struct.pack("<I4xI", j, strings[cell]))
                if is_text
                else record(5, struct.pack("<I4xd", j, cell))
            )
    shared = [
        record(159, struct.pack("<2I", len(strings), len(strings))),
        *(record(19, b"\0" + wide(s)) for s in strings),
    ]

    def link(kind, target):
        relation = f'<Relationship Id="rId1" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        return f"<Relationships>{relation}</Relationships>"

    return packed(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": link("officeDocument", "xl/workbook.bin"),
            "xl/workbook.bin": record(156, bytes(8) + wide("rId1") + wide("S")) + record(144) + record(132),
            "xl/_rels/workbook.bin.rels": link("worksheet", "worksheets/sheet1.bin"),
            "xl/sharedStrings.bin": b"".join(shared),
            "xl/worksheets/sheet1.bin": b"".join([*sheet, record(146)]),
        }
    )


def test_ods_and_xlsb():
    rows = rows_of(deseq2())
    assert_planted(read_genes(xlsb(rows)))
    lines = [f"<table:table-row>{''.join(map(ods_cell, row))}</table:table-row>" for row in rows]
    assert_planted(read_genes(ods("".join(lines))))


LONG = "x" * 32_000
REPEATED = ods_cell(LONG, 'table:number-columns-repeated="100"')
GREEDY = {
    "xlsx": lambda: xlsx_sharing(LONG, 30_000),
    "xlsb": lambda: xlsb([[LONG] * 10] * 3_000),
    "ods": lambda: ods(f'<table:table-row table:number-rows-repeated="3000">{REPEATED}</table:table-row>'),
}


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit on memory")
@pytest.mark.parametrize("make", GREEDY.values(), ids=GREEDY)
def test_one_long_text_in_many_cells_is_refused(make, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_PARSER_BYTES", 150 * workbook.MB)
    with pytest.raises(InputError, match="more than 150 MB of memory"):
        read_genes(make())


def test_what_the_cells_hold_is_limited_too(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_CONTENT_BYTES", workbook.MB)
    with pytest.raises(InputError, match="more than 1 MB in its cells"):
        read_genes(xlsx_sharing(LONG, 10))
