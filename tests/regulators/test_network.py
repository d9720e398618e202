import gzip
import io
import socket

import pandas as pd
import pytest

from arise_core import AriseError
from arise_core.genesets import collectri
from arise_core.genesets.network import load_network
from arise_core.inputs import Upload
from tests.regulators import planted

EDGES = {("TP53", "CDKN1A"): 1, ("TP53", "BIRC5"): -0.5, ("AP1", "MMP1"): 1, ("TP53", "MDM2"): 2}
FRAME = pd.DataFrame(
    [(*pair, weight) for pair, weight in EDGES.items()], columns=["source", "target", "weight"]
)


def edges(network):
    cells = network.weights.todok().items()
    return {(network.regulators[row], network.targets[column]): weight for (row, column), weight in cells}


def upload(text):
    return Upload("net.csv", text.encode())


def workbook():
    FRAME.to_excel(buffer := io.BytesIO(), index=False)
    return Upload("net.xlsx", buffer.getvalue())


@pytest.mark.parametrize(
    "source",
    [
        FRAME,
        FRAME.set_index("source"),
        FRAME.astype({"source": "category"}),
        upload(FRAME.to_csv()),
        upload(FRAME.to_csv(index=False, header=False)),
        upload("\ufeff" + FRAME.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")),
        upload(FRAME[["weight", "target", "source"]].to_csv(index=False, sep="\t")),
        upload(FRAME.set_axis(["tf", "target", "mor"], axis=1).assign(confidence="A").to_csv(index=False)),
        Upload("net.csv.gz", gzip.compress(FRAME.to_csv(index=False).encode())),
        workbook(),
    ],
)
def test_a_network_reads_the_same_however_it_was_saved(source):
    network = load_network(source)
    assert edges(network) == EDGES
    assert dict(zip(network.regulators, network.own_genes, strict=True)) == {"AP1": "", "TP53": "TP53"}


def test_a_mouse_network_is_mapped_to_human_genes_and_keeps_its_names():
    mouse = upload("source,target,weight\nTrp53,Cdkn1a,1\nTrp53,Trp53inp1,1\nTrp53,Trp73,-1\n")
    network = load_network(mouse)
    assert edges(network) == {("Trp53", "CDKN1A"): 1, ("Trp53", "TP53INP1"): 1, ("Trp53", "TP73"): -1}
    assert network.own_genes == ("TP53",)
    assert "mouse" in network.notes[0]
    assert load_network(mouse, as_written=True).targets == ("Cdkn1a", "Trp53inp1", "Trp73")


def test_repeats_are_averaged_and_gaps_are_reported():
    rows = "A,TP53,1\nA,TP53,3\nA,MYC,1\nA,MYC,-1\nA,EGFR,\nA,KRAS,1\n"
    network = load_network(upload("source,target,weight\n" + rows))
    assert edges(network) == {("A", "TP53"): 2, ("A", "KRAS"): 1}
    assert "Left out 1 row" in network.notes[0]


def test_without_weights_every_target_is_turned_on():
    network = load_network(FRAME[["source", "target"]])
    assert edges(network) == dict.fromkeys(EDGES, 1)
    assert "no weights" in network.notes[0]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("dorothea", 'no network called "dorothea"'),
        ("missing.csv", "no file missing.csv"),
        ({"TP53": ["MDM2"]}, "a path or a DataFrame"),
        (planted.table().head(20), "source, target and weight"),
        (FRAME.assign(weight="up"), 'weight of TP53 on CDKN1A is "up"'),
        (FRAME.assign(weight=0), "no target with a weight"),
        (FRAME.rename(columns={"weight": "effect"}), "If effect holds it"),
        (FRAME.assign(target=["site_a", "site_b", "site_c", "site_d"]), "not known"),
    ],
)
def test_what_is_no_network_gets_a_message(source, message):
    with pytest.raises(AriseError, match=message):
        load_network(source)


def test_collectri_is_fetched_once_when_asked_for_and_credited(zenodo, caplog):
    assert not collectri.is_kept()
    assert not zenodo.requests
    network = load_network("CollecTRI")
    assert edges(network) == edges(load_network(planted.network()))
    for text in (network.credit, caplog.text):
        assert "Müller-Dott" in text
        assert "terms" in text
    assert edges(load_network("collectri")) == edges(network)
    assert zenodo.requests == ["/record", "/file"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 503}, "answered 503"),
        ({"body": b"<html><body>Please sign in</body></html>"}, "not a network"),
        ({"missing": 100}, "broke off"),
    ],
)
def test_a_failed_fetch_keeps_nothing(zenodo, fault, cause):
    vars(zenodo).update(fault)
    with pytest.raises(AriseError, match=cause):
        load_network("collectri")
    assert not collectri.is_kept()


def test_with_no_connection_the_message_says_what_to_do_and_that_works(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/net.csv"
        monkeypatch.setenv("ARISE_COLLECTRI_URL", address)
        with pytest.raises(AriseError, match="no connection") as failure:
            load_network("collectri")
        assert f"download {address} and save it as {collectri.kept_path()}" in str(failure.value)
        collectri.kept_path().write_text(FRAME.to_csv(index=False))
        assert edges(load_network("collectri")) == EDGES


def test_the_usual_address_is_the_authors_record(monkeypatch):
    monkeypatch.delenv("ARISE_COLLECTRI_URL")
    assert collectri.address() == "https://zenodo.org/records/8192729/files/CollecTRI_regulons.csv?download=1"
