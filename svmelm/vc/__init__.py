"""Capacity that can be computed: certified ranks, counts of labellings, and bounds."""

from svmelm.vc._bounds import margin_bound, sauer_bound, vc_bound
from svmelm.vc._certify import RankCertificate, certify_rank
from svmelm.vc._dichotomies import count_dichotomies, cover_count
from svmelm.vc._experiment import load_ranks, rank_experiment

__all__ = [
    "RankCertificate",
    "certify_rank",
    "count_dichotomies",
    "cover_count",
    "load_ranks",
    "margin_bound",
    "rank_experiment",
    "sauer_bound",
    "vc_bound",
]
