"""What a column's name says about it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

Role = Literal["padj", "p", "effect", "statistic", "gene", "other", "unknown"]
STATISTICS: tuple[Role, ...] = ("padj", "p", "effect", "statistic")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")


_P = r"p ?val(?:ue|eur|or)?s?|p ?wert|valor p"
_ADJUSTED = r"adj(?:ust(?:ed)?)?|corr(?:ected)?|fdr|bh|bonf(?:erroni)?|holm|fwer"
_LOG = r"(?:(?:neg(?:ative)?|minus|n|m) ?)?(?:10 ?)?(?:log ?(?:10|2)?|lg ?10) ?"
_FOLD = r"fold ?changes?|fc|fch|(?<!\bt )ratios?|fold(?: diff(?:erence)?| regulation)?"
# These mark a column about a statistic, as in "logFC_se", unless they name a condition: "logFC_upper_leaf".
_QUALIFIERS = _words(
    r"(?<!vs )(?:se|stderr|std|sd|error|ci|conf|lower|upper|lo|hi|(?<!\d )min|max|variance|"
    r"variability|count|rank|significant)(?! vs)"
)
_ROLES: list[tuple[Role, re.Pattern[str]]] = [
    ("other", _words(r"(?<!vs )(?:lfcse|pep|exp q value|lfdr|loc(?:al)? fdr)(?! vs)")),
    # An array's p-value for whether a gene is expressed at all.
    ("other", _words(rf"detection ?(?:{_P}|p)")),
    # MaxQuant's test of a ratio, whose name it repeats.
    ("p", _words(r"significance [ab]$|^ratio(?= .* significance [ab]$)")),
    (
        "padj",
        _words(
            rf"(?:{_LOG})?(?:(?<!vs )(?:(?:{_ADJUSTED}) ?)+(?:{_P}|p|sig)|"
            rf"(?:{_P}|p)(?: ?(?:{_ADJUSTED}))+|"
            r"fdrq?|fwer|q ?val(?:ue)?s?|benjamini(?: ?hochberg)?|bonferroni|"
            r"false ?discovery ?rate|lfsr|^(?:q|bh|ppee|proba not de|s ?value)$)"
        ),
    ),
    ("p", _words(rf"(?:{_LOG})?(?:{_P}|p(?! i\b)|pr chisq|pr f|pr t|^t ?test$|^anova$)")),
    (
        "effect",
        _words(
            rf"(?:avg|ave|mean|2)? ?(?:log|lg|ln|l) ?(?:2|10)? ?(?:{_FOLD})|{_FOLD}|log2 ?diff|difference|"
            r"percent change|"
            r"avg diff|diff$|effect(?: ?size)?|estimate|coef(?:ficient)?|^beta$|^log2$|^log ?2(?= .+ vs )|"
            r"(?:post|real)fc"
        ),
    ),
    # As scanpy's, so that the "T" of "T_scores" stays the name of its cluster.
    ("statistic", _words(r"scores$")),
    (
        "statistic",
        _words(
            r"(?:test|t|z|f|wald) ?stat(?:istic)?s?|stat(?:istic)?|wald|[tz] ?(?:score|value|ratio)|"
            r"t|z|^(?:f|lr)$"
        ),
    ),
    ("statistic", _words(r"^score$|metric")),
    (
        "other",
        _words(
            r"base ?mean\w*|ave ?expr|a?mean|avg|average|(?:log ?2? ?)?(?:cpm|tpm|[fr]pkm)|pct|pts|^b$|"
            r"^value [12]$|(?:gene ?)?length|width|start|end|stop|position|chr(?:om(?:osome)?)?|strand|"
            r"peptides|intensity|coverage|weight|index|row|^no$|^n$|tax ?id|pmid|df|dispersions?|auc|"
            r"sigma sq|distance\w*"
        ),
    ),
    (
        "gene",
        _words(
            r"genes?|gene ?(?:id|name|symbol|list)s?|symbols?|ids?|identifiers?|(?:row ?)?names?|features?|"
            r"ensembl\w*|entrez\w*|ncbi|uniprot\w*|accessions?|hgnc|mgi|proteins?|probe\w*|targets?|markers?"
        ),
    ),
]
# Not the "log" of "biological" or "homolog".
_IS_LOG = r"\b(?:avg|ave|mean|neg(?:ative)?|minus|n|m|10|2)?(?:log|lg|ln|l2?fc)(?:\b|\d|f|p|q|r|adj|diff)"
_NOT_LOG_OF_P = re.compile(rf"(?:log|lg|ln|\bl) ?(?:2|10)? ?(?:{_FOLD}|rank)|(?:{_FOLD}) log ?2")
# The seams in names such as "KOvsWTlogFC" and "FDR2".
_SEAM = re.compile(
    r"(?<=[a-z\d]{2})(?=log2?f|log2r|log2$|padj|pval|fdr|foldchange|shr[ui]nk)|(?<=shrunk)(?=lfc)|"
    r"(?:(?<=fc)|(?<=fdr|adj|val|lue|nge))(?=\d)",
    re.IGNORECASE,
)
_PERCENT = r"(?:%|per ?cent(?:age)?|pct|perc)"
_PERCENT_CHANGE = re.compile(
    rf"{_PERCENT}[ _.]?(?:of )?(?:change|chg|increase|difference)|"
    rf"(?<!fold.)(?<!fold)change[ _.(\[]*(?:in )?{_PERCENT}",
    re.IGNORECASE,
)
# Words that tell two columns of one comparison apart, rather than two comparisons.
_VARIANTS = _words(
    r"(?:un)? ?shr[ui]nk\w*|normali[sz]ed|mean|median|mle|map|mmse|apeglm|ashr|wald|"
    r"raw|nominal|unadjusted|uncorrected|linear|signed|"
    r"abs(?:olute)?|neg|log ?(?:2|10)?|ln|student s|welch s|t test|abundance(?: ratio)?|step up|column \d+"
)


@dataclass(frozen=True)
class Header:
    """`words` is the name in lower-case words. `label` is what is left of it without the role."""

    words: str
    role: Role
    label: str
    # Whether the name also has a word such as "SE" or "rank". Then the values must prove the role.
    qualified: bool = False
    # What was left out of the label as a likely variant, such as "shrunk". "RAW" or "LN" may be a condition.
    variant: str = ""

    @property
    def is_log(self) -> bool:
        # "log2FC p-value" and "log-rank p" are plain p-values.
        words = _NOT_LOG_OF_P.sub("", self.words) if self.role in ("p", "padj") else self.words
        return re.search(_IS_LOG, words) is not None

    @property
    def unqualified_label(self) -> str:
        return " ".join(_QUALIFIERS.sub("", self.label).split())

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.words) is not None


@lru_cache(maxsize=4096)
def read_header(name: str) -> Header:
    # Expression Atlas calls its adjusted p-values "g1_g2.p-value".
    name = re.sub(r"^(g\d+_g\d+)\.p.value$", r"\1 padj", name)
    # "CD4+" and "CD4-" are different conditions, and "KO/WT" is a comparison.
    name = re.sub(r"(?<=\w)\+", " plus ", _SEAM.sub(" ", name[:200]).replace("₂", "2")).replace("/", " vs ")
    name = _PERCENT_CHANGE.sub(" percent change ", name)
    words = " ".join(re.findall(r"[^\W_]+", name.lower()))
    qualified = bool(_QUALIFIERS.search(words))
    for role, pattern in _ROLES:
        if pattern.search(words) and (role in STATISTICS or not qualified):
            rest = pattern.sub("", words)
            label = " ".join(_VARIANTS.sub("", rest).split())
            return Header(words, role, label, qualified, " ".join(_VARIANTS.findall(rest)))
    return (
        Header(words, "other", _QUALIFIERS.sub("", words).strip())
        if qualified
        else Header(words, "unknown", words)
    )
