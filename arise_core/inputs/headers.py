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
_LOG = r"(?:(?:neg(?:ative)?|minus|n|m) ?)?(?:log|lg) ?(?:10)? ?"
_FOLD = r"fold ?changes?|fc|fch|ratios?|fold(?: diff(?:erence)?| regulation)?"
_ROLES: list[tuple[Role, re.Pattern[str]]] = [
    (
        "other",
        _words(
            r"(?<!vs )(?:se|lfc ?se|stderr|std|sd|error|ci|conf|lower|upper|variance|variability|count|rank|"
            r"significant|pep|exp q value|lfdr|loc(?:al)? fdr)(?! vs)"
        ),
    ),
    (
        "padj",
        _words(
            rf"(?:{_LOG})?(?:(?:(?:{_ADJUSTED}) ?)+(?:{_P}|p)|(?:{_P}|p)(?: ?(?:{_ADJUSTED}))+|fdr|fwer|"
            r"q ?val(?:ue)?s?|benjamini(?: hochberg)?|bonferroni|false discovery rate|^(?:q|bh|ppee)$)"
        ),
    ),
    ("p", _words(rf"(?:{_LOG})?(?:{_P}|p|pr chisq|pr f|pr t|^t ?test$|^anova$)")),
    (
        "effect",
        _words(
            rf"(?:avg|ave|mean)? ?(?:log|lg|ln|l) ?(?:2|10)? ?(?:{_FOLD})|{_FOLD}|log2 ?diff|difference|"
            r"avg diff|diff$|effect(?: ?size)?|estimate|coef(?:ficient)?|^beta$|^log2$|^log ?2(?= .+ vs )|"
            r"(?:post|real)fc"
        ),
    ),
    (
        "statistic",
        _words(
            r"(?:test|t|z|f|wald) ?stat(?:istic)?s?|stat(?:istic)?|wald|[tz] ?(?:score|value)|t|z|^(?:f|lr)$"
        ),
    ),
    ("statistic", _words(r"^scores?$|metric")),
    (
        "other",
        _words(
            r"base ?mean\w*|ave ?expr|a?mean|avg|average|(?:log ?2? ?)?(?:cpm|tpm|[fr]pkm)|pct|pts|^b$|"
            r"^value [12]$|(?:gene ?)?length|width|start|end|stop|position|chr(?:om(?:osome)?)?|strand|"
            r"peptides|intensity|coverage|weight|index|row|^no$|^n$|tax ?id|pmid|df|dispersion|auc"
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
_IS_LOG = r"\b(?:avg|ave|mean|neg(?:ative)?|minus|n|m)?(?:log|lg|ln|l2?fc)(?:\b|\d|f|p|q|r|adj|diff)"
# The seams in names such as "KOvsWTlogFC" and "FDR2".
_SEAM = re.compile(
    r"(?<=[a-z\d]{2})(?=log2?f|log2r|padj|pval|fdr|foldchange)|(?:(?<=fc)|(?<=fdr|adj|val|lue|nge))(?=\d)",
    re.IGNORECASE,
)
# Words that tell two columns of one comparison apart, rather than two comparisons.
_VARIANTS = _words(
    r"(?:un)?shr[ui]nk\w*|mle|map|mmse|apeglm|ashr|raw|nominal|unadjusted|uncorrected|linear|signed|"
    r"abs(?:olute)?|neg|log ?(?:2|10)?|ln|student s|welch s|t test|abundance(?: ratio)?|step up|column \d+"
)


@dataclass(frozen=True)
class Header:
    """`words` is the name in lower-case words. `label` is what is left of it without the role."""

    words: str
    role: Role
    label: str

    @property
    def is_log(self) -> bool:
        return self.says(_IS_LOG)

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.words) is not None


@lru_cache(maxsize=4096)
def read_header(name: str) -> Header:
    # "CD4+" and "CD4-" are different conditions, and "KO/WT" is a comparison.
    name = re.sub(r"(?<=\w)\+", " plus ", _SEAM.sub(" ", name[:200]).replace("₂", "2")).replace("/", " vs ")
    words = " ".join(re.findall(r"[^\W_]+", name.lower()))
    for role, pattern in _ROLES:
        if pattern.search(words):
            return Header(words, role, " ".join(_VARIANTS.sub("", pattern.sub("", words)).split()))
    return Header(words, "unknown", words)
