"""Readable names for the embedded gene sets, and the spellings learned from them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from arise_core.genesets.set_names import readable_name

HALLMARK = {
    "ADIPOGENESIS": "Adipogenesis",
    "ALLOGRAFT_REJECTION": "Allograft rejection",
    "ANDROGEN_RESPONSE": "Androgen response",
    "ANGIOGENESIS": "Angiogenesis",
    "APICAL_JUNCTION": "Apical junction",
    "APICAL_SURFACE": "Apical surface",
    "APOPTOSIS": "Apoptosis",
    "BILE_ACID_METABOLISM": "Bile acid metabolism",
    "CHOLESTEROL_HOMEOSTASIS": "Cholesterol homeostasis",
    "COAGULATION": "Coagulation",
    "COMPLEMENT": "Complement",
    "DNA_REPAIR": "DNA repair",
    "E2F_TARGETS": "E2F targets",
    "EPITHELIAL_MESENCHYMAL_TRANSITION": "Epithelial-mesenchymal transition",
    "ESTROGEN_RESPONSE_EARLY": "Estrogen response (early)",
    "ESTROGEN_RESPONSE_LATE": "Estrogen response (late)",
    "FATTY_ACID_METABOLISM": "Fatty acid metabolism",
    "G2M_CHECKPOINT": "G2/M checkpoint",
    "GLYCOLYSIS": "Glycolysis",
    "HEDGEHOG_SIGNALING": "Hedgehog signaling",
    "HEME_METABOLISM": "Heme metabolism",
    "HYPOXIA": "Hypoxia",
    "IL2_STAT5_SIGNALING": "IL-2/STAT5 signaling",
    "IL6_JAK_STAT3_SIGNALING": "IL-6/JAK/STAT3 signaling",
    "INFLAMMATORY_RESPONSE": "Inflammatory response",
    "INTERFERON_ALPHA_RESPONSE": "Interferon alpha response",
    "INTERFERON_GAMMA_RESPONSE": "Interferon gamma response",
    "KRAS_SIGNALING_DN": "KRAS signaling (down)",
    "KRAS_SIGNALING_UP": "KRAS signaling (up)",
    "MITOTIC_SPINDLE": "Mitotic spindle",
    "MTORC1_SIGNALING": "mTORC1 signaling",
    "MYC_TARGETS_V1": "MYC targets V1",
    "MYC_TARGETS_V2": "MYC targets V2",
    "MYOGENESIS": "Myogenesis",
    "NOTCH_SIGNALING": "Notch signaling",
    "OXIDATIVE_PHOSPHORYLATION": "Oxidative phosphorylation",
    "P53_PATHWAY": "p53 pathway",
    "PANCREAS_BETA_CELLS": "Pancreas beta cells",
    "PEROXISOME": "Peroxisome",
    "PI3K_AKT_MTOR_SIGNALING": "PI3K/AKT/mTOR signaling",
    "PROTEIN_SECRETION": "Protein secretion",
    "REACTIVE_OXYGEN_SPECIES_PATHWAY": "Reactive oxygen species pathway",
    "SPERMATOGENESIS": "Spermatogenesis",
    "TGF_BETA_SIGNALING": "TGF-beta signaling",
    "TNFA_SIGNALING_VIA_NFKB": "TNF-alpha signaling via NF-kB",
    "UNFOLDED_PROTEIN_RESPONSE": "Unfolded protein response",
    "UV_RESPONSE_DN": "UV response (down)",
    "UV_RESPONSE_UP": "UV response (up)",
    "WNT_BETA_CATENIN_SIGNALING": "Wnt/beta-catenin signaling",
    "XENOBIOTIC_METABOLISM": "Xenobiotic metabolism",
}

# Words that no known name spells for us, mostly ones that WikiPathways identifiers run together.
_EXTRA_WORDS = """
10q11.21q11.23 11p11.2 13q12.12 16p12.2 16p13.11 17p13.3 2q11.2 2q21.1 4p16.3 7q11.23 8p23.1 8q11.23
1-deoxyceramides 1-deoxysphingoid 3-kinase 520kb Alstrom anti-inflammatory Bardet-Biedl BCR-ABL
beta-oxidation BioCarta bowel cBAF CDK-beta-catenin cytokine-cytokine dengue-2 DNAJB1-PRKACA Dravet Duchenne
EGF/EGFR esBAF epithelial-to-mesenchymal factor-beta Fanconi flow GLP-1 Hippo-YAP Hippo host-cell
Huntington's IEMs IMDs iron-sulfur JAK-STAT KHK-C/KHK-A Kleefstra lncRNA load map miR-15/16 N-glycan nBAF
ncBAF ncRNAs NetPath netrin-UNC5B non-mutational npBAF omega-3 omega-3-fatty omega-6-fatty one-carbon
p.R183Q PI3K-AKT PI3K-AKT-mTOR PI3K-AKT-mTOR-signaling piRNAs PKC-gamma port-wine post-COVID Potocki-Lupski
PtdIns(4,5)P2 RANKL/RANK Rb-E2F1 Rett RIG-I-like Rubinstein-Taybi Smith-Magenis TNF-alpha Toll-like
triple-negative UPRmt urotensin-II VEGFA-VEGFR2 Warburg Wnt/beta-catenin Yersinia YopJ up Ub Th17 ID TWEAK
ARNTL milk hair past COVID-19 Leloir anemia angiotensinogen lineages phenotype vein weak
"""
_EXTRA_PHRASES = {
    "A": "A",
    "DN": "down",
    "D_GLUCOSE": "D-glucose",
    "G_PROTEIN_COUPLED": "G protein-coupled",
    "L_TRYPTOPHAN": "L-tryptophan",
    "POLY_A": "poly(A)",
    "CO_INHIBITION": "co-inhibition",
    "CO_STIMULATION": "co-stimulation",
    "KINASE_46": "kinase 4/6",
    "HEMESYNTHESIS": "heme synthesis",
    "CRY_PER_KINASE": "CRY:PER:kinase",
    "BMAL1_CLOCK": "BMAL1:CLOCK",
    "BMAL_CLOCK": "BMAL:CLOCK",
    "ARNTL_CLOCK": "ARNTL:CLOCK",
    "AND_CLOCK": "and CLOCK",
    "OF_CLOCK": "of CLOCK",
}

# Short words that would pass for acronyms or gene symbols in these collections.
_GO_WORDS = "atom bis but enol hemi than way wide tag foot held holo lid main net pit step tip tree Lewy IgD"
GO_WORDS = {word.upper(): word for word in f"{_GO_WORDS} rDNA RNAi NuRD ErbB".split()} | {
    "NAD_P_H": "NAD(P)H",
    "NAD_P_PLUS": "NAD(P)+",
    "NADPLUS": "NAD+",
    "NADPPLUS": "NADP+",
    "9PLUS0": "9+0",
    "9PLUS2": "9+2",
}
_SIGNATURE_WORDS = """
best bulk corr ctrl cyan dose good gray grey have HeLa hot huge live mark Mayo mid neg nine no old oral peak
pink poor pos race rat red risk scar spot tan time tiny top Treg TFs vs well yolk H3K27me3 H3K4me3 H3K4me2
H3K9me3 H3K27ac up
"""
SIGNATURE_WORDS = {word.upper(): word for word in _SIGNATURE_WORDS.split()}


def signature_name(set_id: str, spellings: Mapping[str, str]) -> str:
    """`DAUER_STAT3_TARGETS_DN` is "STAT3 targets, down (Dauer)": an id starts with the first author."""
    author, subject, way = re.fullmatch(
        r"((?:DI_|BLANCO_(?=MELO))?[^_]+)_(.+?)(?:_(UP|DN))?", set_id
    ).groups()
    direction = {"UP": ", up", "DN": ", down", None: ""}[way]
    subject = re.sub(r"\b(\d+)HR\b", r"\1 h", readable_name(subject, spellings))
    return f"{subject}{direction} ({author.replace('_', ' ').title()})"


def learn_spellings(
    names: Iterable[str], gene_symbols: Iterable[str], gene_descriptions: Iterable[str]
) -> dict[str, str]:
    """How each word is written: by pathway names first, then gene descriptions, then as a symbol."""
    symbols = {symbol.upper(): symbol for symbol in gene_symbols if symbol.isalnum()}
    # A token with a digit stays in capitals anyway, so such symbols need no entry.
    spellings = {key: symbol for key, symbol in symbols.items() if key.isalpha() or key != symbol}
    described = _most_common_spellings(gene_descriptions)
    spellings |= {key: word for key, word in described.items() if key.isalpha() and key not in symbols}
    spellings |= _most_common_spellings(names)
    spellings |= {_squashed(word): word for word in _EXTRA_WORDS.split()} | _EXTRA_PHRASES
    return dict(sorted(spellings.items()))


def _squashed(text: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", text.upper())


def _most_common_spellings(names: Iterable[str]) -> dict[str, str]:
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    joined: defaultdict[str, Counter[str]] = defaultdict(Counter)
    spaced: Counter[str] = Counter()
    for name in names:
        chunks = re.findall(r"[A-Za-z0-9]+(?:[-/][A-Za-z0-9]+)*", name)
        for position, chunk in enumerate(chunks):
            parts = re.split(r"[-/]", chunk)
            for part in parts:
                # A capital at the start of a name says nothing about the word.
                seen[part.upper()][part] += 0 if position == 0 and part.istitle() else 1
            if len(parts) > 1:
                joined["_".join(parts).upper()][chunk] += 1
            for length in (2, 3, 4):
                spaced["_".join(chunks[position : position + length]).upper()] += 1
    words = {key: _preferred(counts) for key, counts in seen.items()}
    for key, counts in joined.items():
        phrase = re.sub(r"\b[A-Z][a-z]{2,}\b", lambda word: words[word[0].upper()], _preferred(counts))
        if counts.total() > spaced[key]:
            words[key] = phrase
        if not _squashed(key).isdigit() and not re.fullmatch(r"[A-Z]+_\d+", key):
            words.setdefault(_squashed(key), phrase)
    return words


def _preferred(counts: Counter[str]) -> str:
    best, uses = counts.most_common(1)[0]
    # Reactome writes many names in Title Case, which is no evidence of a proper noun.
    ordinary = best.istitle() and best.isalpha() and len(best) > 1
    return best.lower() if ordinary and (best.lower() in counts or not uses) else best
